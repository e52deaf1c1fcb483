//! Why a report was not read.

use thiserror::Error;

/// Each message completes a sentence that opens with the file's path.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum Rejection {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is empty")]
    Empty,
    /// Holds the place, such as "inside <testcase>".
    #[error("ends early, {0}")]
    CutShort(String),
    /// Holds the place, as `CutShort` does.
    #[error("starts a second document {0}")]
    StartsOver(String),
    /// Holds the source file of the LCOV record.
    #[error("has no end_of_record for {0}")]
    UnfinishedRecord(String),
    #[error("is not valid {syntax}: {fault}")]
    Malformed { syntax: &'static str, fault: String },
    #[error("states an impossible {what}, {value:?}")]
    Impossible { what: &'static str, value: String },
    #[error("declares XML entities, which debrief never expands")]
    DeclaresEntities,
    #[error("is past the limit of {0}")]
    TooLarge(ReportLimit),
    #[error("is not in a report format that debrief reads")]
    NotAReport,
    #[error("is an SBOM in a format or version that debrief does not read")]
    UnsupportedSbom,
    #[error("holds test results from {format}, in a format that debrief does not read")]
    UnsupportedTests {
        format: &'static str,
        remedy: &'static str,
    },
    #[error("holds coverage from {format}, in a format that debrief does not read")]
    UnsupportedCoverage {
        format: &'static str,
        remedy: &'static str,
    },
    #[error("{fault} (line {line})")]
    AtLine { line: usize, fault: Box<Rejection> },
}

/// What one report may not exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum ReportLimit {
    #[error("2 GiB")]
    Bytes,
    #[error("256 MiB for a file in UTF-16")]
    Utf16Bytes,
    #[error("400 MiB for one record")]
    RecordBytes,
    #[error("100 nested levels")]
    Nesting,
    #[error("4,000,000 measured lines")]
    MeasuredLines,
    #[error("16,000,000 branches and functions")]
    Points,
    #[error("1,000,000 source files")]
    SourceFiles,
    #[error("5,000,000 test cases")]
    Cases,
    #[error("1,000,000 packages or findings")]
    Packages,
}

impl Rejection {
    pub fn sentence(&self, path: &str) -> String {
        format!("{path} {self}.")
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => "Check the file and its permissions.",
            Self::Empty | Self::CutShort(_) | Self::UnfinishedRecord(_) => {
                "The process that wrote it probably died; see its log."
            }
            Self::StartsOver(_) => {
                "One run probably died, and the next appended to its file; see their logs."
            }
            Self::Malformed { .. } => {
                "Check that nothing else wrote to this file, such as a second runner or a log."
            }
            Self::Impossible { .. } => {
                "Check the tool that wrote it, and any step that edits the file afterwards."
            }
            Self::DeclaresEntities => "No runner writes those: find out where this file came from.",
            Self::TooLarge(ReportLimit::RecordBytes) => {
                "Have the runner keep less of the tests' output, or leave the file out with `exclude`."
            }
            Self::TooLarge(_) => "Split it into several reports, or leave it out with `exclude`.",
            Self::NotAReport => "Check the path, and the runner's flag for writing a report.",
            Self::UnsupportedSbom => {
                "Have the tool write CycloneDX 1.3 to 1.7 or SPDX 2.2 or 2.3, as JSON."
            }
            Self::UnsupportedTests { remedy, .. } | Self::UnsupportedCoverage { remedy, .. } => {
                remedy
            }
            Self::AtLine { fault, .. } => fault.remedy(),
        }
    }

    /// Places the fault on a line, unless it has one already.
    pub fn on_line(self, line: usize) -> Self {
        match self {
            Self::AtLine { .. } => self,
            fault => Self::AtLine {
                line,
                fault: Box::new(fault),
            },
        }
    }

    /// Moves the fault down, for a text that was only a part of its file.
    pub fn below(self, lines: usize) -> Self {
        match self {
            Self::AtLine { line, fault } => Self::AtLine {
                line: lines + line,
                fault,
            },
            unplaced => unplaced,
        }
    }

    /// Whether more text could have mended it.
    pub fn is_cut_short(&self) -> bool {
        match self {
            Self::AtLine { fault, .. } => fault.is_cut_short(),
            fault => matches!(fault, Self::CutShort(_)),
        }
    }

    /// Places the fault at a byte of `text`, unless it has a line already.
    pub fn at(self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.trim_end().len())];
        self.on_line(memchr::memchr_iter(b'\n', before).count() + 1)
    }
}

impl From<std::io::Error> for Rejection {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_given_stands_and_the_remedy_is_the_faults() {
        let fault = Rejection::CutShort("inside <a>".into());
        let placed = fault.clone().at("one\ntwo\n\n", 9).on_line(7);
        assert_eq!(
            placed.sentence("a.xml"),
            "a.xml ends early, inside <a> (line 2)."
        );
        assert_eq!(placed.remedy(), fault.remedy());
    }
}
