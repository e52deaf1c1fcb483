//! RSpec and Minitest.

use super::{Family, Said, diff, labelled};
use crate::explain::shape::{Nesting, Rule, both, first_fit};
use crate::explain::sides::Sides;

pub const FAMILY: Family = Family {
    extensions: &["rb"],
    unwrap,
    sides,
};

const RULES: &[Rule] = &[
    (
        "expected {e} but nothing was raised",
        "to raise {e}",
        "nothing was raised",
    ),
    (
        "expected {e}, got {o} with backtrace:{_}",
        "to raise {e}",
        "{o}",
    ),
    (
        "{e} expected but nothing was raised{_}",
        "to raise {e}",
        "nothing was raised",
    ),
    (
        "{e} exception expected, not class: <{o}>{_}",
        "to raise {e}",
        "{o}",
    ),
    both("expected #<{_}> => {e} got #<{_}> => {o} compared using {_}"),
    both("{_} received {_} with unexpected arguments expected: {e} got: {o} diff:{_}"),
    (
        "expected {_} to have changed {e}, but {o}",
        "to change {e}",
        "{o}",
    ),
    // Minitest's own order, unlike the rest of its sentences.
    both("expected |{e} - {o}| {_}"),
    ("expected /{e}/ to match {o}.", "to match /{e}/", "{o}"),
];

fn unwrap(text: &str) -> Option<String> {
    let mut lines = text.trim_start().lines();
    match lines.next()?.trim_end() {
        // Minitest: a heading, then the test's name and place.
        "Failure:" | "Error:" => {
            let title = lines.next().filter(|title| {
                title.ends_with(':') && (title.contains('#') || title.contains(".rb:"))
            })?;
            Some(text.split_once(title)?.1.into())
        }
        // RSpec quotes the failing statement, perhaps over several lines.
        quoted if quoted.starts_with("Failure/Error:") => {
            let mut nesting = Nesting::default();
            nesting.feed(quoted);
            let is_below = quoted == "Failure/Error:";
            let rest = lines.skip_while(|line| {
                let is_quoted = !line.trim().is_empty() && (is_below || !nesting.is_closed());
                nesting.feed(line);
                is_quoted
            });
            Some(rest.collect::<Vec<_>>().join("\n"))
        }
        _ => None,
    }
}

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body();
    let on_two_lines = || {
        let (expected, observed) = body.strip_prefix("expected ")?.split_once('\n')?;
        Some(Sides::new(
            expected,
            observed.trim_start().strip_prefix("got ")?.lines().next()?,
        ))
    };
    // RSpec's diff has no legend; `-` is the expected side.
    let whole = |sides: Sides| {
        let is_cut =
            sides.is_equality && (sides.expected.contains("...") || sides.expected.contains("\\n"));
        let lines: Vec<_> = body
            .lines()
            .skip_while(|line| !line.trim_start().starts_with("Diff:"))
            .skip(1)
            .collect();
        is_cut
            .then(|| diff::read(&lines, '-'))
            .flatten()
            .unwrap_or(sides)
    };
    let is_ruby = said.extension == "rb" || said.raw.contains(".rb:");
    is_ruby
        .then(|| {
            first_fit(body, RULES)
                .or_else(|| labelled::sides(body).map(whole))
                .or_else(on_two_lines)
        })
        .flatten()
}
