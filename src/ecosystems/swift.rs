//! Swift: XCTest and Swift Testing.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, Layout};
use super::runner::{Command, FailedTest, Runner, escaped};
use crate::grammar::nesting::{split_outside, unwrapped};
use crate::grammar::operands::{COMPARISONS, Operands, arguments};
use crate::grammar::{Gives, Message, Rule, Sides, first_match};
use crate::paths;
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["swift"],
    manifests: &["Package.swift"],
    class_files: &[("swift", ClassFile::Name)],
    foreign_folders: &[".build/checkouts", "Carthage/Checkouts"],
    installation_marks: &["Pods/Manifest.lock"],
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["swift"],
    declarations: &["import ", "protocol "],
    inert_files: &["Package.swift"],
    listing: Listing::Component,
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[SWIFT_TEST],
    definers: &["func", "class", "struct", "enum", "extension"],
    sides,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const SWIFT_TEST: Runner = Runner {
    name: "swift test",
    recognises: |test| test.is_in(&["swift"]),
    rerun,
    ..Runner::EMPTY
};

/// An Xcode project needs a scheme and a destination, which no report states.
fn rerun(test: &FailedTest) -> Option<Command> {
    let is_package = (test.exists)(&paths::join(test.component, "Package.swift"));
    let filter = format!("{}/{}", escaped(test.class), escaped(test.method()));
    is_package.then(|| test.command("swift test --filter").arg(filter))
}

const LITERAL_WORDS: &[&str] = &["true", "false", "nil"];

/// What XCTest says that it found, and the comparison that was asserted.
const FINDINGS: &[(&str, &str)] = &[
    ("is not equal to", "=="),
    ("is equal to", "!="),
    ("is not less than", "<"),
    ("is not greater than", ">"),
    ("is less than", ">="),
    ("is greater than", "<="),
];

const RULES: &[Rule] = &[
    Rule {
        pattern: "{_}xctasserttrue failed{m}",
        gives: Gives::Condition("true", "false"),
        example: ("XCTAssertTrue failed", "true", "false"),
    },
    Rule {
        pattern: "{_}xctassertfalse failed{m}",
        gives: Gives::Condition("false", "true"),
        example: ("XCTAssertFalse failed - the cart is open", "false", "true"),
    },
    Rule {
        pattern: "{_}xctassertnotnil failed{m}",
        gives: Gives::Condition("not nil", "nil"),
        example: ("XCTAssertNotNil failed", "not nil", "nil"),
    },
    Rule {
        pattern: "{_}xctassertnil failed: \"{o}\"{m}",
        gives: Gives::Condition("nil", "{o}"),
        example: ("XCTAssertNil failed: \"14.0\"", "nil", "14.0"),
    },
    Rule {
        pattern: "{_}xctassertthrowserror failed: did not throw {_}error{m}",
        gives: Gives::Throws("to throw", "nothing was thrown"),
        example: (
            "XCTAssertThrowsError failed: did not throw error",
            "to throw",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "{_}xctassertnothrow failed: threw error \"{o}\"{m}",
        gives: Gives::NoError("{o}"),
        example: (
            "XCTAssertNoThrow failed: threw error \"declined\"",
            "no error",
            "declined",
        ),
    },
];

fn sides(message: &Message) -> Option<Sides> {
    // Some converters escape quotes twice.
    let body = message.body.replace("&quot;", "\"");
    if let Some((_, condition)) = cut(&body, "Expectation failed: ") {
        return Some(swift_testing(condition));
    }
    let (_, assertion) = cut(&body, "XCTAssert")?;
    xctest(assertion, message.statement).or_else(|| first_match(&body, RULES))
}

/// `Equal failed: ("45") is not equal to ("60") - the fine`
fn xctest(assertion: &str, statement: Option<&str>) -> Option<Sides> {
    let (_, values) = cut(assertion, " failed: (\"")?;
    let operands = FINDINGS.iter().find_map(|(finding, operator)| {
        let (left, rest) = values.split_once(&format!("\") {finding} (\""))?;
        Some((left, *operator, rest))
    });
    let (left, operator, rest) = operands?;
    let (right, own_words) = cut(rest, "\") - ")
        .or_else(|| cut(rest, "\") +/- "))
        .or_else(|| rest.rsplit_once("\")"))?;
    let sources = statement.and_then(|statement| arguments(statement, "XCTAssert"));
    let operands = Operands {
        left,
        operator,
        right,
        sources,
    };
    Some(
        operands
            .sides(LITERAL_WORDS)
            .asserted_by(statement)
            .noting(own_words),
    )
}

/// `(cart.total → 45) == 60: the fine`
fn swift_testing(text: &str) -> Sides {
    let ends = [": ", " - ", "\n"];
    let (condition, _, own_words) = split_outside(text, &ends).unwrap_or((text, "", ""));
    let Some((left, operator, right)) = split_outside(condition, COMPARISONS) else {
        return Sides::condition(format!("{condition} to hold"), "false").noting(own_words);
    };
    let (left_source, left) = source_and_value(left);
    let (right_source, right) = source_and_value(right);
    let sources = Some((left_source, right_source));
    let operands = Operands {
        left,
        operator,
        right,
        sources,
    };
    operands
        .sides(LITERAL_WORDS)
        .asserted_by(Some(condition))
        .noting(own_words)
}

fn source_and_value(operand: &str) -> (&str, &str) {
    let parts = split_outside(unwrapped(operand, '(', ')'), &[" → "]);
    parts.map_or((operand, operand), |(source, _, value)| (source, value))
}
