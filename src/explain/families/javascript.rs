//! Jest, Vitest, Bun and Playwright, which share `expect`; Chai; and Node's `assert`.

use super::{Family, Said, diff, labelled, sentence};
use crate::explain::shape::{Rule, both, capture, first_fit};
use crate::explain::sides::Sides;
use crate::text::{dedent, first_line, indent_of};

pub const FAMILY: Family = Family {
    extensions: &[
        "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte",
    ],
    unwrap,
    sides,
};

const NODE_RULES: &[Rule] = &[
    both("expected values to be strictly equal: {o} !== {e}"),
    both("expected values to be strictly deep-equal: {o} !== {e}"),
    both("expected values to be loosely deep-equal: {o} should loosely deep-equal {e}"),
    (
        "expected \"actual\" to be strictly unequal to: {o}",
        "not {o}",
        "{o}",
    ),
    (
        "expected \"actual\" not to be {_} to: {o}",
        "not {o}",
        "{o}",
    ),
    (
        "missing expected exception ({e}){_}",
        "to throw {e}",
        "nothing was thrown",
    ),
    (
        "missing expected exception{_}",
        "to throw",
        "nothing was thrown",
    ),
    (
        "missing expected rejection ({e}){_}",
        "to reject with {e}",
        "it resolved",
    ),
    ("missing expected rejection{_}", "to reject", "it resolved"),
    ("got unwanted {_} actual message: {o}", "no error", "{o}"),
    (
        "the error is expected to be an instance of {e}. received {o}",
        "to throw {e}",
        "{o}",
    ),
    (
        "the input did not match the regular expression {e}. input: {o}",
        "to match {e}",
        "{o}",
    ),
    (
        "the input was expected to not match the regular expression {e}. input: {o}",
        "not to match {e}",
        "{o}",
    ),
    (
        "the expression evaluated to a falsy value: {e}",
        "{e} to hold",
        "a falsy value",
    ),
    (
        "promise resolved {o} instead of rejecting{_}",
        "to reject",
        "it resolved to {o}",
    ),
    (
        "promise rejected {o} instead of resolving{_}",
        "to resolve",
        "it rejected with {o}",
    ),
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

fn sides(said: &Said) -> Option<Sides> {
    let body = said.body();
    if let Some(matcher) = matcher(body) {
        return expect(body, &matcher);
    }
    let is_node = said.raw.contains("ERR_ASSERTION") || body.starts_with("Expected values to be");
    if let Some(sides) = first_fit(body, NODE_RULES) {
        return Some(sides);
    }
    // A sentence tells the relation, but cuts long values; the diff below it has them whole.
    let told = sentence::expected_to(body).filter(|_| !is_node);
    let is_whole = |sides: &Sides| {
        !sides.is_equality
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
        .or_else(|| node_fields(said.raw).filter(|_| is_node))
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
        Sides::described(format!("not {expected}"), actual)
    } else {
        Sides::new(expected, actual)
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
    Some(match snapshot().or(expected.map(|side| side.value)) {
        Some(value) if is_equality => Sides::new(value, observed),
        // `Expected: > 5` says it all.
        Some(value) if value.starts_with(['<', '>']) && matcher.starts_with("to be ") => {
            Sides::described(value, observed)
        }
        Some(value) => Sides::described(
            format!("{matcher} {}", value.trim_start_matches("not ")),
            observed,
        ),
        None => Sides::described(matcher, observed),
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
