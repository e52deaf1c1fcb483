//! The two sides of an assertion on the JVM.

use super::rules::RULES;
use crate::grammar::nesting::unwrapped;
use crate::grammar::{
    Message, Sides, capture, first_match, labelled, power_assertion, simple_name,
};

pub fn is_assertion(message: &Message) -> bool {
    const PACKAGES: &[&str] = &[
        "org.opentest4j.",
        "org.mockito.exceptions.verification.",
        "org.spockframework.runtime.",
        "munit.",
    ];
    const TYPES: &[&str] = &[
        "ComparisonFailure",
        "ArrayComparisonFailure",
        "TestFailedException",
    ];
    let name = message.exception.unwrap_or_default();
    PACKAGES.iter().any(|package| name.starts_with(package))
        || TYPES.contains(&simple_name(name))
        // JUnit 4 reports the wrong exception as an error.
        || message.body.starts_with("Unexpected exception, expected<")
}

pub fn sides(message: &Message) -> Option<Sides> {
    let body = message.body.split("\nCaused by: ").next()?;
    let body = body.split("\n\tSuppressed: ").next()?;
    if let Some(drawing) = body.strip_prefix("Condition not satisfied:") {
        return spock(drawing.trim_start_matches('\n'));
    }
    let sides = first_match(body, RULES)
        .or_else(|| assertj(body))
        .or_else(|| hamcrest(body))
        .or_else(|| {
            if body.contains('\n') {
                return None;
            }
            let (expected, observed) = capture(body, "{_}expected: {e} but was: {o}")?;
            Some(Sides::values(expected, observed))
        })?;
    let marks_difference = message
        .exception
        .is_some_and(|name| name.ends_with("ComparisonFailure"))
        || body.contains(" did not equal ");
    Some(if marks_difference {
        without_markers(sides)
    } else {
        sides
    })
}

fn spock(drawing: &str) -> Option<Sides> {
    let condition = drawing.lines().next()?;
    let sides = match power_assertion::comparison(drawing) {
        Some(operands) => operands.sides(&["true", "false", "null"]),
        None => Sides::condition(format!("{} to hold", condition.trim()), "false"),
    };
    Some(sides.asserted_by(Some(condition.trim())))
}

/// `Expecting actual:`, the value, and what it should do, each on lines of their own.
fn assertj(body: &str) -> Option<Sides> {
    let (_, rest) = body.split_once("Expecting")?;
    let (subject, rest) = rest.split_once('\n')?;
    let contrasted = || capture(rest, "{e} but was: {o}");
    let (claim, observed) = if subject.contains(" to ") {
        // `Expecting actual throwable to be an instance of:`, the type, `but was:`.
        contrasted()?
    } else {
        capture(rest, "{o} to {e}").or_else(contrasted)?
    };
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
        Sides::values(value, observed)
    } else {
        Sides::condition(
            format!("{negation}to {relation} {value}").trim_end(),
            observed,
        )
    })
}

/// `Expected: is <3>`, `but: was <2>`; AssertJ and Truth label their sides likewise.
fn hamcrest(body: &str) -> Option<Sides> {
    if !body.contains("but") {
        return None;
    }
    let sides = labelled::sides(body)?.map(|side| {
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
    Some(sides.condition_if(is_description))
}

/// JUnit 4 and ScalaTest bracket the part of two strings that differs.
fn without_markers(sides: Sides) -> Sides {
    let start = sides.shared_prefix();
    let end = sides.shared_suffix();
    let unmarked = |side: &str| {
        let before = side[..start].strip_suffix('[')?;
        let (inner, after) = side[start..].split_at(side.len() - start - end);
        Some([before, inner, after.strip_prefix(']')?].concat())
    };
    match (unmarked(&sides.expected), unmarked(&sides.observed)) {
        (Some(expected), Some(observed)) => Sides {
            expected,
            observed,
            ..sides
        },
        _ => sides,
    }
}
