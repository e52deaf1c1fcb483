//! `evidence.json`: what `ci-results.json` leaves out. `change::baseline` reads it back.

use std::io::{self, Write};

use serde::Serialize;

use super::Subject;
use super::json::{self, Lazy};
use crate::model::{
    Change, ComponentRun, CoveredFile, EVIDENCE_VERSION, Failure, History, Location, Package,
    Ratio, ReportFile, Vulnerability,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Evidence<'a, F, C> {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
    reports: &'a [ReportFile],
    failures: F,
    coverage: C,
    packages: &'a [Package],
    /// Those on no listed package too.
    vulnerabilities: Vec<Vulnerability>,
    test_components: Vec<ComponentRun>,
    history: &'a History,
}

#[derive(Serialize)]
pub struct StoredFailure<'a> {
    id: &'a str,
    message: &'a str,
    expectation: &'a str,
    observed: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    assertion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    resolution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
}

impl<'a> From<&'a Failure> for StoredFailure<'a> {
    fn from(
        Failure {
            id,
            explanation,
            change,
            ..
        }: &'a Failure,
    ) -> Self {
        Self {
            id,
            message: &explanation.message,
            expectation: &explanation.expectation,
            observed: &explanation.observed,
            assertion: explanation.assertion.as_deref(),
            diff: explanation.diff.as_deref(),
            location: explanation.location.as_ref(),
            resolution: explanation.resolution(),
            rerun: explanation.rerun.as_deref(),
            change: *change,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StoredFile<'a> {
    path: &'a str,
    in_repository: bool,
    #[serde(skip_serializing_if = "str::is_empty")]
    component: &'a str,
    lines: Ratio,
    #[serde(skip_serializing_if = "Option::is_none")]
    functions: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<Ratio>,
}

impl<'a> From<&'a CoveredFile> for StoredFile<'a> {
    fn from(
        CoveredFile {
            detail,
            in_repository,
            component,
            totals,
        }: &'a CoveredFile,
    ) -> Self {
        let (functions, branches) = (totals.functions.measured(), totals.branches.measured());
        Self {
            path: &detail.path,
            in_repository: *in_repository,
            component,
            lines: totals.lines,
            functions,
            branches,
        }
    }
}

pub fn write(out: &mut impl Write, Subject { run, about, .. }: &Subject) -> io::Result<()> {
    let findings = run.sbom.iter().flat_map(|sbom| &sbom.vulnerabilities);
    let components = run
        .suites
        .chunk_by(|a, b| a.component == b.component)
        .map(|suites| ComponentRun {
            component: suites[0].component.clone(),
            tests: suites.iter().map(|placed| placed.suite.cases.len()).sum(),
        });
    let evidence = Evidence {
        version: EVIDENCE_VERSION,
        commit: about.commit.as_deref(),
        reports: &run.reports,
        failures: Lazy(|| run.failures.iter().map(StoredFailure::from)),
        coverage: Lazy(|| {
            run.coverage
                .iter()
                .flat_map(|coverage| &coverage.files)
                .map(StoredFile::from)
        }),
        packages: run.sbom.as_ref().map_or(&[], |sbom| &sbom.packages),
        vulnerabilities: findings
            .map(|(id, severity)| Vulnerability {
                id: id.clone(),
                severity: *severity,
            })
            .collect(),
        test_components: components.collect(),
        history: &run.history,
    };
    json::write(out, &evidence)
}
