//! The overview's folded lists: what the change did, and what the run was made of.

use serde::Serialize;

use super::address;
use super::cases::{FLAKY, SLOWER, mark_name};
use crate::model::{Lines, TestChange, TestChanges};
use crate::text::{shorten, some_of};
use crate::view::{View, phrases};

/// Of a list that a tab has whole.
const FEW_ROWS: usize = 10;
/// Of a list that is nowhere else in the page.
const MANY_ROWS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 1_000;
const NAMED_RANGES: usize = 8;

#[derive(Serialize)]
pub struct Fold {
    title: &'static str,
    count: usize,
    rows: Vec<Row>,
    /// Where all of them are.
    address: Option<String>,
    is_open: bool,
}

#[derive(Serialize)]
struct Row {
    text: String,
    remark: String,
    address: Option<String>,
}

impl Row {
    fn new(text: &str, remark: &str) -> Self {
        Self {
            text: shorten(text, MAX_TEXT_BYTES).into(),
            remark: shorten(remark, MAX_TEXT_BYTES).into(),
            address: None,
        }
    }

    fn of_lines(path: &str, lines: &Lines) -> Self {
        let ranges: Vec<_> = lines.iter().map(phrases::line_range).collect();
        let first = lines.first().map(|range| *range.start());
        let noun = match &lines[..] {
            [only] if only.start() == only.end() => "line",
            _ => "lines",
        };
        Self {
            address: Some(address::of_line(path, first)),
            ..Self::new(path, &format!("{noun} {}", some_of(&ranges, NAMED_RANGES)))
        }
    }
}

impl Fold {
    fn new<T>(
        title: &'static str,
        address: Option<String>,
        items: &[T],
        row: impl Fn(&T) -> Row,
    ) -> Self {
        let limit = if address.is_some() {
            FEW_ROWS
        } else {
            MANY_ROWS
        };
        Self {
            title,
            count: items.len(),
            rows: items.iter().take(limit).map(row).collect(),
            address,
            is_open: false,
        }
    }

    fn of_ids(title: &'static str, address: Option<String>, ids: &[String]) -> Self {
        Self::new(title, address, ids, |id| Row::new(id, ""))
    }

    /// For news, unless there is so much that it would bury what follows.
    fn opened(self) -> Self {
        Self {
            is_open: self.rows.len() <= FEW_ROWS,
            ..self
        }
    }
}

pub fn of_change(view: &View) -> Vec<Fold> {
    let to_cover = || Some(address::of("coverage", "only", "gaps"));
    let mut folds = Vec::new();
    if let Some(patch) = &view.patch {
        let title = "Files with changed lines that no test runs";
        let gaps = Fold::new(title, to_cover(), patch.gaps(), |file| {
            Row::of_lines(&file.path, &file.uncovered)
        });
        folds.push(gaps.opened());
    }
    if let Some(changes) = &view.changes {
        let title = "Files with lines that are no longer covered";
        let lost = Fold::new(title, to_cover(), &changes.coverage.lost, |file| {
            Row::of_lines(&file.path, &file.lines)
        });
        folds.push(lost.opened());
        folds.extend(of_tests(&changes.tests));
        if let (Some(changed), Some(sbom)) = (&changes.dependencies, &view.sbom) {
            let all = Some("#/dependencies".into());
            let new = Vec::from_iter(&changed.new_vulnerabilities);
            let new = Fold::new("New vulnerabilities", all, &new, |id| {
                let severity = sbom.vulnerabilities.get(*id);
                Row {
                    address: Some(address::of("dependencies", "open", id)),
                    ..Row::new(id, severity.map_or("", |severity| severity.name()))
                }
            });
            folds.push(new.opened());
            let all = || Some(address::of("dependencies", "list", "changes"));
            folds.extend([
                Fold::of_ids("Added packages", all(), &changed.added),
                Fold::of_ids("Upgraded packages", all(), &changed.upgraded),
                Fold::of_ids("Removed packages", all(), &changed.removed),
            ]);
        }
    }
    folds.retain(|fold| fold.count > 0);
    folds
}

fn of_tests(tests: &TestChanges) -> Vec<Fold> {
    let marked = |mark| Some(address::of("tests", "change", mark_name(mark)));
    let skipped = Fold::new(
        "Newly skipped tests",
        marked(TestChange::NewlySkipped),
        &tests.newly_skipped,
        |skip| Row::new(&skip.id, &skip.reason),
    );
    let all_slower = Some(address::of("tests", "change", SLOWER));
    let slower = Fold::new("Slower tests", all_slower, &tests.slower, |test| {
        let [now, usual] = [test.seconds, test.usual_seconds].map(phrases::duration);
        Row::new(&test.id, &format!("{now}, usually {usual}"))
    });
    vec![
        Fold::of_ids("Removed tests", None, &tests.removed).opened(),
        skipped.opened(),
        Fold::of_ids("Tests that did not run", None, &tests.missing).opened(),
        slower.opened(),
        Fold::of_ids("Fixed tests", marked(TestChange::Fixed), &tests.fixed),
        Fold::of_ids("Added tests", marked(TestChange::Added), &tests.added),
        Fold::of_ids(
            "Moved or renamed tests",
            marked(TestChange::Moved),
            &tests.moved,
        ),
    ]
}

pub fn of_run(view: &View) -> Vec<Fold> {
    let retried: Vec<_> = view.passed_on_retry().collect();
    let all_flaky = Some(address::of("tests", "change", FLAKY));
    let by_time = Some(address::of("tests", "sort", "time"));
    let slowest = view.slowest(FEW_ROWS);
    let issues = view.verdict.issues();
    let mut folds = vec![
        Fold::new(
            "Passed only on a retry",
            all_flaky,
            &retried,
            |(placed, case)| Row::new(&placed.suite.id(case), ""),
        ),
        Fold::new("Slowest tests", by_time, &slowest, |(id, seconds)| {
            Row::new(id, &phrases::duration(*seconds))
        }),
        Fold::new("Validation issues", None, issues, |issue| {
            Row::new(&issue.message, issue.kind)
        }),
        Fold::new("Reports read", None, &view.reports, |report| {
            Row::new(&report.path, report.format)
        }),
    ];
    folds.retain(|fold| fold.count > 0);
    folds
}
