//! Sides within a sentence, as many libraries and hand-written messages have them.

use super::nesting::Nesting;
use super::pattern::capture;
use super::sides::{Expected, Sides};
use crate::text::first_line;

const VALUE_WORDS: &[&str] = &["true", "false", "null", "undefined", "nil"];

pub fn sides(text: &str) -> Option<Sides> {
    expected_to(text).or_else(|| keywords(first_line(text)))
}

/// `expected 2875 to equal 2940`: Chai, Vitest, Jasmine, RSpec and Minitest. The observed value is first.
pub fn expected_to(text: &str) -> Option<Sides> {
    let paragraph = [
        "\n\n",
        "\nDiff:",
        "// Object.is equality",
        ", received difference is",
    ]
    .iter()
    .fold(text.trim(), |text, after| {
        text.split(after).next().unwrap_or(text)
    })
    .trim_end();
    let sentence = paragraph
        .strip_suffix('.')
        .filter(|rest| !rest.ends_with('.'))
        .unwrap_or(paragraph);
    let (claim, subject) = capture(sentence, "{_}expected {o} to {e}")?;
    let own_words = capture(sentence, "{o}expected {_}").map_or("", |(_, words)| words);
    let (claim, subject) = match subject.strip_suffix(" not") {
        Some(subject) => (format!("not to {claim}"), subject),
        None => (format!("to {claim}"), subject),
    };
    let outcomes = [
        "{e} but got {o}",
        "{e}, got {o}",
        "{e} (got {o})",
        "{e} but {o}",
    ];
    // An empty string prints as nothing at all.
    let told_empty = claim.strip_suffix(" but got").map(|claim| (claim, ""));
    let told = told_empty.or_else(|| outcomes.iter().find_map(|pattern| capture(&claim, pattern)));
    let is_about_call = [
        "to throw",
        "to be rejected",
        "to be called",
        "to have been called",
    ]
    .iter()
    .any(|verb| claim.starts_with(verb));
    let (claim, observed) = match told {
        Some((claim, outcome)) => (claim.trim_end_matches(','), outcome),
        None if claim.starts_with("to throw") => (&*claim, "nothing was thrown"),
        None if is_about_call => (&*claim, "it was not"),
        // In `expected the total to be set`, a person names the subject and gives no value.
        None if is_prose(subject) => return None,
        None => (&*claim, subject),
    };
    let equalities = [
        "to deeply equal ",
        "to strictly equal ",
        "to deep equal ",
        "to equal ",
        "to eql ",
        "to eq ",
    ];
    // After "to be", a lower-case word starts a description, unless it is a value.
    let is_value = |rest: &&str| {
        !rest.starts_with(|c: char| c.is_lowercase() || "<>=".contains(c))
            || VALUE_WORDS.contains(rest)
    };
    let value = equalities
        .iter()
        .find_map(|verb| claim.strip_prefix(verb))
        .or_else(|| claim.strip_prefix("to be ").filter(is_value));
    let sides = match value {
        Some(value) => Sides::values(value, observed),
        None if claim.starts_with("to throw") => Sides::new(Expected::Throws, claim, observed),
        None => Sides::condition(claim, observed),
    };
    Some(sides.noting(own_words))
}

fn is_prose(subject: &str) -> bool {
    subject.starts_with(char::is_lowercase)
        && subject.chars().all(|c| c.is_alphabetic() || c == ' ')
        && !VALUE_WORDS.contains(&subject)
}

/// `got 3, want 4`, `expected 4 but was 3`, `Total() = 3; want 4`, in either order.
pub fn keywords(line: &str) -> Option<Sides> {
    const EXPECTED: &[&str] = &[
        "want",
        "wanted",
        "wants",
        "expected",
        "expect",
        "expecting",
        "should be",
    ];
    const OBSERVED: &[&str] = &[
        "got",
        "but was",
        "but found",
        "but is",
        "but received",
        "actual",
        "received",
        "have",
        "returned",
        "returns",
        "gives",
    ];
    // These are common in prose. After the expected side, they count only where they open a clause.
    const WEAKLY_OBSERVED: &[&str] = &["was", "found", "is", "="];
    let lower = line.to_ascii_lowercase();
    let (expected_at, expected_end) = find_word(&lower, EXPECTED, 0..lower.len())?;
    let rest = expected_end..lower.len();
    let opens_clause = |(at, _): &(usize, usize)| lower[..*at].trim_end().ends_with([',', ';']);
    let after = find_word(&lower, OBSERVED, rest.clone())
        .or_else(|| find_word(&lower, WEAKLY_OBSERVED, rest).filter(opens_clause));
    // After a label, as in `Range: = 1`, the word is part of a value.
    let has_subject = |(at, _): &(usize, usize)| !lower[..*at].trim_end().ends_with(':');
    let before = find_word(&lower, OBSERVED, 0..expected_at)
        .or_else(|| find_word(&lower, WEAKLY_OBSERVED, 0..expected_at).filter(has_subject));
    let (subject, expected, observed) = match (before, after) {
        (Some((at, end)), _) if after.is_none() || lower[at..].starts_with("got") => {
            (&line[..at], &line[expected_end..], &line[end..expected_at])
        }
        (_, Some((at, end))) => (&line[..expected_at], &line[expected_end..at], &line[end..]),
        _ => return None,
    };
    let [expected, observed] = [expected, observed].map(|side| {
        let side = side.trim_start_matches([':', '=', ' ']).trim_end();
        side.strip_suffix(" but")
            .unwrap_or(side)
            .trim_end_matches([',', ';', ' '])
    });
    let kind = if expected.starts_with("an error") {
        Expected::Throws
    } else if expected.starts_with(char::is_lowercase) && expected.contains(' ') {
        Expected::Condition
    } else {
        Expected::Value
    };
    let has_both = !expected.is_empty() && !observed.is_empty();
    has_both.then(|| Sides::new(kind, expected, observed).noting(subject))
}

/// The first of `words`, in their order, that stands alone and outside all quotes within `range`.
fn find_word(text: &str, words: &[&str], range: std::ops::Range<usize>) -> Option<(usize, usize)> {
    words.iter().find_map(|word| {
        let mut nesting = Nesting::default();
        let mut scanned = range.start;
        text[range.clone()]
            .match_indices(word)
            .map(|(at, _)| (range.start + at, range.start + at + word.len()))
            .find(|&(start, end)| {
                nesting.feed(&text[scanned..start]);
                scanned = start;
                nesting.is_closed()
                    && (start == 0 || text[..start].ends_with([' ', ',', ';', ':']))
                    && text[end..].starts_with([' ', ':', '='])
            })
    })
}
