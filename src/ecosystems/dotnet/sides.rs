//! The two sides of a .NET assertion.

use super::rules::{FLUENT_RULES, RULES};
use crate::grammar::nesting::{split_outside, unwrapped};
use crate::grammar::{Expected, Message, Sides, first_match, labelled};
use crate::text::first_line;

pub fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    if !message.is_native && !body.contains("Assert.") {
        return None;
    }
    let labelled = || Some(labelled::sides(body)?.map(|side| unwrapped(side, '<', '>')));
    first_match(body, RULES)
        .or_else(|| xunit(body))
        .or_else(labelled)
        .or_else(|| arrows(body))
        .or_else(|| fluent(body))
}

fn fluent(body: &str) -> Option<Sides> {
    let sentence = body.split("\n\nWith configuration").next()?.trim_end();
    let sides = first_match(sentence.strip_suffix('.').unwrap_or(sentence), FLUENT_RULES)?;
    // A reason can follow any expectation.
    let sides = match split_outside(&sides.expected.clone(), &[" because "]) {
        Some((expected, _, reason)) => Sides {
            expected: expected.into(),
            ..sides.noting(reason)
        },
        None => sides,
    };
    let is_description =
        sides.expected.starts_with(char::is_lowercase) && sides.expected.contains(' ');
    let sides = sides.condition_if(is_description);
    Some(sides.map(|side| side.split(" (difference of ").next().unwrap_or(side)))
}

/// xUnit's assertions that label their sides otherwise than Expected and Actual.
fn xunit(body: &str) -> Option<Sides> {
    let (assertion, reason) = first_line(body)
        .strip_prefix("Assert.")?
        .split_once("() Failure")?;
    let reason = reason.trim_start_matches([':', ' ']);
    let value = |labels: &[&str]| labelled::value(body, labels);
    let subject = || {
        value(&[
            "string",
            "collection",
            "in value",
            "value",
            "set",
            "keys",
            "actual",
        ])
    };
    let type_name =
        |text: String| unwrapped(text.trim_start_matches("typeof"), '(', ')').to_owned();
    let (expected, observed) = match assertion {
        "Throws" | "ThrowsAny" | "ThrowsAsync" => (
            format!("to throw {}", type_name(value(&["expected"])?)),
            value(&["actual"]).map(type_name),
        ),
        "Contains" => (format!("to contain {}", value(&["not found"])?), subject()),
        "DoesNotContain" => (format!("not to contain {}", value(&["found"])?), subject()),
        "StartsWith" => (
            format!("to start with {}", value(&["expected"])?),
            subject(),
        ),
        "EndsWith" => (format!("to end with {}", value(&["expected"])?), subject()),
        "Matches" => (format!("to match {}", value(&["regex"])?), subject()),
        "InRange" => (format!("in the range {}", value(&["range"])?), subject()),
        "Empty" => ("empty".into(), subject()),
        "Single" => ("a single item".into(), subject()),
        "NotEmpty" => ("not empty".into(), Some("empty".into())),
        "NotNull" => ("not null".into(), Some("null".into())),
        _ => return None,
    };
    let kind = if assertion.starts_with("Throws") {
        Expected::Throws
    } else {
        Expected::Condition
    };
    Some(Sides::new(
        kind,
        expected,
        observed.unwrap_or_else(|| reason.into()),
    ))
}

/// FluentAssertions 7 points at each string with an arrow.
fn arrows(body: &str) -> Option<Sides> {
    let lines: Vec<_> = body.lines().map(str::trim).collect();
    lines.windows(4).find_map(|window| {
        (window[0].ends_with("(actual)") && window[3].contains("(expected)"))
            .then(|| Sides::values(window[2], window[1]))
    })
}
