//! This run's tests against the baseline's.

mod changes;
mod edits;
mod names;
mod pairing;
mod precedent;
mod record;
mod timing;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use edits::TestEdits;

use crate::model::{CaseId, Evidence, Failure, Precedent, StoredSuite, TestChanges};
use crate::stored::Baseline;

#[derive(Default)]
pub struct Compared {
    pub changes: TestChanges,
    pub precedents: FxHashMap<CaseId, Precedent>,
    pub usual_millis: Vec<u32>,
    /// Components with a test that is gone for no reason that the diff shows.
    pub components_missing_tests: BTreeSet<String>,
}

/// The tests of the components that are `left_aside` are neither compared nor missed.
pub fn compare(
    evidence: &Evidence,
    failures: &[Failure],
    baseline: &Baseline,
    left_aside: impl Fn(&str) -> bool + Sync,
    edits: &TestEdits,
) -> Compared {
    let is_compared = |suite: &StoredSuite| !left_aside(&suite.component);
    let has_legs = baseline.suites.iter().any(|suite| suite.leg.is_some());
    let (old, new) = rayon::join(
        || record::of_baseline(baseline, is_compared),
        || record::of_run(evidence, failures, has_legs),
    );
    let pairing = pairing::pair(old, new, edits);
    let (mut changes, components_missing_tests) = changes::of(&pairing, edits);
    changes.slower = timing::slowdowns(&pairing);
    changes.had_tests = baseline.suites.iter().any(StoredSuite::ran);
    Compared {
        changes,
        precedents: precedent::of_failures(&pairing, evidence, failures, baseline),
        usual_millis: timing::usual_millis(evidence, Some(&pairing)),
        components_missing_tests,
    }
}

pub fn without_baseline(evidence: &Evidence) -> Compared {
    Compared {
        usual_millis: timing::usual_millis(evidence, None),
        ..Compared::default()
    }
}
