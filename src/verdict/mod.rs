//! The status, and every reason for it. Pure functions of what was read.

mod errors;
mod gates;
mod licenses;
mod validation;

use crate::discover::Search;
use crate::gather::Findings;
use crate::model::{Outcome, Run, RunError, Status, Summary};
use crate::settings::{FailOn, Settings, StepOutcome};

/// What bears on the verdict and is not in the run.
pub struct Circumstances<'a> {
    pub settings: &'a Settings,
    pub search: &'a Search,
    pub findings: &'a Findings,
    /// How the CI job has gone so far.
    pub earlier_steps: Option<StepOutcome>,
    /// Whether there is a change to measure, and whether its diff could be had.
    pub diff: Option<Result<(), &'a str>>,
}

pub fn judge(run: &mut Run, circumstances: &Circumstances) {
    let settings = circumstances.settings;
    run.summary = count(run);
    errors::of_reading(run, circumstances);
    errors::of_tests(run, circumstances);
    gates::apply(run, circumstances);
    if settings.skip_validation {
        run.issues.clear();
    } else {
        run.issues
            .extend(circumstances.search.issues.iter().cloned());
        validation::check(run);
        run.errors
            .extend(validation::strictly(&run.issues).filter(|_| settings.strict));
    }
    (0..run.errors.len()).for_each(|_| run.summary.add(Outcome::Error, false));
    decide(run, settings.fail_on);
}

/// For a fault that shows only once the verdict is being written up.
pub fn add_error(run: &mut Run, error: RunError, fail_on: FailOn) {
    run.errors.push(error);
    run.summary.add(Outcome::Error, false);
    decide(run, fail_on);
}

fn count(run: &Run) -> Summary {
    let mut summary = Summary::default();
    run.cases()
        .for_each(|(_, case)| summary.add(case.outcome, case.flaky));
    summary
}

fn decide(run: &mut Run, fail_on: FailOn) {
    let mut missed = run.gates.iter().filter(|gate| !gate.passed);
    run.status = match run.summary {
        Summary { errored: 1.., .. } => Status::Error,
        Summary { failed: 1.., .. } => Status::Fail,
        _ if missed.clone().next().is_some() => Status::Fail,
        _ => Status::Pass,
    };
    // A component that ran nothing may be hiding any number of new failures.
    let can_compare = run
        .comparison
        .as_ref()
        .is_some_and(|comparison| comparison.silent_components.is_empty());
    let is_all_known = can_compare
        && run.failures.iter().all(|failure| failure.known)
        && missed.all(|gate| gate.known);
    run.forgiven = match (run.status, fail_on) {
        (Status::Fail | Status::Error, FailOn::Never) => Some("fail-on is never"),
        (Status::Fail, FailOn::New) if is_all_known => {
            Some("fail-on is new, and the baseline has all of this too")
        }
        _ => None,
    };
}
