//! Which failures the quarantine holds, and which of its entries match nothing.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::policy::Policy;
use crate::model::{CaseId, Problem};
use crate::settings::Quarantine;

#[derive(Clone, Debug)]
pub struct Quarantined {
    pub reason: String,
    /// Its last day.
    pub until: Date,
    /// The failure counts again.
    pub has_ended: bool,
}

pub fn of_failures(facts: &Facts, policy: &Policy) -> FxHashMap<CaseId, Quarantined> {
    // A file that does not load is not a test, and may hide many.
    let failures = facts
        .failures
        .iter()
        .filter(|failure| !failure.explanation.did_not_load);
    let quarantined = failures.filter_map(|failure| {
        let component = facts.evidence.key(failure.case)?.component;
        let entries = policy
            .quarantine
            .iter()
            .filter(|entry| holds(entry, component, &failure.id));
        let entry = entries.max_by_key(|entry| entry.until)?;
        let quarantined = Quarantined {
            reason: entry.reason.clone(),
            until: entry.until,
            has_ended: entry.until < policy.today,
        };
        Some((failure.case, quarantined))
    });
    quarantined.collect()
}

/// The tests of components that did not run count as matches.
pub fn unmatched(facts: &Facts, policy: &Policy) -> Vec<Problem> {
    let mut unmatched = Vec::from_iter(&policy.quarantine);
    let mut id = String::new();
    for (placed, case) in facts.evidence.cases() {
        if unmatched.is_empty() {
            break;
        }
        placed.suite.write_id(case, &mut id);
        unmatched.retain(|entry| !holds(entry, &placed.component, &id));
    }
    for suite in &facts.comparison.handover.suites {
        unmatched.retain(|entry| {
            !suite
                .cases
                .iter()
                .any(|case| holds(entry, &suite.component, &case.id))
        });
    }
    let problems = unmatched
        .into_iter()
        .map(|entry| Problem::QuarantineUnmatched {
            test: entry.test.as_str().into(),
        });
    problems.collect()
}

fn holds(entry: &Quarantine, component: &str, id: &str) -> bool {
    entry
        .component
        .as_ref()
        .is_none_or(|own| own.as_str() == component)
        && entry.test.matches(id)
}
