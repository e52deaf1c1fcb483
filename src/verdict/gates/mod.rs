//! Applies each gate. One that lacks its evidence is not met: it is an error.

mod coverage;
mod packages;

pub use packages::accepted_vulnerabilities;

use super::facts::Facts;
use super::policy::Policy;
use crate::model::{Exemption, Gate, Input, Limit, Measure, Reading};

#[derive(Clone, Debug)]
pub struct Ruling {
    pub gate: Gate,
    pub reading: Reading,
}

pub fn apply(facts: &Facts, policy: &Policy) -> Vec<Ruling> {
    let is_exempt =
        policy.allows_empty && facts.evidence.reports.is_empty() && changes_no_code(facts);
    let rulings = policy.gates.iter().map(|gate| {
        let scope = gate.scope.as_deref();
        let reading = match &gate.limit {
            _ if is_exempt => Ok(Reading::NotApplied(Exemption::NoCodeChanged)),
            Limit::MinCoverage(minimum) => coverage::total(facts, scope, Measure::Lines, *minimum),
            Limit::MinBranchCoverage(minimum) => {
                coverage::total(facts, scope, Measure::Branches, *minimum)
            }
            Limit::MinPatchCoverage(minimum) => coverage::patch(facts, scope, *minimum),
            Limit::MaxCoverageDrop(allowed) => coverage::drop(facts, scope, *allowed),
            Limit::MaxLostTests(allowed) => Ok(lost_tests(facts, *allowed)),
            Limit::Severity(level) => packages::severity(facts, policy, *level),
            Limit::DeniedLicenses(denied) => packages::licenses(facts, policy, denied),
        };
        Ruling {
            gate: gate.clone(),
            reading: reading.unwrap_or_else(Reading::Unmeasured),
        }
    });
    rulings.collect()
}

fn changes_no_code(facts: &Facts) -> bool {
    match &facts.comparison.edits {
        Input::Found(edits) => edits.is_only_documentation,
        Input::Missing(_) => false,
        Input::NotWanted => facts
            .changes()
            .is_some_and(|changes| changes.components.is_all_unchanged),
    }
}

fn lost_tests(facts: &Facts, allowed: usize) -> Reading {
    match facts.changes() {
        Some(changes) => Reading::LostTests {
            ids: changes.tests.lost().cloned().collect(),
            allowed,
        },
        None => Reading::NotApplied(Exemption::NoBaseline),
    }
}
