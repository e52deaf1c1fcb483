//! The sentences of Node's `assert`, Vitest's promises, supertest and Cypress.

use crate::grammar::{Gives, Rule};

pub const SUPERTEST_RULES: &[Rule] = &[
    Rule {
        pattern: "expected {e} response body, got {o}",
        gives: Gives::Values,
        example: (
            "expected 'open' response body, got 'closed'",
            "'open'",
            "'closed'",
        ),
    },
    Rule {
        pattern: "expected body {o} to match {e}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "expected body 'closed' to match /open/",
            "to match /open/",
            "'closed'",
        ),
    },
    Rule {
        pattern: "expected {m} of {e}, got {o}",
        gives: Gives::Values,
        example: (
            "expected \"Location\" of \"/a\", got \"/b\"",
            "\"/a\"",
            "\"/b\"",
        ),
    },
    Rule {
        pattern: "expected {m} matching {e}, got {o}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "expected \"Content-Type\" matching /json/, got \"text/html\"",
            "to match /json/",
            "\"text/html\"",
        ),
    },
    Rule {
        pattern: "expected {e} header field",
        gives: Gives::Condition("a {e} header", "no such header"),
        example: (
            "expected \"ETag\" header field",
            "a \"ETag\" header",
            "no such header",
        ),
    },
];

pub const CYPRESS_RULES: &[Rule] = &[
    Rule {
        pattern: "expected to find element: {e}, but never found it.{m}",
        gives: Gives::Condition("to find the element {e}", "it was never found"),
        example: (
            "Expected to find element: `#renew`, but never found it.",
            "to find the element `#renew`",
            "it was never found",
        ),
    },
    Rule {
        pattern: "expected to find content: {e} but never did.{m}",
        gives: Gives::Condition("to find the content {e}", "it was never found"),
        example: (
            "Expected to find content: 'Paid' but never did.",
            "to find the content 'Paid'",
            "it was never found",
        ),
    },
];

/// Node's `assert`, then Vitest's promises.
pub const RULES: &[Rule] = &[
    Rule {
        pattern: "expected values to be strictly equal: {o} !== {e}",
        gives: Gives::Values,
        example: ("Expected values to be strictly equal:\n\n1 !== 2", "2", "1"),
    },
    Rule {
        pattern: "expected values to be strictly deep-equal: {o} !== {e}",
        gives: Gives::Values,
        example: (
            "Expected values to be strictly deep-equal:\n\n1 !== 2",
            "2",
            "1",
        ),
    },
    Rule {
        pattern: "expected values to be loosely deep-equal: {o} should loosely deep-equal {e}",
        gives: Gives::Values,
        example: (
            "Expected values to be loosely deep-equal:\n\n1\n\nshould loosely deep-equal\n\n2",
            "2",
            "1",
        ),
    },
    Rule {
        pattern: "expected \"actual\" to be strictly unequal to: {o}",
        gives: Gives::Condition("not {o}", "{o}"),
        example: (
            "Expected \"actual\" to be strictly unequal to: 1",
            "not 1",
            "1",
        ),
    },
    Rule {
        pattern: "expected \"actual\" not to be {_} to: {o}",
        gives: Gives::Condition("not {o}", "{o}"),
        example: (
            "Expected \"actual\" not to be strictly deep-equal to:\n\n[\n  1\n]",
            "not [\n  1\n]",
            "[\n  1\n]",
        ),
    },
    Rule {
        pattern: "missing expected exception ({e}){_}",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "Missing expected exception (TypeError).",
            "to throw TypeError",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "missing expected exception{_}",
        gives: Gives::Throws("to throw", "nothing was thrown"),
        example: (
            "Missing expected exception.",
            "to throw",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "missing expected rejection ({e}){_}",
        gives: Gives::Throws("to reject with {e}", "it resolved"),
        example: (
            "Missing expected rejection (TypeError).",
            "to reject with TypeError",
            "it resolved",
        ),
    },
    Rule {
        pattern: "missing expected rejection{_}",
        gives: Gives::Throws("to reject", "it resolved"),
        example: ("Missing expected rejection.", "to reject", "it resolved"),
    },
    Rule {
        pattern: "got unwanted {_} actual message: {o}",
        gives: Gives::NoError("{o}"),
        example: (
            "Got unwanted exception.\nActual message: \"no\"",
            "no error",
            "\"no\"",
        ),
    },
    Rule {
        pattern: "the {_}validation function is expected to return {_} caught error: {o}",
        gives: Gives::Throws("an error that the test's function accepts", "{o}"),
        example: (
            "The validation function is expected to return \"true\". Received false\n\nCaught error:\n\nError: no",
            "an error that the test's function accepts",
            "Error: no",
        ),
    },
    Rule {
        pattern: "the error is expected to be an instance of {e}. received {o}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "The error is expected to be an instance of \"TypeError\". Received \"Error\"",
            "to throw \"TypeError\"",
            "\"Error\"",
        ),
    },
    Rule {
        pattern: "the input did not match the regular expression {e}. input: {o}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "The input did not match the regular expression /tea/. Input:\n\n'mug'",
            "to match /tea/",
            "'mug'",
        ),
    },
    Rule {
        pattern: "the input was expected to not match the regular expression {e}. input: {o}",
        gives: Gives::Condition("not to match {e}", "{o}"),
        example: (
            "The input was expected to not match the regular expression /tea/. Input:\n\n'tea'",
            "not to match /tea/",
            "'tea'",
        ),
    },
    Rule {
        pattern: "the expression evaluated to a falsy value: {e}",
        gives: Gives::Condition("{e} to hold", "a falsy value"),
        example: (
            "The expression evaluated to a falsy value:\n\n  assert.ok(paid)",
            "assert.ok(paid) to hold",
            "a falsy value",
        ),
    },
    Rule {
        pattern: "promise resolved {o} instead of rejecting{_}",
        gives: Gives::Throws("to reject", "it resolved to {o}"),
        example: (
            "promise resolved \"{ paid: true }\" instead of rejecting",
            "to reject",
            "it resolved to \"{ paid: true }\"",
        ),
    },
    Rule {
        pattern: "promise rejected {o} instead of resolving{_}",
        gives: Gives::Condition("to resolve", "it rejected with {o}"),
        example: (
            "promise rejected \"Error: no\" instead of resolving",
            "to resolve",
            "it rejected with \"Error: no\"",
        ),
    },
];
