//! Whether a failed run may exit with 0, under `fail-on: new` or a quarantine.
//!
//! This is the easiest way to a false green. An old failure can stop a run, and so hide a new one:
//! `pytest -x` reports just the failure that the baseline has. So it is not enough that no failure
//! is new. Every test that the baseline ran must have run here too.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::gates::Ruling;
use super::policy::Policy;
use super::quarantine::Quarantined;
use crate::model::{CaseId, Ending, Failure, Gate, Outcome, Precedent};
use crate::settings::FailOn;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excuse {
    FailOnNever,
    NothingNew,
    Quarantined,
    /// Some failures are old, and the others are quarantined.
    OldOrQuarantined,
}

/// The first condition that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    NoBaseline,
    NothingRan,
    /// In the test command's own words.
    Trouble(String),
    TestsMissing(Vec<String>),
    ComponentsNotRun(Vec<String>),
    LegsGone(Vec<String>),
    NewFailure {
        id: String,
        precedent: Precedent,
        others: usize,
    },
    MissedGate(Gate),
}

pub fn weigh(
    facts: &Facts,
    policy: &Policy,
    gates: &[Ruling],
    quarantined: &FxHashMap<CaseId, Quarantined>,
) -> Option<Result<Excuse, Refusal>> {
    let is_held = |failure: &Failure| {
        quarantined
            .get(&failure.case)
            .is_some_and(|entry| !entry.has_ended)
    };
    let counting: Vec<_> = facts
        .failures
        .iter()
        .filter(|failure| !is_held(failure))
        .collect();
    let has_quarantined = counting.len() < facts.failures.len();
    if has_quarantined && counting.is_empty() && gates.iter().all(|ruling| ruling.reading.passed())
    {
        return Some(all_ran(facts, policy).map(|()| Excuse::Quarantined));
    }
    if policy.fail_on != FailOn::New {
        return None;
    }
    let excuse = if has_quarantined {
        Excuse::OldOrQuarantined
    } else {
        Excuse::NothingNew
    };
    Some(
        nothing_new(facts, &counting, gates)
            .and_then(|()| all_ran(facts, policy))
            .map(|()| excuse),
    )
}

fn nothing_new(facts: &Facts, failures: &[&Failure], gates: &[Ruling]) -> Result<(), Refusal> {
    facts.changes().ok_or(Refusal::NoBaseline)?;
    let precedent = |failure: &Failure| {
        let standing = facts.comparison.standings.get(&failure.case);
        standing
            .and_then(|standing| standing.precedent.clone())
            .unwrap_or(Precedent::None)
    };
    let mut new = failures
        .iter()
        .filter(|failure| precedent(failure) != Precedent::Same);
    if let Some(first) = new.next() {
        return Err(Refusal::NewFailure {
            id: first.id.clone(),
            precedent: precedent(first),
            others: new.count(),
        });
    }
    match gates
        .iter()
        .find(|ruling| !ruling.reading.has_nothing_new())
    {
        Some(ruling) => Err(Refusal::MissedGate(ruling.gate.clone())),
        None => Ok(()),
    }
}

fn all_ran(facts: &Facts, policy: &Policy) -> Result<(), Refusal> {
    let has_passed = facts
        .evidence
        .cases()
        .any(|(_, case)| case.outcome == Outcome::Pass);
    let has_failed = facts
        .failures
        .iter()
        .any(|failure| !failure.explanation.did_not_load);
    // A job with only an SBOM has no test to run.
    if !facts.evidence.suites.is_empty() && !has_passed && !has_failed {
        return Err(Refusal::NothingRan);
    }
    if let Some(command) = facts.ending.and_then(Ending::command)
        && let Some(line) = &command.trouble
    {
        return Err(Refusal::Trouble(line.clone()));
    }
    let Some(changes) = facts.changes() else {
        return Ok(());
    };
    if !changes.tests.unexplained.is_empty() {
        return Err(Refusal::TestsMissing(changes.tests.unexplained.clone()));
    }
    // Only a count of the reports tells a job that was left out from one that died.
    if policy.expected_reports.is_some() {
        return Ok(());
    }
    let carried = facts
        .comparison
        .handover
        .suites
        .iter()
        .filter(|suite| suite.ran());
    let mut components: Vec<_> = carried.map(|suite| suite.component.clone()).collect();
    components.sort_unstable();
    components.dedup();
    if !components.is_empty() {
        Err(Refusal::ComponentsNotRun(components))
    } else if !changes.tests.legs_gone.is_empty() {
        Err(Refusal::LegsGone(changes.tests.legs_gone.clone()))
    } else {
        Ok(())
    }
}
