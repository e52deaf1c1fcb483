//! `evidence.json`: what `ci-results.json` leaves out. Its shape is in `stored::format`.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::json::{self, Lazy};
use crate::model::{Change, CoveredFile, PlacedSuite, Vulnerability};
use crate::stored::format::{CaseRun, EvidenceFile, StoredFile, StoredReport, VERSION};
use crate::stored::line_map;
use crate::view::{ExplanationRecord, FailureView, View};

const FILES_PER_TASK: usize = 256;

#[derive(Serialize)]
pub struct FailureRecord<'a> {
    id: &'a str,
    #[serde(flatten)]
    explanation: ExplanationRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    /// Whether the baseline proves it to be old, which `flaky` does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<bool>,
}

impl<'a> From<&'a FailureView> for FailureRecord<'a> {
    fn from(failure: &'a FailureView) -> Self {
        let change = failure.standing.change();
        Self {
            id: &failure.id,
            explanation: failure.explanation.record(),
            change,
            known: (change == Some(Change::Flaky)).then(|| failure.standing.is_known()),
        }
    }
}

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let reports = view.reports.iter().map(|report| StoredReport {
        path: Cow::from(&report.path),
        format: report.format.into(),
        copies: Cow::from(&report.copies),
    });
    let vulnerabilities = view.sbom.iter().flat_map(|sbom| &sbom.vulnerabilities);
    let vulnerabilities = vulnerabilities.map(|(id, severity)| Vulnerability {
        id: id.clone(),
        severity: *severity,
    });
    let files = view
        .coverage
        .as_ref()
        .map_or(&[][..], |coverage| &coverage.files);
    let files = files.par_iter().with_min_len(FILES_PER_TASK);
    let handover = &view.handover;
    let evidence = EvidenceFile {
        version: VERSION,
        commit: view.about.commit.clone(),
        reports: reports.collect(),
        failures: Lazy(|| view.failures.iter().map(FailureRecord::from)),
        coverage: files
            .map(|file| stored_file(file, view))
            .collect::<Vec<_>>(),
        packages: Cow::Borrowed(view.sbom.as_ref().map_or(&[], |sbom| &sbom.packages)),
        vulnerabilities: vulnerabilities.collect(),
        test_components: case_runs(view),
        components: Cow::from(&handover.components),
        carried_tests: Cow::from(&handover.suites),
        carried_packages: Cow::from(&handover.packages),
        history: Cow::Borrowed(&handover.history),
    };
    json::write(out, &evidence)
}

fn stored_file<'a>(file: &'a CoveredFile, view: &View) -> StoredFile<'a> {
    StoredFile {
        path: Cow::from(&file.detail.path),
        in_repository: file.in_repository,
        component: Cow::from(&file.component),
        lines: file.totals.lines,
        functions: file.totals.functions.measured(),
        branches: file.totals.branches.measured(),
        line_map: if file.in_repository {
            line_map::encode(&file.detail.lines)
        } else {
            String::new()
        },
        carried: file.in_repository && view.is_not_run(&file.component),
    }
}

fn case_runs(view: &View) -> Vec<CaseRun<'_>> {
    let is_alike = |a: &PlacedSuite, b: &PlacedSuite| {
        a.report == b.report
            && a.in_repository() == b.in_repository()
            && a.component == b.component
            && a.suite.host == b.suite.host
    };
    let mut millis = view.handover.millis.as_slice();
    let runs = view.suites.chunk_by(is_alike).map(|suites| {
        let first = &suites[0];
        let mut run = CaseRun {
            component: Cow::from(&first.component),
            report: Some(first.report),
            host: Cow::from(&first.suite.host),
            in_repository: first.in_repository(),
            ..CaseRun::default()
        };
        for placed in suites {
            let digests = placed.suite.digests.iter();
            run.digests
                .extend(digests.map(|(at, digest)| (run.tests + at, *digest)));
            run.tests += placed.suite.cases.len();
        }
        let own = millis.split_off(..run.tests).unwrap_or_default();
        let mut cases = suites.iter().flat_map(|placed| &placed.suite.cases);
        if cases.any(|case| case.seconds.is_some()) {
            run.millis = own.into();
        }
        run
    });
    runs.collect()
}
