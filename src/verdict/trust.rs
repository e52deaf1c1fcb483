//! The reasons not to trust the evidence.

use super::facts::Facts;
use super::policy::Policy;
use crate::model::{Kind, Level, Problem, StepOutcome, Summary};

/// The problems of finding and reading that hold under the policy.
pub fn weigh(problems: &[Problem], policy: &Policy) -> Vec<Problem> {
    let mut weighed = Vec::<Problem>::new();
    for problem in problems.iter().cloned() {
        match problem {
            // A file that was named and is not there is never merely an empty result.
            Problem::PathUnmatched {
                is_missing: false, ..
            }
            | Problem::NoReport { .. }
            | Problem::OnlyStaleTests { .. }
                if policy.allows_empty => {}
            // An error before it says better why nothing was read.
            Problem::NoReport { .. } if weighed.iter().any(is_error) => {}
            Problem::UnsupportedSbom { path, rejection } if policy.has_sbom_gate() => {
                weighed.push(Problem::ReportUnread { path, rejection });
            }
            problem => weighed.push(problem),
        }
    }
    weighed
}

fn is_error(problem: &Problem) -> bool {
    problem.code().level() == Level::Error
}

/// The errors among the weighed problems, and then what should be there and is not.
pub fn errors(found: &[Problem], facts: &Facts, cases: &Summary, policy: &Policy) -> Vec<Problem> {
    let mut errors: Vec<_> = found
        .iter()
        .filter(|problem| is_error(problem))
        .cloned()
        .collect();
    if cases.total == 0 && errors.is_empty() && !policy.allows_empty {
        errors.extend(no_tests(facts));
    }
    let had_tests = facts
        .changes()
        .is_some_and(|changes| changes.tests.had_tests);
    let is_all_skipped = cases.total > 0 && cases.passed + cases.failed == 0;
    if is_all_skipped && had_tests && errors.is_empty() && !policy.allows_empty {
        errors.push(Problem::AllSkipped);
    }
    // Where no test ran at all, an error above says so.
    if errors.is_empty() || cases.passed + cases.failed > 0 {
        let silent = facts
            .changes()
            .into_iter()
            .flat_map(|changes| &changes.components.silent);
        errors.extend(silent.map(|path| Problem::SilentComponent { path: path.clone() }));
    }
    let found = facts.evidence.distinct_test_reports;
    if let Some(expected) = policy.expected_reports
        && found < expected
    {
        errors.push(Problem::ReportsMissing { found, expected });
    }
    if let Some(ending) = facts.ending
        && ending.outcome != StepOutcome::Success
        && (cases.failed == 0 || ending.outcome != StepOutcome::Failure)
    {
        if ending.command().is_some() && ending.outcome != StepOutcome::Failure {
            // A command that was stopped, or never started, is the whole reason for that.
            errors.retain(|error| !matches!(error, Problem::NoReport { .. }));
        }
        // The command says why the rest went wrong, and comes first, unless it just failed in silence.
        let is_telling = ending.command().is_some_and(|run| {
            !run.last_words.is_empty() || ending.outcome != StepOutcome::Failure
        });
        let place = if is_telling { 0 } else { errors.len() };
        errors.insert(place, Problem::StepFailed(ending.clone()));
    }
    errors
}

fn no_tests(facts: &Facts) -> Option<Problem> {
    let reports = facts.evidence.reports.iter();
    let reports: Vec<_> = reports
        .filter(|report| report.kind == Kind::Tests)
        .map(|report| report.path.clone())
        .collect();
    if !reports.is_empty() {
        return Some(Problem::NoCases { reports });
    }
    facts
        .changes()?
        .tests
        .had_tests
        .then_some(Problem::TestsGone)
}
