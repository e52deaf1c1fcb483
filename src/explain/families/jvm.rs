//! JUnit 4 and 5, TestNG, AssertJ, Hamcrest, kotlin.test, Mockito and ScalaTest.

use super::{Family, Said, labelled};
use crate::explain::shape::{Rule, both, capture, first_fit, unwrapped};
use crate::explain::sides::{Sides, shared_prefix};

pub const FAMILY: Family = Family {
    extensions: &["java", "kt", "scala", "groovy"],
    unwrap: |_| None,
    sides,
};

const RULES: &[Rule] = &[
    (
        "{_}unexpected exception type thrown{_}expected:{_}<{e}> but was:{_}<{o}>{_}",
        "to throw {e}",
        "{o}",
    ),
    both("{_}expected: <{e}> but was: <{o}>"),
    both("{_}expected:<{e}> but was:<{o}>"),
    // More may follow, such as the test's own message.
    both("{_}expected: <{e}> but was: <{o}> {_}"),
    both("{_}expected:<{e}> but was:<{o}> {_}"),
    ("{_}expected: not equal but was: <{o}>", "not {o}", "{o}"),
    ("{_}expected: not <null>", "not null", "null"),
    ("{_}expected null, but was:<{o}>", "null", "{o}"),
    (
        "{_}values should be different. actual: {o}",
        "not {o}",
        "{o}",
    ),
    (
        "{_}expected {e} to be thrown, but nothing was thrown{_}",
        "to throw {e}",
        "nothing was thrown",
    ),
    (
        "expected exception: {e}",
        "to throw {e}",
        "nothing was thrown",
    ),
    (
        "{_}an exception of class {e} to be thrown, but was {o}",
        "to throw {e}",
        "{o}",
    ),
    (
        "expected exception {e} {_}no exception was thrown{_}",
        "to throw {e}",
        "no exception was thrown",
    ),
    both("{_}expected [{e}] but found [{o}]"),
    both("{_}expected <{e}>, actual <{o}>."),
    ("{_}expected value to be true{_}", "true", "false"),
    ("{_}expected value to be false{_}", "false", "true"),
    (
        "{_}expecting code to raise a throwable{_}",
        "to throw",
        "nothing was thrown",
    ),
    ("{_}expecting actual not to be null{_}", "not null", "null"),
    (
        "{_}expecting actual not to be empty{_}",
        "not empty",
        "empty",
    ),
    ("{_}expecting empty but was: {o}", "empty", "{o}"),
    both("{_}expecting value to be {e} but was {o}"),
    (
        "{_}expected size:{e} but was:{o} in:{_}",
        "size {e}",
        "size {o}",
    ),
    both("{_}expecting message to be: {e} but was: {o} throwable that failed{_}"),
    both("{_}expecting message to be: {e} but was: {o}"),
    both("argument(s) are different! wanted: {e} -> at {_} different arguments: {o} -> at {_}"),
    (
        "wanted but not invoked: {e} -> at {_}",
        "a call of {e}",
        "no such call",
    ),
    (
        "{_}wanted {e}: -> at {_} but was {o}: -> at {_}",
        "{e}",
        "{o}",
    ),
    both("{o} did not equal {e}"),
    both("{o} was not equal to {e}"),
];

/// JUnit 4 reports the wrong exception as an error, not as a failed assertion.
pub fn unexpected_exception(said: &Said) -> Option<Sides> {
    first_fit(
        said.body(),
        &[(
            "unexpected exception, expected<{e}> but was<{o}>{_}",
            "to throw {e}",
            "{o}",
        )],
    )
}

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body().split("\nCaused by: ").next()?;
    let body = body.split("\n\tSuppressed: ").next()?;
    // `assertAll` lists its failures, each after a tab.
    let body = body
        .split("\n\t")
        .nth(1)
        .filter(|_| body.contains(" failures)\n") || body.contains("(1 failure)\n"))
        .unwrap_or(body);
    let sides = first_fit(body, RULES)
        .or_else(|| assertj(body))
        .or_else(|| hamcrest(body))
        .or_else(|| {
            let (expected, observed) =
                capture(body, "{_}expected: {e} but was: {o}").filter(|_| !body.contains('\n'))?;
            Some(Sides::new(expected, observed))
        })?;
    let marks_difference = said
        .exception()
        .is_some_and(|name| name.ends_with("ComparisonFailure"))
        || body.contains(" did not equal ");
    Some(if marks_difference {
        without_markers(sides)
    } else {
        sides
    })
}

/// `Expecting actual:`, the value, and what it should do, each on lines of their own.
fn assertj(body: &str) -> Option<Sides> {
    let (_, rest) = body.split_once("Expecting")?;
    let (subject, rest) = rest.split_once('\n')?;
    let (claim, observed) = capture(rest, "{o} to {e}")
        .filter(|_| !subject.contains(" to "))
        .or_else(|| {
            // `Expecting actual throwable to be an instance of:`, the type, `but was:`.
            capture(rest, "{e} but was: {o}")
        })?;
    let claim = ["\nbut ", "\nwhen ", "\nby "]
        .iter()
        .fold(claim, |claim, more| {
            claim.split(more).next().unwrap_or(claim)
        });
    let (observed, negation) = observed
        .strip_suffix("\nnot")
        .map_or((observed, ""), |observed| (observed, "not "));
    let observed = unwrapped(observed.trim(), '<', '>');
    let (relation, value) = match subject.split_once(" to ") {
        Some((_, relation)) => (relation.trim_end_matches(':'), claim),
        None => claim.split_once(':').unwrap_or((claim, "")),
    };
    let value = unwrapped(value.trim(), '<', '>');
    let is_equality = negation.is_empty()
        && matches!(
            relation,
            "be equal to" | "contain exactly (and in same order)"
        );
    Some(if is_equality {
        Sides::new(value, observed)
    } else {
        Sides::described(
            format!("{negation}to {relation} {value}").trim_end(),
            observed,
        )
    })
}

/// `Expected: is <3>`, `but: was <2>`; AssertJ and Truth label their sides likewise.
fn hamcrest(body: &str) -> Option<Sides> {
    let sides = labelled::sides(body).filter(|_| body.contains("but"))?;
    let sides = sides.map(|side| {
        let side = side
            .strip_prefix("is ")
            .or_else(|| side.strip_prefix("was "))
            .unwrap_or(side);
        unwrapped(
            side.find("> was ").map_or(side, |end| &side[..=end]),
            '<',
            '>',
        )
    });
    let is_description = body.contains(" but: ") && sides.expected.starts_with(char::is_lowercase);
    Some(Sides {
        is_equality: !is_description,
        ..sides
    })
}

/// JUnit 4 and ScalaTest bracket the part of two strings that differs.
fn without_markers(sides: Sides) -> Sides {
    let shared = &sides.expected[..shared_prefix(&sides.expected, &sides.observed)];
    let Some(open) = shared.rfind('[').filter(|open| open + 1 == shared.len()) else {
        return sides;
    };
    let tail = sides
        .expected
        .bytes()
        .rev()
        .zip(sides.observed.bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let unmarked = |side: &str| {
        let (inner, after) = side.split_at_checked((side.len() - tail).max(open + 1))?;
        Some([&inner[..open], &inner[open + 1..], after.strip_prefix(']')?].concat())
    };
    unmarked(&sides.expected)
        .zip(unmarked(&sides.observed))
        .map_or(sides.clone(), |(expected, observed)| {
            Sides::new(expected, observed)
        })
}
