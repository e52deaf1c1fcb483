//! What failures of different causes can have in common, so that a short report shows them together.
//!
//! A bug that adds a key to every order fails a hundred assertions, at a hundred places and with a
//! hundred values. No place proves them one cause, but all differ in the same way:
//!
//! ```text
//! { total: 5 }    and  { note: '', total: 5 }     gains `note`
//! { items: [] }   and  { items: [], note: '' }    gains `note`
//! ```
//!
//! What any two bugs could share, such as 1 for 2 or `false` for `true`, is no signature.

use std::collections::BTreeMap;

use super::diagnosis::Diagnosis;
use super::fingerprint::{is_distinct, without_addresses};
use super::location::Place;
use crate::grammar::Sides;
use crate::grammar::definition::{is_word_part, words};
use crate::model::{FailureKind, Signature};
use crate::text::hash;

/// Two values that are shorter together are alike by chance.
const MIN_DISTINCT_BYTES: usize = 20;
/// Values that differ over more than this have no one difference.
const MAX_DIFFERING_BYTES: usize = 4_000;
const PLAIN_WORDS: &[&str] = &["true", "false", "none", "null", "nil", "undefined", "nan"];

pub fn of(
    diagnosis: &Diagnosis,
    kind: &FailureKind,
    place: &Place,
    headline: &str,
) -> Option<Signature> {
    // Where the product throws, the place tells more than the words.
    let is_in_test = || place.frames.first().is_none_or(|spot| spot.is_test);
    match (&diagnosis.sides, kind) {
        (Some(sides), _) if sides.is_equality() => difference(sides).map(Signature::Difference),
        (None, FailureKind::Exception(_) | FailureKind::Crash)
            if is_in_test() && is_distinct(headline) =>
        {
            Some(Signature::Error(hash(without_addresses(headline))))
        }
        _ => None,
    }
}

fn difference(sides: &Sides) -> Option<u64> {
    let [expected, observed] = differing_parts(sides);
    if expected.len().max(observed.len()) > MAX_DIFFERING_BYTES {
        return None;
    }
    let mut counts = BTreeMap::<&str, i32>::new();
    for (side, step) in [(expected, -1), (observed, 1)] {
        for token in tokens(side) {
            *counts.entry(token).or_default() += step;
        }
    }
    let changes = counts.into_iter().filter(|(_, count)| *count != 0);
    let (words, marks): (Vec<_>, Vec<_>) = changes
        .map(|(token, count)| (token, count > 0))
        .partition(|(token, _)| token.starts_with(is_word_part));
    let is_telling = |(word, _): &(&str, bool)| {
        let is_plain = PLAIN_WORDS
            .iter()
            .any(|plain| word.eq_ignore_ascii_case(plain));
        word.len() > 1 && word.contains(char::is_alphabetic) && !is_plain
    };
    if words.iter().any(is_telling) {
        Some(hash(words))
    } else if sides.expected.len() + sides.observed.len() < MIN_DISTINCT_BYTES {
        None
    } else if marks.is_empty() {
        Some(hash((&sides.expected, &sides.observed)))
    } else {
        Some(hash((words, marks)))
    }
}

/// Each side, less the whole words that both start and end with.
fn differing_parts(sides: &Sides) -> [&str; 2] {
    let expected = &sides.expected;
    let start = expected[..sides.shared_prefix()].trim_end_matches(is_word_part);
    let end = expected[expected.len() - sides.shared_suffix()..].trim_start_matches(is_word_part);
    [expected, &sides.observed].map(|side| &side[start.len()..side.len() - end.len()])
}

/// Words, and each other character but white space.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let marks = text.matches(|c: char| !is_word_part(c) && !c.is_whitespace());
    words(text).chain(marks)
}

#[cfg(test)]
mod tests {
    use super::{Sides, difference};

    fn are_alike(first: [&str; 2], second: [&str; 2]) -> bool {
        let [first, second] = [first, second].map(|[a, b]| difference(&Sides::values(a, b)));
        first.is_some() && first == second
    }

    #[test]
    fn the_same_words_gained_or_lost_are_one_difference() {
        let extra_key = ["{ type: 'a' }", "{ required: [], type: 'a' }"];
        let nested = [
            "{ of: { n: 1 } }",
            "{ required: [], of: { required: [], n: 1 } }",
        ];
        assert!(are_alike(extra_key, nested));
        assert!(are_alike(
            ["größe: paid", "größe: paix"],
            ["paid!", "paix!"]
        ));
        assert!(!are_alike(["paid", "open"], ["open", "paid"]));
        assert!(!are_alike(["paid", "open"], ["paid", "void"]));
    }

    #[test]
    fn numbers_and_marks_tell_only_in_longer_values() {
        assert!(!are_alike(["1", "2"], ["1", "2"]));
        assert!(!are_alike(["True", "False"], ["True", "False"]));
        let date = ["date(1985, 4, 12)", "date(1985, 4, 19)"];
        assert!(are_alike(date, date));
        assert!(!are_alike(date, ["Cart(items=12)", "Cart(items=19)"]));
        assert!(are_alike(
            ["'2001:db8::7'", "'[2001:db8::7]'"],
            ["'fe80::a:b:c'", "'[fe80::a:b:c]'"]
        ));
    }
}
