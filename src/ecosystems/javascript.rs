//! JavaScript and TypeScript: Jest, Vitest, Bun and Playwright, which share `expect`; Mocha and
//! Cypress, with Chai and supertest; Jasmine; tape; and Node's own runner and `assert`.

use super::code::Code;
use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::{Command, FailedTest, Phase, Runner, escaped, exactly, not_a_flag};
use crate::grammar::frame::call;
use crate::grammar::{
    Expected, Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, capture, diff,
    first_match, labelled, sentence,
};
use crate::paths;
use crate::text::{cut, dedent, first_line, indent_of};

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

pub const CODE: Code = Code {
    extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
    declarations: &[
        "import ",
        "interface ",
        "type ",
        "declare ",
        "export interface ",
        "export type ",
        "export declare ",
        "export {",
        "export *",
        "export default interface ",
        "| ",
        "& ",
        "#!",
        "'use ",
        "\"use ",
    ],
    inert_files: &[
        "*.d.ts",
        "*.d.mts",
        "*.d.cts",
        "gulpfile.*",
        "Gruntfile.*",
        "knexfile.*",
    ],
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[
        PLAYWRIGHT, NODE_TEST, JEST, VITEST, MOCHA, BUN, JASMINE, TAPE,
    ],
    phase,
    definers: &["function", "function*", "class"],
    frame,
    is_stack,
    unwrap,
    root_cause,
    is_assertion,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, SUPERTEST_RULES, CYPRESS_RULES],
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
        let is_cypress = |file: &str| file.contains("cypress/") || file.contains(".cy.");
        if is_cypress(test.file.unwrap_or(test.source)) {
            let spec = test.file_from(test.component)?;
            return Some(test.command("npx cypress run --spec").arg(spec));
        }
        Some(select(test, "npx mocha", "--grep", &exactly(test.name)))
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
    viewer: |path| {
        let command = Command::new("", "npx playwright show-trace").arg(not_a_flag(path));
        (path.ends_with(".zip") && paths::split(path).1.contains("trace")).then_some(command)
    },
    ..Runner::EMPTY
};

const JASMINE: Runner = Runner {
    name: "Jasmine",
    recognises: |test| test.text.contains("at <Jasmine>"),
    rerun: |test| {
        let command = test
            .command("npx jasmine")
            .args(test.file_from(test.component));
        Some(command.arg(format!("--filter={}$", escaped(test.name))))
    },
    ..Runner::EMPTY
};

/// It reports assertions and not tests, so only the whole file can be run again.
const TAPE: Runner = Runner {
    name: "tape",
    recognises: |test| test.text.contains("/tape/lib/test.js"),
    rerun: |test| Some(test.command("node").arg(test.file_from(test.component)?)),
    ..Runner::EMPTY
};

const NODE_TEST: Runner = Runner {
    name: "node:test",
    recognises: |test| {
        test.text.contains("ERR_TEST_FAILURE") || test.text.contains("node:internal/test_runner")
    },
    rerun: |test| {
        let mut command = test.command("node --test");
        if phase(test) != Some(Phase::Loading) {
            command = command.arg(format!("--test-name-pattern={}", exactly(test.name)));
        }
        Some(command.arg(test.file_from(test.component)?))
    },
    ..Runner::EMPTY
};

/// A file that did not load, and a hook, are no test to select.
fn select(test: &FailedTest, program: &str, flag: &str, pattern: &str) -> Command {
    if phase(test).is_some() {
        test.command(program).args(test.file_from(test.component))
    } else {
        test.select(program, flag, pattern)
    }
}

fn phase(test: &FailedTest) -> Option<Phase> {
    const JEST_TITLE: &str = "Test suite failed to run";
    // Vitest and node:test name the case after the file.
    let is_file =
        !test.name.contains(' ') && LAYOUT.extensions.contains(&paths::extension(test.name));
    if is_file || test.class == JEST_TITLE || test.name == JEST_TITLE {
        return Some(Phase::Loading);
    }
    let hooks = [
        "\"before all\" hook",
        "\"before each\" hook",
        "\"after all\" hook",
        "\"after each\" hook",
        "Test execution failure: could be caused by test hooks",
    ];
    let is_hook = test.kind == "hookFailed" || hooks.iter().any(|hook| test.name.contains(hook));
    is_hook.then_some(Phase::Setup)
}

/// `at total (src/cart.js:9:27)`, and Vitest's `❯ total src/cart.ts:9:27`.
fn frame(line: &str) -> Option<Frame<'_>> {
    let frame = call(
        line.strip_prefix("at ")
            .or_else(|| line.strip_prefix("❯ "))?,
    )?;
    (!frame.path.starts_with("node:")).then_some(frame)
}

fn is_stack(line: &str) -> bool {
    // supertest parts its own stack from the test's with dashes.
    line.starts_with("❯ ") || line == "----" || is_quoted_source(line)
}

/// `> 6 |   expect(total).toBe(42);`, and the line below it that points at a column.
fn is_quoted_source(line: &str) -> bool {
    let Some((gutter, code)) = cut(line, "|") else {
        return false;
    };
    let number = gutter.trim_start_matches('>').trim();
    number.parse::<u32>().is_ok() || (number.is_empty() && code.trim() == "^")
}

/// Jest, Jasmine and supertest throw a plain `Error`.
fn is_assertion(message: &Message) -> bool {
    let body = message.body;
    let is_jasmine = body.starts_with("Expected ") && body.contains(" to ");
    let is_jest =
        matcher(body).is_some() || body.starts_with("expect.") || body.starts_with("Snapshot `");
    message.exception == Some("Error") && (is_jest || is_jasmine || is_supertest(message))
}

fn is_supertest(message: &Message) -> bool {
    message.body.starts_with("expected ") && message.raw.contains("supertest")
}

/// Node prints `[cause]:` among an error's fields, and Vitest and Jest put it below the stack.
fn root_cause(text: &str) -> Option<String> {
    let markers = ["[cause]: ", "\nCaused by: ", "\nCause: "];
    let (_, root) = markers.iter().find_map(|marker| text.rsplit_once(marker))?;
    Some(first_line(root).trim_end_matches(" {").into())
}

const SIGNS: &[Sign] = &[
    Sign::of_phrase(Trouble::Snapshot, "snapshot `{_}` mismatched{_}"),
    Sign::of_phrase(Trouble::Snapshot, "expect(received).tomatchsnapshot({_}"),
    Sign::of_phrase(
        Trouble::Snapshot,
        "expect(received).tomatchinlinesnapshot({_}",
    ),
    Sign::of_phrase(Trouble::Snapshot, "expect({_}).tohavescreenshot({_}"),
    Sign::of_phrase(Trouble::Timeout, "thrown: \"exceeded timeout of {_}"),
    Sign::of_phrase(
        Trouble::Timeout,
        "{_}timeout - async callback was not invoked within {_}",
    ),
    Sign::of_phrase(Trouble::Timeout, "test timed out in {_}"),
    Sign::of_phrase(Trouble::Timeout, "test timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test timeout of {_} exceeded{_}"),
    Sign::of_phrase(Trouble::Timeout, "timeout of {_} exceeded. {_}"),
    Sign::of_phrase(
        Trouble::Timeout,
        "timeout - async function did not complete{_}",
    ),
    Sign::new(Trouble::Timeout, "TimeoutError", "test timed out"),
    Sign::of_phrase(Trouble::MissingModule, "cannot find module '{o}'{_}"),
    Sign::of_phrase(Trouble::MissingModule, "cannot find package '{o}'{_}"),
    Sign::of_phrase(
        Trouble::MissingModule,
        "failed to resolve import \"{o}\" from{_}",
    ),
    Sign::of_phrase(
        Trouble::MissingModule,
        "failed to load url {o} (resolved id{_}",
    ),
    Sign::new(Trouble::MissingName, "ReferenceError", "{o} is not defined"),
    Sign::new(Trouble::MissingName, "TypeError", "{o} is not a function"),
    Sign::of_phrase(Trouble::Connection, "{_}connect econnrefused {_}"),
    Sign::of_phrase(Trouble::Connection, "{_}net::err_connection_refused{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}getaddrinfo enotfound {o}"),
    Sign::of_phrase(
        Trouble::Crash,
        "a jest worker process {_} was terminated{_}",
    ),
    Sign::of_phrase(Trouble::Crash, "worker process exited unexpectedly{_}"),
];

const STOCK_PHRASES: &[&str] = &[
    "expect(",
    "expected ",
    "Expected element",
    "Expected the element",
    "Expected values to be",
    "should loosely",
    "If it should pass with deep equality",
    "Timeout: ",
    "Call log:",
    "Snapshot name:",
    "Snapshot: ",
    "Number of calls:",
    "Received",
    "Expected precision",
    "Expected difference",
    "Error Context:",
    "attachment #",
    "──",
    "Error: element(s) not found",
    "Comparison failed",
];

const SUPERTEST_RULES: &[Rule] = &[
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

const CYPRESS_RULES: &[Rule] = &[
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

fn unwrap(text: &str) -> Option<Unwrapped> {
    if text.contains("ERR_TEST_FAILURE]: ") {
        return Some(Unwrapped::new(node_cause(text)));
    }
    // Jasmine gives each difference between two objects a line.
    if text.trim_start_matches("Error: ").starts_with("Expected $") {
        return Unwrapped::of_several(text.lines().take_while(|line| line.contains("Expected ")));
    }
    cypress(text).or_else(|| below_heading(text))
}

/// Cypress retries an assertion, and says for how long. Its own words around an error say no more.
fn cypress(text: &str) -> Option<Unwrapped> {
    let (exception, rest) = cut(text, ": ")?;
    if let Some(rest) = rest.strip_prefix("Timed out retrying after ") {
        return Some(Unwrapped::new(format!(
            "{exception}: {}",
            cut(rest, "ms: ")?.1
        )));
    }
    let origin = rest.strip_prefix("The following error originated from your ")?;
    let (_, quoted) = cut(origin, "\n  > ")?;
    Some(Unwrapped {
        notes: vec![format!(
            "It was not caught in the {} code.",
            origin.split(' ').next()?
        )],
        ..Unwrapped::new(format!("{exception}: {}", quoted.split("\n\n").next()?))
    })
}

/// Jest heads a failure with a bullet, and Playwright with the test's place and name.
fn below_heading(text: &str) -> Option<Unwrapped> {
    let (title, rest) = text.trim_start().split_once('\n')?;
    let is_heading = title.starts_with("● ")
        || title.split_once(" › ").is_some_and(|(start, _)| {
            start.contains(".spec.") || start.contains(".test.") || start.starts_with('[')
        });
    if !is_heading {
        return None;
    }
    let is_epilogue = |line: &&str| {
        let line = line.trim_start();
        ["Retry #", "attachment #", "Error Context:"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let lines: Vec<_> = rest
        .lines()
        .filter(|line| !is_quoted_source(line.trim_start()))
        .take_while(|line| !is_epilogue(line))
        .collect();
    // After one failure's stack, any other text opens the next failure.
    let is_frame = |line: &str| line.trim_start().starts_with("at ");
    let failures = lines.chunk_by(|line, next| !is_frame(line) || !next.trim().is_empty());
    let failures = failures.map(|lines| dedent(lines.iter().copied()));
    Unwrapped::of_several(failures.filter(|failure| !failure.trim().is_empty()))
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
    let by_supertest =
        || is_supertest(message).then(|| first_match(first_line(body), SUPERTEST_RULES))?;
    if let Some(sides) = first_match(body, RULES)
        .or_else(|| first_match(body, CYPRESS_RULES))
        .or_else(|| jasmine(body))
        .or_else(by_supertest)
    {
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
        .or_else(|| is_node.then(|| Some(node_fields(message.raw)?.noting(first_line(body))))?)
}

/// `Expected $.stamps = 41 to equal 57.` names the place within an object.
fn jasmine(body: &str) -> Option<Sides> {
    let (place, claim) = cut(body.strip_prefix("Expected $")?, " = ")?;
    let sides = sentence::expected_to(&format!("Expected {claim}"))?;
    Some(sides.noting(&format!("at ${place}")))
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
    match field("operator").unwrap_or_default().trim_matches('\'') {
        // `assert.fail` compares nothing, and leaves both fields undefined.
        "fail" => None,
        operator if operator.starts_with("not") || operator.starts_with('!') => {
            Some(Sides::condition(format!("not {expected}"), actual))
        }
        _ => Some(Sides::values(expected, actual)),
    }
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
    let expected = expected
        .map(|side| side.value)
        .or_else(|| below_sentence(body));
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
        .and_then(|value| value.strip_prefix("not "))
        .map(str::to_owned);
    let observed = match (outcome, received) {
        (Some(outcome), _) if outcome.contains("did not throw") => outcome,
        (_, Some(received)) if received.value == "serializes to the same string" => {
            expected.clone()?
        }
        // jest-dom: `Received element is not visible:`, then the element.
        (_, Some(received)) if received.qualifier.starts_with("element ") => {
            format!("{}: {}", received.qualifier, received.value)
        }
        (_, Some(received)) => received.value,
        (outcome, None) => numbered_calls(body)
            .or_else(|| element_state(body))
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
    Some(match snapshot().or(expected) {
        Some(value) if is_equality => Sides::values(value, observed),
        // Playwright repeats the state: `toBeVisible`, `Expected: visible`.
        Some(value) if matcher.ends_with(&format!(" {}", value.trim_start_matches("not "))) => {
            Sides::condition(matcher, observed)
        }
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

/// jest-dom labels a value with a whole sentence, and indents it below that.
fn below_sentence(body: &str) -> Option<String> {
    let mut lines = body
        .lines()
        .skip_while(|line| !(line.starts_with("Expected ") && line.ends_with(':')));
    lines.next()?;
    let value: Vec<_> = lines.take_while(|line| line.starts_with(' ')).collect();
    (!value.is_empty()).then(|| dedent(value.into_iter()))
}

/// What Playwright and jest-dom say of an element where they have no value to show.
fn element_state(body: &str) -> Option<String> {
    body.lines().skip(1).map(str::trim).find_map(|line| {
        let state = line
            .strip_prefix("Error: ")
            .or_else(|| line.strip_prefix("Received "))?;
        state
            .starts_with("element")
            .then(|| state.trim_end_matches(':').to_owned())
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
