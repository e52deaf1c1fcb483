//! Places each test report's suites in the repository, and lets each run count once.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::read::{Findings, Gatherer};
use super::search::Candidate;
use super::{retries, twins};
use crate::model::{Crash, Evidence, Kind, PlacedSuite, ReportFile, SourceKind, Suite, TestReport};
use crate::readers::{Format, TESTNG_COPY};
use crate::repo::Context;
use crate::secrets::Secrets;
use crate::{paths, text};

/// A test report that was read and placed.
pub struct Read<'a> {
    pub candidate: &'a Candidate,
    pub format: &'static str,
    pub component: String,
    pub suites: Vec<PlacedSuite>,
    /// Equal for identical files, and for few others.
    likeness: u64,
    producer: String,
    crashes: Vec<Crash>,
}

impl Gatherer<'_> {
    pub(super) fn prepare<'c>(
        &self,
        candidate: &'c Candidate,
        format: &Format,
        size: usize,
        mut report: TestReport,
        context: &Context,
    ) -> Read<'c> {
        if self.retries {
            retries::fold(&mut report);
        }
        report.suites.retain(|suite| !suite.cases.is_empty());
        let first = report
            .suites
            .first()
            .map(|suite| (&suite.scope, &suite.cases[0].name));
        let likeness = text::hash((size, first));
        let suites = report.suites.into_par_iter().with_min_len(64);
        Read {
            suites: suites
                .map(|suite| self.place(suite, &candidate.path, context))
                .collect(),
            candidate,
            format: format.name,
            component: context.component.into(),
            likeness,
            producer: report.producer,
            crashes: report.crashes,
        }
    }

    fn place(&self, mut suite: Suite, report: &str, context: &Context) -> PlacedSuite {
        let file = self.repo.test_file(&suite, context);
        let component = match file {
            Some(file) => file.component(),
            None => self
                .repo
                .go_package(&suite.class, context)
                .map_or(context.component, |folder| self.repo.component_of(&folder)),
        };
        scrub(&mut suite, self.secrets);
        let source = file.map(|file| file.path()).or_else(|| {
            suite
                .stated_file()
                .map(|stated| paths::normalise(stated).into())
        });
        let source_kind = match (file, &source) {
            (Some(_), _) => SourceKind::Repository,
            (None, Some(_)) => SourceKind::Stated,
            (None, None) => SourceKind::Report,
        };
        let source = source.unwrap_or_else(|| report.into());
        PlacedSuite {
            suite,
            report: 0,
            source,
            source_kind,
            component: component.into(),
        }
    }
}

/// Colour codes are no part of a name. A failure's text is blanked before it is explained, and so cut.
fn scrub(suite: &mut Suite, secrets: &Secrets) {
    if let Cow::Owned(scope) = text::clean(&suite.scope) {
        suite.scope = scope;
    }
    for case in &mut suite.cases {
        if let Cow::Owned(name) = text::clean(&case.name) {
            case.name = name.into();
        }
    }
    for detail in suite
        .cases
        .iter_mut()
        .filter_map(|case| case.detail.as_deref_mut())
    {
        let sides = detail
            .sides
            .iter_mut()
            .flat_map(|(expected, actual)| [expected, actual]);
        let texts = [
            &mut detail.message,
            &mut detail.kind,
            &mut detail.text,
            &mut detail.output,
            &mut detail.file,
        ];
        texts
            .into_iter()
            .chain(sides)
            .for_each(|text| secrets.scrub(text));
    }
}

pub fn add(mut reports: Vec<Read>, run: &mut Evidence, findings: &mut Findings) {
    drop_testng_copies(&mut reports);
    drop_identical(&mut reports);
    let folded = twins::fold(&mut reports);
    run.distinct_test_reports = reports.len() - folded;
    run.reports
        .extend(reports.iter_mut().map(|read| ReportFile {
            path: read.candidate.path.clone(),
            format: read.format,
            kind: Kind::Tests,
            producer: std::mem::take(&mut read.producer),
        }));
    run.reports.sort_by(|a, b| a.path.cmp(&b.path));
    run.suites
        .reserve(reports.iter().map(|read| read.suites.len()).sum());
    // Both lists are in order of path.
    let places = run
        .reports
        .iter()
        .enumerate()
        .filter(|(_, file)| file.kind == Kind::Tests);
    for (read, (report, file)) in reports.into_iter().zip(places) {
        run.suites.extend(
            read.suites
                .into_iter()
                .map(|suite| PlacedSuite { report, ..suite }),
        );
        findings.crashes.extend(
            read.crashes
                .into_iter()
                .map(|crash| (file.path.clone(), crash)),
        );
    }
}

/// TestNG writes each run three times, and Surefire once more. Surefire's count, else TestNG's own.
fn drop_testng_copies(reports: &mut Vec<Read>) {
    let folder_of = |read: &Read| paths::split(&read.candidate.path).0.to_owned();
    let is_surefire = |read: &Read| {
        paths::split(&read.candidate.path).1.starts_with("TEST-") && read.producer != TESTNG_COPY
    };
    let folders: Vec<_> = reports
        .iter()
        .filter(|read| read.format == "testng")
        .map(folder_of)
        .collect();
    for folder in folders {
        let is_maven = folder.ends_with("surefire-reports") || folder.ends_with("failsafe-reports");
        let has_surefire = is_maven
            && reports
                .iter()
                .any(|read| is_surefire(read) && folder_of(read) == folder);
        reports.retain(|read| match paths::below(&folder, &read.candidate.path) {
            None => true,
            Some(inner) if has_surefire => is_surefire(read) && !inner.contains('/'),
            Some(inner) => read.producer != TESTNG_COPY && !inner.starts_with("junitreports/"),
        });
    }
}

fn drop_identical(reports: &mut Vec<Read>) {
    // Only files that agree in all that is at hand are read again.
    let mut alike = FxHashMap::<_, usize>::default();
    reports
        .iter()
        .for_each(|read| *alike.entry(read.likeness).or_default() += 1);
    let digest = |read: &Read| {
        let bytes = std::fs::read(&read.candidate.disk).ok()?;
        Some(<sha2::Sha256 as sha2::Digest>::digest(bytes))
    };
    let digests: Vec<_> = reports
        .par_iter()
        .map(|read| (alike[&read.likeness] > 1).then(|| digest(read)).flatten())
        .collect();
    let (mut digests, mut seen) = (digests.into_iter(), rustc_hash::FxHashSet::default());
    reports.retain(|_| {
        digests
            .next()
            .flatten()
            .is_none_or(|digest| seen.insert(digest))
    });
}
