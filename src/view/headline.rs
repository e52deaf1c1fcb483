//! The verdict's reason, and a cause's reach, each in one line.

use super::phrases;
use super::report::View;
use crate::model::{Cause, Status, TestChanges};
use crate::text::{counted, grouped, shorten};

const MAX_ERROR_BYTES: usize = 160;
const MAX_SKIP_REASON_BYTES: usize = 60;

pub fn reason(view: &View) -> String {
    let grounds = match view.verdict.status {
        // A failed test is often why the rest is missing: many runners then write no coverage.
        Status::Error => {
            let mut parts = Vec::from_iter(failed_tests(view));
            parts.push(first_error(view));
            return parts.join("; ");
        }
        Status::Fail => {
            let mut parts = Vec::from_iter(failed_tests(view));
            let missed = view.verdict.gates.iter().filter(|gate| !gate.passed);
            let missed: Vec<_> = missed.map(|gate| gate.label.as_str()).collect();
            if !missed.is_empty() {
                parts.push(format!("{} not met", missed.join(", ")));
            }
            parts.join("; ")
        }
        Status::Pass => grounds_of_pass(view),
    };
    match view
        .changes
        .as_ref()
        .and_then(|changes| lost_tests(&changes.tests))
    {
        Some(lost) => format!("{grounds}; {lost}"),
        None => grounds,
    }
}

/// Such as `6 removed, 5 newly skipped (needs a database)`.
fn lost_tests(tests: &TestChanges) -> Option<String> {
    let mut parts = Vec::new();
    if !tests.removed.is_empty() {
        parts.push(format!("{} removed", grouped(tests.removed.len())));
    }
    if !tests.newly_skipped.is_empty() {
        let reason = match phrases::skip_reasons(&tests.newly_skipped)[..] {
            [] => String::new(),
            [only] => format!(" ({})", shorten(only, MAX_SKIP_REASON_BYTES)),
            [first, ..] => format!(
                " ({}, and other reasons)",
                shorten(first, MAX_SKIP_REASON_BYTES)
            ),
        };
        parts.push(format!(
            "{} newly skipped{reason}",
            grouped(tests.newly_skipped.len())
        ));
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn first_error(view: &View) -> String {
    let inherited = || {
        let (_, case) = view.inherited_errors().next()?;
        Some(case.message())
    };
    let own = view
        .verdict
        .errors
        .first()
        .map(|error| error.headline.as_str());
    let first = own.or_else(inherited).unwrap_or_default();
    let first = shorten(first.trim_end_matches('.'), MAX_ERROR_BYTES);
    match view.verdict.summary.errored - 1 {
        0 => first.into(),
        more => format!("{first}, and {}", counted(more, "more error")),
    }
}

fn failed_tests(view: &View) -> Option<String> {
    let summary = view.verdict.summary;
    if summary.failed == 0 {
        return None;
    }
    let new = view
        .failures
        .iter()
        .filter(|failure| !failure.standing.is_known())
        .count();
    let novelty = match new {
        _ if view.changes.is_none() => String::new(),
        0 => ", none of them new".into(),
        new => format!(", {} new", grouped(new)),
    };
    let held = view
        .failures
        .iter()
        .filter(|failure| failure.is_quarantined());
    let quarantine = match held.count() {
        0 => String::new(),
        held => format!(", {} quarantined", grouped(held)),
    };
    Some(format!(
        "{} of {} failed{novelty}{quarantine}",
        grouped(summary.failed),
        counted(summary.total - summary.errored, "test")
    ))
}

fn grounds_of_pass(view: &View) -> String {
    let summary = view.verdict.summary;
    if summary.passed > 0 {
        format!("{} passed", counted(summary.passed, "test"))
    } else if summary.total > 0 {
        "no test failed, but none passed either".into()
    } else if view.verdict.gates.iter().any(|gate| gate.applied) {
        "every gate is met".into()
    } else if view.reports.is_empty() {
        "no report was found, which is allowed".into()
    } else {
        format!(
            "{} read, with no test results",
            counted(view.reports.len(), "report")
        )
    }
}

/// How far a cause reaches, and the standing of its first test.
pub fn reach(view: &View, cause: &Cause) -> Vec<String> {
    let mut tags = Vec::new();
    if cause.tests.len() > 1 {
        tags.push(format!(
            "{} fail this way",
            counted(cause.tests.len(), "test")
        ));
    }
    tags.extend(view.first_of(cause).tags());
    tags
}
