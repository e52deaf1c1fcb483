//! xUnit, NUnit, MSTest, FluentAssertions and Shouldly.

use super::{Family, Said, labelled};
use crate::explain::shape::{Rule, both, first_fit, unwrapped};
use crate::explain::sides::Sides;
use crate::text::first_line;

pub const FAMILY: Family = Family {
    extensions: &["cs", "fs", "vb"],
    unwrap,
    sides,
};

const RULES: &[Rule] = &[
    (
        "{_}expected any value except:<{e}>. actual:<{o}>.{_}",
        "not {e}",
        "{o}",
    ),
    both("{_}between expected value <{e}> and actual value <{o}>.{_}"),
    both("{_}expected:<{e}>.{_}actual:<{o}>.{_}"),
    (
        "{_}expected exception type:<{e}>. actual exception type:<{o}>.{_}",
        "to throw {e}",
        "{o}",
    ),
    (
        "{_}expected type:<{e}>. actual type:<{o}>.{_}",
        "an instance of {e}",
        "{o}",
    ),
    (
        "{_}exception type:<{e}> but no exception was thrown{_}",
        "to throw {e}",
        "No exception was thrown",
    ),
    (
        "{_}no exception thrown. {e} exception was expected{_}",
        "to throw {e}",
        "No exception was thrown",
    ),
    (
        "{_}threw exception {o}, but exception {e} was expected{_}",
        "to throw {e}",
        "{o}",
    ),
    (
        "{_}did not throw expected exception {e}",
        "to throw {e}",
        "No exception was thrown",
    ),
    (
        "{_}string {o} does not contain string {e}.{_}",
        "to contain {e}",
        "{o}",
    ),
    (
        "{_}string {o} does not start with string {e}.{_}",
        "to start with {e}",
        "{o}",
    ),
    (
        "{_}string {o} does not end with string {e}.{_}",
        "to end with {e}",
        "{o}",
    ),
    (
        "{_}expected: <{e}exception> but was: null",
        "to throw {e}Exception",
        "No exception was thrown",
    ),
    ("assert.istrue failed{_}", "true", "false"),
    ("assert.isfalse failed{_}", "false", "true"),
    ("assert.isnull failed{_}", "null", "not null"),
    ("assert.isnotnull failed{_}", "not null", "null"),
];

/// Here "expected" is followed by the subject's name, not by its value.
const FLUENT_RULES: &[Rule] = &[
    (
        "expected a <{e}> to be thrown{_}, but no exception was thrown{_}",
        "to throw {e}",
        "No exception was thrown",
    ),
    (
        "expected a <{e}> to be thrown{_}, but found {o}",
        "to throw {e}",
        "{o}",
    ),
    both("expected {_} to be {e} with a length of {_}, but {o} has a length of{_}"),
    both("expected {_} to be equal to {e}, but {o} differs at{_}"),
    both("expected {_} to be equal to {e}, but {o} contains {_}"),
    both("expected {_} to be {e}, but {o} differs near{_}"),
    both("expected {_} to be {e} because {_}, but found {o}"),
    both("expected {_} to be {e}, but found {o}"),
    ("expected {_} to {e}, but found {o}", "to {e}", "{o}"),
    (
        "did not expect {_} to {e}, but found {o}",
        "not to {e}",
        "{o}",
    ),
    ("expected {_} not to be <null>{_}", "not null", "null"),
    both("{_} should be {e} but was {o} difference {_}"),
    both("{_} should be {e} but was {o}"),
    ("{_} should {e} but was {o}", "to {e}", "{o}"),
];

/// MSTest announces an exception before it quotes it.
fn unwrap(text: &str) -> Option<String> {
    let (announcement, _) = text.lines().next()?.split_once(" threw exception")?;
    let exception = &text[announcement.len() + " threw exception".len()..];
    let is_mstest = announcement.contains(" method ") && !exception.contains("was expected");
    is_mstest.then(|| exception.trim_start_matches([':', '.', ' ', '\n']).into())
}

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body();
    let is_dotnet =
        FAMILY.extensions.contains(&said.extension.as_str()) || body.contains("Assert.");
    let fluent = || {
        let sentence = body.split("\n\nWith configuration").next()?.trim_end();
        let sides = first_fit(sentence.strip_suffix('.').unwrap_or(sentence), FLUENT_RULES)?;
        let is_description =
            sides.expected.starts_with(char::is_lowercase) && sides.expected.contains(' ');
        Some(Sides {
            is_equality: sides.is_equality && !is_description,
            ..sides.map(|side| side.split(" (difference of ").next().unwrap_or(side))
        })
    };
    let stated = || labelled::sides(body).map(|sides| sides.map(|side| unwrapped(side, '<', '>')));
    is_dotnet
        .then(|| {
            first_fit(body, RULES)
                .or_else(|| xunit(body))
                .or_else(stated)
                .or_else(|| arrows(body))
                .or_else(fluent)
        })
        .flatten()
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
    Some(Sides::described(
        expected,
        observed.unwrap_or_else(|| reason.into()),
    ))
}

/// FluentAssertions 7 points at each string with an arrow.
fn arrows(body: &str) -> Option<Sides> {
    let lines: Vec<_> = body.lines().map(str::trim).collect();
    lines.windows(4).find_map(|window| {
        (window[0].ends_with("(actual)") && window[3].contains("(expected)"))
            .then(|| Sides::new(window[2], window[1]))
    })
}
