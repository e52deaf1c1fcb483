//! The two sides of a JavaScript assertion.

use super::expect::{expect, matcher};
use super::rules::{CYPRESS_RULES, RULES, SUPERTEST_RULES};
use crate::grammar::{Message, Sides, diff, first_match, labelled, sentence};
use crate::text::{cut, first_line};

const ELIDED_BY_NODE: &[&str] = &["[Object]", "[Array]"];

/// Jest, Jasmine and supertest throw a plain `Error`.
pub fn is_assertion(message: &Message) -> bool {
    let body = message.body;
    let is_jasmine = body.starts_with("Expected ") && body.contains(" to ");
    let is_jest =
        matcher(body).is_some() || body.starts_with("expect.") || body.starts_with("Snapshot `");
    message.exception == Some("Error") && (is_jest || is_jasmine || is_supertest(message))
}

fn is_supertest(message: &Message) -> bool {
    message.body.starts_with("expected ") && message.raw.contains("supertest")
}

pub fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    if let Some(matcher) = matcher(body) {
        return expect(body, &matcher);
    }
    let by_rules = first_match(body, RULES)
        .or_else(|| first_match(body, CYPRESS_RULES))
        .or_else(|| jasmine(body));
    if by_rules.is_some() {
        return by_rules;
    }
    if is_supertest(message)
        && let Some(sides) = first_match(first_line(body), SUPERTEST_RULES)
    {
        return Some(sides);
    }
    let by_diff = || diff::sides(body).or_else(|| first_call(body));
    if message.raw.contains("ERR_ASSERTION") || body.starts_with("Expected values to be") {
        return by_diff().or_else(|| Some(node_fields(message.raw)?.noting(first_line(body))));
    }
    // A sentence tells the relation, but cuts long values; the diff below it has them whole.
    let Some(told) = sentence::expected_to(body) else {
        return by_diff();
    };
    let signs_of_cut = ["…", "with arguments", "match object"];
    if !told.is_equality() && !signs_of_cut.iter().any(|sign| told.expected.contains(sign)) {
        return Some(told);
    }
    by_diff().or_else(|| labelled::sides(body)).or(Some(told))
}

/// `Expected $.stamps = 41 to equal 57.` names the place within an object.
fn jasmine(body: &str) -> Option<Sides> {
    let (place, claim) = cut(body.strip_prefix("Expected $")?, " = ")?;
    let sides = sentence::expected_to(&format!("Expected {claim}"))?;
    Some(sides.noting(&format!("at ${place}")))
}

/// Vitest diffs a mock's calls against the expected arguments, with no legend.
fn first_call(body: &str) -> Option<Sides> {
    let lines = body
        .lines()
        .skip_while(|line| !(line.trim_start().starts_with("1st ") && line.ends_with(" call:")))
        .skip(1);
    diff::read(
        &lines
            .take_while(|line| !line.ends_with(" call:"))
            .collect::<Vec<_>>(),
        '-',
    )
}

/// With a message of the test's own, the values are only among the error's fields.
fn node_fields(text: &str) -> Option<Sides> {
    let field =
        |name| labelled::value(text, &[name]).map(|value| value.trim_end_matches(',').to_owned());
    let expected = field("expected")?;
    let actual = field("actual")?;
    // At that depth, Node may print an object as its kind alone.
    if [&expected, &actual]
        .iter()
        .any(|side| ELIDED_BY_NODE.contains(&side.as_str()))
    {
        return None;
    }
    match field("operator").unwrap_or_default().trim_matches('\'') {
        // `assert.fail` compares nothing, and leaves both fields undefined.
        "fail" => None,
        operator if operator.starts_with("not") || operator.starts_with('!') => {
            Some(Sides::condition(format!("not {expected}"), actual))
        }
        _ => Some(Sides::values(expected, actual)),
    }
}
