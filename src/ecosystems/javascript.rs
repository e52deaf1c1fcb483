//! JavaScript and TypeScript: Jest, Vitest, Bun and Playwright, which share `expect`; Mocha with
//! Chai; and Node's own runner and `assert`.

use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::{Command, FailedTest, Runner, escaped, exactly};
use crate::grammar::frame::call;
use crate::grammar::{
    Expected, Frame, Gives, Message, Rule, Sides, capture, diff, first_match, labelled, sentence,
};
use crate::text::{dedent, first_line, indent_of};

pub const LAYOUT: Layout = Layout {
    extensions: &[
        "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte",
    ],
    manifests: &["package.json", "deno.json"],
    foreign_folders: &[
        "node_modules",
        "bower_components",
        ".npm",
        ".yarn",
        ".pnpm-store",
        ".nx",
        ".turbo",
        ".nyc_output",
        ".stryker-tmp",
        ".cache/Cypress",
        ".cache/ms-playwright",
    ],
    dependency_folders: &["node_modules"],
    suite_files: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"],
    ..Layout::EMPTY
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: &[
        "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte",
    ],
    runners: &[PLAYWRIGHT, NODE_TEST, JEST, VITEST, MOCHA, BUN],
    frame,
    is_stack: |line| line.starts_with("❯ "),
    unwrap,
    is_assertion,
    sides,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const UPDATE_FLAG: Option<&str> = Some("rerun with -u");

const JEST: Runner = Runner {
    name: "Jest",
    producers: &["jest", "jest tests"],
    recognises: |test| test.text.contains("jest-circus"),
    rerun: |test| Some(select(test, "npx jest", "-t", &exactly(test.name))),
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

const VITEST: Runner = Runner {
    name: "Vitest",
    producers: &["vitest", "vitest tests"],
    rerun: |test| {
        // Vitest reports `a > b`; some versions match it as `a b`.
        let pattern = format!("^ ?{}$", escaped(test.name).replace(" > ", " (> )?"));
        Some(select(test, "npx vitest run", "-t", &pattern))
    },
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

const MOCHA: Runner = Runner {
    name: "Mocha",
    producers: &["mocha", "mocha tests"],
    rerun: |test| {
        // Cypress writes its reports with Mocha's reporters.
        let is_cypress = test.source.contains("cypress");
        (!is_cypress).then(|| select(test, "npx mocha", "--grep", &exactly(test.name)))
    },
    ..Runner::EMPTY
};

const BUN: Runner = Runner {
    name: "Bun",
    producers: &["bun test"],
    rerun: |test| {
        Some(select(
            test,
            "bun test",
            "-t",
            &format!("{}$", escaped(test.name)),
        ))
    },
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

const PLAYWRIGHT: Runner = Runner {
    name: "Playwright",
    producers: &["playwright"],
    // It heads each failure with `file:line:column › title`.
    recognises: |test| first_line(test.text).contains(&format!(" › {}", test.name)),
    rerun: |test| {
        let pattern = escaped(&test.name.replace(" › ", " "));
        Some(select(test, "npx playwright test", "-g", &pattern))
    },
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

const NODE_TEST: Runner = Runner {
    name: "node:test",
    recognises: |test| {
        test.text.contains("ERR_TEST_FAILURE") || test.text.contains("node:internal/test_runner")
    },
    rerun: |test| {
        let filter = format!("--test-name-pattern={}", exactly(test.name));
        Some(
            test.command("node --test")
                .arg(filter)
                .arg(test.file_from(test.component)?),
        )
    },
    ..Runner::EMPTY
};

/// A file that did not load, and a hook, are no test to select.
fn select(test: &FailedTest, program: &str, flag: &str, pattern: &str) -> Command {
    if test.class == "Test suite failed to run" || test.name.contains("\" hook") {
        test.command(program).args(test.file_from(test.component))
    } else {
        test.select(program, flag, pattern)
    }
}

/// `at total (src/cart.js:9:27)`, and Vitest's `❯ total src/cart.ts:9:27`.
fn frame(line: &str) -> Option<Frame<'_>> {
    let frame = call(
        line.strip_prefix("at ")
            .or_else(|| line.strip_prefix("❯ "))?,
    )?;
    (!frame.path.starts_with("node:")).then_some(frame)
}

/// Jest and Jasmine throw a plain `Error`.
fn is_assertion(exception: &str, body: &str) -> bool {
    let signs = ["expect(", "Expected ", "Expected:"];
    exception == "Error" && signs.iter().any(|sign| body.contains(sign))
}

/// Node's `assert`, then Vitest's promises.
const RULES: &[Rule] = &[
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

fn unwrap(text: &str) -> Option<String> {
    if text.contains("ERR_TEST_FAILURE]: ") {
        return Some(node_cause(text));
    }
    let (title, rest) = text.trim_start().split_once('\n')?;
    // Jest heads a failure with a bullet, and Playwright with the test's place and name.
    let is_heading = title.starts_with("● ")
        || title.split_once(" › ").is_some_and(|(start, _)| {
            start.contains(".spec.") || start.contains(".test.") || start.starts_with('[')
        });
    let is_quoted_source = |line: &&str| {
        line.trim_start_matches(|c: char| c == '>' || c == ' ' || c.is_ascii_digit())
            .starts_with('|')
    };
    let lines = rest
        .lines()
        .filter(|line| !is_quoted_source(line))
        .take_while(|line| !line.trim_start().starts_with("Retry #"));
    is_heading.then(|| dedent(lines.collect::<Vec<_>>().into_iter()))
}

/// node:test wraps what was thrown in an error of its own.
fn node_cause(text: &str) -> String {
    match text
        .split_once("\n  cause: ")
        .filter(|(_, cause)| !cause.starts_with('\''))
    {
        Some((_, cause)) => {
            let lines = cause
                .lines()
                .take_while(|line| !line.starts_with("      at ") && *line != "}");
            lines
                .map(|line| line.strip_prefix("  ").unwrap_or(line))
                .collect::<Vec<_>>()
                .join("\n")
        }
        None => {
            let own = text.split_once("]: ").map_or(text, |(_, own)| own);
            own.split("] {").next().unwrap_or(own).into()
        }
    }
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    if let Some(matcher) = matcher(body) {
        return expect(body, &matcher);
    }
    let is_node =
        message.raw.contains("ERR_ASSERTION") || body.starts_with("Expected values to be");
    if let Some(sides) = first_match(body, RULES) {
        return Some(sides);
    }
    // A sentence tells the relation, but cuts long values; the diff below it has them whole.
    let told = sentence::expected_to(body).filter(|_| !is_node);
    let is_whole = |sides: &Sides| {
        !sides.is_equality()
            && !["…", "with arguments", "match object"]
                .iter()
                .any(|sign| sides.expected.contains(sign))
    };
    let whole = || {
        diff::sides(body)
            .or_else(|| first_call(body))
            .or_else(|| labelled::sides(body).filter(|_| told.is_some()))
    };
    told.clone()
        .filter(is_whole)
        .or_else(whole)
        .or(told.clone())
        .or_else(|| node_fields(message.raw).filter(|_| is_node))
}

/// Vitest diffs a mock's calls against the expected arguments, with no legend.
fn first_call(body: &str) -> Option<Sides> {
    let lines = body
        .lines()
        .skip_while(|line| !(line.trim_start().starts_with("1st ") && line.ends_with(" call:")))
        .skip(1);
    diff::read(
        &lines
            .take_while(|line| !line.ends_with(" call:"))
            .collect::<Vec<_>>(),
        '-',
    )
}

/// With a message of the test's own, the values are only among the error's fields.
fn node_fields(text: &str) -> Option<Sides> {
    let field =
        |name| labelled::value(text, &[name]).map(|value| value.trim_end_matches(',').to_owned());
    let (expected, actual) = (field("expected")?, field("actual")?);
    let is_negated = field("operator")
        .is_some_and(|operator| operator.starts_with("'not") || operator.starts_with("'!"));
    Some(if is_negated {
        Sides::condition(format!("not {expected}"), actual)
    } else {
        Sides::values(expected, actual)
    })
}

/// `expect(received).not.toBeNull()` as `not to be null`.
fn matcher(body: &str) -> Option<String> {
    let line = body.lines().take(4).find(|line| line.contains("expect("))?;
    let (before, call) = line
        .rsplit_once(".to")
        .filter(|(before, _)| before.contains("expect("))?;
    let mut words = String::from(if before.ends_with(".not") {
        "not to"
    } else {
        "to"
    });
    for letter in call.chars().take_while(char::is_ascii_alphabetic) {
        words.extend(letter.is_uppercase().then_some(' '));
        words.push(letter.to_ascii_lowercase());
    }
    Some(words)
}

fn expect(body: &str, matcher: &str) -> Option<Sides> {
    if let Some(sides) = diff::sides(body) {
        return Some(sides);
    }
    let (expected, received) = labelled::pair(body);
    let snapshot = || labelled::value(body, &["snapshot"]).filter(|_| matcher.contains("snapshot"));
    let outcome = body.lines().map(str::trim).find_map(|line| {
        let calls = line
            .strip_prefix("Number of calls: ")
            .map(|count| format!("{count} calls"));
        line.strip_prefix("Received ")
            .filter(|rest| !rest.contains(':'))
            .map(str::to_owned)
            .or(calls)
    });
    let thrown = || {
        capture(body, "{_}error message: {o}").map(|(_, message)| first_line(message).to_owned())
    };
    let negated = expected
        .as_ref()
        .and_then(|side| side.value.strip_prefix("not "))
        .map(str::to_owned);
    let observed = match (outcome, received) {
        (Some(outcome), _) if outcome.contains("did not throw") => outcome,
        (_, Some(received)) => received.value,
        (outcome, None) => numbered_calls(body)
            .or(outcome)
            .or_else(thrown)
            .or(negated)?,
    };
    let is_equality = matches!(
        matcher,
        "to be" | "to equal" | "to strict equal" | "to match object"
    ) || matcher.ends_with("snapshot");
    let kind = if matcher.starts_with("to throw") {
        Expected::Throws
    } else {
        Expected::Condition
    };
    Some(match snapshot().or(expected.map(|side| side.value)) {
        Some(value) if is_equality => Sides::values(value, observed),
        // `Expected: > 5` says it all.
        Some(value) if value.starts_with(['<', '>']) && matcher.starts_with("to be ") => {
            Sides::condition(value, observed)
        }
        Some(value) => Sides::new(
            kind,
            format!("{matcher} {}", value.trim_start_matches("not ")),
            observed,
        ),
        None => Sides::new(kind, matcher, observed),
    })
}

/// A mock's calls, listed under a bare `Received`.
fn numbered_calls(body: &str) -> Option<String> {
    let calls = body
        .lines()
        .skip_while(|line| line.trim() != "Received")
        .skip(1)
        .take_while(|line| indent_of(line) > 0 || line.starts_with("->"));
    Some(calls.map(str::trim).collect::<Vec<_>>().join("; ")).filter(|calls| !calls.is_empty())
}
