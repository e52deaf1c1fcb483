//! Elixir: ExUnit.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::Runner;
use crate::grammar::frame::place;
use crate::grammar::nesting::split_outside;
use crate::grammar::operands::Operands;
use crate::grammar::{Frame, Message, Sides, Sign, Trouble, Unwrapped, capture, labelled};
use crate::text::{cut, dedent, find, first_line};

pub const LAYOUT: Layout = Layout {
    extensions: &["ex", "exs", "erl"],
    manifests: &["mix.exs"],
    suite_paths: &["exs"],
    installation_marks: &["hex_metadata.config"],
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["ex"],
    line_comments: &["#"],
    block_comments: &[("\"\"\"", "\"\"\"")],
    declarations: &["@", "alias ", "import ", "use "],
    listing: Listing::Component,
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[EXUNIT],
    definers: &["def", "defp", "defmodule", "defmacro"],
    trace,
    unwrap,
    opens_with_type: |text| text.contains(STACK_HEADING) && text.contains("** ("),
    sides,
    signs: &[Sign::new(
        Trouble::Timeout,
        "TimeoutError",
        "test timed out after {_}",
    )],
    stock_phrases: &[
        "Assertion with ",
        "match (=) failed",
        "code: ",
        "left: ",
        "right: ",
        "arguments:",
        "# ",
    ],
    ..Ecosystem::EMPTY
};

const STACK_HEADING: &str = "  stacktrace:\n";

const EXUNIT: Runner = Runner {
    name: "ExUnit",
    recognises: |test| test.class.starts_with("Elixir."),
    rerun: |test| Some(test.select("mix test", "--only", &format!("test:{}", test.name))),
    ..Runner::EMPTY
};

/// Above the heading stands where the test is declared. Below it: `(desk 0.1.0) lib/desk.ex:4: Desk.fine/1`.
fn trace(text: &str) -> Vec<Frame<'_>> {
    let stack = find(text, STACK_HEADING).map_or("", |at| &text[at..]);
    let frames = stack.lines().filter_map(|line| {
        let (before, _) = cut(line, ": ")?;
        place(before.rsplit(' ').next()?)
    });
    frames.collect()
}

/// The message stands between the test's name and place, and the stack.
fn unwrap(text: &str) -> Option<Unwrapped> {
    let failure = &text[..find(text, STACK_HEADING)?];
    let lines: Vec<_> = failure
        .lines()
        .skip_while(|line| !line.contains(".exs:"))
        .skip(1)
        .collect();
    let message = dedent(lines.into_iter());
    Some(
        match message
            .strip_prefix("** (")
            .and_then(|rest| cut(rest, ") "))
        {
            Some((exception, words)) => Unwrapped::new(format!("{exception}: {words}")),
            None => Unwrapped::new(message),
        },
    )
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    let code = labelled::value(body, &["code"])
        .filter(|code| code.starts_with("assert") || code.starts_with("refute"))?;
    let heading = first_line(body);
    if let Some((expected, observed)) = capture(heading, "expected {e}, got {o}") {
        return Some(Sides::condition(expected, observed).asserted_by(Some(&code)));
    }
    let left = labelled::value(body, &["left"])?;
    let right = labelled::value(body, &["right"])?;
    let sides = match capture(heading, "assertion with {e} failed{_}") {
        Some(("=~", _)) => Sides::condition(format!("to match {right}"), left),
        Some((operator, _)) => {
            let condition = code.trim_start_matches("assert");
            let spaced = format!(" {operator} ");
            let sources = split_outside(condition, &[&spaced]);
            let operands = Operands {
                left: &left,
                operator,
                right: &right,
                sources: sources.map(|(left, _, right)| (left, right)),
            };
            operands.sides(&["true", "false", "nil", "ok", "error"])
        }
        // The left side of a match is its pattern.
        None if heading.starts_with("match (=)") => {
            Sides::condition(format!("to match {left}"), right)
        }
        None => return None,
    };
    Some(sides.asserted_by(Some(&code)))
}
