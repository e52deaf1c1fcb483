//! An earlier run's `evidence.json` and `ci-results.json`, opened for comparison.
//!
//! These are stored data. Every release must open every earlier version, so a key that is added
//! here needs a default, and `tests/fixtures/baseline-v1` must keep passing.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::files;
use crate::model::{
    ComponentRun, EVIDENCE_VERSION, History, Outcome, Package, Ratio, Vulnerability,
};
use crate::output::{EVIDENCE, RESULTS};

pub const MAX_FILE_BYTES: usize = 256 << 20;

pub struct Baseline {
    pub evidence: Evidence,
    pub lines: Option<Ratio>,
    pub has_sbom: bool,
    /// By component and id: an index into `outcomes`.
    pub tests: BTreeMap<String, FxHashMap<Box<str>, usize>>,
    /// Each test's worst.
    pub outcomes: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    version: u64,
    pub commit: Option<String>,
    pub coverage: Vec<StoredFile>,
    pub packages: Vec<Package>,
    pub vulnerabilities: Vec<Vulnerability>,
    test_components: Vec<ComponentRun>,
    pub history: History,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredFile {
    pub path: String,
    pub in_repository: bool,
    #[serde(default)]
    pub component: String,
    pub lines: Ratio,
}

#[derive(Deserialize)]
struct Results {
    tests: Vec<StoredTest>,
    coverage: Option<StoredCoverage>,
    sbom: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct StoredCoverage {
    lines: Ratio,
}

#[derive(Deserialize)]
struct StoredTest {
    id: Box<str>,
    status: Outcome,
}

impl Baseline {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let read = |name| {
            let path = folder.join(name);
            let is_link = path
                .is_symlink()
                .then(|| Err(std::io::Error::other("it is a link")));
            is_link
                .unwrap_or_else(|| files::read(&path, MAX_FILE_BYTES))
                .map_err(|error| format!("its {name} cannot be read: {error}"))
        };
        Self::parse(&read(EVIDENCE)?, &read(RESULTS)?)
    }

    pub fn parse(evidence: &[u8], results: &[u8]) -> Result<Self, String> {
        let broken = |name: &str, error: serde_json::Error| {
            format!("its {name} is broken at line {}", error.line())
        };
        let text = files::decode(evidence);
        let evidence = serde_json::from_str::<Evidence>(&text);
        // A later version may have any shape, and must still be told from a broken file.
        match evidence
            .as_ref()
            .map(|evidence| evidence.version)
            .or_else(|_| serde_json::from_str(&text).map(|Versioned { version }| version))
        {
            Ok(0) => return Err(format!("its {EVIDENCE} states no version")),
            Ok(version) if version > EVIDENCE_VERSION => {
                return Err(format!(
                    "a newer debrief wrote it in format version {version}, and this one reads up to {EVIDENCE_VERSION}; upgrade debrief"
                ));
            }
            _ => {}
        }
        let mut evidence = evidence.map_err(|error| broken(EVIDENCE, error))?;
        evidence.vulnerabilities.extend(
            evidence
                .packages
                .iter()
                .flat_map(|package| package.vulnerabilities.clone()),
        );
        let results: Results = serde_json::from_str(&files::decode(results))
            .map_err(|error| broken(RESULTS, error))?;
        let mut baseline = Self {
            lines: results
                .coverage
                .and_then(|coverage| coverage.lines.measured()),
            has_sbom: results.sbom.is_some(),
            tests: BTreeMap::new(),
            outcomes: Vec::with_capacity(results.tests.len()),
            evidence,
        };
        let runs = std::mem::take(&mut baseline.evidence.test_components);
        let mut tests = results.tests.into_iter();
        for ComponentRun {
            component,
            tests: count,
        } in runs
        {
            if count > tests.len() {
                return Err(format!(
                    "its {EVIDENCE} and {RESULTS} are of different runs"
                ));
            }
            baseline.add_tests(component, tests.by_ref().take(count));
        }
        baseline.add_tests(String::new(), tests);
        baseline.tests.retain(|_, tests| !tests.is_empty());
        Ok(baseline)
    }

    fn add_tests(&mut self, component: String, tests: impl ExactSizeIterator<Item = StoredTest>) {
        let known = self.tests.entry(component).or_default();
        known.reserve(tests.len());
        for StoredTest { id, status } in tests.filter(|test| test.status != Outcome::Error) {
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
