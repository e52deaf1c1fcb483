//! PHP: PHPUnit.

use super::code::Code;
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, Layout};
use super::runner::{Runner, escaped};
use crate::grammar::frame::{leading_number, numbered};
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, diff, first_match,
};
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["php"],
    manifests: &["composer.json"],
    foreign_folders: &[".composer"],
    installation_marks: &["vendor/autoload.php"],
    dependency_folders: &["vendor"],
    class_files: &[("php", ClassFile::Name)],
    suite_paths: &["php"],
    report_command: Some("phpunit --log-junit junit.xml"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["php"],
    line_comments: &["//", "#"],
    declarations: &["<?php", "namespace ", "use ", "declare(", "interface "],
    inert_files: &["rector.php"],
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[PHPUNIT],
    definers: &["function", "class", "trait"],
    frame,
    is_stack: |line| line == "Stack trace:" || frame(line).is_some(),
    unwrap,
    root_cause: |text| Some(text.rsplit_once("\nCaused by\n")?.1.lines().next()?.into()),
    sides,
    signs: SIGNS,
    stock_phrases: &["Failed asserting that ", "Caused by"],
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const PHPUNIT: Runner = Runner {
    name: "PHPUnit",
    recognises: |test| test.is_in(&["php"]),
    rerun: |test| {
        let pattern = format!("/::{}$/", escaped(test.name).replace('/', "\\/"));
        Some(test.select("vendor/bin/phpunit", "--filter", &pattern))
    },
    ..Runner::EMPTY
};

/// `#0 /ci/src/Cart.php(12): total()`
fn frame(line: &str) -> Option<Frame<'_>> {
    let call = numbered(line)?;
    let (stem, rest) = cut(call, ".php(")?;
    Some(Frame::new(
        &call[..stem.len() + ".php".len()],
        leading_number(rest)?,
    ))
}

const SIGNS: &[Sign] = &[
    Sign::new(Trouble::MissingName, "Error", "call to undefined {o}"),
    Sign::new(Trouble::MissingName, "Error", "class {o} not found"),
    Sign::of_phrase(Trouble::Connection, "{_}[2002] connection refused{_}"),
    Sign::of_phrase(Trouble::Timeout, "{_}execution aborted after {_} second{_}"),
];

/// Each follows "Failed asserting that".
const RULES: &[Rule] = &[
    Rule {
        pattern: "exception of type {o} matches expected exception {e}. message was{_}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Failed asserting that exception of type \"Exception\" matches expected exception \"TypeError\". Message was: \"no\" at",
            "to throw \"TypeError\"",
            "\"Exception\"",
        ),
    },
    Rule {
        pattern: "exception of type {e} is thrown",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "Failed asserting that exception of type \"TypeError\" is thrown.",
            "to throw \"TypeError\"",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "exception with message {e} is thrown",
        gives: Gives::Throws("an exception that says {e}", "nothing was thrown"),
        example: (
            "Failed asserting that exception with message \"tea\" is thrown",
            "an exception that says \"tea\"",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "exception message {o} contains {e}",
        gives: Gives::Throws("an exception that says {e}", "{o}"),
        example: (
            "Failed asserting that exception message 'mug' contains 'tea'.",
            "an exception that says 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "actual size {o} matches expected size {e}",
        gives: Gives::Condition("size {e}", "size {o}"),
        example: (
            "Failed asserting that actual size 2 matches expected size 3.",
            "size 3",
            "size 2",
        ),
    },
    Rule {
        pattern: "{o} matches expected {e}",
        gives: Gives::Values,
        example: ("Failed asserting that 41 matches expected 42.", "42", "41"),
    },
    Rule {
        pattern: "{o} is identical to {e}",
        gives: Gives::Values,
        example: ("Failed asserting that 41 is identical to 42.", "42", "41"),
    },
    Rule {
        pattern: "an array has the key {e}",
        gives: Gives::Condition("an array with the key {e}", "it has no such key"),
        example: (
            "Failed asserting that an array has the key 'a'.",
            "an array with the key 'a'",
            "it has no such key",
        ),
    },
    Rule {
        pattern: "an array contains {e}",
        gives: Gives::Condition("an array that contains {e}", "it does not"),
        example: (
            "Failed asserting that an array contains 1.",
            "an array that contains 1",
            "it does not",
        ),
    },
    Rule {
        pattern: "{o} does not contain {e}",
        gives: Gives::Condition("not to contain {e}", "{o}"),
        example: (
            "Failed asserting that 'teapot' does not contain \"tea\".",
            "not to contain \"tea\"",
            "'teapot'",
        ),
    },
    Rule {
        pattern: "{o} contains {e}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: (
            "Failed asserting that 'mug' contains \"tea\".",
            "to contain \"tea\"",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{o} starts with {e}",
        gives: Gives::Condition("to start with {e}", "{o}"),
        example: (
            "Failed asserting that 'mug' starts with \"tea\".",
            "to start with \"tea\"",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{o} ends with {e}",
        gives: Gives::Condition("to end with {e}", "{o}"),
        example: (
            "Failed asserting that 'mug' ends with \"tea\".",
            "to end with \"tea\"",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{o} matches {e}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "Failed asserting that 'mug' matches PCRE pattern \"/tea/\".",
            "to match PCRE pattern \"/tea/\"",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{o} is {e}",
        gives: Gives::Condition("to be {e}", "{o}"),
        example: (
            "Failed asserting that false is true.",
            "to be true",
            "false",
        ),
    },
];

/// The first line repeats the test's name.
fn unwrap(text: &str) -> Option<Unwrapped> {
    let (title, rest) = text.split_once('\n')?;
    let names_test = title
        .split(' ')
        .next()?
        .split_once("::")
        .is_some_and(|(class, method)| !class.is_empty() && !method.contains(':'));
    (names_test && (rest.contains(".php:") || rest.contains("Failed asserting")))
        .then(|| Unwrapped::new(rest.split("\nCaused by\n").next().unwrap_or(rest)))
}

fn sides(message: &Message) -> Option<Sides> {
    let (own_words, claim) = message.body.split_once("Failed asserting that ")?;
    let sentence = claim.split("\n\n").next()?.trim_end();
    let sides = diff::sides(claim)
        .or_else(|| first_match(sentence.strip_suffix('.').unwrap_or(sentence), RULES))?;
    Some(sides.noting(own_words))
}
