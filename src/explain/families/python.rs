//! pytest, unittest and unittest.mock.

use super::{Family, Said, diff};
use crate::explain::shape::{Rule, capture, first_fit, split_outside, unwrapped};
use crate::explain::sides::{Sides, arguments};
use crate::text::{dedent, find, first_line};

pub const FAMILY: Family = Family {
    extensions: &["py"],
    unwrap,
    sides,
};

const OPERATORS: &[&str] = &[
    " == ", " != ", " not in ", " in ", " is not ", " is ", " <= ", " >= ", " < ", " > ",
];

const RULES: &[Rule] = &[
    (
        "did not raise <class '{e}'>",
        "to raise {e}",
        "nothing was raised",
    ),
    ("did not raise {e}", "to raise {e}", "nothing was raised"),
    (
        "did not warn. no warnings of type {e} were emitted{_}",
        "a warning of type {e}",
        "no such warning",
    ),
    (
        "regex pattern did not match. expected regex: {e} actual message: {o}",
        "a message that matches {e}",
        "{o}",
    ),
    (
        "regex pattern did not match. regex: {e} input: {o}",
        "a message that matches {e}",
        "{o}",
    ),
    (
        "expected '{_}' to have been called once. called {o} times{_}",
        "1 call",
        "{o} calls",
    ),
    (
        "expected '{_}' to be called once. called {o} times{_}",
        "1 call",
        "{o} calls",
    ),
    (
        "expected '{_}' to have been called {e} times. called {o} times{_}",
        "{e} calls",
        "{o} calls",
    ),
    (
        "expected '{_}' to not have been called. called {o} times{_}",
        "no call",
        "{o} calls",
    ),
    (
        "expected '{e}' to have been called.",
        "a call of {e}",
        "no call",
    ),
];

/// These hold on the first line, less the test's own message.
const UNITTEST_RULES: &[Rule] = &[
    ("{e} not raised", "to raise {e}", "nothing was raised"),
    (
        "{e} not raised by {_}",
        "to raise {e}",
        "nothing was raised",
    ),
    (
        "{e} not triggered{_}",
        "to trigger {e}",
        "it was not triggered",
    ),
    (
        "regex didn't match: {e} not found in {o}",
        "to match {e}",
        "{o}",
    ),
    (
        "{e} does not match {o}",
        "a message that matches {e}",
        "{o}",
    ),
    ("{e} unexpectedly found in {o}", "not to contain {e}", "{o}"),
    ("{e} not found in {o}", "to contain {e}", "{o}"),
    ("unexpectedly none", "not None", "None"),
    ("{o} is not an instance of {e}", "an instance of {e}", "{o}"),
    ("{o} is not true", "a true value", "{o}"),
    ("{o} is not false", "a false value", "{o}"),
    ("{o} is not {e}", "{e}", "{o}"),
    ("{o} not greater than or equal to {e}", ">= {e}", "{o}"),
    ("{o} not greater than {e}", "> {e}", "{o}"),
    ("{o} not less than or equal to {e}", "<= {e}", "{o}"),
    ("{o} not less than {e}", "< {e}", "{o}"),
];

/// pytest marks the exception's lines with `E`; a plain traceback ends with them.
fn unwrap(text: &str) -> Option<String> {
    let is_marked = |line: &&str| line.starts_with("E  ") || line.trim_end() == "E";
    // A tool that indents XML shifts these lines and squeezes their spaces.
    let restored = (text.contains("  > ") && text.contains("  E ") && !text.contains("\nE  "))
        .then(|| {
            let lines = text
                .lines()
                .filter_map(|line| line.trim_start().strip_prefix("E "));
            lines.collect::<Vec<_>>().join("\n")
        });
    if let Some(message) = restored.filter(|message| !message.is_empty()) {
        return Some(message);
    }
    if text.starts_with("E  ") || text.contains("\nE  ") {
        let mut lines: Vec<_> = text
            .lines()
            .rev()
            .skip_while(|line| !is_marked(line))
            .take_while(is_marked)
            .map(|line| &line[1..])
            .collect();
        lines.reverse();
        // A syntax error quotes its place before it names itself.
        let start = lines
            .iter()
            .position(|line| line.contains("SyntaxError: ") || line.contains("IndentationError: "));
        return Some(dedent(lines[start.unwrap_or(0)..].iter().copied()));
    }
    let (_, traceback) =
        text[find(text, "Traceback ")?..].rsplit_once("Traceback (most recent call last):\n")?;
    Some(
        traceback
            .lines()
            .skip_while(|line| line.starts_with([' ', '\t']))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body();
    let source = said
        .statement
        .as_deref()
        .or_else(|| quoted_statement(said.raw));
    if let Some(assertion) = body
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("assert "))
    {
        return Some(rewritten_assert(assertion, body, source).asserted_by(source));
    }
    first_fit(body, RULES).or_else(|| {
        unittest(body, source).filter(|_| {
            said.exception() == Some("AssertionError") && !body.starts_with("expected ")
        })
    })
}

/// The failing line as pytest quotes it, which serves where the repository is not at hand.
fn quoted_statement(text: &str) -> Option<&str> {
    let lines = text.lines().rev().map(str::trim);
    lines
        .clone()
        .zip(lines.skip(1).chain([""]))
        .find_map(|(line, above)| {
            // A short traceback marks no line; it puts the statement below its frame.
            let is_below_frame = above.contains(".py:") && above.contains(": in ");
            line.strip_prefix("> ")
                .map(str::trim)
                .or(is_below_frame.then_some(line))
        })
}

fn rewritten_assert(assertion: &str, body: &str, source: Option<&str>) -> Sides {
    let Some((left, operator, right)) =
        split_outside(assertion, OPERATORS).filter(|_| !assertion.starts_with("not "))
    else {
        let (expected, value) = assertion
            .strip_prefix("not ")
            .map_or(("a true value", assertion), |value| {
                ("a false value", value)
            });
        let origin = body.lines().find_map(|line| {
            line.trim_start()
                .strip_prefix('+')?
                .trim_start()
                .strip_prefix("where ")?
                .split_once(" = ")
        });
        return Sides::described(
            expected,
            origin.map_or(value.into(), |(_, call)| format!("{value}, from {call}")),
        );
    };
    let condition = source
        .and_then(|source| source.split_once("assert "))
        .map(|(_, rest)| {
            let condition = split_outside(rest, &[",", " #"])
                .map_or(rest, |(condition, ..)| condition)
                .trim();
            if split_outside(condition, &[operator]).is_some() {
                condition
            } else {
                unwrapped(condition, '(', ')')
            }
        });
    let sources = condition
        .and_then(|condition| split_outside(condition, &[operator]))
        .map(|(left, _, right)| (left, right));
    let is_cut = operator == " == " && [left, right].iter().any(|side| side.contains("..."));
    let whole = is_cut.then(|| differing_parts(body)).flatten();
    let (left, right) = whole
        .as_ref()
        .map_or((left, right), |(left, right)| (left, right));
    Sides::of_operands(left, operator, right, sources)
}

/// pytest shortens long operands, and details the difference below. Returns left and right.
fn differing_parts(body: &str) -> Option<(String, String)> {
    let lines: Vec<_> = body
        .lines()
        .skip_while(|line| !line.trim_start().starts_with("assert "))
        .skip(1)
        .collect();
    let first_marked = lines
        .iter()
        .position(|line| line.starts_with("  - ") || line.starts_with("  + "));
    let full = lines
        .iter()
        .position(|line| line.trim_start().starts_with("Full diff:"))
        .map(|at| at + 1);
    // A diff of strings has no heading, only context lines before it.
    let of_strings = first_marked.map(|at| {
        at - lines[..at]
            .iter()
            .rev()
            .take_while(|line| line.starts_with("    "))
            .count()
    });
    let by_diff = || {
        diff::read(&lines[full.or(of_strings)?..], '-')
            .map(|sides| (sides.observed, sides.expected))
    };
    let by_items = || {
        let items = lines.iter().filter_map(|line| {
            split_outside(
                line.trim()
                    .split_once(" diff: ")
                    .map_or(line.trim(), |(_, rest)| rest),
                &[" != "],
            )
        });
        let (left, right): (Vec<_>, Vec<_>) = items.map(|(left, _, right)| (left, right)).unzip();
        (!left.is_empty()).then(|| (left.join(", "), right.join(", ")))
    };
    if body.contains("Full output truncated") {
        by_items().or_else(by_diff)
    } else {
        by_diff().or_else(by_items)
    }
}

fn unittest(body: &str, source: Option<&str>) -> Option<Sides> {
    let line = first_line(body);
    let line = split_outside(line, &[" : "]).map_or(line, |(own, ..)| own);
    let line = capture(line, "{_} differ: {o}").map_or(line, |(_, operands)| operands);
    let Some((left, operator, right)) = split_outside(line, &[" != ", " == "]) else {
        return first_fit(line, UNITTEST_RULES);
    };
    let right = split_outside(right, &[" within "]).map_or(right, |(right, ..)| right);
    // Below a value that it shortened or that has several lines, unittest diffs the first against the second.
    let lines: Vec<_> = body
        .lines()
        .skip(1)
        .skip_while(|line| !line.starts_with(['-', '+', ' ']))
        .collect();
    let whole = (line.contains(" chars]") || line.contains("\\n"))
        .then(|| diff::read(&lines, '+'))
        .flatten();
    let (left, right) = whole
        .as_ref()
        .map_or((left, right), |sides| (&sides.observed, &sides.expected));
    // The message states what was found, which is the opposite of what was asserted.
    let asserted = if operator == " != " { "==" } else { "!=" };
    Some(
        Sides::of_operands(
            left,
            asserted,
            right,
            source.and_then(|source| arguments(source, "assert")),
        )
        .asserted_by(source),
    )
}
