//! The diff and the baseline: did this change make things worse?

mod carry;
mod changed;
mod coverage;
mod dependencies;
mod handover;
mod history;
mod legs;
mod patch;
mod reruns;
mod tests;

use rustc_hash::FxHashMap;

pub use carry::{Carried, forward as carry_forward};
pub use reruns::mark_flakes;

use crate::model::{
    CaseId, Changes, Comparison, Diff, Edits, Evidence, Failure, FileStatus, Handover, Input,
    Precedent, Records, RunRecord, Spread, Standing,
};
use crate::repo::{self, Repo};
use crate::stored::Baseline;

/// What a run is compared with.
pub struct Base<'a> {
    pub diff: &'a Input<Diff>,
    pub baseline: &'a Input<Baseline>,
    pub carried: Carried,
}

/// `run` has the commit and the time by which the history will know this run.
pub fn compare(
    evidence: &Evidence,
    failures: &[Failure],
    base: Base,
    repo: &Repo,
    run: RunRecord,
) -> Comparison {
    let diff = base.diff.found();
    let baseline = base.baseline.found();
    let Carried {
        mut absences,
        dropped,
    } = base.carried;
    let compare_tests = || match baseline {
        Some(baseline) => {
            let left_aside = |component: &str| {
                absences.not_run.contains(component) || dropped.contains(component)
            };
            tests::compare(evidence, failures, baseline, left_aside, diff, repo)
        }
        None => tests::without_baseline(evidence),
    };
    let history = || {
        history::with_run(
            baseline.map(|baseline| &baseline.history),
            run,
            evidence,
            &absences.not_run,
        )
    };
    let handover = || handover::of(evidence, baseline, &absences.not_run, repo);
    let ((tests, legs), (history, handover)) = rayon::join(
        || rayon::join(compare_tests, || legs::find(evidence)),
        || rayon::join(history, handover),
    );
    // A component whose tests were all deleted or moved has none left to run.
    let lists_tests = |component: &String| {
        evidence
            .suites
            .iter()
            .any(|placed| placed.component == *component)
    };
    absences.silent.retain(|component| {
        tests.components_missing_tests.contains(component) || lists_tests(component)
    });

    let handover = Handover {
        history,
        millis: tests.usual_millis,
        ..handover
    };
    let (new_in_packages, dependency_changes) = match evidence.sbom.as_ref().zip(baseline) {
        Some((sbom, baseline)) => dependencies::compare(sbom, baseline, &handover.packages),
        None => Default::default(),
    };
    let compare_with_baseline = || {
        base.baseline.as_ref().map(|baseline| Changes {
            commit: baseline.commit.clone(),
            components: absences,
            tests: tests.changes,
            coverage: coverage::compare(evidence.coverage.as_ref(), baseline, &dropped, diff, repo),
            dependencies: dependency_changes,
        })
    };
    let measure_patch = || Some(patch::measure(evidence.coverage.as_ref()?, diff?, repo));
    let ((changes, edits), patch) = rayon::join(
        || (compare_with_baseline(), base.diff.as_ref().map(edits)),
        measure_patch,
    );
    Comparison {
        edits,
        patch,
        changes,
        standings: standings(
            evidence,
            failures,
            diff,
            baseline,
            tests.precedents,
            legs.spreads,
        ),
        new_in_packages,
        legs: legs.names,
        handover,
    }
}

fn edits(diff: &Diff) -> Edits {
    let present = diff
        .files
        .iter()
        .filter(|(_, file)| file.status != FileStatus::Deleted);
    Edits {
        added: present
            .map(|(path, file)| (path.clone(), file.added()))
            .collect(),
        is_empty: diff.files.is_empty(),
        is_only_documentation: !diff.is_cut
            && diff.files.keys().all(|path| repo::is_documentation(path)),
    }
}

fn standings(
    evidence: &Evidence,
    failures: &[Failure],
    diff: Option<&Diff>,
    baseline: Option<&Baseline>,
    mut precedents: FxHashMap<CaseId, Precedent>,
    mut spreads: FxHashMap<CaseId, Spread>,
) -> FxHashMap<CaseId, Standing> {
    let records = Records::new(baseline.map(|baseline| &baseline.history));
    let standings = failures.iter().map(|failure| {
        let explanation = &failure.explanation;
        let mut places = explanation
            .location
            .iter()
            .map(|location| &location.path)
            .chain(&explanation.test_file);
        let record = records.of(evidence.case(failure.case).0, &failure.id);
        let standing = Standing {
            precedent: precedents.remove(&failure.case),
            flakiness: record.and_then(|record| record.flakiness()),
            in_changed_code: diff.is_some_and(|diff| places.any(|path| diff.edits(path))),
            spread: spreads.remove(&failure.case).map(Box::new),
        };
        (failure.case, standing)
    });
    standings
        .filter(|(_, standing)| *standing != Standing::default())
        .collect()
}
