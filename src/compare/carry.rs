//! Components that did not run. Teams test only what a change affects.
//!
//! A component with no report, and no change since the baseline measured it, keeps the baseline's
//! figures, so that a partial run neither trips a gate nor masks one. One that changed and has no
//! report is what a dead package looks like, and gets nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::changed::Changed;
use crate::model::{
    Absences, Coverage, CoveredFile, Diff, Evidence, FileCoverage, Marks, Tally, Totals,
};
use crate::repo::Repo;
use crate::stored::format::StoredFile;
use crate::stored::{Baseline, line_map};

/// What is known of the baseline's components, now that this run's evidence is in.
#[derive(Default)]
pub struct Carried {
    /// Here `silent` has every changed component with no test run, even if its tests were deleted.
    pub absences: Absences,
    /// They are excluded, and so no longer this job's.
    pub dropped: BTreeSet<String>,
}

/// What a run has of a component.
#[derive(Clone, Copy, Default)]
struct Presence {
    lists_tests: bool,
    ran_tests: bool,
    has_coverage: bool,
}

/// The evidence, with the coverage of the components that did not run.
pub fn forward(
    mut evidence: Evidence,
    baseline: Option<&Baseline>,
    diff: Option<&Diff>,
    repo: &Repo,
) -> (Evidence, Carried) {
    let Some(baseline) = baseline else {
        return (evidence, Carried::default());
    };
    let changed = Changed::new(baseline, diff, repo);
    let carried = sort_out(&evidence, baseline, &changed, repo);
    let not_run = &carried.absences.not_run;
    // What other components' tests happened to measure of it is only a part. But unless it is
    // known to be unchanged, a part is better than an old figure.
    let is_wanted = |file: &&StoredFile| {
        let is_measured = || {
            evidence
                .coverage
                .iter()
                .any(|coverage| coverage.file(&file.path).is_some())
        };
        not_run.contains(&*file.component)
            && still_counts(file, repo)
            && (changed.of(&file.component).is_some() || !is_measured())
    };
    let files: Vec<_> = baseline
        .files
        .iter()
        .filter(is_wanted)
        .map(restore)
        .collect();
    if !files.is_empty() {
        let coverage = evidence.coverage.take().unwrap_or_default();
        evidence.coverage = Some(with_files(coverage, files));
    }
    (evidence, carried)
}

fn sort_out(evidence: &Evidence, baseline: &Baseline, changed: &Changed, repo: &Repo) -> Carried {
    let now = presence_now(evidence);
    // Tests of one component can measure another, as in .NET, and such a report may have been lost.
    let lacks_all_coverage = evidence.line_coverage().is_none() && !evidence.suites.is_empty();
    let mut carried = Carried::default();
    let absences = &mut carried.absences;
    for (component, before) in presence_before(baseline, repo) {
        let now = now.get(component).copied().unwrap_or_default();
        let lacks_tests = before.ran_tests && !now.ran_tests;
        let lacks_coverage = before.has_coverage && !now.has_coverage;
        if !(lacks_tests || lacks_coverage) || repo.component_of(component) != component {
            continue;
        }
        let is_absent = !now.lists_tests && (before.lists_tests || !lacks_all_coverage);
        if is_absent && repo.is_excluded(component) {
            carried.dropped.insert(component.into());
        } else if is_absent && changed.of(component) != Some(true) {
            absences.not_run.insert(component.into());
        } else {
            if lacks_tests && changed.of(component) == Some(true) {
                absences.silent.insert(component.into());
            }
            if lacks_coverage {
                absences.unmeasured.insert(component.into());
            }
        }
    }
    let mut known = baseline.components.iter();
    absences.is_all_unchanged =
        known.len() > 0 && known.all(|component| changed.differs(&component.path) == Some(false));
    carried
}

fn presence_now(evidence: &Evidence) -> BTreeMap<&str, Presence> {
    let mut components = BTreeMap::<&str, Presence>::new();
    for placed in &evidence.suites {
        let presence = components.entry(&placed.component).or_default();
        presence.lists_tests = true;
        presence.ran_tests |= placed.suite.cases.iter().any(|case| case.outcome.ran());
    }
    for (component, lines) in evidence.coverage.iter().flat_map(Coverage::by_component) {
        components.entry(component).or_default().has_coverage = lines.total > 0;
    }
    components
}

fn presence_before<'a>(baseline: &'a Baseline, repo: &Repo) -> BTreeMap<&'a str, Presence> {
    let mut components = BTreeMap::<&str, Presence>::new();
    for suite in &baseline.suites {
        let presence = components.entry(&suite.component).or_default();
        presence.lists_tests = true;
        presence.ran_tests |= suite.ran();
    }
    for file in baseline.files.iter().filter(|file| file.lines.total > 0) {
        let presence = components.entry(&file.component).or_default();
        presence.has_coverage = presence.has_coverage || still_counts(file, repo);
    }
    components
}

fn still_counts(file: &StoredFile, repo: &Repo) -> bool {
    file.in_repository && repo.file(&file.path).is_some() && !repo.ignores_coverage_of(&file.path)
}

fn restore(file: &StoredFile) -> CoveredFile {
    let small = |count: u64| count.try_into().unwrap_or(u32::MAX);
    CoveredFile {
        detail: FileCoverage {
            path: file.path.to_string(),
            lines: Marks::take(&mut line_map::decode(&file.line_map)),
            line_totals: Tally::total(small(file.lines.covered), small(file.lines.total)),
            ..FileCoverage::default()
        },
        in_repository: true,
        component: file.component.to_string(),
        totals: Totals {
            lines: file.lines,
            functions: file.functions.unwrap_or_default(),
            branches: file.branches.unwrap_or_default(),
        },
    }
}

/// The carried files replace any of the same path.
fn with_files(mut coverage: Coverage, carried: Vec<CoveredFile>) -> Coverage {
    let paths: FxHashSet<_> = carried.iter().map(|file| &file.detail.path).collect();
    coverage
        .files
        .retain(|file| !(file.in_repository && paths.contains(&file.detail.path)));
    coverage.files.extend(carried);
    coverage.files.sort_by(|a, b| {
        (&a.detail.path, !a.in_repository).cmp(&(&b.detail.path, !b.in_repository))
    });
    coverage.totals = Totals::of(&coverage.files);
    coverage
}
