//! What a diff and a baseline tell of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::coverage::Line;
use super::history::{Flakiness, History};
use super::input::Input;
use super::key::CaseId;
use super::ratio::Ratio;
use super::sbom::Package;
use super::stored::{StoredComponent, StoredSuite};
use crate::text::a_few;

pub type Lines = Vec<RangeInclusive<u32>>;

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub edits: Input<Edits>,
    /// With a diff and coverage.
    pub patch: Option<Patch>,
    pub changes: Input<Changes>,
    /// Of each failed case of which there is something to say.
    pub standings: FxHashMap<CaseId, Standing>,
    /// The vulnerability ids and licences that the baseline lacks for a package, by its index.
    pub new_in_packages: FxHashSet<(usize, String)>,
    /// The leg's name for each suite, by its index, whose tests ran on several.
    pub legs: FxHashMap<usize, String>,
    pub handover: Handover,
}

/// The diff, in brief.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// The lines that it adds to each file that is still there.
    pub added: BTreeMap<String, Lines>,
    pub is_empty: bool,
    /// It changes nothing that a test could depend on.
    pub is_only_documentation: bool,
}

/// What the next baseline needs, beyond this run's own results.
#[derive(Clone, Debug, Default)]
pub struct Handover {
    /// With this run added.
    pub history: History,
    /// Each case's usual time, in the cases' order.
    pub millis: Vec<u32>,
    pub components: Vec<StoredComponent>,
    /// Of the components that did not run.
    pub suites: Vec<StoredSuite>,
    pub packages: Vec<Package>,
}

/// How a failure stands to the baseline, the diff and its test's other legs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// `None` with no baseline.
    pub precedent: Option<Precedent>,
    pub flakiness: Option<Flakiness>,
    pub in_changed_code: bool,
    /// `None` for a test that ran on one leg.
    pub spread: Option<Box<Spread>>,
}

/// The legs of a failed test, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread {
    pub fails_on: Vec<String>,
    pub passes_on: Vec<String>,
}

/// What the baseline has of a failure. Only the first proves it to be old.
#[derive(Clone, Debug, PartialEq)]
pub enum Precedent {
    Same,
    /// The test did not fail there, or was not there.
    None,
    /// It failed on another leg, or fewer times.
    Elsewhere,
    OtherKind {
        before: String,
        now: String,
    },
    /// It failed there, and the baseline did not store enough to tell how or where.
    Unproven,
    Nameless,
    /// A file that does not load hides any number of failures.
    NotLoaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Flaky,
    Existing,
}

impl Standing {
    pub fn is_known(&self) -> bool {
        self.precedent == Some(Precedent::Same)
    }

    pub fn change(&self) -> Option<Change> {
        self.precedent.as_ref()?;
        Some(if self.flakiness.is_some() {
            Change::Flaky
        } else if self.is_known() {
            Change::Existing
        } else {
            Change::New
        })
    }
}

/// Coverage of the lines that the change adds.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub lines: Ratio,
    /// Those with a changed line that counts; the most uncovered first.
    pub files: Vec<PatchFile>,
    pub partial: Option<Partial>,
}

#[derive(Clone, Debug)]
pub struct PatchFile {
    pub path: String,
    pub component: String,
    pub lines: Ratio,
    pub uncovered: Lines,
    /// False for a source file that no report mentions.
    pub is_loaded: bool,
}

impl Patch {
    /// The files with an uncovered changed line.
    pub fn gaps(&self) -> &[PatchFile] {
        &self.files[..self.files.partition_point(|file| file.lines.missed() > 0)]
    }
}

/// Why patch coverage may lack lines.
#[derive(Clone, Debug, PartialEq)]
pub enum Partial {
    DiffIsCut,
    /// Their lines are missing from the diff or from the coverage.
    Files(Vec<String>),
}

impl fmt::Display for Partial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DiffIsCut => f.write_str("the server cut the diff short"),
            Self::Files(paths) => write!(
                f,
                "the changed lines of {} are missing from the diff or cannot be found in the coverage",
                a_few(paths)
            ),
        }
    }
}

/// This run against the baseline.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub commit: Option<String>,
    pub components: Absences,
    pub tests: TestChanges,
    pub coverage: CoverageChanges,
    /// Present when both runs have an SBOM.
    pub dependencies: Option<DependencyChanges>,
}

/// The baseline's components for which this run lacks something.
#[derive(Clone, Debug, Default)]
pub struct Absences {
    /// Not known to have changed, and so carried forward.
    pub not_run: BTreeSet<String>,
    /// They had tests, changed, and ran none.
    pub silent: BTreeSet<String>,
    /// They had coverage, should have some now, and have none.
    pub unmeasured: BTreeSet<String>,
    /// Whether their files show that no component changed at all.
    pub is_all_unchanged: bool,
}

/// Each list has the ids of distinct tests, in order.
#[derive(Clone, Debug, Default)]
pub struct TestChanges {
    /// Whether any test passed or failed in the baseline.
    pub had_tests: bool,
    pub fixed: Vec<String>,
    pub added: Vec<String>,
    /// Or renamed. By their new ids.
    pub moved: Vec<String>,
    /// They ran in the baseline, and the change deletes them. With no diff and no failure, all that are gone.
    pub removed: Vec<String>,
    /// They ran in the baseline and not here, and nothing shows that to be meant.
    pub missing: Vec<String>,
    pub newly_skipped: Vec<Skip>,
    /// A test, and there may be more, whose absence could hide a failure.
    pub unexplained: Vec<String>,
    /// Legs that the baseline had.
    pub legs_gone: Vec<String>,
    /// The worst first.
    pub slower: Vec<Slowdown>,
    pub marks: FxHashMap<CaseId, TestChange>,
}

impl TestChanges {
    /// What `max-lost-tests` counts.
    pub fn lost(&self) -> impl Iterator<Item = &String> {
        let skipped = self.newly_skipped.iter().map(|skip| &skip.id);
        self.removed.iter().chain(&self.missing).chain(skipped)
    }
}

/// What became of a case since the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestChange {
    Added,
    Moved,
    Fixed,
    NewlySkipped,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skip {
    pub id: String,
    /// Empty where the report gives none.
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Slowdown {
    pub case: CaseId,
    pub id: String,
    pub usual_seconds: f64,
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct CoverageChanges {
    /// The baseline's line coverage.
    pub before: Option<Ratio>,
    /// The same, for each of its files that is in the repository.
    pub files_before: BTreeMap<String, Ratio>,
    pub components_before: BTreeMap<String, Ratio>,
    /// The worst drop first.
    pub files: Vec<FileChange>,
    /// The most lines first.
    pub lost: Vec<LostCoverage>,
}

/// A file whose line coverage moved.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    pub before: Ratio,
    pub now: Ratio,
}

/// Lines outside the diff that the baseline covered, and this run does not.
#[derive(Clone, Debug)]
pub struct LostCoverage {
    pub path: String,
    pub count: usize,
    pub lines: Lines,
}

#[derive(Clone, Debug, Default)]
pub struct DependencyChanges {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub upgraded: Vec<String>,
    /// Those that some package has now and did not have.
    pub new_vulnerabilities: BTreeSet<String>,
    pub resolved_vulnerabilities: Vec<String>,
}

/// The stretches that no test runs. Each goes on over the lines that are not among `lines`.
pub fn uncovered(lines: &[Line]) -> Lines {
    let stretches = lines.split(|line| line.hits > 0);
    stretches
        .filter_map(|run| Some(run.first()?.number..=run.last()?.number))
        .collect()
}
