//! .NET: xUnit, NUnit and MSTest, with FluentAssertions and Shouldly.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, Layout};
use super::runner::{Command, FailedTest, Phase, Runner};
use crate::grammar::list::numbered_items;
use crate::grammar::nesting::{split_outside, unwrapped};
use crate::grammar::{
    Expected, Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, first_match, labelled,
};
use crate::paths;
use crate::text::{cut, first_line};

pub const LAYOUT: Layout = Layout {
    extensions: &["cs", "fs", "vb"],
    manifests: &["*.csproj", "*.fsproj", "*.vbproj"],
    foreign_folders: &[".nuget"],
    dependency_folders: &[".nuget"],
    class_files: &[
        ("cs", ClassFile::Name),
        ("fs", ClassFile::Name),
        ("vb", ClassFile::Name),
    ],
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["cs", "fs"],
    declarations: &[
        "using ",
        "global using ",
        "[",
        "#",
        "interface ",
        "public interface ",
    ],
    listing: Listing::Component,
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[DOTNET_TEST],
    phase,
    definers: &["class", "record", "struct"],
    frame,
    is_stack,
    unwrap,
    root_cause,
    is_assertion: |message| {
        message
            .exception
            .is_some_and(|name| name.starts_with("Xunit."))
    },
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, FLUENT_RULES],
    ..Ecosystem::EMPTY
};

const DOTNET_TEST: Runner = Runner {
    name: "dotnet test",
    producers: &["trx", "nunit", "xunit"],
    recognises: |test| test.is_in(LAYOUT.extensions),
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let method = test.method();
    let is_display_name = method.contains(' ');
    if test.class.is_empty() || is_display_name {
        return None;
    }
    let operator = if method == test.name { '=' } else { '~' };
    let filter = format!("FullyQualifiedName{operator}{}.{method}", test.class);
    Some(test.command("dotnet test --filter").arg(filter))
}

/// NUnit names the hook that failed.
fn phase(test: &FailedTest) -> Option<Phase> {
    let hooks = [
        "OneTimeSetUp: ",
        "SetUp : ",
        "TearDown : ",
        "Initialization method ",
        "Class Initialization method ",
    ];
    hooks
        .iter()
        .any(|hook| test.summary.starts_with(hook))
        .then_some(Phase::Setup)
}

/// An inner exception follows `--->` in .NET's own words, `---->` in NUnit's and `----` in xUnit's.
fn root_cause(text: &str) -> Option<String> {
    text.lines().rev().find_map(|line| {
        let inner = match line.rsplit_once("---> ") {
            Some((_, inner)) => inner,
            None => line
                .strip_prefix("----")?
                .trim_start_matches('-')
                .strip_prefix(' ')?,
        };
        let name = inner.split([' ', ':']).next()?;
        name.ends_with("Exception").then(|| inner.into())
    })
}

fn is_stack(line: &str) -> bool {
    line.starts_with("--- End of ")
        || line.starts_with("----- Inner Stack Trace")
        || frame(line).is_some()
}

/// `at Shop.Cart.Total() in C:\shop\Cart.cs:line 15`; the words depend on the machine's language.
fn frame(line: &str) -> Option<Frame<'_>> {
    let (_, after_call) = cut(line, ") ")?;
    let (path, line) = after_call.split_once(' ')?.1.rsplit_once(':')?;
    let line = line.split_once(' ')?.1.trim_end_matches('.').parse().ok()?;
    let extension = paths::extension(path);
    (LAYOUT.extensions.contains(&extension) || extension == "feature")
        .then(|| Frame::new(path, line))
}

const SIGNS: &[Sign] = &[
    Sign::new(
        Trouble::MissingModule,
        "FileNotFoundException",
        "could not load file or assembly '{o},{_}",
    ),
    Sign::new(
        Trouble::MissingName,
        "MissingMethodException",
        "method not found: {o}",
    ),
    Sign::of_phrase(
        Trouble::Connection,
        "{_}because the target machine actively refused it{_}",
    ),
    Sign::new(
        Trouble::Connection,
        "SocketException",
        "connection refused{_}",
    ),
    Sign::new(
        Trouble::Connection,
        "HttpRequestException",
        "connection refused{_}",
    ),
    Sign::of_phrase(
        Trouble::Timeout,
        "test {_} exceeded execution timeout period{_}",
    ),
    Sign::of_phrase(Trouble::Timeout, "test {_} timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test execution timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test exceeded timeout value of {_}"),
    Sign::of_type(Trouble::Snapshot, "VerifyException"),
];

const STOCK_PHRASES: &[&str] = &[
    "Assert.",
    "String lengths are",
    "Expected string length",
    "Expected and actual are",
    "Expected is <",
    "Values differ at",
    "String: ",
    "Not found: ",
    "Collection: ",
    "should ",
    "but was",
    "difference",
    "Difference ",
    "Index ",
    "Expected Value",
    "Actual Value",
    "Expected Code",
    "Actual Code",
];

const RULES: &[Rule] = &[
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
        pattern: "{_}did not throw expected exception {e}",
        gives: Gives::Throws("to throw {e}", "No exception was thrown"),
        example: (
            "Test method did not throw expected exception Shop.Declined.",
            "to throw Shop.Declined.",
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
const FLUENT_RULES: &[Rule] = &[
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
        pattern: "expected a <{e}> to be thrown{_}, but found {o}",
        gives: Gives::Throws("to throw {e}", "{o}"),
        example: (
            "Expected a <Shop.Declined> to be thrown, but found <System.Exception>",
            "to throw Shop.Declined",
            "<System.Exception>",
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

/// MSTest announces an exception before it quotes it.
fn unwrap(text: &str) -> Option<Unwrapped> {
    if let Some(failures) = text.strip_prefix("Multiple failures or warnings in test:") {
        return Unwrapped::of_several(numbered_items(failures));
    }
    let (announcement, _) = text.lines().next()?.split_once(" threw exception")?;
    let exception = &text[announcement.len() + " threw exception".len()..];
    let is_mstest = announcement.contains(" method ") && !exception.contains("was expected");
    is_mstest.then(|| Unwrapped::new(exception.trim_start_matches([':', '.', ' ', '\n'])))
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    if !message.is_native && !body.contains("Assert.") {
        return None;
    }
    let labelled = || Some(labelled::sides(body)?.map(|side| unwrapped(side, '<', '>')));
    first_match(body, RULES)
        .or_else(|| xunit(body))
        .or_else(labelled)
        .or_else(|| arrows(body))
        .or_else(|| fluent(body))
}

fn fluent(body: &str) -> Option<Sides> {
    let sentence = body.split("\n\nWith configuration").next()?.trim_end();
    let sides = first_match(sentence.strip_suffix('.').unwrap_or(sentence), FLUENT_RULES)?;
    // A reason can follow any expectation.
    let sides = match split_outside(&sides.expected.clone(), &[" because "]) {
        Some((expected, _, reason)) => Sides {
            expected: expected.into(),
            ..sides.noting(reason)
        },
        None => sides,
    };
    let is_description =
        sides.expected.starts_with(char::is_lowercase) && sides.expected.contains(' ');
    let sides = sides.condition_if(is_description);
    Some(sides.map(|side| side.split(" (difference of ").next().unwrap_or(side)))
}

/// xUnit's assertions that label their sides otherwise than Expected and Actual.
fn xunit(body: &str) -> Option<Sides> {
    let (assertion, reason) = first_line(body)
        .strip_prefix("Assert.")?
        .split_once("() Failure")?;
    let reason = reason.trim_start_matches([':', ' ']);
    let value = |labels: &[&str]| labelled::value(body, labels);
    let subject = || {
        value(&[
            "string",
            "collection",
            "in value",
            "value",
            "set",
            "keys",
            "actual",
        ])
    };
    let type_name =
        |text: String| unwrapped(text.trim_start_matches("typeof"), '(', ')').to_owned();
    let (expected, observed) = match assertion {
        "Throws" | "ThrowsAny" | "ThrowsAsync" => (
            format!("to throw {}", type_name(value(&["expected"])?)),
            value(&["actual"]).map(type_name),
        ),
        "Contains" => (format!("to contain {}", value(&["not found"])?), subject()),
        "DoesNotContain" => (format!("not to contain {}", value(&["found"])?), subject()),
        "StartsWith" => (
            format!("to start with {}", value(&["expected"])?),
            subject(),
        ),
        "EndsWith" => (format!("to end with {}", value(&["expected"])?), subject()),
        "Matches" => (format!("to match {}", value(&["regex"])?), subject()),
        "InRange" => (format!("in the range {}", value(&["range"])?), subject()),
        "Empty" => ("empty".into(), subject()),
        "Single" => ("a single item".into(), subject()),
        "NotEmpty" => ("not empty".into(), Some("empty".into())),
        "NotNull" => ("not null".into(), Some("null".into())),
        _ => return None,
    };
    let kind = if assertion.starts_with("Throws") {
        Expected::Throws
    } else {
        Expected::Condition
    };
    Some(Sides::new(
        kind,
        expected,
        observed.unwrap_or_else(|| reason.into()),
    ))
}

/// FluentAssertions 7 points at each string with an arrow.
fn arrows(body: &str) -> Option<Sides> {
    let lines: Vec<_> = body.lines().map(str::trim).collect();
    lines.windows(4).find_map(|window| {
        (window[0].ends_with("(actual)") && window[3].contains("(expected)"))
            .then(|| Sides::values(window[2], window[1]))
    })
}
