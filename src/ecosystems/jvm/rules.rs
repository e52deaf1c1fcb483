//! The sentences of JUnit, TestNG, kotlin.test, AssertJ, Mockito and ScalaTest.

use crate::grammar::{Gives, Rule};

pub const RULES: &[Rule] = &[
    Rule {
        pattern: "unexpected exception, expected<{e}> but was<{o}>{_}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Unexpected exception, expected<shop.Declined> but was<java.lang.Error>",
            "to throw shop.Declined",
            "java.lang.Error",
        ),
    },
    Rule {
        pattern: "{_}unexpected exception type thrown{_}expected:{_}<{e}> but was:{_}<{o}>{_}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "unexpected exception type thrown; expected:<shop.Declined> but was:<java.lang.Error>",
            "to throw shop.Declined",
            "java.lang.Error",
        ),
    },
    Rule {
        pattern: "{m}expected: <{e}> but was: <{o}>",
        gives: Gives::Values,
        example: ("expected: <42> but was: <41>", "42", "41"),
    },
    Rule {
        pattern: "{m}expected:<{e}> but was:<{o}>",
        gives: Gives::Values,
        example: ("the total expected:<42> but was:<41>", "42", "41"),
    },
    // Lines may follow, such as those that IntelliJ's runner adds.
    Rule {
        pattern: "{m}expected: <{e}> but was: <{o}> {_}",
        gives: Gives::Values,
        example: (
            "expected: <42> but was: <41>\nExpected :42\nActual   :41",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "{m}expected:<{e}> but was:<{o}> {_}",
        gives: Gives::Values,
        example: (
            "expected:<42> but was:<41>\nExpected :42\nActual   :41",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "{m}expected: not equal but was: <{o}>",
        gives: Gives::Condition("not {o}", "{o}"),
        example: ("expected: not equal but was: <1>", "not 1", "1"),
    },
    Rule {
        pattern: "{m}expected: not <null>",
        gives: Gives::Condition("not null", "null"),
        example: ("expected: not <null>", "not null", "null"),
    },
    Rule {
        pattern: "{m}expected null, but was:<{o}>",
        gives: Gives::Condition("null", "{o}"),
        example: ("expected null, but was:<1>", "null", "1"),
    },
    Rule {
        pattern: "{_}values should be different. actual: {o}",
        gives: Gives::Condition("not {o}", "{o}"),
        example: ("Values should be different. Actual: 1", "not 1", "1"),
    },
    Rule {
        pattern: "{m}expected {e} to be thrown, but nothing was thrown{_}",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "Expected shop.Declined to be thrown, but nothing was thrown.",
            "to throw shop.Declined",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "expected exception: {e}",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "Expected exception: shop.Declined",
            "to throw shop.Declined",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "{_}an exception of class {e} to be thrown, but was {o}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Expected an exception of class shop.Declined to be thrown, but was completed successfully.",
            "to throw shop.Declined",
            "completed successfully.",
        ),
    },
    Rule {
        pattern: "expected exception {e} to be thrown, but no exception was thrown{_}",
        gives: Gives::Throws("to throw {e}", "no exception was thrown"),
        example: (
            "Expected exception shop.Declined to be thrown, but no exception was thrown",
            "to throw shop.Declined",
            "no exception was thrown",
        ),
    },
    Rule {
        pattern: "{m}expected [{e}] but found [{o}]",
        gives: Gives::Values,
        example: ("the total expected [42] but found [41]", "42", "41"),
    },
    Rule {
        pattern: "{m}expected <{e}>, actual <{o}>.",
        gives: Gives::Values,
        example: ("Expected <42>, actual <41>.", "42", "41"),
    },
    Rule {
        pattern: "{_}expected value to be true{_}",
        gives: Gives::Condition("true", "false"),
        example: ("Expected value to be true.", "true", "false"),
    },
    Rule {
        pattern: "{_}expected value to be false{_}",
        gives: Gives::Condition("false", "true"),
        example: ("Expected value to be false.", "false", "true"),
    },
    Rule {
        pattern: "{_}expecting code to raise a throwable{_}",
        gives: Gives::Throws("to throw", "nothing was thrown"),
        example: (
            "Expecting code to raise a throwable.",
            "to throw",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "{m}expecting actual not to be null{_}",
        gives: Gives::Condition("not null", "null"),
        example: ("Expecting actual not to be null", "not null", "null"),
    },
    Rule {
        pattern: "{m}expecting actual not to be empty{_}",
        gives: Gives::Condition("not empty", "empty"),
        example: ("Expecting actual not to be empty", "not empty", "empty"),
    },
    Rule {
        pattern: "{m}expecting empty but was: {o}",
        gives: Gives::Condition("empty", "{o}"),
        example: ("Expecting empty but was: [1]", "empty", "[1]"),
    },
    Rule {
        pattern: "{m}expecting value to be {e} but was {o}",
        gives: Gives::Values,
        example: ("Expecting value to be true but was false", "true", "false"),
    },
    Rule {
        pattern: "{m}expected size:{e} but was:{o} in:{_}",
        gives: Gives::Condition("size {e}", "size {o}"),
        example: (
            "Expected size:<2> but was:<1> in:\n<[1]>",
            "size <2>",
            "size <1>",
        ),
    },
    Rule {
        pattern: "{_}expecting message to be: {e} but was: {o} throwable that failed{_}",
        gives: Gives::Values,
        example: (
            "Expecting message to be:\n  \"tea\"\nbut was:\n  \"mug\"\n\nThrowable that failed the check:",
            "\"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "argument(s) are different! wanted: {e} -> at {_} different arguments: {o} -> at {_}",
        gives: Gives::Values,
        example: (
            "Argument(s) are different! Wanted:\ntill.pay(2);\n-> at A.a(A.java:9)\nActual invocation has different arguments:\ntill.pay(1);\n-> at A.a(A.java:8)",
            "till.pay(2);",
            "till.pay(1);",
        ),
    },
    Rule {
        pattern: "wanted but not invoked: {e} -> at {_}",
        gives: Gives::Condition("a call of {e}", "no such call"),
        example: (
            "Wanted but not invoked:\ntill.pay(2);\n-> at A.a(A.java:9)",
            "a call of till.pay(2);",
            "no such call",
        ),
    },
    Rule {
        pattern: "{_}wanted {e}: -> at {_} but was {o}: -> at {_}",
        gives: Gives::Values,
        example: (
            "till.pay(1);\nWanted 2 times:\n-> at A.a(A.java:9)\nBut was 1 time:\n-> at A.a(A.java:8)",
            "2 times",
            "1 time",
        ),
    },
    Rule {
        pattern: "{o} did not equal {e}",
        gives: Gives::Values,
        example: ("41 did not equal 42", "42", "41"),
    },
    Rule {
        pattern: "{o} was not equal to {e}",
        gives: Gives::Values,
        example: ("41 was not equal to 42", "42", "41"),
    },
];
