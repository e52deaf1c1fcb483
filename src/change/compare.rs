//! This run's tests and coverage against the baseline's.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Baseline, dependencies, history};
use crate::model::{Change, Comparison, Outcome, Run};

pub fn compare(run: &Run, baseline: &Baseline) -> Comparison {
    let mut comparison = Comparison {
        commit: baseline.evidence.commit.clone(),
        had_tests: !baseline.outcomes.is_empty(),
        coverage: baseline.lines,
        dependencies: run
            .sbom
            .as_ref()
            .filter(|_| baseline.has_sbom)
            .map(|sbom| dependencies::compare(sbom, &baseline.evidence)),
        ..Comparison::default()
    };
    compare_tests(run, baseline, &mut comparison);
    compare_coverage(run, baseline, &mut comparison);
    comparison
}

pub fn mark_failures(run: &mut Run, baseline: &Baseline) {
    let records = baseline.evidence.history.tests.iter();
    let records: FxHashMap<_, _> = records
        .map(|test| ((test.component.as_str(), test.id.as_str()), &test.record))
        .collect();
    for failure in &mut run.failures {
        let component = run.suites[failure.suite].component.as_str();
        failure.known = baseline.outcome(component, &failure.id) == Some(Outcome::Fail);
        failure.record = records
            .get(&(component, failure.id.as_str()))
            .and_then(|record| history::flipping(record));
        failure.change = Some(match (failure.record, failure.known) {
            (Some(_), _) => Change::Flaky,
            (None, true) => Change::Existing,
            (None, false) => Change::New,
        });
    }
}

fn compare_tests(run: &Run, baseline: &Baseline, comparison: &mut Comparison) {
    let places = run.suites.par_iter().flat_map_iter(|placed| {
        let (known, mut id) = (baseline.tests.get(&placed.component), String::new());
        placed.suite.cases.iter().map(move |case| {
            placed.suite.write_id(case, &mut id);
            known?.get(id.as_str()).copied()
        })
    });
    let mut now = vec![None; baseline.outcomes.len()];
    let mut added = FxHashSet::default();
    for ((placed, case), at) in run.cases().zip(places.collect::<Vec<_>>()) {
        match at {
            Some(at) => now[at] = now[at].max(Some(case.outcome)),
            None if case.outcome != Outcome::Error => {
                _ = added.insert((&placed.component, placed.suite.id(case)))
            }
            None => {}
        }
    }
    comparison.added = added.into_iter().map(|(_, id)| id).collect();
    let running: FxHashSet<_> = run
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
            comparison.silent_components.push(component.clone());
        }
        for (id, at) in tests {
            let list = match (baseline.outcomes[*at], now[*at]) {
                (_, None) => &mut comparison.removed,
                (Outcome::Fail, Some(Outcome::Pass)) => &mut comparison.fixed,
                (Outcome::Pass | Outcome::Fail, Some(Outcome::Skip)) => {
                    &mut comparison.newly_skipped
                }
                _ => continue,
            };
            list.push(id.to_string());
        }
    }
    for list in [
        &mut comparison.added,
        &mut comparison.removed,
        &mut comparison.fixed,
        &mut comparison.newly_skipped,
    ] {
        list.sort_unstable();
    }
}

fn compare_coverage(run: &Run, baseline: &Baseline, comparison: &mut Comparison) {
    let Some(coverage) = &run.coverage else {
        return;
    };
    for before in baseline
        .evidence
        .coverage
        .iter()
        .filter(|file| file.in_repository)
    {
        *comparison
            .component_coverage
            .entry(before.component.clone())
            .or_default() += before.lines;
        let now = coverage
            .file(&before.path)
            .map(|file| file.totals.lines)
            .filter(|now| now.compare(before.lines).is_ne());
        comparison
            .moved_files
            .extend(now.map(|now| (before.path.clone(), before.lines, now)));
    }
    comparison
        .moved_files
        .sort_by(|a, b| a.2.points_since(a.1).total_cmp(&b.2.points_since(b.1)));
}
