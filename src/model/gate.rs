//! A gate, and what came of applying it.

use std::fmt;

use super::comparison::Partial;
use super::folders::{folder_name, some_folders};
use super::input::Why;
use super::ratio::{Percent, Ratio};
use super::sbom::Severity;
use crate::licenses::Ban;
use crate::text::a_few;

/// A limit that the user set.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    MinCoverage(Percent),
    MinBranchCoverage(Percent),
    MinPatchCoverage(Percent),
    MaxCoverageDrop(Percent),
    MaxLostTests(usize),
    Severity(Severity),
    DeniedLicenses(Vec<Ban>),
}

/// The figure or the list that a limit is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Coverage,
    PatchCoverage,
    Tests,
    Packages,
}

impl Limit {
    pub fn topic(&self) -> Topic {
        match self {
            Self::MinCoverage(_) | Self::MinBranchCoverage(_) | Self::MaxCoverageDrop(_) => {
                Topic::Coverage
            }
            Self::MinPatchCoverage(_) => Topic::PatchCoverage,
            Self::MaxLostTests(_) => Topic::Tests,
            Self::Severity(_) | Self::DeniedLicenses(_) => Topic::Packages,
        }
    }

    /// The name of its setting.
    pub fn name(&self) -> &'static str {
        match self {
            Self::MinCoverage(_) => "min-coverage",
            Self::MinPatchCoverage(_) => "min-patch-coverage",
            Self::MaxCoverageDrop(_) => "max-coverage-drop",
            Self::MinBranchCoverage(_) => "min-branch-coverage",
            Self::MaxLostTests(_) => "max-lost-tests",
            Self::Severity(_) => "fail-on-severity",
            Self::DeniedLicenses(_) => "deny-license",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    pub limit: Limit,
    /// The folder that it holds for; `None` for the whole repository.
    pub scope: Option<String>,
}

/// Such as `min-coverage`, or `min-coverage in libs/billing`.
impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.limit.name())?;
        match &self.scope {
            Some(folder) => write!(f, " in {}", folder_name(folder)),
            None => Ok(()),
        }
    }
}

/// What a gate found.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Coverage {
        of: Measure,
        now: Ratio,
        minimum: Percent,
        /// It leaves out the files that the repository lacks, with which the gate would be met.
        is_inside_only: bool,
    },
    Drop {
        before: Ratio,
        now: Ratio,
        allowed: Percent,
        is_inside_only: bool,
    },
    LostTests {
        ids: Vec<String>,
        allowed: usize,
    },
    /// Those that reach the level and are not accepted.
    Vulnerabilities {
        level: Severity,
        findings: Vec<Finding>,
        has_exceptions: bool,
    },
    Licenses {
        denied: Vec<String>,
        /// How many packages state no licence.
        unstated: usize,
        findings: Vec<Finding>,
    },
    NotApplied(Exemption),
    Unmeasured(Lack),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Lines,
    Branches,
    ChangedLines,
}

/// A vulnerability or a package that trips a gate.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub title: String,
    /// Whether the baseline has it too.
    pub is_known: bool,
}

impl Reading {
    pub fn passed(&self) -> bool {
        match self {
            Self::Coverage { now, minimum, .. } => now.shortfall(*minimum) == 0,
            Self::Drop {
                before,
                now,
                allowed,
                ..
            } => now.shortfall_after_drop(*before, *allowed) == 0,
            Self::LostTests { ids, allowed } => ids.len() <= *allowed,
            Self::Vulnerabilities { findings, .. } | Self::Licenses { findings, .. } => {
                findings.is_empty()
            }
            Self::NotApplied(_) => true,
            Self::Unmeasured(_) => false,
        }
    }

    pub fn is_applied(&self) -> bool {
        !matches!(self, Self::NotApplied(_) | Self::Unmeasured(_))
    }

    /// Whether it is met, or missed only for what the baseline has too.
    pub fn has_nothing_new(&self) -> bool {
        match self {
            Self::Vulnerabilities { findings, .. } | Self::Licenses { findings, .. } => {
                findings.iter().all(|finding| finding.is_known)
            }
            _ => self.passed(),
        }
    }
}

/// Why a gate has nothing to judge, and rightly so.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Exemption {
    #[error("there is no pull request and no diff")]
    NoChange,
    #[error("there is no baseline with coverage")]
    NoEarlierCoverage,
    #[error("there is no baseline")]
    NoBaseline,
    #[error("no code changed, and there is no report")]
    NoCodeChanged,
}

/// The evidence that a gate needs and does not have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Lack {
    #[error("no line coverage was measured")]
    Lines,
    #[error("no branch coverage was measured")]
    Branches,
    #[error("there is no coverage of {}, where the baseline has some", some_folders(.0))]
    Components(Vec<String>),
    #[error("no path in the coverage is a file of the repository")]
    MappedPaths,
    #[error("there is no diff ({0})")]
    Diff(Why),
    #[error("{0}")]
    WholeDiff(Partial),
    #[error("there is no SBOM")]
    ScannedSbom,
    #[error("the SBOM was not scanned for vulnerabilities")]
    Scan,
    #[error("there is no SBOM")]
    Sbom,
    #[error("no scan reached {}", a_few(.0))]
    ScanOf(Vec<String>),
    #[error("no package of the SBOM states a licence")]
    Licenses,
}

impl Lack {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Lines => {
                "Run the tests with coverage, so that they write a report. Many runners write none after a failed test."
            }
            Self::Branches => "Turn on branch coverage in the coverage tool.",
            Self::Components(_) => {
                "Check that its tests write coverage. If it needs none, add it to ignore-coverage."
            }
            Self::ScanOf(_) => "Scan every SBOM, or exclude those that need no scan.",
            Self::Licenses => "Have the tool that writes it look up licences.",
            Self::MappedPaths => "Check out the sources in this job, and check root.",
            Self::Diff(_) | Self::WholeDiff(_) => {
                "Pass the whole change as diff, such as the output of git diff."
            }
            Self::ScannedSbom | Self::Scan => {
                "Have a scanner such as Grype, Trivy or osv-scanner write its findings as CycloneDX JSON."
            }
            Self::Sbom => "Have a tool such as Syft or cdxgen write one as CycloneDX or SPDX JSON.",
        }
    }
}
