//! The verdict's reason in one line, and the short phrases that all outputs for people share.

use crate::model::{Cause, Change, Failure, Outcome, Ratio, Run, Sbom, Status};
use crate::text::{counted, grouped, shorten, some_of};

pub fn reason(run: &Run) -> String {
    match run.status {
        Status::Error => {
            let inherited = || {
                run.cases()
                    .find(|(_, case)| case.outcome == Outcome::Error)
                    .map(|(_, case)| case.message())
            };
            let first = run
                .errors
                .first()
                .map(|error| error.message.as_str())
                .or_else(inherited)
                .unwrap_or_default();
            let first = first
                .split_once(", says ")
                .map_or(first, |(what, _)| what)
                .trim_end_matches('.');
            let more = Some(run.summary.errored - 1)
                .filter(|more| *more > 0)
                .map(|more| format!(", and {}", counted(more, "more error")));
            format!("{}{}", shorten(first, 160), more.unwrap_or_default())
        }
        Status::Fail => {
            let gates: Vec<_> = run
                .gates
                .iter()
                .filter(|gate| !gate.passed)
                .map(|gate| gate.name)
                .collect();
            let gates = (!gates.is_empty()).then(|| format!("{} not met", gates.join(", ")));
            failed_tests(run)
                .into_iter()
                .chain(gates)
                .collect::<Vec<_>>()
                .join("; ")
        }
        Status::Pass if run.summary.total > 0 && run.summary.passed == 0 => {
            "no test failed, but none passed either".into()
        }
        Status::Pass if run.summary.total > 0 => {
            format!("{} passed", counted(run.summary.passed, "test"))
        }
        Status::Pass if run.gates.iter().any(|gate| gate.applied) => "every gate is met".into(),
        Status::Pass if run.reports.is_empty() => "no report was found, which is allowed".into(),
        Status::Pass => {
            format!(
                "{} read, with no test results",
                counted(run.reports.len(), "report")
            )
        }
    }
}

fn failed_tests(run: &Run) -> Option<String> {
    let failed = Some(run.summary.failed).filter(|failed| *failed > 0)?;
    let new = run.failures.iter().filter(|failure| !failure.known).count();
    let novelty = match new {
        _ if run.comparison.is_none() => String::new(),
        0 => ", none of them new".into(),
        new => format!(", {} new", grouped(new)),
    };
    Some(format!(
        "{} of {} failed{novelty}",
        grouped(failed),
        counted(run.summary.total, "test")
    ))
}

/// `10 passed`, `2 failed`, and the other counts above zero.
pub fn counts(run: &Run) -> Vec<String> {
    let summary = run.summary;
    let counts = [
        (summary.passed, "passed"),
        (summary.failed, "failed"),
        (summary.skipped, "skipped"),
        (summary.invalid, "invalid"),
        (summary.flaky, "flaky"),
    ];
    counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .collect()
}

/// `+0.25`, `−1.50`, or nothing where the ratio is the same.
pub fn movement(before: Option<Ratio>, now: Ratio) -> Option<String> {
    let before = before?
        .measured()
        .filter(|before| before.compare(now).is_ne())?;
    let sign = if before.compare(now).is_lt() {
        '+'
    } else {
        '−'
    };
    Some(format!(
        "{sign}{:.2}",
        now.points_since(before).abs().max(0.01)
    ))
}

/// `3 vulnerabilities (1 critical, 2 low)`. With no scan, never "none".
pub fn findings(sbom: &Sbom) -> String {
    let counts: Vec<_> = sbom
        .by_severity()
        .iter()
        .map(|(severity, count)| format!("{} {}", grouped(count), severity.name()))
        .collect();
    match sbom.vulnerabilities.len() {
        0 if sbom.scanned => "no known vulnerability".into(),
        0 => "not scanned for vulnerabilities".into(),
        count => format!(
            "{} ({})",
            counted(count, "vulnerability"),
            counts.join(", ")
        ),
    }
}

/// How a failure stands to the baseline and the diff.
pub fn standing(failure: &Failure) -> Vec<String> {
    let change = failure.change.map(|change| match (change, failure.record) {
        (_, Some((failed, runs))) => format!("flaky: failed {failed} of the last {runs} base runs"),
        (Change::Existing, _) => "already failing".into(),
        _ => "new".into(),
    });
    change
        .into_iter()
        .chain(failure.in_changed_code.then(|| "in changed code".into()))
        .collect()
}

/// The standing of a cause's first test, and how far the cause reaches.
pub fn reach(run: &Run, cause: &Cause) -> Vec<String> {
    let others = (cause.tests.len() > 1)
        .then(|| format!("{} fail this way", counted(cause.tests.len(), "test")));
    let legs = (!cause.legs.is_empty()).then(|| format!("on {}", some_of(&cause.legs, 6)));
    others
        .into_iter()
        .chain(legs)
        .chain(standing(&run.failures[cause.tests[0]]))
        .collect()
}
