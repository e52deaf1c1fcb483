//! The diff and the baseline: did this change make things worse?

mod coverage;
mod dependencies;
mod history;
mod patch;
mod standing;
mod tests;

use crate::model::{Changes, Comparison, Diff, Evidence, Failure, Input};
use crate::stored::Baseline;

pub fn compare(
    evidence: &Evidence,
    failures: &[Failure],
    diff: &Input<Diff>,
    baseline: &Input<Baseline>,
) -> Comparison {
    let coverage = evidence.coverage.as_ref();
    Comparison {
        patch: diff
            .as_ref()
            .map(|diff| coverage.map(|coverage| patch::measure(coverage, diff))),
        changes: baseline
            .as_ref()
            .map(|baseline| changes(evidence, baseline)),
        standings: standing::of(evidence, failures, diff.found(), baseline.found()),
        history: history::carry_forward(evidence, failures, baseline.found()),
    }
}

fn changes(evidence: &Evidence, baseline: &Baseline) -> Changes {
    Changes {
        commit: baseline.commit.clone(),
        tests: tests::compare(evidence, baseline),
        coverage: coverage::compare(evidence, baseline),
        dependencies: match &evidence.sbom {
            Some(sbom) if baseline.has_sbom => Some(dependencies::compare(sbom, baseline)),
            _ => None,
        },
    }
}
