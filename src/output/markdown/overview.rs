//! What both `latest.md` and the comment are given.

use std::borrow::Cow;

use serde::Serialize;

use super::changes::{ChangeValues, TimeValues};
use super::components::{self, ComponentValues};
use super::coverage::CoverageValues;
use super::dependencies::DependencyValues;
use super::lists::{Few, short_name};
use crate::model::{Code, Status, Summary};
use crate::text::shorten;
use crate::view::{IssueView, View, headline, phrases};

/// How many rows `latest.md` gives to each list other than the tests.
const FULL_ROWS: usize = 100;
const MAX_ERROR_BYTES: usize = 1_000;
const MAX_GATE_BYTES: usize = 600;

#[derive(Clone, Copy)]
pub enum Extent {
    Full,
    /// Errors have a count of their own, for they are the last thing to be dropped.
    Condensed {
        rows: usize,
        errors: usize,
    },
}

#[derive(Serialize)]
pub struct Overview<'a> {
    title: &'a str,
    project: &'a str,
    timestamp: minijinja::Value,
    status: Status,
    icon: &'static str,
    reason: String,
    forgiven: Option<&'a str>,
    not_forgiven: Option<Cow<'a, str>>,
    summary: Summary,
    counts: Vec<String>,
    commit: Option<&'a str>,
    key: Option<&'a str>,
    run_url: Option<&'a str>,
    notes: &'a [String],
    errors: Few<String>,
    last_words: Option<&'a str>,
    gates: Vec<GateValues<'a>>,
    changes: Option<ChangeValues<'a>>,
    components: Few<ComponentValues<'a>>,
    time: Option<TimeValues>,
    flaky: Few<String>,
    coverage: Option<CoverageValues<'a>>,
    dependencies: Option<DependencyValues<'a>>,
    issues: Few<&'a IssueView>,
    /// In a condensed report, these are counted and not among `issues`.
    duplicate_ids: usize,
}

#[derive(Serialize)]
struct GateValues<'a> {
    name: &'a str,
    passed: bool,
    applied: bool,
    message: Cow<'a, str>,
}

impl<'a> Overview<'a> {
    pub fn new(view: &'a View, extent: Extent) -> Self {
        let View { about, verdict, .. } = view;
        let (rows, error_rows) = match extent {
            Extent::Full => (FULL_ROWS, FULL_ROWS),
            Extent::Condensed { rows, errors } => (rows, errors),
        };
        let gates = verdict.gates.iter().map(|gate| GateValues {
            name: gate.name,
            passed: gate.passed,
            applied: gate.applied,
            message: shorten(&gate.message, MAX_GATE_BYTES),
        });
        let duplicates = verdict
            .issues()
            .iter()
            .filter(|issue| issue.code == Code::DuplicateId);
        let mut last_words = verdict.errors.iter().map(|error| &*error.last_words);
        Self {
            title: &about.title,
            project: &about.project,
            timestamp: minijinja::Value::from_safe_string(about.timestamp()),
            status: verdict.status,
            icon: icon(verdict.status),
            reason: headline::reason(view),
            forgiven: verdict.forgiven,
            not_forgiven: verdict
                .not_forgiven
                .as_deref()
                .map(|why| shorten(why, MAX_ERROR_BYTES)),
            summary: verdict.summary,
            counts: phrases::counts(&verdict.summary),
            commit: about.commit.as_deref().map(phrases::short_commit),
            key: about.key.as_deref(),
            run_url: about.run_url.as_deref(),
            notes: &view.notes,
            errors: Few::of(errors(view), error_rows),
            last_words: last_words.find(|words| !words.is_empty()),
            gates: gates.collect(),
            changes: view.changes.as_ref().map(|all| ChangeValues::of(all, rows)),
            components: components::of(view, 2 * rows),
            time: TimeValues::of(view, rows),
            flaky: Few::of(flaky(view), rows),
            coverage: CoverageValues::of(view, rows),
            dependencies: DependencyValues::of(view, rows),
            issues: issues(verdict.issues(), verdict.status, extent),
            duplicate_ids: duplicates.count(),
        }
    }
}

pub fn icon(status: Status) -> &'static str {
    match status {
        Status::Pass => "✅",
        Status::Fail => "❌",
        Status::Error => "⚠️",
    }
}

fn errors(view: &View) -> Vec<String> {
    let own = &view.verdict.errors;
    let inherited = view
        .inherited_errors()
        .map(|(_, case)| case.message().into());
    let all = own
        .iter()
        .map(|error| error.full_message())
        .chain(inherited);
    all.map(|message| shorten(&message, MAX_ERROR_BYTES).into())
        .collect()
}

fn flaky(view: &View) -> Vec<String> {
    view.passed_on_retry()
        .map(|(placed, case)| short_name(&placed.suite.id(case)).into())
        .collect()
}

fn issues(all: &[IssueView], status: Status, extent: Extent) -> Few<&IssueView> {
    let Extent::Condensed { rows, .. } = extent else {
        return Few::of(all, usize::MAX);
    };
    // A comment counts duplicate ids, and shows a rejected report as an error.
    // A green one also leaves out what was the same before this change.
    let is_listed = |issue: &&IssueView| match issue.code {
        Code::DuplicateId | Code::ReportUnread => false,
        Code::MissingId
        | Code::OutsideRepository
        | Code::UnsupportedSbom
        | Code::UnlistedPackage => status != Status::Pass,
        _ => true,
    };
    Few::of(all.iter().filter(is_listed).collect::<Vec<_>>(), rows)
}
