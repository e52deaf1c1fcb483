//! A test that failed in an earlier attempt at this very commit, and passes now, is flaky.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::model::{Digest, Evidence, Outcome};

pub fn mark_flakes(mut evidence: Evidence, failed_earlier: &BTreeSet<Digest>) -> Evidence {
    if failed_earlier.is_empty() {
        return evidence;
    }
    // One that still fails on some leg may always have passed on the others.
    let failing = evidence.cases().filter(|(_, case)| case.failed());
    let failing: FxHashSet<_> = failing
        .filter_map(|(placed, case)| Some(placed.key(case)?.digest()))
        .collect();
    evidence.suites.par_iter_mut().for_each(|placed| {
        for at in 0..placed.suite.cases.len() {
            let case = &placed.suite.cases[at];
            let has_recovered =
                |digest| failed_earlier.contains(&digest) && !failing.contains(&digest);
            if case.outcome == Outcome::Pass
                && placed
                    .key(case)
                    .is_some_and(|key| has_recovered(key.digest()))
            {
                placed.suite.cases[at].flaky = true;
            }
        }
    });
    evidence
}
