//! Everything that is known of one run: the input of every output.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Case, Cause, Comparison, Failure, FileCoverage, History, Outcome, Patch, Ratio, Sbom, Suite,
};

/// The verdict. Variants run from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    #[default]
    Error,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tests,
    Coverage,
    Sbom,
}

/// A report that was read.
#[derive(Clone, Debug, Serialize)]
pub struct ReportFile {
    pub path: String,
    pub format: &'static str,
    #[serde(skip)]
    pub kind: Kind,
    #[serde(skip)]
    pub producer: String,
}

/// A suite and its place in the repository.
#[derive(Clone, Debug, Default)]
pub struct PlacedSuite {
    pub suite: Suite,
    /// Index into `Run::reports`.
    pub report: usize,
    /// The repository's file where known, else what the report states, else the report's path.
    pub source: String,
    pub in_repository: bool,
    /// Empty for the root.
    pub component: String,
}

#[derive(Clone, Debug)]
pub struct CoveredFile {
    pub detail: FileCoverage,
    pub in_repository: bool,
    /// Empty for the root.
    pub component: String,
    pub totals: Totals,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub lines: Ratio,
    pub functions: Ratio,
    pub branches: Ratio,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// In order of path.
    pub files: Vec<CoveredFile>,
    pub totals: Totals,
}

impl Coverage {
    pub fn file(&self, path: &str) -> Option<&CoveredFile> {
        let at = self
            .files
            .partition_point(|file| file.detail.path.as_str() < path);
        self.files
            .get(at)
            .filter(|file| file.detail.path == path && file.in_repository)
    }

    /// Line coverage of each component.
    pub fn by_component(&self) -> BTreeMap<&str, Ratio> {
        let mut sums = BTreeMap::<&str, Ratio>::new();
        for file in self.files.iter().filter(|file| file.in_repository) {
            *sums.entry(&file.component).or_default() += file.totals.lines;
        }
        sums
    }
}

/// One reason why the evidence cannot be trusted.
#[derive(Clone, Debug)]
pub struct RunError {
    pub id: String,
    /// The file concerned, or `.`.
    pub source: String,
    pub message: String,
    pub remedy: String,
}

impl RunError {
    pub fn new(id: &str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            source: ".".into(),
            message: message.into(),
            remedy: remedy.into(),
        }
    }

    /// Names the file in the id too, so that errors of one kind stay apart.
    pub fn in_file(self, path: &str) -> Self {
        Self {
            id: format!("{}{}{path}", self.id, super::ID_SEPARATOR),
            source: path.into(),
            ..self
        }
    }

    pub fn full_message(&self) -> String {
        format!("{} {}", self.message, self.remedy)
    }
}

/// Something odd about the evidence that does not change the status by itself.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Issue {
    /// Such as `duplicate-id` or `observe.report_unread`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// The test concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub files: Vec<String>,
    pub message: String,
}

impl Issue {
    pub const UNREAD: &str = "observe.report_unread";
    pub const DUPLICATE_ID: &str = "duplicate-id";

    pub fn new(kind: &'static str, file: &str, message: String) -> Self {
        Self {
            kind,
            id: None,
            files: vec![file.into()],
            message,
        }
    }
}

/// A threshold that was set, and how the run stands to it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Gate {
    /// The name of its setting.
    pub name: &'static str,
    pub passed: bool,
    pub message: String,
    /// False where there was nothing to apply it to.
    #[serde(skip)]
    pub applied: bool,
    /// Whether the baseline would have missed it for the same reasons.
    #[serde(skip)]
    pub known: bool,
}

/// How many entries have each status.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub errored: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub invalid: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped: usize,
    /// Among the passed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub flaky: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    pub fn add(&mut self, outcome: Outcome, flaky: bool) {
        self.total += 1;
        self.flaky += usize::from(flaky && outcome == Outcome::Pass);
        *match outcome {
            Outcome::Pass => &mut self.passed,
            Outcome::Skip => &mut self.skipped,
            Outcome::Invalid => &mut self.invalid,
            Outcome::Fail => &mut self.failed,
            Outcome::Error => &mut self.errored,
        } += 1;
    }
}

#[derive(Debug, Default)]
pub struct Run {
    /// In order of path.
    pub reports: Vec<ReportFile>,
    pub suites: Vec<PlacedSuite>,
    pub coverage: Option<Coverage>,
    pub sbom: Option<Sbom>,
    /// One per failed case, in the cases' order.
    pub failures: Vec<Failure>,
    /// The most useful first.
    pub causes: Vec<Cause>,
    pub patch: Option<Patch>,
    pub comparison: Option<Comparison>,
    pub history: History,
    /// One line each: why there is no diff or no baseline.
    pub notes: Vec<String>,
    pub errors: Vec<RunError>,
    pub issues: Vec<Issue>,
    pub gates: Vec<Gate>,
    pub summary: Summary,
    pub status: Status,
    /// Why `--fail-on` lets a run that did not pass exit with 0.
    pub forgiven: Option<&'static str>,
}

impl Run {
    pub fn cases(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> + Clone {
        self.suites
            .iter()
            .flat_map(|placed| placed.suite.cases.iter().map(move |case| (placed, case)))
    }

    pub fn line_coverage(&self) -> Option<Ratio> {
        self.coverage.as_ref()?.totals.lines.measured()
    }

    pub fn exit_code(&self) -> u8 {
        if self.forgiven.is_some() {
            0
        } else {
            self.status as u8
        }
    }
}
