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

use edits::TestEdits;

use crate::model::{CaseId, Diff, Evidence, Failure, Precedent, StoredSuite, TestChanges};
use crate::repo::Repo;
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
    diff: Option<&Diff>,
    repo: &Repo,
) -> Compared {
    let is_compared = |suite: &StoredSuite| !left_aside(&suite.component);
    let has_legs = baseline.suites.iter().any(|suite| suite.leg.is_some());
    let ids = record::Ids::of_run(evidence);
    let (mut old, new) = rayon::join(
        || record::of_baseline(baseline, is_compared),
        || record::of_run(evidence, &ids, failures, has_legs),
    );
    record::restore_blanked_ids(&mut old, &new);
    let edits = TestEdits::new(diff, repo);
    let pairing = pairing::pair(&old, &new, &edits);
    let (((mut changes, components_missing_tests), precedents), (slower, usual_millis)) =
        rayon::join(
            || {
                (
                    changes::of(&pairing, &edits),
                    precedent::of_failures(&pairing, evidence, failures, baseline),
                )
            },
            || {
                (
                    timing::slowdowns(&pairing),
                    timing::usual_millis(evidence, Some(&pairing)),
                )
            },
        );
    changes.slower = slower;
    changes.had_tests = baseline.suites.iter().any(StoredSuite::ran);
    Compared {
        changes,
        precedents,
        usual_millis,
        components_missing_tests,
    }
}

pub fn without_baseline(evidence: &Evidence) -> Compared {
    Compared {
        usual_millis: timing::usual_millis(evidence, None),
        ..Compared::default()
    }
}
