//! Why a report was not read.

use std::fmt::Display;

#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    /// Completes a sentence that opens with the file's path.
    pub cause: String,
    pub remedy: &'static str,
    pub line: Option<usize>,
}

impl Rejection {
    pub fn new(cause: impl Into<String>, remedy: &'static str) -> Self {
        Self {
            cause: cause.into(),
            remedy,
            line: None,
        }
    }

    /// `place` is such as "inside <testcase>".
    pub fn cut_short(place: impl Display) -> Self {
        Self::new(
            format!("ends early, {place}"),
            "The process that wrote it probably died; see its log.",
        )
    }

    pub fn empty() -> Self {
        Self {
            cause: "is empty".into(),
            ..Self::cut_short("")
        }
    }

    pub fn malformed(syntax: &str, fault: impl Display) -> Self {
        Self::new(
            format!(
                "is not valid {syntax}: {}",
                crate::text::shorten(&fault.to_string(), 200)
            ),
            "Check that nothing else wrote to this file, such as a second runner or a log.",
        )
    }

    pub fn impossible(what: &str, value: &str) -> Self {
        Self::new(
            format!(
                "states an impossible {what}, {:?}",
                crate::text::shorten(value, 60)
            ),
            "Check the tool that wrote it, and any step that edits the file afterwards.",
        )
    }

    pub fn too_large(limit: impl Display) -> Self {
        Self::new(
            format!("is past the limit of {limit}"),
            "Split it into several reports, or leave it out with `exclude`.",
        )
    }

    pub fn not_a_report() -> Self {
        Self::new(
            "is not in a report format that debrief reads",
            "Check the path, and the runner's flag for writing a report.",
        )
    }

    pub fn unsupported_sbom() -> Self {
        Self::new(
            "is an SBOM in a format or version that debrief does not read",
            "Have the tool write CycloneDX 1.3 to 1.7 or SPDX 2.2 or 2.3, as JSON.",
        )
    }

    /// Places the fault at a byte of `text`, unless it has a line already.
    pub fn at(self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.trim_end().len())];
        let line = self
            .line
            .unwrap_or_else(|| memchr::memchr_iter(b'\n', before).count() + 1);
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn sentence(&self, path: &str) -> String {
        match self.line {
            Some(line) => format!("{path} {} (line {line}).", self.cause),
            None => format!("{path} {}.", self.cause),
        }
    }
}

impl From<std::io::Error> for Rejection {
    fn from(error: std::io::Error) -> Self {
        Self::new(
            format!("cannot be read: {error}"),
            "Check the file and its permissions.",
        )
    }
}
