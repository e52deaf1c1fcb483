//! An earlier run's `evidence.json` and `ci-results.json`, opened for comparison.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::{CaseRun, EvidenceFile, StoredFailure, StoredFile, StoredReport, VERSION};
use super::names::{EVIDENCE, RESULTS};
use crate::files;
use crate::model::{
    History, Leg, Outcome, Package, Ratio, Status, StoredCase, StoredComponent, StoredSuite,
    Vulnerability,
};

pub const MAX_FILE_BYTES: usize = 256 << 20;

pub struct Baseline {
    pub commit: Option<String>,
    /// `None` where the files state none.
    pub status: Option<Status>,
    pub reports: Vec<StoredReport<'static>>,
    /// With those that it carried forward.
    pub suites: Vec<StoredSuite>,
    /// Those of a baseline of the first release, which stored no kinds, by test id.
    pub messages: FxHashMap<Box<str>, Vec<StoredFailure>>,
    pub components: Vec<StoredComponent>,
    pub lines: Option<Ratio>,
    pub files: Vec<StoredFile<'static>>,
    pub has_sbom: bool,
    pub packages: Vec<Package>,
    pub vulnerabilities: Vec<Vulnerability>,
    pub history: History,
}

/// Why a baseline cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("its {name} cannot be read: {cause}")]
    Unreadable {
        name: &'static str,
        cause: io::Error,
    },
    #[error("its {name} is broken at line {line}")]
    Broken { name: &'static str, line: usize },
    #[error("its {EVIDENCE} states no version")]
    NoVersion,
    #[error(
        "a newer debrief wrote it in format version {0}, and this one reads up to {VERSION}; upgrade debrief"
    )]
    Newer(u64),
    #[error("its {EVIDENCE} and {RESULTS} are of different runs")]
    Mismatched,
}

type Evidence = EvidenceFile<'static, Vec<StoredFailure>, Vec<StoredFile<'static>>>;

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Results<'a> {
    status: Option<Status>,
    #[serde(borrow)]
    tests: Vec<Entry<'a>>,
    coverage: Option<ResultsCoverage>,
    sbom: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ResultsCoverage {
    lines: Ratio,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    id: Box<str>,
    #[serde(borrow, default)]
    source_file: Cow<'a, str>,
    status: Outcome,
}

impl Baseline {
    pub fn read(folder: &Path) -> Result<Self, Unusable> {
        let read = |name| {
            let path = folder.join(name);
            let bytes = if path.is_symlink() {
                Err(io::Error::other("it is a link"))
            } else {
                files::read(&path, MAX_FILE_BYTES)
            };
            bytes.map_err(|cause| Unusable::Unreadable { name, cause })
        };
        Self::parse(&read(EVIDENCE)?, &read(RESULTS)?)
    }

    pub fn parse(evidence: &[u8], results: &[u8]) -> Result<Self, Unusable> {
        let evidence = parse_evidence(&files::decode(evidence))?;
        let results = files::decode(results);
        let results: Results =
            serde_json::from_str(&results).map_err(|error| broken(RESULTS, &error))?;
        let mut suites = suites(results.tests, &evidence)?;
        suites.extend(evidence.carried_tests.into_owned());
        let has_sbom = results.sbom.is_some() || !evidence.carried_packages.is_empty();
        let mut packages = evidence.packages.into_owned();
        packages.extend(evidence.carried_packages.into_owned());
        let mut vulnerabilities = evidence.vulnerabilities;
        for package in &packages {
            vulnerabilities.extend_from_slice(&package.vulnerabilities);
        }
        let mut messages = FxHashMap::<_, Vec<_>>::default();
        for failure in evidence
            .failures
            .into_iter()
            .filter(|failure| failure.kind.is_none())
        {
            messages
                .entry(failure.id.clone())
                .or_default()
                .push(failure);
        }
        Ok(Self {
            commit: evidence.commit,
            status: results.status,
            reports: evidence.reports,
            suites,
            messages,
            components: evidence.components.into_owned(),
            lines: results
                .coverage
                .and_then(|coverage| coverage.lines.measured()),
            files: evidence.coverage,
            has_sbom,
            packages,
            vulnerabilities,
            history: evidence.history.into_owned(),
        })
    }
}

/// Joins the entries of `ci-results.json` with what `evidence.json` says of them, in the same order.
fn suites(entries: Vec<Entry>, evidence: &Evidence) -> Result<Vec<StoredSuite>, Unusable> {
    let listed: usize = evidence
        .test_components
        .iter()
        .fold(0, |sum, run| run.tests.saturating_add(sum));
    let rest = CaseRun {
        tests: entries
            .len()
            .checked_sub(listed)
            .ok_or(Unusable::Mismatched)?,
        ..CaseRun::default()
    };
    let reports: FxHashSet<_> = evidence
        .reports
        .iter()
        .map(|report| &*report.path)
        .collect();
    let mut entries = entries.into_iter();
    let mut failures = evidence.failures.iter();
    let mut suites = Vec::<StoredSuite>::new();
    for run in evidence.test_components.iter().chain([&rest]) {
        let report = run.report.and_then(|at| evidence.reports.get(at));
        let leg = report.map(|report| Leg {
            report: report.path.to_string(),
            host: run.host.to_string(),
        });
        let mut source = None;
        for (at, entry) in entries.by_ref().take(run.tests).enumerate() {
            if entry.status == Outcome::Error {
                continue;
            }
            if source.as_ref() != Some(&entry.source_file) {
                let is_own_file = !reports.contains(&*entry.source_file);
                suites.push(StoredSuite {
                    component: run.component.to_string(),
                    file: is_own_file.then(|| entry.source_file.to_string()),
                    in_repository: run.in_repository,
                    leg: leg.clone(),
                    cases: Vec::new(),
                });
                source = Some(entry.source_file);
            }
            let failure = if entry.status == Outcome::Fail {
                failures.next()
            } else {
                None
            };
            let case = StoredCase {
                kind: failure
                    .filter(|failure| failure.id == entry.id)
                    .and_then(|failure| failure.kind.clone()),
                id: entry.id,
                status: entry.status,
                millis: run.millis.get(at).copied(),
                digest: run.digests.get(&at).copied(),
            };
            if let Some(suite) = suites.last_mut() {
                suite.cases.push(case);
            }
        }
    }
    Ok(suites)
}

fn parse_evidence(text: &str) -> Result<Evidence, Unusable> {
    let evidence = serde_json::from_str::<Evidence>(text);
    // A later version may have any shape, and must still be told from a broken file.
    let version = match &evidence {
        Ok(evidence) => Ok(evidence.version),
        Err(_) => serde_json::from_str(text).map(|Versioned { version }| version),
    };
    match version {
        Ok(0) => Err(Unusable::NoVersion),
        Ok(version) if version > VERSION => Err(Unusable::Newer(version)),
        _ => evidence.map_err(|error| broken(EVIDENCE, &error)),
    }
}

fn broken(name: &'static str, error: &serde_json::Error) -> Unusable {
    Unusable::Broken {
        name,
        line: error.line(),
    }
}
