//! What both `latest.md` and the comment are given. `docs/templates.md` describes it for users.

use serde::Serialize;

use super::coverage::CoverageView;
use super::dependencies::DependenciesView;
use super::{Few, icon};
use crate::model::{Comparison, Issue, Outcome, Status, Summary};
use crate::report::{Subject, headline};
use crate::text::{head, shorten, some_of};

#[derive(Serialize)]
pub struct Overview<'a> {
    title: &'a str,
    project: &'a str,
    timestamp: minijinja::Value,
    status: Status,
    icon: &'static str,
    reason: String,
    forgiven: Option<&'a str>,
    summary: Summary,
    counts: Vec<String>,
    commit: Option<&'a str>,
    key: Option<&'a str>,
    run_url: Option<&'a str>,
    notes: Vec<String>,
    errors: Few<String>,
    gates: Vec<GateView<'a>>,
    changes: Option<Changes<'a>>,
    flaky: Few<String>,
    coverage: Option<CoverageView<'a>>,
    dependencies: Option<DependenciesView<'a>>,
    issues: Few<&'a Issue>,
    /// In a condensed report, these are counted and not among `issues`.
    duplicate_ids: usize,
}

#[derive(Serialize)]
struct GateView<'a> {
    name: &'a str,
    passed: bool,
    applied: bool,
    message: String,
}

#[derive(Serialize)]
struct Changes<'a> {
    commit: Option<&'a str>,
    lists: Vec<Listed>,
}

#[derive(Serialize)]
pub struct Listed {
    label: &'static str,
    #[serde(flatten)]
    names: Few<String>,
}

/// Only the lists that have something.
pub fn lists<const N: usize>(all: [(&'static str, &[String]); N], rows: usize) -> Vec<Listed> {
    let filled = all.into_iter().filter(|(_, names)| !names.is_empty());
    filled
        .map(|(label, names)| Listed {
            label,
            names: Few::of(names.iter().map(|name| shorten(name, 200).into()), rows),
        })
        .collect()
}

impl<'a> Overview<'a> {
    pub fn new(subject: &Subject<'a>, rows: usize, is_condensed: bool) -> Self {
        let Subject {
            run,
            settings,
            about,
        } = *subject;
        // A comment shows a rejected report as an error.
        let issues = run.issues.iter().filter(|issue| {
            !is_condensed || ![Issue::DUPLICATE_ID, Issue::UNREAD].contains(&issue.kind)
        });
        let flaky: Vec<_> = run
            .cases()
            .take(if run.summary.flaky > 0 { usize::MAX } else { 0 })
            .filter(|(_, case)| case.flaky)
            .collect();
        let silent = run
            .comparison
            .iter()
            .map(|comparison| &comparison.silent_components)
            .find(|silent| !silent.is_empty())
            .map(|silent| {
                let names: Vec<_> = silent
                    .iter()
                    .map(|name| if name.is_empty() { "the root" } else { name })
                    .collect();
                format!(
                    "No test ran in {}, where the baseline has tests, so no failure is forgiven.",
                    some_of(&names, 3)
                )
            });
        let gates = run.gates.iter().map(|gate| GateView {
            name: gate.name,
            passed: gate.passed,
            applied: gate.applied,
            message: shorten(&gate.message, 600).into(),
        });
        Self {
            title: &settings.title,
            project: &about.project,
            timestamp: minijinja::Value::from_safe_string(subject.timestamp()),
            status: run.status,
            icon: icon(run.status),
            reason: headline::reason(run),
            forgiven: run.forgiven,
            summary: run.summary,
            counts: headline::counts(run),
            commit: about.commit.as_deref().map(short_commit),
            key: about.key.as_deref(),
            run_url: about.run_url.as_deref(),
            notes: run.notes.iter().cloned().chain(silent).collect(),
            errors: errors(subject, rows),
            gates: gates.collect(),
            changes: run
                .comparison
                .as_ref()
                .map(|comparison| changes(comparison, rows)),
            flaky: Few::of(
                flaky
                    .into_iter()
                    .map(|(placed, case)| shorten(&placed.suite.id(case), 200).into()),
                rows,
            ),
            coverage: CoverageView::of(subject, rows),
            dependencies: DependenciesView::of(subject, rows),
            issues: Few::of(
                issues.collect::<Vec<_>>().into_iter(),
                if is_condensed { rows } else { usize::MAX },
            ),
            duplicate_ids: run
                .issues
                .iter()
                .filter(|issue| issue.kind == Issue::DUPLICATE_ID)
                .count(),
        }
    }

    /// Errors are the last thing to be dropped.
    pub fn with_errors(self, subject: &Subject, rows: usize) -> Self {
        Self {
            errors: errors(subject, rows),
            ..self
        }
    }
}

fn errors(Subject { run, .. }: &Subject, rows: usize) -> Few<String> {
    let inherited = run
        .cases()
        .filter(|(_, case)| case.outcome == Outcome::Error)
        .take(run.summary.errored - run.errors.len());
    let all = run
        .errors
        .iter()
        .map(|error| error.full_message())
        .chain(inherited.map(|(_, case)| case.message().into()));
    Few::of(
        all.map(|message| shorten(&message, 1_000).into())
            .collect::<Vec<_>>()
            .into_iter(),
        rows,
    )
}

fn changes(comparison: &Comparison, rows: usize) -> Changes<'_> {
    let Comparison {
        commit,
        fixed,
        added,
        removed,
        newly_skipped,
        ..
    } = comparison;
    let all = [
        ("fixed", fixed.as_slice()),
        ("added", added),
        ("removed", removed),
        ("newly skipped", newly_skipped),
    ];
    Changes {
        commit: commit.as_deref().map(short_commit),
        lists: lists(all, rows),
    }
}

fn short_commit(commit: &str) -> &str {
    head(commit, 7)
}
