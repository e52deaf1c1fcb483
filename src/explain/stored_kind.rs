//! The kind of a failure that a version 1 baseline holds. That stored three lines of text, and no kind.

use super::diagnosis::Diagnosis;
use super::failure_text::FailureText;
use crate::model::{Detail, FailureKind};

/// What version 1 wrote as the expectation of a failure that it took for the test's own check.
const NO_FAILURE: &str = "The test finishes without a failure.";
/// How its other sentences start, which stood in where the runner gave no two sides.
const OTHER_SENTENCES: &[&str] = &["The test finishes ", "The test's setup "];

/// `None` where the texts do not prove it.
pub fn stored_kind(message: &str, expectation: &str, observed: &str) -> Option<FailureKind> {
    let detail = Detail {
        text: message.into(),
        ..Detail::default()
    };
    let diagnosis = Diagnosis::new(&detail, FailureText::new(&detail), None, None);
    let opening = message.split([' ', ':']).next().unwrap_or_default();
    let has_sides = !OTHER_SENTENCES
        .iter()
        .any(|start| expectation.starts_with(start));
    if opening == "panic" {
        return Some(FailureKind::Exception(opening.into()));
    }
    match diagnosis.kind() {
        _ if message == "The report gives no reason." => Some(FailureKind::Unstated),
        // Version 1 found two sides only in assertions, whatever carried them.
        FailureKind::Exception(name) if has_sides && &*name == "Error" => {
            Some(FailureKind::Assertion)
        }
        FailureKind::Assertion if has_sides && observed != message => Some(FailureKind::Assertion),
        // It took an exception of an unusual name for a check. One word and a colon could be either.
        FailureKind::Assertion => {
            let is_check = diagnosis.text.thrown.is_labelled()
                || !message[opening.len()..].starts_with(':') && opening != message;
            (is_check && expectation == NO_FAILURE).then_some(FailureKind::Assertion)
        }
        kind => Some(kind),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_failure_has_a_kind_only_where_its_words_prove_one() {
        const NO_ERROR: &str = "The test finishes without this error.";
        let kind = |message, expectation| {
            stored_kind(message, expectation, "").map(|kind| kind.to_string())
        };
        let cases = [
            ("assert 41 == 42", "42", Some("assertion")),
            (
                "Error: expect(received).toBe(expected)",
                "42",
                Some("assertion"),
            ),
            ("AssertionError: the total", NO_FAILURE, Some("assertion")),
            ("the cart is empty", NO_FAILURE, Some("assertion")),
            (
                "KeyError: 'timeout'",
                "The test finishes within its time limit.",
                Some("KeyError"),
            ),
            (
                "Error: Test timed out in 50ms.",
                "The test finishes within its time limit.",
                Some("timeout"),
            ),
            (
                "panic: runtime error: index out of range",
                NO_ERROR,
                Some("panic"),
            ),
            ("Failed", NO_FAILURE, Some("unstated")),
            ("shop.Declined: no funds", NO_FAILURE, None),
            ("StopIteration", NO_FAILURE, None),
            ("attempt to divide by zero", NO_ERROR, None),
        ];
        for (message, expectation, wanted) in cases {
            assert_eq!(kind(message, expectation).as_deref(), wanted, "{message}");
        }
    }
}
