//! C and C++: GoogleTest, Catch2, doctest and Boost.Test.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::{Runner, exactly};
use crate::grammar::frame::bare;
use crate::grammar::nesting::split_outside;
use crate::grammar::operands::{COMPARISONS, Operands};
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, capture, first_match, labelled,
};
use crate::text::{cut, first_line, indent_of};

pub const LAYOUT: Layout = Layout {
    extensions: &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "m", "mm"],
    dependency_folders: &["_deps"],
    system_places: &[
        "/usr/include/",
        "/usr/lib/",
        "/usr/local/include/",
        "/usr/local/lib/",
    ],
    foreign_folders: &["_deps/*-src", ".conan", ".conan2", "vcpkg_installed"],
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["c", "cc", "cpp", "cxx", "h", "hh", "hpp"],
    declarations: &["#", "typedef ", "using "],
    inert_files: &["*.h", "*.hh", "*.hpp"],
    listing: Listing::Component,
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[GOOGLE_TEST],
    definers: &["class", "struct"],
    frame,
    is_stack: |line| frame(line).is_some(),
    unwrap,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const GOOGLE_TEST: Runner = Runner {
    name: "GoogleTest",
    producers: &["alltests"],
    rerun: |test| {
        let name = format!("{}.{}", test.class, test.name);
        Some(
            test.command("ctest --output-on-failure -R")
                .arg(exactly(&name)),
        )
    },
    ..Runner::EMPTY
};

/// `src/cart.cc:9: Failure`
fn frame(line: &str) -> Option<Frame<'_>> {
    bare(cut(line, ": Failure")?.0)
}

const LITERAL_WORDS: &[&str] = &[
    "true", "false", "nullptr", "NULL", "std", "string", "vector", "int",
];

const SIGNS: &[Sign] = &[
    Sign::of_phrase(Trouble::NotStarted, "unable to find executable{_}"),
    Sign::of_phrase(Trouble::NotStarted, "required files missing{_}"),
    Sign::of_phrase(Trouble::NotStarted, "fixture dependency failed{_}"),
    Sign::of_phrase(Trouble::Timeout, "timeout"),
    Sign::of_phrase(Trouble::Crash, "segfault"),
    Sign::of_phrase(Trouble::Crash, "subprocess aborted"),
    Sign::of_phrase(
        Trouble::Crash,
        "{_}sigsegv - segmentation violation signal{_}",
    ),
];

const STOCK_PHRASES: &[&str] = &[
    "Expected equality of",
    "Which is:",
    "Value of:",
    "With diff:",
    "with expansion:",
    "with message:",
    "FAILED:",
    "Google Test trace:",
];

const RULES: &[Rule] = &[
    Rule {
        pattern: "expected: {_} throws an exception of type {e}. actual: {o}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Expected: Reserve(-1) throws an exception of type std::range_error.\n  Actual: it throws nothing.",
            "to throw std::range_error",
            "it throws nothing",
        ),
    },
    Rule {
        pattern: "expected: {_} throws an exception. actual: {o}",
        gives: Gives::Throws("to throw", "{o}"),
        example: (
            "Expected: Reserve(-1) throws an exception.\n  Actual: it doesn't.",
            "to throw",
            "it doesn't",
        ),
    },
    Rule {
        pattern: "expected: {_} doesn't throw an exception. actual: {o}",
        gives: Gives::Condition("not to throw", "{o}"),
        example: (
            "Expected: Reserve(1) doesn't throw an exception.\n  Actual: it throws.",
            "not to throw",
            "it throws",
        ),
    },
    Rule {
        pattern: "the difference between {_} evaluates to {o}, {_} evaluates to {e}, and{_}",
        gives: Gives::Values,
        example: (
            "The difference between a and b is 1, which exceeds c, where\na evaluates to 41,\nb evaluates to 42, and\nc evaluates to 0.5.",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "actual function call count doesn't match {_} expected: {e} actual: {o}",
        gives: Gives::Values,
        example: (
            "Actual function call count doesn't match EXPECT_CALL(till, Pay())...\n  Expected: to be called once\n    Actual: never called - unsatisfied and active",
            "to be called once",
            "never called - unsatisfied and active",
        ),
    },
    Rule {
        pattern: "{_}_throws_as( {_}, {e} ) because no exception was thrown{_}",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "REQUIRE_THROWS_AS( pay(), Declined )\nbecause no exception was thrown where one was expected:",
            "to throw Declined",
            "nothing was thrown",
        ),
    },
    // Catch2's JUnit reporter leaves that reason out.
    Rule {
        pattern: "{_}_throws_as( {_}, {e} )",
        gives: Gives::Throws("to throw {e}", "nothing was thrown"),
        example: (
            "REQUIRE_THROWS_AS( pay(), Declined )",
            "to throw Declined",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "{_}because no exception was thrown{_}",
        gives: Gives::Throws("to throw", "nothing was thrown"),
        example: (
            "REQUIRE_THROWS( pay() )\nbecause no exception was thrown where one was expected:",
            "to throw",
            "nothing was thrown",
        ),
    },
    Rule {
        pattern: "{_}check {_} has failed [{o} != {e}]",
        gives: Gives::Values,
        example: ("check total == 42 has failed [41 != 42]", "42", "41"),
    },
];

fn unwrap(text: &str) -> Option<Unwrapped> {
    let text = text.trim_start();
    let message = text
        .strip_prefix("unknown file\n")
        .or_else(|| text.strip_prefix("FAILED:\n"))?;
    // GoogleTest catches what the test throws, and describes it.
    let is_thrown = message.starts_with("C++ exception with description");
    Some(Unwrapped {
        exception: is_thrown.then_some("C++ exception"),
        ..Unwrapped::new(message)
    })
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    let by_rule =
        || first_match(body, RULES).map(|sides| sides.map(|side| side.trim_end_matches('.')));
    equality(body, message.statement)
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
    let (left_source, left) = operands.next()?;
    let (right_source, right) = operands.next()?;
    let assertion =
        statement.map_or_else(|| format!("{left_source} == {right_source}"), str::to_owned);
    let operands = Operands {
        left: &left,
        operator: "==",
        right: &right,
        sources: Some((left_source, right_source)),
    };
    Some(operands.sides(LITERAL_WORDS).asserted_by(Some(&assertion)))
}

/// `Expected: (Total()) > (100), actual: 50 vs 100`
fn comparison(body: &str) -> Option<Sides> {
    let (condition, values) = capture(first_line(body), "expected: {e}, actual: {o}")?;
    let (left_source, operator, right_source) = split_outside(condition, COMPARISONS)?;
    let (left, _, right) = split_outside(values, &[" vs "])?;
    let sources = Some((left_source, right_source));
    let operands = Operands {
        left,
        operator,
        right,
        sources,
    };
    Some(operands.sides(LITERAL_WORDS).asserted_by(Some(condition)))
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
    let is_negated = assertion.contains("_FALSE(");
    let sides = match split_outside(&expanded, COMPARISONS) {
        Some((left, operator, right)) if !is_negated => {
            let sources =
                split_outside(&condition, &[operator]).map(|(left, _, right)| (left, right));
            Operands {
                left,
                operator,
                right,
                sources,
            }
            .sides(LITERAL_WORDS)
        }
        // A matcher's description follows the value.
        _ => match split_outside(&expanded, &[" "]) {
            Some((value, _, description)) if assertion.contains("_THAT(") => {
                Sides::condition(description, value)
            }
            _ => Sides::condition(
                format!("{condition} to be {}", !is_negated),
                expanded.trim_start_matches('!'),
            ),
        },
    };
    Some(sides.asserted_by(Some(assertion)))
}

/// `Value of: x`, `Expected: is equal to 3`, `Actual: 2 (of type int)`.
fn matcher(body: &str) -> Option<Sides> {
    if !body.starts_with("Value of:") {
        return None;
    }
    let sides = labelled::sides(body)?.condition_if(true);
    Some(sides.map(|side| side.split(" (of type ").next().unwrap_or(side)))
}
