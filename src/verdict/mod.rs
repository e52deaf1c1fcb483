//! The status, the exit code, and every reason for them. Pure functions of what was read.

mod facts;
mod gates;
mod licenses;
mod policy;
mod trust;
mod validation;

pub use facts::Facts;
pub use gates::Ruling;
pub use policy::Policy;

use crate::model::{Code, Level, Problem, Reading, Status, Summary};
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
    cases: Summary,
    fail_on: FailOn,
    is_all_known: bool,
}

/// Why a run that did not pass exits with 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excuse {
    FailOnNever,
    NothingNew,
}

pub fn judge(facts: &Facts, policy: &Policy) -> Verdict {
    let mut cases = Summary::default();
    for (_, case) in facts.evidence.cases() {
        cases.add(case.outcome, case.flaky);
    }
    let found = trust::weigh(&facts.evidence.problems, policy);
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
    let issues = policy.validates.then(|| {
        let is_issue = |problem: &Problem| {
            problem.code().level() == Level::Issue || problem.code() == Code::ReportUnread
        };
        let found = found.into_iter().filter(is_issue);
        found
            .chain(validation::check(facts.evidence))
            .collect::<Vec<_>>()
    });
    if policy.is_strict {
        errors.extend(issues.as_deref().and_then(validation::strictly));
    }
    let vulnerabilities = facts
        .evidence
        .sbom
        .iter()
        .flat_map(|sbom| sbom.vulnerabilities.keys());
    Verdict {
        is_all_known: is_all_known(facts, &gates),
        accepted: vulnerabilities
            .filter(|id| policy.accepts_vulnerability(id))
            .cloned()
            .collect(),
        errors,
        issues,
        gates,
        cases,
        fail_on: policy.fail_on,
    }
}

fn is_all_known(Facts { comparison, .. }: &Facts, gates: &[Ruling]) -> bool {
    // A component that ran nothing may be hiding any number of new failures.
    comparison
        .changes
        .found()
        .is_some_and(|changes| changes.tests.silent_components.is_empty())
        && comparison
            .standings
            .values()
            .all(|standing| standing.is_known)
        && gates.iter().all(|ruling| ruling.reading.has_nothing_new())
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

    pub fn excuse(&self) -> Option<Excuse> {
        match (self.status(), self.fail_on) {
            (Status::Fail | Status::Error, FailOn::Never) => Some(Excuse::FailOnNever),
            (Status::Fail, FailOn::New) if self.is_all_known => Some(Excuse::NothingNew),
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
