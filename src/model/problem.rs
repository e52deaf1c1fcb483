//! Everything that can be wrong with the evidence. Each names the thing, the cause and the way out.
//!
//! Nothing is shortened here: secrets are blanked first, and then each output cuts to its own size.

use std::fmt;

use super::catalogue::Code;
use super::ending::{Ending, StepOutcome};
use super::folders::folder_name;
use super::gate::{Gate, Lack};
use super::left_out::LeftOut;
use super::rejection::Rejection;
use super::run_limit::RunLimit;
use super::test::{Crash, ID_SEPARATOR};
use crate::text::{a_few, counted, grouped, one_line};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    ReportUnread {
        path: String,
        rejection: Rejection,
    },
    /// Found by the search, with no twin that could be read.
    UnsupportedSbom {
        path: String,
        rejection: Rejection,
    },
    PathUnmatched {
        pattern: String,
        /// It is not a glob, and nothing is there.
        is_missing: bool,
        left_out: LeftOut,
    },
    NoReport {
        /// Where the search started, from the folder above the root.
        folder: String,
        /// One that would write a report in a project like this.
        command: Option<&'static str>,
        left_out: LeftOut,
        /// What else may be the cause, on this CI system.
        hint: Option<&'static str>,
    },
    /// A link or a pipe that is named like a report, or like a folder of them.
    LinkUnread {
        path: String,
    },
    /// A folder that is named for reports.
    ResultsUnread {
        path: String,
        cause: String,
    },
    RunTooLarge(RunLimit),
    Stale {
        paths: Vec<String>,
    },
    /// The job has other reports, and of its tests only an earlier run's.
    OnlyStaleTests {
        reports: Vec<String>,
    },
    /// Settings files below the root.
    SettingsUnread {
        paths: Vec<String>,
    },
    /// A link that is named like a build folder.
    FileSkipped {
        path: String,
    },
    FolderUnread {
        path: String,
        cause: String,
    },
    UnlistedPackage {
        path: String,
        vulnerabilities: Vec<String>,
    },
    Crashed {
        path: String,
        crash: Crash,
    },

    NoCases {
        reports: Vec<String>,
    },
    /// The baseline has tests, and this run has no test report.
    TestsGone,
    /// The baseline's tests ran, and none of this run's did.
    AllSkipped,
    /// It had tests, it changed, and it ran none.
    SilentComponent {
        path: String,
    },
    QuarantineUnmatched {
        test: String,
    },
    ReportsMissing {
        found: usize,
        expected: usize,
    },
    /// Several jobs kept a test report under this path, and only one of them arrived.
    Overwritten {
        path: String,
        jobs: Vec<String>,
    },
    StepFailed(Ending),
    NothingMeasured {
        gate: Gate,
        lack: Lack,
    },
    DuplicateId {
        id: String,
        cases: usize,
        files: Vec<String>,
    },
    MissingId {
        path: String,
        cases: usize,
    },
    OutsideRepository {
        paths: Vec<String>,
    },
    Strict {
        issues: usize,
        first: Box<Problem>,
    },
    Template {
        fault: String,
    },
    OutputUnwritten {
        fault: String,
    },
}

impl Problem {
    pub fn code(&self) -> Code {
        match self {
            Self::ReportUnread { .. } => Code::ReportUnread,
            Self::UnsupportedSbom { .. } => Code::UnsupportedSbom,
            Self::PathUnmatched { .. } => Code::PathUnmatched,
            Self::NoReport { .. } => Code::NoReport,
            Self::LinkUnread { .. } | Self::ResultsUnread { .. } => Code::ReportUnread,
            Self::RunTooLarge(_) => Code::RunTooLarge,
            Self::Stale { .. } => Code::Stale,
            Self::OnlyStaleTests { .. } => Code::NoTests,
            Self::SettingsUnread { .. } => Code::SettingsUnread,
            Self::FileSkipped { .. } => Code::FileSkipped,
            Self::FolderUnread { .. } => Code::FolderUnread,
            Self::UnlistedPackage { .. } => Code::UnlistedPackage,
            Self::Crashed { .. } => Code::Crashed,

            Self::NoCases { .. } | Self::TestsGone | Self::AllSkipped => Code::NoTests,
            Self::SilentComponent { .. } => Code::SilentComponent,
            Self::QuarantineUnmatched { .. } => Code::QuarantineUnmatched,
            Self::ReportsMissing { .. } => Code::ReportsMissing,
            Self::Overwritten { .. } => Code::Overwritten,
            Self::StepFailed(_) => Code::StepFailed,
            Self::NothingMeasured { .. } => Code::NothingMeasured,
            Self::DuplicateId { .. } => Code::DuplicateId,
            Self::MissingId { .. } => Code::MissingId,
            Self::OutsideRepository { .. } => Code::OutsideRepository,
            Self::Strict { .. } => Code::Strict,
            Self::Template { .. } => Code::Template,
            Self::OutputUnwritten { .. } => Code::OutputUnwritten,
        }
    }

    /// The id of its entry among the tests: its code's, and what sets it apart from others of that code.
    pub fn id(&self) -> String {
        let mut parts = vec![self.code().id().to_owned()];
        parts.extend_from_slice(self.files());
        match self {
            Self::PathUnmatched { pattern, .. } => parts.push(pattern.clone()),
            Self::Crashed { crash, .. } if !crash.scope.is_empty() => {
                parts.push(crash.scope.clone());
            }
            Self::SilentComponent { path } if !path.is_empty() => parts.push(path.clone()),
            Self::NothingMeasured { gate, .. } => parts.push(gate.to_string()),
            _ => {}
        }
        parts.join(ID_SEPARATOR)
    }

    /// The files concerned.
    pub fn files(&self) -> &[String] {
        match self {
            Self::ReportUnread { path, .. }
            | Self::UnsupportedSbom { path, .. }
            | Self::LinkUnread { path }
            | Self::ResultsUnread { path, .. }
            | Self::FileSkipped { path }
            | Self::FolderUnread { path, .. }
            | Self::UnlistedPackage { path, .. }
            | Self::Crashed { path, .. }
            | Self::Overwritten { path, .. }
            | Self::MissingId { path, .. } => std::slice::from_ref(path),
            Self::Stale { paths } | Self::SettingsUnread { paths } => paths,
            Self::DuplicateId { files: paths, .. } | Self::OutsideRepository { paths } => paths,
            _ => &[],
        }
    }

    /// For the verdict's one line: the message, less what another program said.
    pub fn headline(&self) -> String {
        match self {
            Self::Crashed { crash, .. } if crash.scope.is_empty() => {
                "The run did not finish".into()
            }
            Self::Crashed { crash, .. } => format!("{} did not finish", crash.scope),
            Self::StepFailed(ending) if ending.command().is_some() => ending.to_string(),
            _ => self.to_string(),
        }
    }

    /// What the test command said, where its ending is the problem.
    pub fn last_words(&self) -> &str {
        match self {
            Self::StepFailed(ending) => ending.command().map_or("", |run| &run.last_words),
            _ => "",
        }
    }

    pub fn remedy(&self) -> String {
        let remedy = match self {
            Self::ReportUnread { rejection, .. } | Self::UnsupportedSbom { rejection, .. } => {
                rejection.remedy()
            }
            Self::NoReport {
                command,
                left_out,
                hint,
                ..
            } => return how_to_get_a_report(*command, *hint, left_out),
            // A bare word, such as `pytest`, is more likely a program than a report.
            Self::PathUnmatched {
                pattern,
                is_missing: true,
                ..
            } if !pattern.contains(['.', '/']) => {
                "Check that the tests ran and wrote there. If it is a command to run, put it after --."
            }
            Self::PathUnmatched { left_out, .. } => {
                return format!(
                    "Check that the tests ran and were told to write a report. {left_out}"
                );
            }
            Self::LinkUnread { .. } | Self::FileSkipped { .. } => {
                "Name it to have it read, or exclude it if it leads to no report."
            }
            Self::ResultsUnread { .. } => {
                "Let this user read it, or exclude it if it holds no report."
            }
            Self::RunTooLarge(_) => {
                "Judge parts of it in separate jobs, or leave reports out with exclude."
            }
            Self::Stale { .. } => {
                "Delete old reports before the tests run. If they are up to date, pass test-outcome or name them."
            }
            Self::OnlyStaleTests { .. } => {
                "Check that the tests ran. If the build found them up to date, pass test-outcome."
            }
            Self::SettingsUnread { .. } => {
                "Move what it sets to the one in the root, or name it with config."
            }
            Self::FolderUnread { .. } => {
                "Any report in it was missed; exclude it if it holds none."
            }
            Self::UnlistedPackage { .. } => "Such a finding still counts.",
            Self::Crashed { .. } => "Tests may be missing from the report; see the runner's log.",

            Self::NoCases { .. } | Self::TestsGone => {
                "Check the runner's filters and paths, or set allow-empty if that is expected."
            }
            Self::AllSkipped => "Check what skips them, or set allow-empty if that is expected.",
            Self::SilentComponent { .. } => {
                "Its runner probably died; see the log. If another job tests it, add it to exclude."
            }
            Self::QuarantineUnmatched { .. } => "Correct the entry, or remove it.",
            Self::ReportsMissing { .. } => {
                "A shard probably died before it wrote or uploaded its report; see its log."
            }
            Self::Overwritten { .. } => "Put $CI_JOB_NAME_SLUG in the path that each job writes.",
            Self::StepFailed(ending) => ending.remedy(),
            Self::NothingMeasured { lack, .. } => lack.remedy(),
            Self::DuplicateId { .. } => {
                "Rename them, so that each result can be told from the others."
            }
            Self::MissingId { .. } => "Such a case counts, but cannot be told from run to run.",
            Self::OutsideRepository { .. } => {
                "Check root, or leave such files out in the coverage tool."
            }
            Self::Strict { .. } => "Mend each, or turn strict off.",
            Self::Template { .. } => "Mend that, or unset templates.",
            Self::OutputUnwritten { .. } => {
                "Free up space, allow writing there or move the file that is in the way; or set output to another folder."
            }
        };
        remedy.into()
    }
}

fn how_to_get_a_report(command: Option<&str>, hint: Option<&str>, left_out: &LeftOut) -> String {
    let example = command.map_or_else(String::new, |command| format!(", as in: {command}"));
    let hint = hint.map_or_else(String::new, |hint| format!(" {hint}"));
    format!(
        "Check that the tests ran and were told to write a report{example}. If it lies elsewhere, give debrief its path.{hint} {left_out}"
    )
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ReportUnread { path, rejection } | Self::UnsupportedSbom { path, rejection } => {
                f.write_str(&rejection.sentence(path))
            }
            Self::PathUnmatched { pattern, .. } => write!(f, "No report matches {pattern}."),
            Self::NoReport { folder, .. } => {
                write!(f, "No report found in the folder {folder}/ or below it.")
            }
            Self::LinkUnread { path } | Self::FileSkipped { path } => write!(
                f,
                "{path} is a link or a special file, which the search does not open."
            ),
            Self::RunTooLarge(limit) => write!(
                f,
                "The run is past the limit of {limit}, so none of it was judged."
            ),
            Self::Stale { paths } => write!(
                f,
                "Left out {} written before the tested commit: {}.",
                counted(paths.len(), "report"),
                a_few(paths)
            ),
            Self::OnlyStaleTests { reports } => {
                let verb = if reports.len() == 1 { "is" } else { "are" };
                write!(
                    f,
                    "No test report is this run's: {} {verb} an earlier run's.",
                    a_few(reports)
                )
            }
            Self::SettingsUnread { paths } => {
                let verb = if paths.len() == 1 { "is" } else { "are" };
                write!(
                    f,
                    "{} {verb} not read: only the root's settings are.",
                    a_few(paths)
                )
            }
            Self::ResultsUnread { path, cause } | Self::FolderUnread { path, cause } => {
                write!(f, "The folder {path} cannot be listed: {cause}.")
            }
            Self::UnlistedPackage {
                path,
                vulnerabilities,
            } => write!(f, "{path} lists no package for {}.", a_few(vulnerabilities)),
            Self::Crashed { path, crash } => {
                let reason = match one_line(&crash.reason) {
                    reason if reason.is_empty() => "no reason is given".into(),
                    reason => reason,
                };
                let stop = if reason.ends_with(['.', '!', '…']) {
                    ""
                } else {
                    "."
                };
                write!(f, "{}, says {path}: {reason}{stop}", self.headline())
            }

            Self::NoCases { reports } => {
                write!(f, "No test ran: there is no case in {}.", a_few(reports))
            }
            Self::TestsGone => {
                f.write_str("No test report was found, though the baseline has tests.")
            }
            Self::AllSkipped => {
                f.write_str("No test ran: all were skipped, though the baseline's ran.")
            }
            Self::SilentComponent { path } => write!(
                f,
                "No test ran in {}, which changed and has tests in the baseline.",
                folder_name(path)
            ),
            Self::QuarantineUnmatched { test } => {
                write!(f, "The quarantine of {test} matches no test.")
            }
            Self::ReportsMissing { found, expected } => write!(
                f,
                "Found {}, and expected {expected}.",
                counted(found, "distinct test report")
            ),
            Self::Overwritten { path, jobs } => write!(
                f,
                "Only one {path} arrived, and these jobs each kept their own: {}.",
                a_few(jobs)
            ),
            Self::StepFailed(ending) if ending.outcome == StepOutcome::Failure => {
                write!(f, "{ending}, and no report shows a failed test.")
            }
            Self::StepFailed(ending) => write!(f, "{ending}."),
            Self::NothingMeasured { gate, lack } => write!(f, "{gate} cannot be judged: {lack}."),
            Self::DuplicateId { id, cases, files } => write!(
                f,
                "{id} is the id of {} cases in {}.",
                grouped(cases),
                a_few(files)
            ),
            Self::MissingId { path, cases } => {
                write!(f, "{path} has {} with no name.", counted(cases, "case"))
            }
            Self::OutsideRepository { paths } => write!(
                f,
                "The coverage totals include {} not found in the repository: {}.",
                counted(paths.len(), "file"),
                a_few(paths)
            ),
            Self::Strict { issues, first } => write!(
                f,
                "{}, and strict is on. The first: {first} {}",
                counted(issues, "validation issue"),
                first.remedy()
            ),
            Self::Template { fault } => write!(f, "The templates cannot be used: {fault}."),
            Self::OutputUnwritten { fault } => {
                write!(f, "The results were not all saved: {fault}.")
            }
        }
    }
}
