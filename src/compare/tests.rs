//! This run's tests against the baseline's.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::model::{Evidence, Outcome, TestChanges};
use crate::stored::Baseline;

pub fn compare(evidence: &Evidence, baseline: &Baseline) -> TestChanges {
    let mut changes = TestChanges {
        had_tests: !baseline.outcomes.is_empty(),
        ..TestChanges::default()
    };
    let places = evidence.suites.par_iter().flat_map_iter(|placed| {
        let (known, mut id) = (baseline.tests.get(&placed.component), String::new());
        placed.suite.cases.iter().map(move |case| {
            placed.suite.write_id(case, &mut id);
            known?.get(id.as_str()).copied()
        })
    });
    let mut now = vec![None; baseline.outcomes.len()];
    let mut added = FxHashSet::default();
    for ((placed, case), at) in evidence.cases().zip(places.collect::<Vec<_>>()) {
        match at {
            Some(at) => now[at] = now[at].max(Some(case.outcome)),
            None if case.outcome != Outcome::Error => {
                _ = added.insert((&placed.component, placed.suite.id(case)))
            }
            None => {}
        }
    }
    changes.added = added.into_iter().map(|(_, id)| id).collect();
    let running: FxHashSet<_> = evidence
        .suites
        .iter()
        .filter(|placed| {
            placed
                .suite
                .cases
                .iter()
                .any(|case| case.outcome != Outcome::Skip)
        })
        .map(|placed| &placed.component)
        .collect();
    for (component, tests) in &baseline.tests {
        if !running.contains(component)
            && tests
                .values()
                .any(|at| baseline.outcomes[*at] != Outcome::Skip)
        {
            changes.silent_components.push(component.clone());
        }
        for (id, at) in tests {
            let list = match (baseline.outcomes[*at], now[*at]) {
                (_, None) => &mut changes.removed,
                (Outcome::Fail, Some(Outcome::Pass)) => &mut changes.fixed,
                (Outcome::Pass | Outcome::Fail, Some(Outcome::Skip)) => &mut changes.newly_skipped,
                _ => continue,
            };
            list.push(id.to_string());
        }
    }
    for list in [
        &mut changes.added,
        &mut changes.removed,
        &mut changes.fixed,
        &mut changes.newly_skipped,
    ] {
        list.sort_unstable();
    }
    changes
}
