//! The reasons not to trust the evidence.

use super::Circumstances;
use crate::gather::Rejected;
use crate::model::{Crash, ID_SEPARATOR, Issue, Kind, Run, RunError};
use crate::readers::{Claim, Rejection};
use crate::settings::StepOutcome;
use crate::text::{self, counted, some_of};
use crate::{discover, paths};

pub fn of_reading(run: &mut Run, circumstances: &Circumstances) {
    let Circumstances {
        settings, findings, ..
    } = circumstances;
    for Rejected {
        path,
        claim,
        rejection,
    } in &findings.rejected
    {
        let error =
            RunError::new(Issue::UNREAD, rejection.sentence(path), rejection.remedy).in_file(path);
        let is_stray_sbom = *claim != Claim::Named && *rejection == Rejection::unsupported_sbom();
        if is_stray_sbom && has_json_twin(run, path) {
            continue;
        }
        let is_error = !is_stray_sbom || settings.has_sbom_gate();
        run.issues.push(Issue::new(
            if is_error {
                Issue::UNREAD
            } else {
                "sbom.unsupported"
            },
            path,
            error.full_message(),
        ));
        run.errors.extend(is_error.then_some(error));
    }
    let answered: rustc_hash::FxHashSet<_> = findings.answered.iter().collect();
    for (_, report) in settings
        .reports
        .iter()
        .enumerate()
        .filter(|(nth, _)| !answered.contains(nth))
    {
        // A file that was named and is not there is never merely an empty result.
        if !settings.allow_empty || discover::names_missing_path(settings, report) {
            let shown = paths::normalise(report);
            let shown = paths::below(&paths::normalise(&settings.root.to_string_lossy()), &shown)
                .unwrap_or(&shown);
            let error = RunError::new(
                "observe.path_unmatched",
                format!("No report matches {shown}."),
                where_to_look(circumstances),
            );
            run.errors.push(RunError {
                source: ".".into(),
                ..error.in_file(shown)
            });
        }
    }
    if run.reports.is_empty() && run.errors.is_empty() && !settings.allow_empty {
        let folder = match paths::relative(&settings.root, &settings.here) {
            folder if folder.is_empty() => "the root".into(),
            folder => folder,
        };
        let message = format!("No report found in {folder} or below it.");
        run.errors.push(RunError::new(
            "observe.no_report",
            message,
            where_to_look(circumstances),
        ));
    }
}

/// Maven writes `bom.xml` beside `bom.json`.
fn has_json_twin(run: &Run, path: &str) -> bool {
    let twins = [
        format!(
            "{}.json",
            path.rsplit_once('.').map_or(path, |(stem, _)| stem)
        ),
        format!("{path}.json"),
    ];
    run.reports
        .iter()
        .any(|report| report.kind == Kind::Sbom && twins.contains(&report.path))
}

fn where_to_look(circumstances: &Circumstances) -> String {
    let reasons = circumstances
        .search
        .left_out
        .iter()
        .map(|(reason, paths)| format!("{} ({reason})", some_of(&Vec::from_iter(paths), 3)));
    let left_out = match reasons.collect::<Vec<_>>().join("; ") {
        list if list.is_empty() => {
            "The search leaves out dependencies, caches and files that git tracks.".into()
        }
        list => format!("The search left out {list}. A file that is named is always read."),
    };
    format!("Check that the tests ran and were told to write a report. {left_out}")
}

pub fn of_tests(
    run: &mut Run,
    Circumstances {
        settings,
        findings,
        earlier_steps,
        ..
    }: &Circumstances,
) {
    run.errors.extend(
        findings
            .crashes
            .iter()
            .map(|(path, crash)| crashed(path, crash)),
    );
    if run.summary.total == 0 && run.errors.is_empty() && !settings.allow_empty {
        run.errors.extend(no_tests(run));
    }
    if let Some(expected) = settings
        .expect_reports
        .filter(|expected| findings.distinct_test_reports < *expected)
    {
        let message = format!(
            "Found {}, and expected {expected}.",
            counted(findings.distinct_test_reports, "distinct test report")
        );
        run.errors.push(RunError::new(
            "observe.reports_missing",
            message,
            "A shard probably died before it wrote or uploaded its report; see its log.",
        ));
    }
    let (outcome, what) = settings
        .test_outcome
        .map_or((*earlier_steps, "An earlier step"), |outcome| {
            (Some(outcome), "The test step")
        });
    let ended = match outcome {
        Some(StepOutcome::Failure) => "failed",
        Some(StepOutcome::Cancelled) => "was cancelled",
        Some(StepOutcome::Skipped) => "was skipped",
        Some(StepOutcome::Success) | None => return,
    };
    if run.summary.failed == 0 {
        let remedy = match settings.test_outcome {
            Some(_) => "Some crashes leave no trace in a report; see that step's log.",
            None => {
                "See its log. If it is not about the tests, set test-outcome to the test step's own outcome."
            }
        };
        run.errors.push(RunError::new(
            "run.step_failed",
            format!("{what} {ended}, and no report shows a failed test."),
            remedy,
        ));
    }
}

fn crashed(path: &str, Crash { scope, reason }: &Crash) -> RunError {
    let subject = if scope.is_empty() {
        "The run".into()
    } else {
        text::shorten(scope, 200)
    };
    let reason = text::one_line(text::head(reason, 2_000));
    let reason = if reason.is_empty() {
        "no reason is given.".into()
    } else {
        text::shorten(&reason, 500)
    };
    let stop = if reason.ends_with(['.', '!', '…']) {
        ""
    } else {
        "."
    };
    let message = format!("{subject} did not finish, says {path}: {reason}{stop}");
    let mut error = RunError::new(
        "run.crashed",
        message,
        "Tests may be missing from the report; see the runner's log.",
    )
    .in_file(path);
    error.id.extend(
        [ID_SEPARATOR, &subject]
            .into_iter()
            .filter(|_| !scope.is_empty()),
    );
    error
}

fn no_tests(run: &Run) -> Option<RunError> {
    let reports: Vec<_> = run
        .reports
        .iter()
        .filter(|report| report.kind == Kind::Tests)
        .map(|report| &report.path)
        .collect();
    let message = if reports.is_empty() {
        run.comparison
            .as_ref()
            .filter(|comparison| comparison.had_tests)?;
        "No test report was found, though the baseline has tests.".into()
    } else {
        format!("No test ran: there is no case in {}.", some_of(&reports, 3))
    };
    Some(RunError::new(
        "observe.no_tests",
        message,
        "Check the runner's filters and paths, or set allow-empty if that is expected.",
    ))
}
