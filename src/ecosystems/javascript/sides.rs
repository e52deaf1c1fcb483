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
    let is_node =
        message.raw.contains("ERR_ASSERTION") || body.starts_with("Expected values to be");
    let by_supertest =
        || is_supertest(message).then(|| first_match(first_line(body), SUPERTEST_RULES))?;
    if let Some(sides) = first_match(body, RULES)
        .or_else(|| first_match(body, CYPRESS_RULES))
        .or_else(|| jasmine(body))
        .or_else(by_supertest)
    {
        return Some(sides);
    }
    // A sentence tells the relation, but cuts long values; the diff below it has them whole.
    let told = sentence::expected_to(body).filter(|_| !is_node);
    let is_whole = |sides: &Sides| {
        !sides.is_equality()
            && !["…", "with arguments", "match object"]
                .iter()
                .any(|sign| sides.expected.contains(sign))
    };
    let whole = || {
        diff::sides(body)
            .or_else(|| first_call(body))
            .or_else(|| labelled::sides(body).filter(|_| told.is_some()))
    };
    told.clone()
        .filter(is_whole)
        .or_else(whole)
        .or(told.clone())
        .or_else(|| is_node.then(|| Some(node_fields(message.raw)?.noting(first_line(body))))?)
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
