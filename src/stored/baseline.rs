//! An earlier run's `evidence.json` and `ci-results.json`, opened for comparison.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::{ComponentRun, EvidenceFile, StoredFile, VERSION};
use super::names::{EVIDENCE, RESULTS};
use crate::files;
use crate::model::{History, Outcome, Package, Ratio, Status, Vulnerability};

pub const MAX_FILE_BYTES: usize = 256 << 20;

pub struct Baseline {
    pub commit: Option<String>,
    /// `None` where the files state none.
    pub status: Option<Status>,
    pub lines: Option<Ratio>,
    pub files: Vec<StoredFile<'static>>,
    pub has_sbom: bool,
    pub packages: Vec<Package>,
    pub vulnerabilities: Vec<Vulnerability>,
    pub history: History,
    /// By component and id: an index into `outcomes`.
    pub tests: BTreeMap<String, FxHashMap<Box<str>, usize>>,
    /// Each test's worst.
    pub outcomes: Vec<Outcome>,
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

type Evidence = EvidenceFile<'static, IgnoredAny, Vec<StoredFile<'static>>>;

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Results {
    status: Option<Status>,
    tests: Vec<ResultsEntry>,
    coverage: Option<ResultsCoverage>,
    sbom: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ResultsCoverage {
    lines: Ratio,
}

#[derive(Deserialize)]
struct ResultsEntry {
    id: Box<str>,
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
        let results: Results = serde_json::from_str(&files::decode(results))
            .map_err(|error| broken(RESULTS, &error))?;
        let packages = evidence.packages.into_owned();
        let mut vulnerabilities = evidence.vulnerabilities;
        for package in &packages {
            vulnerabilities.extend_from_slice(&package.vulnerabilities);
        }
        let mut baseline = Self {
            commit: evidence.commit,
            status: results.status,
            lines: results
                .coverage
                .and_then(|coverage| coverage.lines.measured()),
            files: evidence.coverage,
            has_sbom: results.sbom.is_some(),
            packages,
            vulnerabilities,
            history: evidence.history.into_owned(),
            tests: BTreeMap::new(),
            outcomes: Vec::with_capacity(results.tests.len()),
        };
        let mut entries = results.tests.into_iter();
        for ComponentRun { component, tests } in evidence.test_components {
            if tests > entries.len() {
                return Err(Unusable::Mismatched);
            }
            baseline.add_tests(component, entries.by_ref().take(tests));
        }
        baseline.add_tests(String::new(), entries);
        baseline.tests.retain(|_, tests| !tests.is_empty());
        Ok(baseline)
    }

    fn add_tests(&mut self, component: String, tests: impl ExactSizeIterator<Item = ResultsEntry>) {
        let known = self.tests.entry(component).or_default();
        known.reserve(tests.len());
        for ResultsEntry { id, status } in tests.filter(|test| test.status != Outcome::Error) {
            let at = *known.entry(id).or_insert(self.outcomes.len());
            match self.outcomes.get_mut(at) {
                Some(worst) => *worst = status.max(*worst),
                None => self.outcomes.push(status),
            }
        }
    }

    pub fn outcome(&self, component: &str, id: &str) -> Option<Outcome> {
        Some(self.outcomes[*self.tests.get(component)?.get(id)?])
    }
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
