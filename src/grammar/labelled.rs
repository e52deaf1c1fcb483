//! Sides on lines of their own: `Expected: 3`, then `Received: 2`.

use super::nesting::Nesting;
use super::sides::Sides;
use crate::text::dedent;

const EXPECTED: &[&str] = &["expected", "wanted", "want", "expect", "exp"];
const OBSERVED: &[&str] = &[
    "received", "actual", "but was", "but got", "but had", "but", "got", "obtained", "found",
    "have",
];

/// Of one kind in a message. Later ones belong to further failures.
const MAX_LABELS: usize = 8;

pub struct Labelled<'a> {
    /// Such as `length` in `Expected length:`.
    pub qualifier: &'a str,
    pub value: String,
}

pub fn sides(text: &str) -> Option<Sides> {
    let (Some(expected), Some(observed)) = pair(text) else {
        return None;
    };
    let is_plain = |side: &Labelled| {
        matches!(
            side.qualifier,
            "" | "value" | "string" | "object" | "array" | "collection contained"
        )
    };
    let shown = |side: &Labelled| {
        if is_plain(side) {
            side.value.clone()
        } else {
            format!("{} {}", side.qualifier, side.value)
        }
    };
    Some(Sides::values(shown(&expected), shown(&observed)).condition_if(!is_plain(&expected)))
}

/// Where there are several of each, two with one qualifier belong together.
pub fn pair(text: &str) -> (Option<Labelled<'_>>, Option<Labelled<'_>>) {
    let lines: Vec<_> = text.lines().collect();
    let all = |labels: &'static [&str]| {
        (0..lines.len())
            .filter_map(|at| labelled(&lines[at..], labels))
            .take(MAX_LABELS)
            .collect::<Vec<_>>()
    };
    let expected = all(EXPECTED);
    let observed = all(OBSERVED);
    let matching = expected.iter().enumerate().find_map(|(at, side)| {
        let is_alike = |other: &Labelled| other.qualifier == side.qualifier;
        Some((at, observed.iter().position(is_alike)?))
    });
    let (expected_at, observed_at) = matching.unwrap_or((0, 0));
    (
        expected.into_iter().nth(expected_at),
        observed.into_iter().nth(observed_at),
    )
}

/// The value after one label, such as xUnit's `Collection:`.
pub fn value(text: &str, labels: &[&str]) -> Option<String> {
    let lines: Vec<_> = text.lines().collect();
    let found = (0..lines.len())
        .filter_map(|at| labelled(&lines[at..], labels))
        .take(MAX_LABELS);
    found
        .min_by_key(|found| !found.qualifier.is_empty())
        .map(|found| found.value)
}

/// Whether a line opens with the label of either side.
pub fn is_side(line: &str) -> bool {
    label(line, EXPECTED).is_some() || label(line, OBSERVED).is_some()
}

/// The qualifier, and what follows the colon.
fn label<'a>(line: &'a str, labels: &[&str]) -> Option<(&'a str, &'a str)> {
    let (label, rest) = line.split_once(':')?;
    // Several failures of one test are numbered.
    let label =
        label.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || c == ')');
    let known = labels.iter().find(|known| {
        label
            .get(..known.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(known))
    })?;
    let qualifier = &label[known.len()..];
    let is_qualifier = |word: &str| {
        word.chars().all(char::is_alphabetic) && !matches!(word, "to" | "but" | "a" | "an" | "be")
    };
    let fits = (qualifier.is_empty() || qualifier.starts_with(' '))
        && qualifier.split_whitespace().count() <= 3;
    (fits
        && qualifier
            .trim_start_matches(" to ")
            .split_whitespace()
            .all(is_qualifier))
    .then(|| (qualifier.trim(), rest.trim()))
}

fn labelled<'a>(lines: &[&'a str], labels: &[&str]) -> Option<Labelled<'a>> {
    let (qualifier, first) = label(lines[0], labels)?;
    let mut nesting = Nesting::default();
    nesting.feed(first);
    let more = lines[1..]
        .iter()
        .copied()
        .skip_while(|line| first.is_empty() && line.trim().is_empty())
        .take_while(|line| {
            let is_other =
                is_side(line) || line.trim_start().starts_with(['↑', '↓']) || line.ends_with("-^");
            let continues = !is_other
                && (!nesting.is_closed() || (first.is_empty() && !line.trim().is_empty()));
            nesting.feed(line);
            continues
        });
    let more: Vec<_> = more.collect();
    let value = if first.is_empty() {
        dedent(more.into_iter())
    } else {
        [first]
            .into_iter()
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n")
    };
    Some(Labelled {
        qualifier,
        value: value.trim_end().into(),
    })
}
