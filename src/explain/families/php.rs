//! PHPUnit.

use super::{Family, Said, diff};
use crate::explain::shape::{Rule, both, first_fit};
use crate::explain::sides::Sides;

pub const FAMILY: Family = Family {
    extensions: &["php"],
    unwrap,
    sides,
};

/// Each follows "Failed asserting that".
const RULES: &[Rule] = &[
    (
        "exception of type {o} matches expected exception {e}. message was{_}",
        "to throw {e}",
        "{o}",
    ),
    (
        "exception of type {o} matches expected exception {e}",
        "to throw {e}",
        "{o}",
    ),
    (
        "exception of type {e} is thrown",
        "to throw {e}",
        "nothing was thrown",
    ),
    (
        "exception with message {e} is thrown",
        "an exception that says {e}",
        "nothing was thrown",
    ),
    (
        "exception message {o} contains {e}",
        "an exception that says {e}",
        "{o}",
    ),
    (
        "actual size {o} matches expected size {e}",
        "size {e}",
        "size {o}",
    ),
    both("{o} matches expected {e}"),
    both("{o} is identical to {e}"),
    both("{o} is equal to {e}"),
    (
        "an array has the key {e}",
        "an array with the key {e}",
        "it has no such key",
    ),
    (
        "an array contains {e}",
        "an array that contains {e}",
        "it does not",
    ),
    ("{o} does not contain {e}", "not to contain {e}", "{o}"),
    ("{o} contains {e}", "to contain {e}", "{o}"),
    ("{o} starts with {e}", "to start with {e}", "{o}"),
    ("{o} ends with {e}", "to end with {e}", "{o}"),
    ("{o} matches {e}", "to match {e}", "{o}"),
    ("{o} is {e}", "to be {e}", "{o}"),
];

/// The first line repeats the test's name.
fn unwrap(text: &str) -> Option<String> {
    let (title, rest) = text.split_once('\n')?;
    let names_test = title
        .split(' ')
        .next()?
        .split_once("::")
        .is_some_and(|(class, method)| !class.is_empty() && !method.contains(':'));
    (names_test && (rest.contains(".php:") || rest.contains("Failed asserting")))
        .then(|| rest.into())
}

fn sides(said: &Said) -> Option<Sides> {
    let (_, claim) = said.body().split_once("Failed asserting that ")?;
    let sentence = claim.split("\n\n").next()?.trim_end();
    diff::sides(claim).or_else(|| first_fit(sentence.strip_suffix('.').unwrap_or(sentence), RULES))
}
