//! The parts of a JavaScript failure's text: its stack, its causes, and the message inside a runner's wrapping.

use crate::grammar::frame::call;
use crate::grammar::{Frame, Unwrapped, capture};
use crate::text::{cut, dedent, first_line};

/// `at total (src/cart.js:9:27)`, and Vitest's `❯ total src/cart.ts:9:27`.
pub fn frame(line: &str) -> Option<Frame<'_>> {
    let frame = call(
        line.strip_prefix("at ")
            .or_else(|| line.strip_prefix("❯ "))?,
    )?;
    (!frame.path.starts_with("node:")).then_some(frame)
}

pub fn is_stack(line: &str) -> bool {
    // supertest parts its own stack from the test's with dashes.
    line.starts_with("❯ ") || line == "----" || is_quoted_source(line)
}

/// `> 6 |   expect(total).toBe(42);`, and the line below it that points at a column.
fn is_quoted_source(line: &str) -> bool {
    let Some((gutter, code)) = cut(line, "|") else {
        return false;
    };
    let number = gutter.trim_start_matches('>').trim();
    number.parse::<u32>().is_ok() || (number.is_empty() && code.trim() == "^")
}

/// Node prints `[cause]:` among an error's fields, and Vitest and Jest put it below the stack.
pub fn root_cause(text: &str) -> Option<String> {
    let markers = ["[cause]: ", "\nCaused by: ", "\nCause: "];
    let (_, root) = markers.iter().find_map(|marker| text.rsplit_once(marker))?;
    Some(first_line(root).trim_end_matches(" {").into())
}

pub fn unwrap(text: &str) -> Option<Unwrapped> {
    if text.contains("ERR_TEST_FAILURE]: ") {
        return Some(Unwrapped::new(node_cause(text)));
    }
    // Of a file whose process failed, node:test keeps only how it ended.
    if let Some((code, signal)) = capture(
        first_line(text),
        "[error: test failed] {_}exitcode: {e}, signal: {o} }",
    ) {
        return Some(Unwrapped::new(match signal.trim_matches('\'') {
            "null" => format!("exited with code {code}"),
            signal => format!("exited with signal {signal}"),
        }));
    }
    // Jasmine gives each difference between two objects a line.
    if text.trim_start_matches("Error: ").starts_with("Expected $") {
        return Unwrapped::of_several(text.lines().take_while(|line| line.contains("Expected ")));
    }
    cypress(text).or_else(|| below_heading(text))
}

/// Cypress retries an assertion, and says for how long. Its own words around an error say no more.
fn cypress(text: &str) -> Option<Unwrapped> {
    let (exception, rest) = cut(text, ": ")?;
    if let Some(rest) = rest.strip_prefix("Timed out retrying after ") {
        return Some(Unwrapped::new(format!(
            "{exception}: {}",
            cut(rest, "ms: ")?.1
        )));
    }
    let origin = rest.strip_prefix("The following error originated from your ")?;
    let (_, quoted) = cut(origin, "\n  > ")?;
    Some(Unwrapped {
        notes: vec![format!(
            "It was not caught in the {} code.",
            origin.split(' ').next()?
        )],
        ..Unwrapped::new(format!("{exception}: {}", quoted.split("\n\n").next()?))
    })
}

/// Jest heads a failure with a bullet, and Playwright with the test's place and name.
fn below_heading(text: &str) -> Option<Unwrapped> {
    let (title, rest) = text.trim_start().split_once('\n')?;
    let is_heading = title.starts_with("● ")
        || title.split_once(" › ").is_some_and(|(start, _)| {
            start.contains(".spec.") || start.contains(".test.") || start.starts_with('[')
        });
    if !is_heading {
        return None;
    }
    let is_epilogue = |line: &&str| {
        let line = line.trim_start();
        ["Retry #", "attachment #", "Error Context:"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let lines: Vec<_> = rest
        .lines()
        .filter(|line| !is_quoted_source(line.trim_start()))
        .take_while(|line| !is_epilogue(line))
        .collect();
    // After one failure's stack, any other text opens the next failure.
    let is_frame = |line: &str| line.trim_start().starts_with("at ");
    let failures = lines.chunk_by(|line, next| !is_frame(line) || !next.trim().is_empty());
    let failures = failures.map(|lines| dedent(lines.iter().copied()));
    Unwrapped::of_several(failures.filter(|failure| !failure.trim().is_empty()))
}

/// node:test wraps what was thrown in an error of its own.
fn node_cause(text: &str) -> String {
    match text
        .split_once("\n  cause: ")
        .filter(|(_, cause)| !cause.starts_with('\''))
    {
        Some((_, cause)) => {
            let lines = cause
                .lines()
                .take_while(|line| !line.starts_with("      at ") && *line != "}");
            lines
                .map(|line| line.strip_prefix("  ").unwrap_or(line))
                .collect::<Vec<_>>()
                .join("\n")
        }
        None => {
            let own = text.split_once("]: ").map_or(text, |(_, own)| own);
            own.split("] {").next().unwrap_or(own).into()
        }
    }
}
