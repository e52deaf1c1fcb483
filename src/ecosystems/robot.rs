//! Robot Framework. Its messages are sentences, with no stack.

use super::ecosystem::Ecosystem;
use super::runner::{Phase, Runner};
use crate::grammar::list::numbered_items;
use crate::grammar::{Gives, Rule, Sign, Trouble, Unwrapped, first_match};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: &["robot"],
    runners: &[ROBOT],
    phase: |test| {
        let hooks = [
            "Setup failed:\n",
            "Teardown failed:\n",
            "Parent suite setup failed:\n",
        ];
        hooks
            .iter()
            .any(|hook| test.summary.starts_with(hook))
            .then_some(Phase::Setup)
    },
    unwrap: |text| {
        Unwrapped::of_several(numbered_items(
            text.strip_prefix("Several failures occurred:")?,
        ))
    },
    sides: |message| {
        let is_robot = message.is_native
            || (message.raw.is_empty() && message.exception == Some("AssertionError"));
        if is_robot {
            first_match(message.body, RULES)
        } else {
            None
        }
    },
    signs: &[
        Sign::of_phrase(Trouble::Timeout, "test timeout {_} exceeded."),
        Sign::of_phrase(Trouble::MissingName, "no keyword with name {o} found.{_}"),
    ],
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const ROBOT: Runner = Runner {
    name: "Robot Framework",
    producers: &["robot"],
    rerun: |test| {
        Some(
            test.command("robot --test")
                .arg(test.name)
                .arg(test.file_from(test.component)?),
        )
    },
    ..Runner::EMPTY
};

const RULES: &[Rule] = &[
    Rule {
        pattern: "'{o}' does not contain '{e}'",
        gives: Gives::Condition("to contain '{e}'", "'{o}'"),
        example: ("'mug' does not contain 'tea'", "to contain 'tea'", "'mug'"),
    },
    Rule {
        pattern: "'{o}' contains '{e}'",
        gives: Gives::Condition("not to contain '{e}'", "'{o}'"),
        example: (
            "'teapot' contains 'tea'",
            "not to contain 'tea'",
            "'teapot'",
        ),
    },
    Rule {
        pattern: "'{o}' does not start with '{e}'",
        gives: Gives::Condition("to start with '{e}'", "'{o}'"),
        example: (
            "'mug' does not start with 'tea'",
            "to start with 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "'{o}' does not end with '{e}'",
        gives: Gives::Condition("to end with '{e}'", "'{o}'"),
        example: (
            "'mug' does not end with 'tea'",
            "to end with 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "'{o}' does not match '{e}'",
        gives: Gives::Condition("to match '{e}'", "'{o}'"),
        example: ("'mug' does not match 'tea'", "to match 'tea'", "'mug'"),
    },
    Rule {
        pattern: "{o} does not contain value {e}.",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: (
            "[ 1 ] does not contain value 'tea'.",
            "to contain 'tea'",
            "[ 1 ]",
        ),
    },
    Rule {
        pattern: "length of {m} should be {e} but is {o}.",
        gives: Gives::Condition("length {e}", "length {o}"),
        example: (
            "Length of 'mug' should be 2 but is 3.",
            "length 2",
            "length 3",
        ),
    },
    Rule {
        pattern: "'{e}' should be true.",
        gives: Gives::Condition("{e} to hold", "false"),
        example: ("'1 > 2' should be true.", "1 > 2 to hold", "false"),
    },
    Rule {
        pattern: "{o} should be empty.",
        gives: Gives::Condition("empty", "{o}"),
        example: ("'mug' should be empty.", "empty", "'mug'"),
    },
    Rule {
        pattern: "expected error {e} but got {o}.",
        gives: Gives::Throws("the error {e}", "{o}"),
        example: (
            "Expected error 'tea' but got 'mug'.",
            "the error 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{o} != {e}",
        gives: Gives::Values,
        example: ("mug != tea", "tea", "mug"),
    },
    Rule {
        pattern: "{o} == {e}",
        gives: Gives::Condition("not {e}", "{o}"),
        example: ("tea == tea", "not tea", "tea"),
    },
];
