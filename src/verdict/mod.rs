//! The status, the exit code, and every reason for them. Pure functions of what was read.

mod excuse;
mod facts;
mod gates;
mod licenses;
mod policy;
mod quarantine;
mod trust;
mod validation;

use rustc_hash::FxHashMap;

pub use excuse::{Excuse, Refusal};
pub use facts::Facts;
pub use gates::Ruling;
pub use policy::Policy;
pub use quarantine::Quarantined;

use crate::model::{CaseId, Code, Evidence, Level, Problem, Reading, Status, Summary};
use crate::settings::FailOn;

#[derive(Debug)]
pub struct Verdict {
    /// Why the evidence cannot be trusted.
    pub errors: Vec<Problem>,
    /// `None` where validation is skipped.
    pub issues: Option<Vec<Problem>>,
    pub gates: Vec<Ruling>,
    /// Vulnerabilities that the user accepts.
    pub accepted: Vec<String>,
    pub quarantined: FxHashMap<CaseId, Quarantined>,
    /// In CI, nothing but the reports tells how the tests ended.
    pub is_blind_to_crashes: bool,
    cases: Summary,
    fail_on: FailOn,
    /// `None` where nothing asks for a failure to be excused.
    plea: Option<Result<Excuse, Refusal>>,
}

pub fn judge(facts: &Facts, policy: &Policy) -> Verdict {
    let found = trust::weigh(&facts.evidence.problems, policy);
    let (cases, issues) = rayon::join(
        || count(facts.evidence),
        || {
            policy
                .validates
                .then(|| issues(found.clone(), facts, policy))
        },
    );
    let mut errors = trust::errors(&found, facts, &cases, policy);
    let gates = gates::apply(facts, policy);
    for Ruling { gate, reading } in &gates {
        if let Reading::Unmeasured(lack) = reading {
            errors.push(Problem::NothingMeasured {
                gate: gate.clone(),
                lack: lack.clone(),
            });
        }
    }
    if policy.is_strict {
        errors.extend(issues.as_deref().and_then(validation::strictly));
    }
    let quarantined = quarantine::of_failures(facts, policy);
    Verdict {
        plea: excuse::weigh(facts, policy, &gates, &quarantined),
        accepted: gates::accepted_vulnerabilities(facts, policy),
        is_blind_to_crashes: facts.is_in_ci && facts.ending.is_none(),
        errors,
        issues,
        gates,
        quarantined,
        cases,
        fail_on: policy.fail_on,
    }
}

fn count(evidence: &Evidence) -> Summary {
    let mut cases = Summary::default();
    for (_, case) in evidence.cases() {
        cases.add(case.outcome, case.flaky);
    }
    cases
}

fn issues(mut found: Vec<Problem>, facts: &Facts, policy: &Policy) -> Vec<Problem> {
    found.retain(|problem| {
        problem.code().level() == Level::Issue || problem.code() == Code::ReportUnread
    });
    found.extend(validation::check(facts.evidence));
    found.extend(quarantine::unmatched(facts, policy));
    found
}

impl Verdict {
    /// For a fault that shows only once the verdict is being written up.
    pub fn with_error(mut self, error: Problem) -> Self {
        self.errors.push(error);
        self
    }

    pub fn summary(&self) -> Summary {
        self.cases.with_errors(self.errors.len())
    }

    pub fn status(&self) -> Status {
        let summary = self.summary();
        if summary.errored > 0 {
            Status::Error
        } else if summary.failed > 0 || self.gates.iter().any(|ruling| !ruling.reading.passed()) {
            Status::Fail
        } else {
            Status::Pass
        }
    }

    /// Why a run that did not pass exits with 0.
    pub fn excuse(&self) -> Option<Excuse> {
        // A fault of debrief's own is not an outcome of the tests, and `fail-on` is only about those.
        if matches!(self.errors.last(), Some(Problem::OutputUnwritten { .. })) {
            return None;
        }
        match (self.status(), &self.plea) {
            (Status::Pass, _) => None,
            _ if self.fail_on == FailOn::Never => Some(Excuse::FailOnNever),
            (Status::Fail, Some(Ok(excuse))) => Some(*excuse),
            _ => None,
        }
    }

    /// Why a failed run is not excused, though the settings ask for that.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.plea {
            Some(Err(refusal)) if self.status() == Status::Fail && self.excuse().is_none() => {
                Some(refusal)
            }
            _ => None,
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.excuse() {
            Some(_) => Status::Pass.exit_code(),
            None => self.status().exit_code(),
        }
    }
}
