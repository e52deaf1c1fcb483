//! Go's testing package, testify, go-cmp and Gomega.

use super::{Family, Said, diff, labelled, sentence};
use crate::explain::frames::{Frame, place};
use crate::explain::shape::{Rule, both, first_fit};
use crate::explain::sides::Sides;
use crate::text::{dedent, find, indent_of, one_line};

pub const FAMILY: Family = Family {
    extensions: &["go"],
    unwrap,
    sides,
};

const RULES: &[Rule] = &[
    ("an error is expected but got nil{_}", "an error", "nil"),
    ("received unexpected error: {o}", "no error", "{o}"),
    ("expected nil, but got: {o}", "nil", "{o}"),
    ("expected value not to be nil{_}", "not nil", "nil"),
    ("should be true", "true", "false"),
    ("should be false", "false", "true"),
    ("should be empty, but was {o}", "empty", "{o}"),
    ("should not be empty, but was {o}", "not empty", "{o}"),
    ("should be zero, but was {o}", "zero", "{o}"),
    ("should not be: {e}", "not {e}", "{e}"),
    (
        "{_} should have {e} item(s), but has {o}",
        "{e} items",
        "{o} items",
    ),
    ("{o} does not contain {e}", "to contain {e}", "{o}"),
    ("{o} should not contain {e}", "not to contain {e}", "{o}"),
    (
        "error {o} does not contain {e}",
        "an error that contains {e}",
        "{o}",
    ),
    ("{o} is not greater than or equal to {e}", ">= {e}", "{o}"),
    ("{o} is not greater than {e}", "> {e}", "{o}"),
    ("{o} is not less than or equal to {e}", "<= {e}", "{o}"),
    ("{o} is not less than {e}", "< {e}", "{o}"),
    both("max difference between {e} and {o} allowed is {_}"),
    both("target error should be in err chain: expected: {e} in chain: {o}"),
    both("object expected to be of type {e}, but was {o}"),
    ("{_}lista: {e} listb: {o}", "the elements of {e}", "{o}"),
    ("expect {o} to match {e}", "to match {e}", "{o}"),
    ("func {_} should panic{_}", "a panic", "it did not panic"),
];

/// One call of `t.Error` or `t.Log`.
struct Entry<'a> {
    place: &'a str,
    message: String,
}

fn entries(text: &str) -> Vec<Entry<'_>> {
    let opening = |line: &'_ str| {
        line.trim_start()
            .split_once(".go:")
            .filter(|(stem, _)| !stem.contains(' '))
            .and_then(|(stem, rest)| {
                let digits = rest
                    .split_once(':')
                    .filter(|(digits, _)| digits.parse::<u32>().is_ok())?
                    .0;
                Some(indent_of(line) + stem.len() + ".go:".len() + digits.len())
            })
    };
    let lines: Vec<_> = text.lines().collect();
    let entries = lines.iter().enumerate().filter_map(|(at, line)| {
        let end = opening(line).filter(|_| indent_of(line) > 0 || at == 0)?;
        let more = lines[at + 1..].iter().take_while(|next| {
            indent_of(next) > indent_of(line) && opening(next).is_none_or(|_| indent_of(next) > 4)
        });
        let message = [line[end + 1..].trim(), &dedent(more.copied())].join("\n");
        Some(Entry {
            place: line[..end].trim_start(),
            message: message.trim().into(),
        })
    });
    entries.take(200).collect()
}

/// Logs and errors look alike. The first that compares two things is an error; else the last is.
fn failing_entry(text: &str) -> Option<Entry<'_>> {
    if !text.contains(".go:") || panic(text).is_some() {
        return None;
    }
    let mut entries = entries(text);
    let compares = |entry: &Entry| {
        entry.message.contains("Error Trace:") || sides_of(&entry.message).is_some()
    };
    let at = entries
        .iter()
        .position(compares)
        .or(entries.len().checked_sub(1))?;
    Some(entries.swap_remove(at))
}

fn panic(text: &str) -> Option<&str> {
    let start = if text.starts_with("panic: ") {
        0
    } else {
        find(text, "\npanic: ")? + 1
    };
    text[start..]
        .split("\n\n")
        .next()
        .filter(|_| text.contains("\ngoroutine "))
}

/// The value of one of testify's labels.
fn testify_field(message: &str, label: &str) -> Option<String> {
    let mut lines = message.lines().skip_while(|line| !line.starts_with(label));
    let first = lines.next()?[label.len()..].trim();
    let more = lines
        .take_while(|line| line.starts_with(' '))
        .map(|line| line.split_once('\t').map_or("", |(_, text)| text));
    Some(
        [first]
            .into_iter()
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

pub fn frames(text: &str) -> Vec<Frame<'_>> {
    let Some(entry) = failing_entry(text) else {
        return Vec::new();
    };
    // Without `t.Helper`, the entry's own place is a helper's, and so is the trace's first.
    let traced = text
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("Error Trace:"))
        .take(1)
        .map(str::trim);
    traced
        .filter(|_| entry.message.contains("Error Trace:"))
        .chain([entry.place])
        .filter_map(place)
        .collect()
}

fn unwrap(text: &str) -> Option<String> {
    if let Some(panic) = panic(text) {
        return Some(panic.lines().next()?.split(" [recovered").next()?.into());
    }
    if let Some(Entry { message, .. }) = failing_entry(text) {
        return Some(testify_field(&message, "Error:").unwrap_or(message));
    }
    let is_framing = |line: &&str| {
        line.trim_start().starts_with("=== ") || line.trim_start().starts_with("--- FAIL")
    };
    text.lines().next().filter(is_framing).map(|_| {
        text.lines()
            .filter(|line| !is_framing(line))
            .collect::<Vec<_>>()
            .join("\n")
    })
}

fn sides(said: &Said) -> Option<Sides> {
    let is_go = said.extension == "go" || said.raw.contains("--- FAIL");
    sides_of(said.body()).filter(|_| is_go && !said.message.starts_with("panic: "))
}

fn sides_of(message: &str) -> Option<Sides> {
    // testify cuts a long value in its first lines, and diffs it whole below.
    let stated = labelled::sides(message)
        .filter(|sides| sides.expected.len() < 200 && !sides.expected.contains("\\n"));
    let by_words = || {
        let in_line = message.lines().find_map(sentence::keywords);
        let unexpected_error = || {
            first_fit(message, &[("{_}unexpected error{o}", "no error", "{o}")])
                .map(|sides| sides.map(|side| side.trim_start_matches([':', ' '])))
        };
        gomega(message)
            .or(in_line)
            .or_else(|| sentence::keywords(&one_line(message)))
            .or_else(unexpected_error)
    };
    stated
        .or_else(|| diff::sides(message))
        .or_else(|| labelled::sides(message))
        .or_else(|| first_fit(message, RULES))
        .or_else(by_words)
}

/// Gomega puts each value's type before it: `<int>: 3`.
fn gomega(message: &str) -> Option<Sides> {
    let sides = message
        .starts_with("Expected\n")
        .then(|| sentence::expected_to(message))??;
    Some(sides.map(|side| {
        side.split_once(">: ")
            .filter(|_| side.starts_with('<'))
            .map_or(side, |(_, value)| value)
    }))
}
