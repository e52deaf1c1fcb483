//! Oddities in the evidence that do not change the status by themselves.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{Issue, PlacedSuite, Run, RunError};
use crate::text::{counted, grouped, some_of};

pub fn check(run: &mut Run) {
    let issues = [
        duplicate_ids(run),
        missing_ids(run),
        outside_files(run).into_iter().collect(),
    ];
    run.issues.extend(issues.into_iter().flatten());
}

pub fn strictly(issues: &[Issue]) -> Option<RunError> {
    // A rejected report is an error already.
    let issues: Vec<_> = issues
        .iter()
        .filter(|issue| issue.kind != Issue::UNREAD)
        .collect();
    let message = format!(
        "{}, and strict is on. The first: {}",
        counted(issues.len(), "validation issue"),
        issues.first()?.message
    );
    Some(RunError::new(
        "validation.strict",
        message,
        "Mend each, or turn strict off.",
    ))
}

fn duplicate_ids(run: &Run) -> Vec<Issue> {
    // Ids can clash only within a scope, and a scope's names fit in the processor's cache.
    let mut scopes = FxHashMap::<&str, Vec<&PlacedSuite>>::default();
    run.suites
        .iter()
        .for_each(|placed| scopes.entry(&placed.suite.scope).or_default().push(placed));
    let mut issues: Vec<_> = scopes
        .into_par_iter()
        .flat_map_iter(|(_, suites)| duplicates_among(run, &suites))
        .collect();
    issues.sort_by(|a, b| a.id.cmp(&b.id));
    issues
}

fn duplicates_among(run: &Run, suites: &[&PlacedSuite]) -> Vec<Issue> {
    let has_own_file = |placed: &PlacedSuite| placed.source != run.reports[placed.report].path;
    let count = suites.iter().map(|placed| placed.suite.cases.len()).sum();
    let mut last_seen = FxHashMap::with_capacity_and_hasher(count, rustc_hash::FxBuildHasher);
    let mut clashes = BTreeMap::<String, (usize, BTreeSet<&String>)>::new();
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
            // Another report or another browser is another leg of the same test.
            let in_one_report =
                other.report == placed.report && other.suite.host == placed.suite.host;
            if in_one_report
                || (other.source != placed.source && has_own_file(other) && has_own_file(placed))
            {
                let (times, files) = clashes
                    .entry(placed.suite.id(case))
                    .or_insert((1, BTreeSet::new()));
                *times += 1;
                files.extend([&other.source, &placed.source]);
            }
        }
    }
    let issues = clashes.into_iter().map(|(id, (times, files))| {
        let files: Vec<_> = files.into_iter().cloned().collect();
        let remedy = if files.len() == 1 {
            "Rename them, or set retries if they are attempts at one test."
        } else {
            "Rename one, so that a baseline can tell them apart."
        };
        let message = format!(
            "{id} is the id of {} cases in {}. {remedy}",
            grouped(times),
            some_of(&files, 3)
        );
        Issue {
            kind: Issue::DUPLICATE_ID,
            id: Some(id),
            files,
            message,
        }
    });
    issues.collect()
}

fn missing_ids(run: &Run) -> Vec<Issue> {
    let mut nameless = BTreeMap::<&str, usize>::new();
    for (placed, _) in run.cases().filter(|(_, case)| case.name.is_empty()) {
        *nameless
            .entry(&run.reports[placed.report].path)
            .or_default() += 1;
    }
    let message = |path, count| {
        format!(
            "{path} has {} with no name. Such a case counts, but cannot be told from run to run.",
            counted(count, "case")
        )
    };
    nameless
        .into_iter()
        .map(|(path, count)| Issue::new("missing-id", path, message(path, count)))
        .collect()
}

fn outside_files(run: &Run) -> Option<Issue> {
    let outside = run
        .coverage
        .as_ref()?
        .files
        .iter()
        .filter(|file| !file.in_repository);
    let paths: Vec<_> = outside.map(|file| &file.detail.path).collect();
    let message = format!(
        "The coverage totals include {} not found in the repository: {}. Check root, or leave such files out in the coverage tool.",
        counted(paths.len(), "file"),
        some_of(&paths, 3)
    );
    let files = paths.iter().take(20).copied().cloned().collect();
    (!paths.is_empty()).then_some(Issue {
        kind: "coverage.outside_repository",
        id: None,
        files,
        message,
    })
}
