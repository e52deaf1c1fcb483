//! Rust: its own assertions and pretty_assertions, under cargo test or nextest.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::Runner;
use crate::grammar::frame::place;
use crate::grammar::nesting::{split_outside, unwrapped};
use crate::grammar::operands::{Operands, arguments};
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, capture, diff, first_match,
    labelled,
};
use crate::text::{cut, find, first_line};

pub const LAYOUT: Layout = Layout {
    extensions: &["rs"],
    manifests: &["Cargo.toml"],
    foreign_folders: &[".cargo", ".rustup"],
    build_state: &[".fingerprint", "build", "deps", "incremental"],
    dependency_folders: &[".cargo", ".rustup"],
    system_places: &["/rustc/"],
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["rs"],
    declarations: &["use ", "pub use ", "mod ", "pub mod ", "#"],
    inert_files: &["build.rs"],
    listing: Listing::Component,
    inline_tests: Some("#[cfg(test)]"),
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[NEXTEST, CARGO],
    definers: &["fn", "struct", "enum", "trait", "const", "static"],
    frame,
    unwrap,
    root_cause,
    is_assertion,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const NEXTEST: Runner = Runner {
    name: "nextest",
    producers: &["nextest-run"],
    rerun: |test| {
        let filter = format!("binary_id(={}) & test(={})", test.class, test.name);
        Some(test.command("cargo nextest run -E").arg(filter))
    },
    snapshot_update: Some(INSTA_REVIEW),
    ..Runner::EMPTY
};

const CARGO: Runner = Runner {
    name: "cargo test",
    recognises: |test| test.text.contains(" panicked at ") && test.text.contains(".rs:"),
    rerun: |test| Some(test.command("cargo test -- --exact").arg(test.name)),
    snapshot_update: Some(INSTA_REVIEW),
    ..Runner::EMPTY
};

const PANIC: &str = "panic";
const INSTA_REVIEW: &str = "accept it with cargo insta review";

/// `panicked at src/lib.rs:14:18:`, before Rust 1.73 with the message in between.
fn frame(line: &str) -> Option<Frame<'_>> {
    let (_, rest) = cut(line, "panicked at ")
        .or_else(|| cut(line, "as expected at "))
        .or_else(|| cut(line, "', "))?;
    place(rest.rsplit("', ").next()?.trim_end_matches(':'))
        .filter(|frame| frame.path.ends_with(".rs"))
}

const LITERAL_WORDS: &[&str] = &[
    "true",
    "false",
    "None",
    "Some",
    "Ok",
    "Err",
    "vec",
    "String",
    "from",
    "to_string",
    "to_owned",
    "into",
];

const SIGNS: &[Sign] = &[
    Sign::of_phrase(
        Trouble::Snapshot,
        "snapshot assertion for {_} failed in line {_}",
    ),
    Sign::of_phrase(Trouble::Connection, "{_}kind: connectionrefused,{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}connection refused (os error {_}"),
    Sign::of_phrase(
        Trouble::Crash,
        "{_}has overflowed its stack fatal runtime error{_}",
    ),
    Sign::of_phrase(Trouble::Crash, "process aborted with signal {_}"),
    Sign::of_type(Trouble::Crash, "test abort"),
    Sign::of_type(Trouble::Timeout, "test timeout"),
];

const STOCK_PHRASES: &[&str] = &[
    "assertion `left",
    "assertion failed: ",
    "left: ",
    "right: ",
    "Diff < left",
    "note: ",
    "running 1 test",
    "test result: ",
    "failures:",
    "thread '",
    "stack backtrace:",
    "(test timed out)",
];

const RULES: &[Rule] = &[
    Rule {
        pattern: "{_}test did not panic as expected{_}",
        gives: Gives::Throws("a panic", "the test did not panic"),
        example: (
            "note: test did not panic as expected",
            "a panic",
            "the test did not panic",
        ),
    },
    Rule {
        pattern: "{_}panic did not contain expected string panic message: {o} expected substring: {e}",
        gives: Gives::Throws("a panic that says {e}", "{o}"),
        example: (
            "note: panic did not contain expected string\n      panic message: \"mug\"\n expected substring: \"tea\"",
            "a panic that says \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "assertion failed: {e}",
        gives: Gives::Condition("{e} to hold", "false"),
        example: (
            "assertion failed: cart.is_empty()",
            "cart.is_empty() to hold",
            "false",
        ),
    },
];

/// The harness's note on a `should_panic` test that panicked with another message.
fn wrong_panic(text: &str) -> Option<&str> {
    text[find(text, "note: panic did not contain")?..]
        .split("\n\n")
        .next()
}

fn unwrap(text: &str) -> Option<Unwrapped> {
    if let Some(note) = wrong_panic(text) {
        return Some(Unwrapped::new(note));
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
        .any(|start| line.trim_start().starts_with(start))
    };
    let lines: Vec<_> = message
        .lines()
        .take_while(|line| !is_epilogue(line))
        .collect();
    Some(Unwrapped {
        exception: (!message.trim_start().starts_with("assertion ")).then_some(PANIC),
        ..Unwrapped::new(lines.join("\n"))
    })
}

/// An `assert!` with a message of its own panics with that message alone.
fn is_assertion(message: &Message) -> bool {
    let asserts =
        |statement: &str| statement.contains("assert") && !message.body.starts_with("called `");
    message.exception == Some(PANIC)
        && (message.statement.is_some_and(asserts) || wrong_panic(message.output).is_some())
}

/// anyhow lists an error's causes below it, numbered if they are several.
fn root_cause(text: &str) -> Option<String> {
    let (_, causes) = cut(text, "\n\nCaused by:\n    ")?;
    let mut lines = causes.lines();
    let first = lines.next()?;
    let last = lines
        .take_while(|line| line.starts_with("    "))
        .last()
        .unwrap_or(first)
        .trim();
    let unnumbered = last
        .split_once(": ")
        .filter(|(number, _)| number.parse::<u32>().is_ok());
    Some(unnumbered.map_or(last, |(_, cause)| cause).into())
}

fn sides(message: &Message) -> Option<Sides> {
    // The harness judges a `should_panic` test on standard output.
    let body = wrong_panic(message.output).unwrap_or(message.body);
    let source = message.statement;
    let Some((operator, _)) = capture(first_line(body), "assertion {_}left {e} right{_}") else {
        // A project's own macro may open as `assert!` does, and go on with values in place of a condition.
        let is_own_macro = first_line(body).starts_with("assertion failed: ")
            && split_outside(first_line(body), &["`"]).is_some();
        return first_match(body, RULES)
            .filter(|_| !is_own_macro)
            .map(|sides| sides.map(|side| side.trim_end_matches(',')));
    };
    let operand = |label| {
        labelled::value(body, &[label])
            .map(|value| unwrapped(value.trim_end_matches(','), '`', '`').to_owned())
    };
    let (left, right) = operand("left")
        .zip(operand("right"))
        .or_else(|| pretty_diff(body))?;
    let operands = Operands {
        left: &left,
        operator,
        right: &right,
        sources: source.and_then(|source| arguments(source, "assert")),
    };
    let unnamed = format!("left {operator} right");
    let own_words =
        capture(first_line(body), "assertion {_}` failed: {o}").map_or("", |(_, words)| words);
    Some(
        operands
            .sides(LITERAL_WORDS)
            .noting(own_words)
            .asserted_by(source.or(Some(&unnamed))),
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
