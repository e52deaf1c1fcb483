//! The sentences of testify, and those that people write themselves.

use crate::grammar::{Gives, Rule};

pub const TESTIFY_RULES: &[Rule] = &[
    Rule {
        pattern: "an error is expected but got nil{_}",
        gives: Gives::Throws("an error", "nil"),
        example: ("An error is expected but got nil.", "an error", "nil"),
    },
    Rule {
        pattern: "received unexpected error: {o}",
        gives: Gives::NoError("{o}"),
        example: (
            "Received unexpected error:\nno stock",
            "no error",
            "no stock",
        ),
    },
    Rule {
        pattern: "expected nil, but got: {o}",
        gives: Gives::Condition("nil", "{o}"),
        example: ("Expected nil, but got: 1", "nil", "1"),
    },
    Rule {
        pattern: "expected value not to be nil{_}",
        gives: Gives::Condition("not nil", "nil"),
        example: ("Expected value not to be nil.", "not nil", "nil"),
    },
    Rule {
        pattern: "should be true",
        gives: Gives::Condition("true", "false"),
        example: ("Should be true", "true", "false"),
    },
    Rule {
        pattern: "should be false",
        gives: Gives::Condition("false", "true"),
        example: ("Should be false", "false", "true"),
    },
    Rule {
        pattern: "should be empty, but was {o}",
        gives: Gives::Condition("empty", "{o}"),
        example: ("Should be empty, but was [1]", "empty", "[1]"),
    },
    Rule {
        pattern: "should not be empty, but was {o}",
        gives: Gives::Condition("not empty", "{o}"),
        example: ("Should NOT be empty, but was []", "not empty", "[]"),
    },
    Rule {
        pattern: "should be zero, but was {o}",
        gives: Gives::Condition("zero", "{o}"),
        example: ("Should be zero, but was 1", "zero", "1"),
    },
    Rule {
        pattern: "should not be: {e}",
        gives: Gives::Condition("not {e}", "{e}"),
        example: ("Should not be: 1", "not 1", "1"),
    },
    Rule {
        pattern: "{_} should have {e} item(s), but has {o}",
        gives: Gives::Condition("{e} items", "{o} items"),
        example: (
            "\"[1 2]\" should have 3 item(s), but has 2",
            "3 items",
            "2 items",
        ),
    },
    Rule {
        pattern: "error {o} does not contain {e}",
        gives: Gives::Throws("an error that contains {e}", "{o}"),
        example: (
            "Error \"no\" does not contain \"tea\"",
            "an error that contains \"tea\"",
            "\"no\"",
        ),
    },
    Rule {
        pattern: "{o} does not contain {e}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: (
            "\"mug\" does not contain \"tea\"",
            "to contain \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "{o} should not contain {e}",
        gives: Gives::Condition("not to contain {e}", "{o}"),
        example: (
            "\"teapot\" should not contain \"tea\"",
            "not to contain \"tea\"",
            "\"teapot\"",
        ),
    },
    Rule {
        pattern: "{o} is not greater than or equal to {e}",
        gives: Gives::Condition(">= {e}", "{o}"),
        example: (
            "\"3\" is not greater than or equal to \"5\"",
            ">= \"5\"",
            "\"3\"",
        ),
    },
    Rule {
        pattern: "{o} is not greater than {e}",
        gives: Gives::Condition("> {e}", "{o}"),
        example: ("\"3\" is not greater than \"5\"", "> \"5\"", "\"3\""),
    },
    Rule {
        pattern: "{o} is not less than or equal to {e}",
        gives: Gives::Condition("<= {e}", "{o}"),
        example: (
            "\"5\" is not less than or equal to \"3\"",
            "<= \"3\"",
            "\"5\"",
        ),
    },
    Rule {
        pattern: "{o} is not less than {e}",
        gives: Gives::Condition("< {e}", "{o}"),
        example: ("\"5\" is not less than \"3\"", "< \"3\"", "\"5\""),
    },
    Rule {
        pattern: "max difference between {e} and {o} allowed is {_}",
        gives: Gives::Values,
        example: (
            "Max difference between 42 and 41 allowed is 0.1, but difference was 1",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "target error should be in err chain: expected: {e} in chain: {o}",
        gives: Gives::Values,
        example: (
            "Target error should be in err chain:\nexpected: \"gone\"\nin chain: \"no\"",
            "\"gone\"",
            "\"no\"",
        ),
    },
    Rule {
        pattern: "object expected to be of type {e}, but was {o}",
        gives: Gives::Values,
        example: (
            "Object expected to be of type string, but was int",
            "string",
            "int",
        ),
    },
    Rule {
        pattern: "{_}lista: {e} listb: {o}",
        gives: Gives::Condition("the elements of {e}", "{o}"),
        example: (
            "elements differ\n\nlistA:\n([]int) <nil>\n\n\nlistB:\n([]int) (len=1) {\n (int) 2\n}",
            "the elements of ([]int) <nil>",
            "([]int) (len=1) {\n (int) 2\n}",
        ),
    },
    Rule {
        pattern: "expect {o} to match {e}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "Expect \"mug\" to match \"tea\"",
            "to match \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "func {_} should panic{_}",
        gives: Gives::Throws("a panic", "it did not panic"),
        example: (
            "func (assert.PanicTestFunc)(0x59dfc0) should panic\n\tPanic value:\t<nil>",
            "a panic",
            "it did not panic",
        ),
    },
];

/// What people write in `t.Fatalf`, where it has no `got` and `want`.
pub const CUSTOMARY_RULES: &[Rule] = &[Rule {
    pattern: "{_}unexpected error{o}",
    gives: Gives::NoError("{o}"),
    example: ("unexpected error: no stock", "no error", "no stock"),
}];
