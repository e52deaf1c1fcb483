//! Rust's own assertions, and pretty_assertions.

use super::{Family, Said, diff, labelled};
use crate::explain::shape::{Rule, capture, first_fit, unwrapped};
use crate::explain::sides::{Sides, arguments};
use crate::text::{cut, find, first_line};

pub const FAMILY: Family = Family {
    extensions: &["rs"],
    unwrap,
    sides,
};

const RULES: &[Rule] = &[
    (
        "{_}test did not panic as expected{_}",
        "a panic",
        "the test did not panic",
    ),
    (
        "{_}panic did not contain expected string panic message: {o} expected substring: {e}",
        "a panic that says {e}",
        "{o}",
    ),
    ("assertion failed: {e}", "{e} to hold", "false"),
];

/// The harness's note on a `should_panic` test that panicked with another message.
fn wrong_panic(text: &str) -> Option<&str> {
    text[find(text, "note: panic did not contain")?..]
        .split("\n\n")
        .next()
}

fn unwrap(text: &str) -> Option<String> {
    if let Some(note) = wrong_panic(text) {
        return Some(note.into());
    }
    let (_, rest) = cut(&text[find(text, "thread '")?..], " panicked at ")?;
    let message = match rest.strip_prefix('\'') {
        // Before Rust 1.73, the message came first and the place last.
        Some(quoted) => quoted
            .rsplit_once("', ")
            .map_or(quoted, |(message, _)| message),
        None => rest.split_once('\n').map_or("", |(_, message)| message),
    };
    let is_epilogue = |line: &&str| {
        [
            "note: run with",
            "note: Some details",
            "stack backtrace:",
            "failures:",
        ]
        .iter()
        .any(|start| line.starts_with(start))
    };
    Some(
        message
            .lines()
            .take_while(|line| !is_epilogue(line))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn sides(said: &Said) -> Option<Sides> {
    // The harness judges a `should_panic` test on standard output.
    let body = wrong_panic(said.output).unwrap_or(said.body());
    let source = said.statement.as_deref();
    let Some((operator, _)) = capture(first_line(body), "assertion {_}left {e} right{_}") else {
        return first_fit(body, RULES).map(|sides| sides.map(|side| side.trim_end_matches(',')));
    };
    let operand = |label| {
        labelled::value(body, &[label])
            .map(|value| unwrapped(value.trim_end_matches(','), '`', '`').to_owned())
    };
    let (left, right) = operand("left")
        .zip(operand("right"))
        .or_else(|| pretty_diff(body))?;
    let sources = source.and_then(|source| arguments(source, "assert"));
    Some(
        Sides::of_operands(&left, operator, &right, sources)
            .asserted_by(source.or(Some(&format!("left {operator} right")))),
    )
}

/// pretty_assertions marks the left side with `<` and the right with `>`.
fn pretty_diff(body: &str) -> Option<(String, String)> {
    let lines = body
        .lines()
        .skip_while(|line| !line.contains("< left / right >"))
        .skip(1);
    let signed = lines.map(|line| match line.split_at_checked(1) {
        Some(("<", rest)) => format!("-{rest}"),
        Some((">", rest)) => format!("+{rest}"),
        _ => line.into(),
    });
    let signed: Vec<_> = signed.collect();
    let sides = diff::read(&signed.iter().map(String::as_str).collect::<Vec<_>>(), '+')?;
    Some((sides.observed, sides.expected))
}
