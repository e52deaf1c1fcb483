//! GoogleTest, Catch2, doctest and Boost.Test.

use super::{Family, Said, labelled};
use crate::explain::shape::{Rule, both, capture, first_fit, split_outside};
use crate::explain::sides::Sides;
use crate::text::{first_line, indent_of};

pub const FAMILY: Family = Family {
    extensions: &["cc", "cpp", "cxx", "c", "h", "hpp", "hh"],
    unwrap,
    sides,
};

const OPERATORS: &[&str] = &[" == ", " != ", " <= ", " >= ", " < ", " > "];

const RULES: &[Rule] = &[
    (
        "expected: {_} throws an exception of type {e}. actual: {o}",
        "to throw {e}",
        "{o}",
    ),
    (
        "expected: {_} throws an exception. actual: {o}",
        "to throw",
        "{o}",
    ),
    (
        "expected: {_} doesn't throw an exception. actual: {o}",
        "not to throw",
        "{o}",
    ),
    both("the difference between {_} evaluates to {o}, {_} evaluates to {e}, and{_}"),
    (
        "actual function call count doesn't match {_} expected: {e} actual: {o}",
        "{e}",
        "{o}",
    ),
    (
        "{_}_throws_as( {_}, {e} ) because no exception was thrown{_}",
        "to throw {e}",
        "nothing was thrown",
    ),
    // Catch2's JUnit reporter leaves that reason out.
    (
        "{_}_throws_as( {_}, {e} )",
        "to throw {e}",
        "nothing was thrown",
    ),
    (
        "{_}because no exception was thrown{_}",
        "to throw",
        "nothing was thrown",
    ),
    both("{_}check {_} has failed [{o} != {e}]"),
];

fn unwrap(text: &str) -> Option<String> {
    let text = text.trim_start();
    text.strip_prefix("unknown file\n")
        .or_else(|| text.strip_prefix("FAILED:\n"))
        .map(str::to_owned)
}

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body();
    let by_rule =
        || first_fit(body, RULES).map(|sides| sides.map(|side| side.trim_end_matches('.')));
    equality(body, said.statement.as_deref())
        .or_else(|| comparison(body))
        .or_else(|| expansion(body))
        .or_else(by_rule)
        .or_else(|| matcher(body))
}

/// Each operand's source, and below it `Which is:` unless that would repeat it.
fn equality(body: &str, statement: Option<&str>) -> Option<Sides> {
    let (_, operands) = body.split_once("Expected equality of these values:\n")?;
    let lines: Vec<_> = operands
        .lines()
        .take_while(|line| line.starts_with(' '))
        .collect();
    let mut operands = lines
        .chunk_by(|_, next| indent_of(next) > indent_of(lines[0]))
        .map(|lines| {
            let source = lines[0].trim();
            (
                source,
                labelled::value(&lines.join("\n"), &["which is"]).unwrap_or_else(|| source.into()),
            )
        });
    let (left, right) = (operands.next()?, operands.next()?);
    let assertion = statement.map_or_else(|| format!("{} == {}", left.0, right.0), str::to_owned);
    Some(
        Sides::of_operands(&left.1, "==", &right.1, Some((left.0, right.0)))
            .asserted_by(Some(&assertion)),
    )
}

/// `Expected: (Total()) > (100), actual: 50 vs 100`
fn comparison(body: &str) -> Option<Sides> {
    let (condition, values) = capture(first_line(body), "expected: {e}, actual: {o}")?;
    let (left_source, operator, right_source) = split_outside(condition, OPERATORS)?;
    let (left, _, right) = split_outside(values, &[" vs "])?;
    Some(
        Sides::of_operands(left, operator, right, Some((left_source, right_source)))
            .asserted_by(Some(condition)),
    )
}

/// Catch2's `REQUIRE( a == b )`, then `with expansion:`; doctest's `values: CHECK( 1 == 2 )`.
fn expansion(body: &str) -> Option<Sides> {
    let inside =
        |call: &'_ str| capture(call, "{_}( {o} ){_}").map(|(_, inside)| inside.to_owned());
    let (assertion, expanded) = match body.split_once("with expansion:\n") {
        Some((assertion, rest)) => {
            let lines = rest
                .lines()
                .enumerate()
                .take_while(|(nth, line)| *nth == 0 || line.starts_with(' '))
                .map(|(_, line)| line.trim());
            // A summary may come before the line that opens the assertion.
            let before = assertion[..assertion.find("( ").unwrap_or(0)]
                .rfind('\n')
                .unwrap_or(0);
            (
                assertion[before..].trim(),
                lines.collect::<Vec<_>>().join(" "),
            )
        }
        None => body
            .split_once(" is NOT correct!")
            .and_then(|(assertion, rest)| Some((assertion, inside(rest)?)))?,
    };
    let condition = inside(assertion).unwrap_or_default();
    let sides = match split_outside(&expanded, OPERATORS).filter(|_| !assertion.contains("_FALSE("))
    {
        Some((left, operator, right)) => Sides::of_operands(
            left,
            operator,
            right,
            split_outside(&condition, &[operator]).map(|(left, _, right)| (left, right)),
        ),
        // A matcher's description follows the value.
        None => match split_outside(&expanded, &[" "]).filter(|_| assertion.contains("_THAT(")) {
            Some((value, _, description)) => Sides::described(description, value),
            None => Sides::described(
                format!("{condition} to be {}", !assertion.contains("_FALSE(")),
                expanded.trim_start_matches('!'),
            ),
        },
    };
    Some(sides.asserted_by(Some(assertion)))
}

/// `Value of: x`, `Expected: is equal to 3`, `Actual: 2 (of type int)`.
fn matcher(body: &str) -> Option<Sides> {
    let sides = labelled::sides(body).filter(|_| body.starts_with("Value of:"))?;
    Some(Sides {
        is_equality: false,
        ..sides.map(|side| side.split(" (of type ").next().unwrap_or(side))
    })
}
