//! Java, Kotlin, Scala and Groovy: JUnit 4 and 5, TestNG, AssertJ, Hamcrest, kotlin.test, Mockito
//! ScalaTest and Spock, under Maven or Gradle.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, Layout};
use super::runner::{Command, FailedTest, Phase, Runner};
use crate::grammar::frame::place;
use crate::grammar::nesting::unwrapped;
use crate::grammar::power_assertion;
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, capture, first_match, labelled,
    simple_name,
};
use crate::paths;
use crate::text::find;

pub const LAYOUT: Layout = Layout {
    extensions: &["java", "kt", "kts", "scala", "groovy"],
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
    foreign_folders: &[
        ".m2",
        ".gradle",
        ".ivy2",
        ".sbt",
        ".coursier",
        "test-classes",
        "target/classes",
        "build/resources",
    ],
    dependency_folders: &[".m2"],
    source_roots: &["java", "kotlin", "scala", "groovy"],
    loose_packages: &["kt", "scala", "groovy"],
    class_files: &[
        ("java", ClassFile::Path),
        ("kt", ClassFile::Path),
        ("scala", ClassFile::Path),
        ("groovy", ClassFile::Path),
    ],
    build_folders: &["build", "target"],
    declared_package: Some(declared_package),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["java", "kt", "scala", "groovy"],
    declarations: &[
        "package ",
        "import ",
        "@",
        "interface ",
        "public interface ",
    ],
    inert_files: &["*-info.java"],
    listing: Listing::Component,
    ..Code::C_LIKE
};

/// Scala may spread a package over several clauses.
fn declared_package(source: &str) -> Option<String> {
    let clauses = source
        .lines()
        .filter_map(|line| line.strip_prefix("package "));
    let names = clauses.filter_map(|clause| clause.trim().split([';', ' ', ':']).next());
    let names: Vec<_> = names.filter(|name| *name != "object").collect();
    (!names.is_empty()).then(|| names.join("/").replace('.', "/").replace('`', ""))
}

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[BUILD_TOOL],
    phase: |test| (test.name == "initializationError").then_some(Phase::Loading),
    definers: &[
        "class",
        "interface",
        "object",
        "enum",
        "record",
        "fun",
        "def",
    ],
    frame,
    is_stack: |line| {
        line.starts_with("... ") && (line.ends_with(" more") || line.ends_with(" omitted"))
    },
    unwrap,
    opens_with_type: |text| {
        let name = text
            .trim_start()
            .split([':', '\n', ' '])
            .next()
            .unwrap_or_default();
        name.contains('.') && find(text, "\tat ").is_some()
    },
    root_cause,
    is_assertion,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const BUILD_TOOL: Runner = Runner {
    name: "Maven or Gradle",
    recognises: |test| test.is_in(&["java", "kt", "groovy"]),
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let has = |folder: &str, name: &str| (test.exists)(&paths::join(folder, name));
    // A display name selects nothing, so its whole class runs.
    let selector = |separator: char| match test.method() {
        method if method.is_empty() || method.contains(' ') => test.class.to_owned(),
        method => format!("{}{separator}{method}", test.class),
    };
    if has(test.component, "pom.xml") {
        return Some(
            test.command("mvn test")
                .arg(format!("-Dtest={}", selector('#'))),
        );
    }
    let top = paths::ancestors(test.component).find(|folder| has(folder, "gradlew"))?;
    let task = paths::join(paths::below(top, test.component)?, "test").replace('/', ":");
    Some(
        Command::new(top, "./gradlew")
            .arg(format!(":{task}"))
            .arg("--tests")
            .arg(selector('.')),
    )
}

/// `at app//com.acme.Cart$Line.total(Cart.java:17)`
fn frame(line: &str) -> Option<Frame<'_>> {
    let (method, rest) = line.strip_prefix("at ")?.split_once('(')?;
    let Frame { path: file, line } = place(rest.split(')').next()?)?;
    if method.ends_with(' ') || file.contains('/') {
        return None;
    }
    let class = method.rsplit('/').next()?.rsplit_once('.')?.0;
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    Some(Frame {
        path: paths::join(&package.replace('.', "/"), &file).into(),
        line,
    })
}

/// `assertAll` lists its failures, each after a tab.
fn unwrap(text: &str) -> Option<Unwrapped> {
    let (heading, rest) = text.split_once("\n\t")?;
    if !heading.ends_with(" failures)") && !heading.ends_with("(1 failure)") {
        return None;
    }
    Unwrapped::of_several(
        rest.split("\n\t")
            .take_while(|failure| !failure.starts_with("at ")),
    )
}

/// Vitest and others write their chains in the same way.
fn root_cause(text: &str) -> Option<String> {
    const CAUSED_BY: &str = "\nCaused by: ";
    let (_, root) = text[find(text, CAUSED_BY)?..].rsplit_once(CAUSED_BY)?;
    Some(root.into())
}

fn is_assertion(message: &Message) -> bool {
    const PACKAGES: &[&str] = &[
        "org.opentest4j.",
        "org.mockito.exceptions.verification.",
        "org.spockframework.runtime.",
        "munit.",
    ];
    const TYPES: &[&str] = &[
        "ComparisonFailure",
        "ArrayComparisonFailure",
        "TestFailedException",
    ];
    let name = message.exception.unwrap_or_default();
    PACKAGES.iter().any(|package| name.starts_with(package))
        || TYPES.contains(&simple_name(name))
        // JUnit 4 reports the wrong exception as an error.
        || message.body.starts_with("Unexpected exception, expected<")
}

const SIGNS: &[Sign] = &[
    Sign::of_type(Trouble::Timeout, "TestTimedOutException"),
    Sign::of_type(Trouble::Timeout, "ThreadTimeoutException"),
    Sign::new(
        Trouble::Timeout,
        "TimeoutException",
        "{_}) timed out after {_}",
    ),
    Sign::new(
        Trouble::Timeout,
        "AssertionFailedError",
        "execution timed out after {_}",
    ),
    Sign::new(Trouble::MissingModule, "ClassNotFoundException", "{o}"),
    Sign::new(Trouble::MissingName, "NoSuchMethodError", "{o}"),
    Sign::new(
        Trouble::Connection,
        "ConnectException",
        "connection refused{_}",
    ),
    Sign::new(Trouble::Connection, "UnknownHostException", "{o}"),
];

const STOCK_PHRASES: &[&str] = &[
    "Expecting",
    "to ",
    "not to ",
    "but was not",
    "Wanted but not invoked",
    "Argument(s) are different",
    "Actual invocation",
    "-> at ",
    "Condition not satisfied",
    "unique-id: ",
    "display-name: ",
    "Suppressed: ",
    "Caused by: ",
];

const RULES: &[Rule] = &[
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

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body.split("\nCaused by: ").next()?;
    let body = body.split("\n\tSuppressed: ").next()?;
    if let Some(drawing) = body.strip_prefix("Condition not satisfied:") {
        return spock(drawing.trim_start_matches('\n'));
    }
    let sides = first_match(body, RULES)
        .or_else(|| assertj(body))
        .or_else(|| hamcrest(body))
        .or_else(|| {
            let (expected, observed) =
                capture(body, "{_}expected: {e} but was: {o}").filter(|_| !body.contains('\n'))?;
            Some(Sides::values(expected, observed))
        })?;
    let marks_difference = message
        .exception
        .is_some_and(|name| name.ends_with("ComparisonFailure"))
        || body.contains(" did not equal ");
    Some(if marks_difference {
        without_markers(sides)
    } else {
        sides
    })
}

fn spock(drawing: &str) -> Option<Sides> {
    let condition = drawing.lines().next()?;
    let sides = match power_assertion::comparison(drawing) {
        Some(operands) => operands.sides(&["true", "false", "null"]),
        None => Sides::condition(format!("{} to hold", condition.trim()), "false"),
    };
    Some(sides.asserted_by(Some(condition.trim())))
}

/// `Expecting actual:`, the value, and what it should do, each on lines of their own.
fn assertj(body: &str) -> Option<Sides> {
    let (_, rest) = body.split_once("Expecting")?;
    let (subject, rest) = rest.split_once('\n')?;
    let (claim, observed) = capture(rest, "{o} to {e}")
        .filter(|_| !subject.contains(" to "))
        .or_else(|| {
            // `Expecting actual throwable to be an instance of:`, the type, `but was:`.
            capture(rest, "{e} but was: {o}")
        })?;
    let claim = ["\nbut ", "\nwhen ", "\nby "]
        .iter()
        .fold(claim, |claim, more| {
            claim.split(more).next().unwrap_or(claim)
        });
    let (observed, negation) = observed
        .strip_suffix("\nnot")
        .map_or((observed, ""), |observed| (observed, "not "));
    let observed = unwrapped(observed.trim(), '<', '>');
    let (relation, value) = match subject.split_once(" to ") {
        Some((_, relation)) => (relation.trim_end_matches(':'), claim),
        None => claim.split_once(':').unwrap_or((claim, "")),
    };
    let value = unwrapped(value.trim(), '<', '>');
    let is_equality = negation.is_empty()
        && matches!(
            relation,
            "be equal to" | "contain exactly (and in same order)"
        );
    Some(if is_equality {
        Sides::values(value, observed)
    } else {
        Sides::condition(
            format!("{negation}to {relation} {value}").trim_end(),
            observed,
        )
    })
}

/// `Expected: is <3>`, `but: was <2>`; AssertJ and Truth label their sides likewise.
fn hamcrest(body: &str) -> Option<Sides> {
    let sides = labelled::sides(body).filter(|_| body.contains("but"))?;
    let sides = sides.map(|side| {
        let side = side
            .strip_prefix("is ")
            .or_else(|| side.strip_prefix("was "))
            .unwrap_or(side);
        unwrapped(
            side.find("> was ").map_or(side, |end| &side[..=end]),
            '<',
            '>',
        )
    });
    let is_description = body.contains(" but: ") && sides.expected.starts_with(char::is_lowercase);
    Some(sides.condition_if(is_description))
}

/// JUnit 4 and ScalaTest bracket the part of two strings that differs.
fn without_markers(sides: Sides) -> Sides {
    let start = sides.shared_prefix();
    let end = sides.shared_suffix();
    let unmarked = |side: &str| {
        let before = side[..start].strip_suffix('[')?;
        let (inner, after) = side[start..].split_at(side.len() - start - end);
        Some([before, inner, after.strip_prefix(']')?].concat())
    };
    match (unmarked(&sides.expected), unmarked(&sides.observed)) {
        (Some(expected), Some(observed)) => Sides {
            expected,
            observed,
            ..sides
        },
        _ => sides,
    }
}
