//! What a diff and a baseline add to a run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Ratio;

/// Coverage of the lines that the change adds.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub lines: Ratio,
    /// Files with uncovered changed lines, the most first.
    pub gaps: Vec<Gap>,
    /// Changed source files that no coverage report mentions.
    pub unmeasured: Vec<String>,
    /// Why `lines` may be incomplete.
    pub partial: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Gap {
    pub path: String,
    pub lines: Ratio,
    pub uncovered: Vec<RangeInclusive<u32>>,
}

/// This run against the baseline.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub commit: Option<String>,
    pub had_tests: bool,
    /// Components that had tests and now ran none.
    pub silent_components: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub newly_skipped: Vec<String>,
    pub coverage: Option<Ratio>,
    pub component_coverage: BTreeMap<String, Ratio>,
    /// Path, before and after, for each file whose coverage moved; the worst drop first.
    pub moved_files: Vec<(String, Ratio, Ratio)>,
    /// Present when both runs have an SBOM.
    pub dependencies: Option<DependencyChanges>,
}

#[derive(Clone, Debug, Default)]
pub struct DependencyChanges {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub upgraded: Vec<String>,
    pub new_vulnerabilities: BTreeSet<String>,
    pub resolved_vulnerabilities: Vec<String>,
}

/// The base branch's last runs, oldest first. Each baseline hands it to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Line coverage of each run that measured it.
    pub coverage: Vec<Ratio>,
    /// Only tests that failed in one of those runs.
    pub tests: Vec<TestRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestRecord {
    pub component: String,
    pub id: String,
    /// A letter per run: `P` passed, `F` failed.
    pub record: String,
}

/// Of `evidence.json`. Raise it only for a change that older releases would misread.
pub const EVIDENCE_VERSION: u64 = 1;

/// The next so many entries of `ci-results.json` belong to this component.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComponentRun {
    pub component: String,
    pub tests: usize,
}
