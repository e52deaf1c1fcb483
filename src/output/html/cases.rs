//! Every test, suite by suite, in as few bytes as will do.

use std::io;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blocks::Block;
use super::history;
use crate::model::{Case, CaseId, Change, Outcome, PlacedSuite, Records, TestChange};
use crate::text::head;
use crate::view::{FailureView, View, phrases};

const CASES_PER_BLOCK: usize = 8_192;
const MAX_MESSAGE_BYTES: usize = 2_000;

#[derive(Serialize)]
struct Suite<'a> {
    scope: &'a str,
    file: &'a str,
    component: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    leg: Option<&'a String>,
    tests: Vec<Row<'a>>,
}

/// A name, an outcome and milliseconds.
#[derive(Serialize)]
struct Row<'a>(
    &'a str,
    Outcome,
    Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")] Option<More<'a>>,
);

#[derive(Default, PartialEq, Serialize)]
struct More<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    message: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<&'a str>,
    /// Milliseconds, of a test that is much slower now.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual: Option<u32>,
}

/// The suites of one block.
struct Batch {
    suites: Range<usize>,
    failures_before: usize,
}

pub fn blocks(view: &View) -> io::Result<Vec<Block>> {
    let slower = view.changes.iter().flat_map(|all| &all.tests.slower);
    let lister = Lister {
        view,
        records: history::records(view),
        usual_seconds: slower.map(|test| (test.case, test.usual_seconds)).collect(),
    };
    let batches = batches(&view.suites).into_par_iter().enumerate();
    batches
        .map(|(nth, batch)| Block::pack(&format!("tests-{nth}"), &lister.suites(batch)))
        .collect()
}

fn batches(suites: &[PlacedSuite]) -> Vec<Batch> {
    let mut batches = Vec::<Batch>::new();
    let mut failures = 0;
    let mut cases_in_last = 0;
    for (at, placed) in suites.iter().enumerate() {
        match batches.last_mut() {
            Some(last) if cases_in_last < CASES_PER_BLOCK => last.suites.end += 1,
            _ => {
                cases_in_last = 0;
                batches.push(Batch {
                    suites: at..at + 1,
                    failures_before: failures,
                });
            }
        }
        let cases = &placed.suite.cases;
        cases_in_last += cases.len();
        failures += cases.iter().filter(|case| case.failed()).count();
    }
    batches
}

struct Lister<'a> {
    view: &'a View,
    records: Records<'a>,
    usual_seconds: FxHashMap<CaseId, f64>,
}

impl<'a> Lister<'a> {
    fn suites(&self, batch: Batch) -> Vec<Suite<'a>> {
        let mut failures = batch.failures_before..self.view.failures.len();
        let suites = batch.suites.map(|suite| {
            let placed = &self.view.suites[suite];
            let tests = placed.suite.cases.iter().enumerate().map(|(at, case)| {
                let failure = if case.failed() { failures.next() } else { None };
                let more = self.more(CaseId { suite, case: at }, case, failure);
                Row(
                    &case.name,
                    case.outcome,
                    case.seconds.map(|seconds| milliseconds(seconds.into())),
                    (more != More::default()).then_some(more),
                )
            });
            Suite {
                scope: &placed.suite.scope,
                file: &placed.source,
                component: phrases::component_name(&placed.component),
                leg: self.view.legs.get(&suite),
                tests: tests.collect(),
            }
        });
        suites.collect()
    }

    fn more(&self, id: CaseId, case: &'a Case, failure: Option<usize>) -> More<'a> {
        let view = self.view;
        let failed = failure.map(|at| &view.failures[at]);
        let usual_seconds = self.usual_seconds.get(&id).copied();
        let mark = view
            .changes
            .as_ref()
            .and_then(|all| all.tests.marks.get(&id));

        let mut changes = failed.map_or_else(Vec::new, standing);
        changes.extend(mark.copied().map(mark_name));
        if case.flaky && case.outcome == Outcome::Pass {
            changes.push(FLAKY);
        }
        if usual_seconds.is_some() {
            changes.push(SLOWER);
        }
        let placed = &view.suites[id.suite];
        let record = if self.records.is_empty() {
            None
        } else {
            self.records.of(placed, &placed.suite.id(case))
        };
        let message = failed.map_or(case.message(), |failed| &failed.explanation.message);
        let file = failed.and_then(|failed| failed.explanation.test_file.as_deref());
        More {
            failure,
            file: file.filter(|file| *file != placed.source),
            message: head(message, MAX_MESSAGE_BYTES),
            changes,
            record: record.map(|test| test.record.as_str()),
            usual: usual_seconds.map(milliseconds),
        }
    }
}

// Values of the filter by change, to which the overview links.
pub const FLAKY: &str = "flaky";
pub const SLOWER: &str = "slower";

pub fn mark_name(mark: TestChange) -> &'static str {
    match mark {
        TestChange::Added => "added",
        TestChange::Moved => "moved",
        TestChange::Fixed => "fixed",
        TestChange::NewlySkipped => "newly skipped",
    }
}

fn standing(failure: &FailureView) -> Vec<&'static str> {
    let standing = &failure.standing;
    let mut names = Vec::new();
    // Being flaky does not hide that a failure is new.
    if standing.is_known() {
        names.push("already failing");
    } else if standing.precedent.is_some() {
        names.push("new");
    }
    if standing.change() == Some(Change::Flaky) {
        names.push(FLAKY);
    }
    if failure.is_quarantined() {
        names.push("quarantined");
    }
    names
}

fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}
