//! `evidence.json`: what `ci-results.json` leaves out. Its shape is in `stored::format`.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::json::{self, Lazy};
use crate::model::{Change, CoveredFile, Vulnerability};
use crate::stored::format::{ComponentRun, EvidenceFile, StoredFile, StoredReport, VERSION};
use crate::view::{ExplanationRecord, FailureView, View};

#[derive(Serialize)]
pub struct FailureRecord<'a> {
    id: &'a str,
    #[serde(flatten)]
    explanation: ExplanationRecord<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
}

impl<'a> From<&'a FailureView> for FailureRecord<'a> {
    fn from(failure: &'a FailureView) -> Self {
        Self {
            id: &failure.id,
            explanation: failure.explanation.record(),
            change: failure.standing.change,
        }
    }
}

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let reports = view.reports.iter().map(|report| StoredReport {
        path: Cow::from(&report.path),
        format: report.format.into(),
    });
    let vulnerabilities = view.sbom.iter().flat_map(|sbom| &sbom.vulnerabilities);
    let vulnerabilities = vulnerabilities.map(|(id, severity)| Vulnerability {
        id: id.clone(),
        severity: *severity,
    });
    let components = view.suites.chunk_by(|a, b| a.component == b.component);
    let components = components.map(|suites| ComponentRun {
        component: suites[0].component.clone(),
        tests: suites.iter().map(|placed| placed.suite.cases.len()).sum(),
    });
    let files = || view.coverage.iter().flat_map(|coverage| &coverage.files);
    let evidence = EvidenceFile {
        version: VERSION,
        commit: view.about.commit.clone(),
        reports: reports.collect(),
        failures: Lazy(|| view.failures.iter().map(FailureRecord::from)),
        coverage: Lazy(|| files().map(stored_file)),
        packages: Cow::Borrowed(view.sbom.as_ref().map_or(&[], |sbom| &sbom.packages)),
        vulnerabilities: vulnerabilities.collect(),
        test_components: components.collect(),
        history: Cow::Borrowed(&view.history),
    };
    json::write(out, &evidence)
}

fn stored_file(file: &CoveredFile) -> StoredFile<'_> {
    StoredFile {
        path: Cow::from(&file.detail.path),
        in_repository: file.in_repository,
        component: Cow::from(&file.component),
        lines: file.totals.lines,
        functions: file.totals.functions.measured(),
        branches: file.totals.branches.measured(),
    }
}
