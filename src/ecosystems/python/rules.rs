//! The sentences of pytest's helpers, unittest and unittest.mock.

use crate::grammar::{Gives, Rule};

pub const RULES: &[Rule] = &[
    Rule {
        pattern: "did not raise <class '{e}'>",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "DID NOT RAISE <class 'KeyError'>",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "did not raise {e}",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "DID NOT RAISE KeyError",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "did not warn. no warnings of type {e} were emitted{_}",
        gives: Gives::Condition("a warning of type {e}", "no such warning"),
        example: (
            "DID NOT WARN. No warnings of type (<class 'UserWarning'>,) were emitted.",
            "a warning of type (<class 'UserWarning'>,)",
            "no such warning",
        ),
    },
    Rule {
        pattern: "regex pattern did not match. expected regex: {e} actual message: {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "Regex pattern did not match.\n  Expected regex: 'tea'\n  Actual message: 'mug'",
            "a message that matches 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "regex pattern did not match. regex: {e} input: {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "Regex pattern did not match.\n Regex: 'tea'\n Input: 'mug'",
            "a message that matches 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "expected '{_}' to have been called once. called {o} times{_}",
        gives: Gives::Condition("1 call", "{o} calls"),
        example: (
            "Expected 'pay' to have been called once. Called 2 times.",
            "1 call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{_}' to be called once. called {o} times{_}",
        gives: Gives::Condition("1 call", "{o} calls"),
        example: (
            "Expected 'pay' to be called once. Called 2 times.",
            "1 call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{_}' to not have been called. called {o} times{_}",
        gives: Gives::Condition("no call", "{o} calls"),
        example: (
            "Expected 'pay' to not have been called. Called 2 times.",
            "no call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{e}' to have been called.",
        gives: Gives::Condition("a call of {e}", "no call"),
        example: (
            "Expected 'pay' to have been called.",
            "a call of pay",
            "no call",
        ),
    },
];

/// These hold on the first line, less the test's own message.
pub const UNITTEST_RULES: &[Rule] = &[
    Rule {
        pattern: "{e} not raised",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "KeyError not raised",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "{e} not raised by {_}",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "KeyError not raised by len",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "{e} not triggered{_}",
        gives: Gives::Condition("to trigger {e}", "it was not triggered"),
        example: (
            "UserWarning not triggered",
            "to trigger UserWarning",
            "it was not triggered",
        ),
    },
    Rule {
        pattern: "regex didn't match: {e} not found in {o}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "Regex didn't match: 'tea' not found in 'mug'",
            "to match 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{e} does not match {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "\"tea\" does not match \"mug\"",
            "a message that matches \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "{e} unexpectedly found in {o}",
        gives: Gives::Condition("not to contain {e}", "{o}"),
        example: ("1 unexpectedly found in [1]", "not to contain 1", "[1]"),
    },
    Rule {
        pattern: "{e} not found in {o}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: ("'tea' not found in ['mug']", "to contain 'tea'", "['mug']"),
    },
    Rule {
        pattern: "unexpectedly none",
        gives: Gives::Condition("not None", "None"),
        example: ("unexpectedly None", "not None", "None"),
    },
    Rule {
        pattern: "{o} is not an instance of {e}",
        gives: Gives::Condition("an instance of {e}", "{o}"),
        example: (
            "1 is not an instance of <class 'str'>",
            "an instance of <class 'str'>",
            "1",
        ),
    },
    Rule {
        pattern: "{o} is not true",
        gives: Gives::Condition("a true value", "{o}"),
        example: ("0 is not true", "a true value", "0"),
    },
    Rule {
        pattern: "{o} is not false",
        gives: Gives::Condition("a false value", "{o}"),
        example: ("1 is not false", "a false value", "1"),
    },
    Rule {
        pattern: "{o} is not {e}",
        gives: Gives::Values,
        example: ("1 is not None", "None", "1"),
    },
    Rule {
        pattern: "{o} not greater than or equal to {e}",
        gives: Gives::Condition(">= {e}", "{o}"),
        example: ("3 not greater than or equal to 5", ">= 5", "3"),
    },
    Rule {
        pattern: "{o} not greater than {e}",
        gives: Gives::Condition("> {e}", "{o}"),
        example: ("3 not greater than 5", "> 5", "3"),
    },
    Rule {
        pattern: "{o} not less than or equal to {e}",
        gives: Gives::Condition("<= {e}", "{o}"),
        example: ("5 not less than or equal to 3", "<= 3", "5"),
    },
    Rule {
        pattern: "{o} not less than {e}",
        gives: Gives::Condition("< {e}", "{o}"),
        example: ("5 not less than 3", "< 3", "5"),
    },
];
