//! The sentences of MSTest, NUnit, FluentAssertions and Shouldly.

use crate::grammar::{Gives, Rule};

pub const RULES: &[Rule] = &[
    Rule {
        pattern: "{_}expected any value except:<{e}>. actual:<{o}>.{m}",
        gives: Gives::Condition("not {e}", "{o}"),
        example: (
            "Assert.AreNotEqual failed. Expected any value except:<1>. Actual:<1>.",
            "not 1",
            "1",
        ),
    },
    Rule {
        pattern: "{_}between expected value <{e}> and actual value <{o}>.{m}",
        gives: Gives::Values,
        example: (
            "Assert.AreEqual failed. Expected a difference no greater than <0.1> between expected value <42> and actual value <41>.",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "{_}expected:<{e}>.{_}actual:<{o}>.{m}",
        gives: Gives::Values,
        example: (
            "Assert.AreEqual failed. Expected:<42>. Actual:<41>.",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "{_}expected:<{e}>. case is different for actual value:<{o}>.{m}",
        gives: Gives::Values,
        example: (
            "Assert.AreEqual failed. Expected:<tea>. Case is different for actual value:<Tea>.",
            "tea",
            "Tea",
        ),
    },
    Rule {
        pattern: "{_}expected exception type:<{e}>. actual exception type:<{o}>.{_}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Assert.ThrowsExactly failed. Expected exception type:<Shop.Declined>. Actual exception type:<System.Exception>.",
            "to throw Shop.Declined",
            "System.Exception",
        ),
    },
    Rule {
        pattern: "{_}expected type:<{e}>. actual type:<{o}>.{_}",
        gives: Gives::Condition("an instance of {e}", "{o}"),
        example: (
            "Assert.IsInstanceOfType failed. Expected type:<System.String>. Actual type:<System.Int32>.",
            "an instance of System.String",
            "System.Int32",
        ),
    },
    Rule {
        pattern: "{_}exception type:<{e}> but no exception was thrown{_}",
        gives: Gives::Throws("to throw {e}", "No exception was thrown"),
        example: (
            "Assert.ThrowsException failed. Expected exception type:<Shop.Declined> but no exception was thrown.",
            "to throw Shop.Declined",
            "No exception was thrown",
        ),
    },
    Rule {
        pattern: "{_}no exception thrown. {e} exception was expected{_}",
        gives: Gives::Throws("to throw {e}", "No exception was thrown"),
        example: (
            "Assert.ThrowsException failed. No exception thrown. Declined exception was expected.",
            "to throw Declined",
            "No exception was thrown",
        ),
    },
    Rule {
        pattern: "{_}threw exception {o}, but exception {e} was expected{_}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Test method threw exception System.Exception, but exception Shop.Declined was expected.",
            "to throw Shop.Declined",
            "System.Exception",
        ),
    },
    Rule {
        pattern: "{_}did not throw expected exception {e}.",
        gives: Gives::Throws("to throw {e}", "No exception was thrown"),
        example: (
            "Test method did not throw expected exception Shop.Declined.",
            "to throw Shop.Declined",
            "No exception was thrown",
        ),
    },
    Rule {
        pattern: "{_}string {o} does not contain string {e}.{_}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: (
            "StringAssert.Contains failed. String 'mug' does not contain string 'tea'. .",
            "to contain 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{_}string {o} does not start with string {e}.{_}",
        gives: Gives::Condition("to start with {e}", "{o}"),
        example: (
            "StringAssert.StartsWith failed. String 'mug' does not start with string 'tea'. .",
            "to start with 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{_}string {o} does not end with string {e}.{_}",
        gives: Gives::Condition("to end with {e}", "{o}"),
        example: (
            "StringAssert.EndsWith failed. String 'mug' does not end with string 'tea'. .",
            "to end with 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{_}expected: <{e}exception> but was: null",
        gives: Gives::Throws("to throw {e}Exception", "No exception was thrown"),
        example: (
            "Expected: <System.ArgumentException>\n  But was:  null",
            "to throw System.ArgumentException",
            "No exception was thrown",
        ),
    },
    Rule {
        pattern: "assert.istrue failed{m}",
        gives: Gives::Condition("true", "false"),
        example: ("Assert.IsTrue failed.", "true", "false"),
    },
    Rule {
        pattern: "assert.isfalse failed{m}",
        gives: Gives::Condition("false", "true"),
        example: ("Assert.IsFalse failed.", "false", "true"),
    },
    Rule {
        pattern: "assert.isnull failed{m}",
        gives: Gives::Condition("null", "not null"),
        example: ("Assert.IsNull failed.", "null", "not null"),
    },
    Rule {
        pattern: "assert.isnotnull failed{m}",
        gives: Gives::Condition("not null", "null"),
        example: ("Assert.IsNotNull failed.", "not null", "null"),
    },
];

/// Here "expected" is followed by the subject's name, not by its value.
pub const FLUENT_RULES: &[Rule] = &[
    Rule {
        pattern: "expected a <{e}> to be thrown{_}, but no exception was thrown{_}",
        gives: Gives::Throws("to throw {e}", "No exception was thrown"),
        example: (
            "Expected a <Shop.Declined> to be thrown, but no exception was thrown.",
            "to throw Shop.Declined",
            "No exception was thrown",
        ),
    },
    Rule {
        pattern: "expected a <{e}> to be thrown{_}, but found <{o}>{m}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Expected a <Shop.Declined> to be thrown, but found <System.Exception>:\nSystem.Exception: no till",
            "to throw Shop.Declined",
            "System.Exception",
        ),
    },
    Rule {
        pattern: "expected {_} to be {e} with a length of {_}, but {o} has a length of{_}",
        gives: Gives::Values,
        example: (
            "Expected label to be \"paid\" with a length of 4, but \"opened\" has a length of 6, differs near \"ope\" (index 0).",
            "\"paid\"",
            "\"opened\"",
        ),
    },
    Rule {
        pattern: "expected {_} to be equal to {e}, but {o} differs at{_}",
        gives: Gives::Values,
        example: (
            "Expected collection to be equal to {1, 2}, but {1, 3} differs at index 1.",
            "{1, 2}",
            "{1, 3}",
        ),
    },
    Rule {
        pattern: "expected {_} to be equal to {e}, but {o} contains {_}",
        gives: Gives::Values,
        example: (
            "Expected collection to be equal to {1, 2}, but {1} contains 1 item(s) less.",
            "{1, 2}",
            "{1}",
        ),
    },
    Rule {
        pattern: "expected {_} to be {e}, but {o} differs near{_}",
        gives: Gives::Values,
        example: (
            "Expected label to be \"paid\", but \"open\" differs near \"ope\" (index 0).",
            "\"paid\"",
            "\"open\"",
        ),
    },
    Rule {
        pattern: "expected {_} to be {e} because {m}, but found {o}",
        gives: Gives::Values,
        example: (
            "Expected count to be 2 because gifts are free, but found 5.",
            "2",
            "5",
        ),
    },
    Rule {
        pattern: "expected {_} to be {e}, but found {o}",
        gives: Gives::Values,
        example: (
            "Expected total to be 42, but found 41 (difference of -1).",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "expected {_} to {e}, but found {o}",
        gives: Gives::Condition("to {e}", "{o}"),
        example: (
            "Expected items to contain 2 item(s), but found 1: {7}.",
            "to contain 2 item(s)",
            "1: {7}",
        ),
    },
    Rule {
        pattern: "expected {_} not to be <null>{m}",
        gives: Gives::Condition("not null", "null"),
        example: ("Expected receipt not to be <null>.", "not null", "null"),
    },
    Rule {
        pattern: "{_} should be {e} but was {o} difference {_}",
        gives: Gives::Values,
        example: (
            "items\n    should be\n[1, 2]\n    but was\n[1, 3]\n    difference\n[1, *3*]",
            "[1, 2]",
            "[1, 3]",
        ),
    },
    Rule {
        pattern: "{_} should be {e} but was {o}",
        gives: Gives::Values,
        example: ("total\n    should be\n42\n    but was\n41", "42", "41"),
    },
    Rule {
        pattern: "{_} should {e} but was {o}",
        gives: Gives::Condition("to {e}", "{o}"),
        example: (
            "label\n    should start with\n\"tea\"\n    but was\n\"mug\"",
            "to start with\n\"tea\"",
            "\"mug\"",
        ),
    },
];
