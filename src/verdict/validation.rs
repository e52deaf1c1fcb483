//! Oddities in the evidence that do not change the status by themselves.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{Evidence, Level, PlacedSuite, Problem};

pub fn check(evidence: &Evidence) -> Vec<Problem> {
    let (mut issues, missing) = rayon::join(|| duplicate_ids(evidence), || missing_ids(evidence));
    issues.extend(missing);
    issues.extend(outside_files(evidence));
    issues
}

pub fn strictly(issues: &[Problem]) -> Option<Problem> {
    // A rejected report is an error already.
    let mut issues = issues
        .iter()
        .filter(|issue| issue.code().level() == Level::Issue);
    Some(Problem::Strict {
        first: Box::new(issues.next()?.clone()),
        issues: 1 + issues.count(),
    })
}

struct Clash<'a> {
    cases: usize,
    files: BTreeSet<&'a String>,
}

fn duplicate_ids(evidence: &Evidence) -> Vec<Problem> {
    // Ids can clash only within a scope, and a scope's names fit in the processor's cache.
    let mut scopes = FxHashMap::<&str, Vec<&PlacedSuite>>::default();
    for placed in &evidence.suites {
        scopes.entry(&placed.suite.scope).or_default().push(placed);
    }
    let clashes: BTreeMap<_, _> = scopes
        .into_par_iter()
        .flat_map_iter(|(_, suites)| clashes_among(&suites))
        .collect();
    let issues = clashes.into_iter().map(|(id, clash)| Problem::DuplicateId {
        id,
        cases: clash.cases,
        files: clash.files.into_iter().cloned().collect(),
    });
    issues.collect()
}

fn clashes_among<'a>(suites: &[&'a PlacedSuite]) -> BTreeMap<String, Clash<'a>> {
    let count = suites.iter().map(|placed| placed.suite.cases.len()).sum();
    let mut last_seen = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
    let mut clashes = BTreeMap::new();
    for &placed in suites {
        for case in placed
            .suite
            .cases
            .iter()
            .filter(|case| !case.name.is_empty())
        {
            let Some(other) = last_seen.insert(&case.name, placed) else {
                continue;
            };
            // Its report says that the earlier one was an attempt.
            if case.flaky {
                continue;
            }
            // Another report or another browser is another leg of the same test.
            let on_one_leg = other.report == placed.report && other.suite.host == placed.suite.host;
            let in_two_files =
                matches!((other.file(), placed.file()), (Some(a), Some(b)) if a != b);
            if on_one_leg || in_two_files {
                let clash = clashes.entry(placed.suite.id(case)).or_insert(Clash {
                    cases: 1,
                    files: BTreeSet::new(),
                });
                clash.cases += 1;
                clash.files.extend([&other.source, &placed.source]);
            }
        }
    }
    clashes
}

fn missing_ids(evidence: &Evidence) -> impl Iterator<Item = Problem> {
    let mut nameless = BTreeMap::<&str, usize>::new();
    for (placed, _) in evidence.cases().filter(|(_, case)| case.name.is_empty()) {
        *nameless
            .entry(&evidence.reports[placed.report].path)
            .or_default() += 1;
    }
    nameless
        .into_iter()
        .map(|(path, cases)| Problem::MissingId {
            path: path.into(),
            cases,
        })
}

fn outside_files(evidence: &Evidence) -> Option<Problem> {
    let files = evidence.coverage.as_ref()?.files.iter();
    let paths: Vec<_> = files
        .filter(|file| !file.in_repository)
        .map(|file| file.detail.path.clone())
        .collect();
    (!paths.is_empty()).then_some(Problem::OutsideRepository { paths })
}
