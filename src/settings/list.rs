//! Every setting, declared once. A field is a flag, a key of `debrief.toml` and an action input.
//!
//! To add one, add a field. Its type says what it takes, and a `PathBuf` that comes from the file
//! is kept inside the root. Then `UPDATE=1 cargo test packaging` rewrites the action, the schema
//! and the manual's table.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, Parser, ValueEnum};

use super::layer::Layer;
use super::tables::{Components, CoverageGates, Quarantine};
use crate::licenses::Ban;
use crate::model::{Percent, Severity, StepOutcome};

pub const DEFAULT_OUTPUT: &str = "debrief-results";
const API_TIMEOUT_SECONDS: RangeInclusive<u64> = 1..=120;

/// Finds a CI job's test reports, coverage and SBOMs, and gives one verdict and one report.
///
/// Exits with 0 for pass, 1 for fail, and 2 when the evidence cannot be trusted.
#[derive(Parser, Debug)]
#[command(name = "debrief", version, args_override_self = true, mut_args = allow_switching_off)]
pub struct Settings {
    /// Files, folders or globs to read. By default, the current folder is searched
    #[arg(value_name = "REPORT")]
    pub reports: Vec<String>,

    /// What the outputs' paths are relative to. By default the top of the git checkout, else the current folder
    #[arg(
        long,
        value_name = "DIR",
        default_value = ".",
        hide_default_value = true
    )]
    pub root: PathBuf,

    /// The settings file. By default debrief.toml in the root, if it is there
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Leave matching files and folders out of the search
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// Source files that no coverage figure or gate counts
    #[arg(long, value_name = "GLOB")]
    pub ignore_coverage: Vec<String>,

    /// Log what was decided and why, on standard error
    #[arg(long)]
    pub verbose: bool,

    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUTPUT, help_heading = "Output")]
    pub output: PathBuf,

    /// Also write junit-results.xml
    #[arg(long, help_heading = "Output")]
    pub junit: bool,

    /// Also write cobertura.xml, the merged coverage with repository paths
    #[arg(long, help_heading = "Output")]
    pub cobertura: bool,

    /// Also write report.html, the whole run in one page
    #[arg(long, help_heading = "Output")]
    pub html: bool,

    /// Whose source report.html holds. By default `changed` on GitHub and GitLab, else `all`
    #[arg(
        long,
        value_name = "WHICH",
        ignore_case = true,
        help_heading = "Output"
    )]
    pub html_source: Option<HtmlSource>,

    /// Also keep a copy of latest.md, named after the time
    #[arg(long, help_heading = "Output")]
    pub timestamp: bool,

    /// Also write a JSON file under debug/ for each test that the Markdown lists
    #[arg(long, help_heading = "Output")]
    pub debug: bool,

    /// List passing tests in latest.md too
    #[arg(long, help_heading = "Output")]
    pub include_passing: bool,

    /// The heading of latest.md
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "Semantic Test Report",
        help_heading = "Output"
    )]
    pub title: String,

    /// The project's name in the results. By default the repository's
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    pub project: Option<String>,

    /// A folder of templates that replace the built-in ones of the same name
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub templates: Option<PathBuf>,

    /// Tests are grouped by their folder below this one. By default the root
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub test_root: Option<PathBuf>,

    /// Take a repeated test for a retry, and count its last attempt
    #[arg(long, help_heading = "Verdict")]
    pub retries: bool,

    /// Do not count it as an error if there is no report, or no test
    #[arg(long, help_heading = "Verdict")]
    pub allow_empty: bool,

    /// Fewer distinct test reports than this is an error
    #[arg(long, value_name = "N", help_heading = "Verdict")]
    pub expect_reports: Option<usize>,

    /// How the test step ended. Anything but success, with no failed test, is an error
    #[arg(
        long,
        value_name = "OUTCOME",
        ignore_case = true,
        help_heading = "Verdict"
    )]
    pub test_outcome: Option<StepOutcome>,

    /// Make every validation issue, such as two tests with one id, an error
    #[arg(long, help_heading = "Verdict")]
    pub strict: bool,

    /// Do not check test ids, and leave validation issues out
    #[arg(long, help_heading = "Verdict")]
    pub skip_validation: bool,

    /// Which outcomes set the exit code. `new` exits with 0 if the base branch has the same failures
    #[arg(
        long,
        value_name = "WHICH",
        default_value = "any",
        ignore_case = true,
        help_heading = "Verdict"
    )]
    pub fail_on: FailOn,

    /// The change, as a unified diff; - is standard input. By default GitHub or GitLab is asked
    #[arg(long, value_name = "FILE", help_heading = "The change")]
    pub diff: Option<PathBuf>,

    /// The output folder of a run on the base branch. By default it is fetched from GitHub or GitLab
    #[arg(long, value_name = "DIR", help_heading = "The change")]
    pub baseline: Option<PathBuf>,

    /// Fail below this percentage of covered lines
    #[arg(long, value_name = "PERCENT", help_heading = "Gates")]
    pub min_coverage: Option<Percent>,

    /// Fail below this percentage of covered branches
    #[arg(long, value_name = "PERCENT", help_heading = "Gates")]
    pub min_branch_coverage: Option<Percent>,

    /// Fail below this percentage of covered lines among those that the change adds
    #[arg(long, value_name = "PERCENT", help_heading = "Gates")]
    pub min_patch_coverage: Option<Percent>,

    /// Fail if line coverage is more than this many points below the baseline's
    #[arg(long, value_name = "PERCENT", help_heading = "Gates")]
    pub max_coverage_drop: Option<Percent>,

    /// Fail if the change deletes or skips more than this many of the baseline's tests
    #[arg(long, value_name = "N", help_heading = "Gates")]
    pub max_lost_tests: Option<usize>,

    /// Fail on a vulnerability of this severity or worse, or of unknown severity
    #[arg(long, value_name = "LEVEL", value_parser = severity(), ignore_case = true, help_heading = "Gates")]
    pub fail_on_severity: Option<Severity>,

    /// Accept this vulnerability: it is still shown, and trips no gate
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = "Gates")]
    pub allow_vulnerability: Vec<String>,

    /// Fail on a package that can only be used under this licence: an SPDX id, or a family such as GPL
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = "Gates")]
    pub deny_license: Vec<Ban>,

    /// Accept this package: its findings are still shown, and trip no gate
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        help_heading = "Gates"
    )]
    pub allow_package: Vec<String>,

    /// When to comment on the pull or merge request. `on-failure` still turns a red comment green
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "always",
        ignore_case = true,
        help_heading = "Publishing"
    )]
    pub comment: CommentWhen,

    /// Tells this job's comment and baseline from other jobs'. By default the workflow, job, system and matrix values
    #[arg(long, value_name = "NAME", help_heading = "Publishing")]
    pub key: Option<String>,

    /// Let debrief save workflow artifacts of its own
    #[arg(long, default_value = "true", help_heading = "Publishing")]
    pub upload: bool,

    /// How long to wait for each answer from GitHub or GitLab
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = api_timeout, help_heading = "Publishing")]
    pub api_timeout: u64,

    /// The file's `[components."folder"]` tables.
    #[arg(skip)]
    pub components: Components,

    /// The file's `[[quarantine]]` tables.
    #[arg(skip)]
    pub quarantine: Vec<Quarantine>,

    /// The words after `--`. Not a setting, so neither the file nor an input can name a program.
    #[arg(skip)]
    pub command: Vec<OsString>,

    /// The current folder, with its links followed.
    #[arg(skip)]
    pub here: PathBuf,

    /// `reports` came from the settings file: they are relative to the root and may not leave it.
    #[arg(skip)]
    pub reports_are_confined: bool,

    /// The settings that were not left to their defaults.
    #[arg(skip)]
    pub(super) given: Layer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    Any,
    New,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum HtmlSource {
    Changed,
    All,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum CommentWhen {
    Always,
    OnFailure,
    Never,
}

impl Settings {
    /// The gates on the whole repository, in the shape of a component's.
    pub fn coverage_gates(&self) -> CoverageGates {
        CoverageGates {
            min_coverage: self.min_coverage,
            min_branch_coverage: self.min_branch_coverage,
            min_patch_coverage: self.min_patch_coverage,
            max_coverage_drop: self.max_coverage_drop,
        }
    }

    /// The folder that `reports` are relative to.
    pub fn base_of_reports(&self) -> &Path {
        if self.reports_are_confined {
            &self.root
        } else {
            &self.here
        }
    }

    /// Logs each setting that was given, and where.
    pub fn log_sources(&self) {
        log::debug!("the root is {}", self.root.display());
        for (name, given) in &self.given {
            let values = given.values.join(", ".as_ref());
            log::debug!("{name} = {}, from {}", values.display(), given.source);
        }
    }
}

/// Lets `--junit=false` undo a lower layer's `junit = true`.
fn allow_switching_off(setting: Arg) -> Arg {
    if !matches!(setting.get_action(), ArgAction::SetTrue) {
        return setting;
    }
    let is_on = setting.get_default_values() == ["true"];
    setting
        .action(ArgAction::Set)
        .value_name("BOOL")
        .value_parser(BoolishValueParser::new())
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .default_value(if is_on { "true" } else { "false" })
        .hide_default_value(!is_on)
        .hide_possible_values(true)
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::name))
        .try_map(|name| Severity::named(&name).ok_or("not a severity"))
}

fn api_timeout(text: &str) -> Result<u64, String> {
    match text.parse() {
        Ok(seconds) if API_TIMEOUT_SECONDS.contains(&seconds) => Ok(seconds),
        _ => Err(format!(
            "it takes {} to {} seconds",
            API_TIMEOUT_SECONDS.start(),
            API_TIMEOUT_SECONDS.end()
        )),
    }
}
