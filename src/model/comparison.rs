//! What a diff and a baseline tell of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::input::Input;
use super::key::CaseId;
use super::ratio::Ratio;

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// `Found(None)` where there is a diff and no coverage.
    pub patch: Input<Option<Patch>>,
    pub changes: Input<Changes>,
    /// Of each failed case.
    pub standings: FxHashMap<CaseId, Standing>,
    /// With this run added.
    pub history: History,
}

/// How a failure stands to the baseline and the diff.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// `None` with no baseline.
    pub change: Option<Change>,
    /// Whether the baseline has it failing too.
    pub is_known: bool,
    pub flakiness: Option<Flakiness>,
    pub in_changed_code: bool,
}

/// Variants run from the most urgent to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Flaky,
    Existing,
}

/// How often a test failed in the base branch's last runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flakiness {
    pub failed: usize,
    pub runs: usize,
}

/// Coverage of the lines that the change adds.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub lines: Ratio,
    /// Files with uncovered changed lines, the most first.
    pub gaps: Vec<Gap>,
    /// Changed source files that no coverage report mentions.
    pub unmeasured: Vec<String>,
    pub partial: Option<Partial>,
}

/// Why patch coverage may lack lines.
#[derive(Clone, Debug, PartialEq)]
pub enum Partial {
    DiffIsCut,
    /// Their lines are missing from the diff or from the coverage.
    Files(Vec<String>),
}

impl std::fmt::Display for Partial {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::DiffIsCut => f.write_str("the forge cut the diff short"),
            Self::Files(paths) => write!(
                f,
                "the changed lines of {} are missing from the diff or cannot be found in the coverage",
                crate::text::some_of(paths, 3)
            ),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Gap {
    pub path: String,
    pub lines: Ratio,
    pub uncovered: Vec<RangeInclusive<u32>>,
}

/// This run against the baseline.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub commit: Option<String>,
    pub tests: TestChanges,
    pub coverage: CoverageChanges,
    /// Present when both runs have an SBOM.
    pub dependencies: Option<DependencyChanges>,
}

#[derive(Clone, Debug, Default)]
pub struct TestChanges {
    pub had_tests: bool,
    /// Components that had tests and now ran none.
    pub silent_components: Vec<String>,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub newly_skipped: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct CoverageChanges {
    /// The baseline's line coverage.
    pub before: Option<Ratio>,
    pub components_before: BTreeMap<String, Ratio>,
    /// The worst drop first.
    pub files: Vec<FileChange>,
}

/// A file whose line coverage moved.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    pub before: Ratio,
    pub now: Ratio,
}

#[derive(Clone, Debug, Default)]
pub struct DependencyChanges {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub upgraded: Vec<String>,
    pub new_vulnerabilities: BTreeSet<String>,
    pub resolved_vulnerabilities: Vec<String>,
}
