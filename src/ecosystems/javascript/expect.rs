//! The two sides of Jest's `expect`, whose messages Bun, Playwright and jest-dom follow.

use crate::grammar::{Expected, Sides, capture, diff, labelled};
use crate::text::{dedent, first_line, indent_of};

/// `expect(received).not.toBeNull()` as `not to be null`.
pub fn matcher(body: &str) -> Option<String> {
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

pub fn expect(body: &str, matcher: &str) -> Option<Sides> {
    if let Some(sides) = diff::sides(body) {
        return Some(sides);
    }
    let (expected, received) = labelled::pair(body);
    let expected = expected
        .map(|side| side.value)
        .or_else(|| below_sentence(body));
    let snapshot = if matcher.contains("snapshot") {
        labelled::value(body, &["snapshot"])
    } else {
        None
    };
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
    Some(match snapshot.or(expected) {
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
