//! A failed test, explained.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::key::CaseId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: Arc<str>,
    pub line: Option<u32>,
    /// Whether the forge has the file, so that a link to it works.
    pub is_committed: bool,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

impl Serialize for Location {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a failure is, whatever its message says. Baselines store it, as one string.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailureKind {
    /// Any failed check of the test's own.
    Assertion,
    /// The runner stopped the test at its time limit.
    Timeout,
    /// The process died.
    Crash,
    /// The report gives no reason.
    Unstated,
    /// The type of the root exception.
    #[serde(untagged)]
    Exception(Arc<str>),
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Assertion => "assertion",
            Self::Timeout => "timeout",
            Self::Crash => "crash",
            Self::Unstated => "unstated",
            Self::Exception(name) => name,
        })
    }
}

/// A run can hold many thousands. So failures share equal texts, and what is rare sits behind a pointer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// `None` for a failure that was not explained.
    pub kind: Option<FailureKind>,
    /// Whether it lies past the limit of failures that are explained, and is only counted.
    pub is_only_counted: bool,
    /// Whether the case stands for a file that did not load, and not for a test.
    pub did_not_load: bool,
    /// The runner's own words, on one line.
    pub message: Arc<str>,
    pub expectation: Arc<str>,
    pub observed: Arc<str>,
    /// Whether the runner gave two sides; else `expectation` is our sentence.
    pub two_sided: bool,
    /// The assertion's text, where the runner says only left and right.
    pub assertion: Option<Arc<str>>,
    pub location: Option<Location>,
    /// Numbered source lines around the location.
    pub snippet: Option<Arc<str>>,
    /// A step that fits the failure, where its kind proves one.
    pub advice: Option<Arc<str>>,
    pub rerun: Option<Box<str>>,
    pub clues: Option<Box<Clues>>,
    pub suspect: Option<Arc<Suspect>>,
    /// The test's own file, even where only its stack tells.
    pub test_file: Option<Arc<str>>,
    /// Equal for failures with one cause.
    pub fingerprint: u64,
    pub signature: Option<Signature>,
}

/// Equal for failures that look alike in a way that seldom comes by chance. They may still have two causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signature {
    /// Of what the observed value gains and loses.
    Difference(u64),
    /// Of the message of an error that shows in a test.
    Error(u64),
}

/// What else the report knows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// One line each: the assertion's own message, or where a value came from.
    pub notes: Vec<String>,
    /// Of long values: `-` is expected and `+` observed.
    pub diff: Option<String>,
    /// More of the runner's words, where the fields leave something out.
    pub excerpt: Option<String>,
    /// The test's further failures, on one line each.
    pub later: Vec<String>,
    /// The lines of the test's output that may tell why.
    pub output: Option<String>,
    pub attachments: Vec<PlacedAttachment>,
}

/// A screenshot, a trace or any other file that a test left.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedAttachment {
    /// May be empty.
    pub name: String,
    pub content: AttachmentContent,
    /// The shell command that opens it, where it needs a viewer.
    pub viewer: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttachmentContent {
    /// A path from the root, at which the walk saw a regular file.
    File(String),
    /// Never to be opened: a path from the root with no such file, a path outside it, or a URL.
    Elsewhere(String),
    /// The type is the report's claim.
    Inline { media_type: String, base64: String },
}

/// The changed hunk that most likely broke a test.
#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    /// Its first changed line.
    pub location: Location,
    /// Completes a sentence whose subject is the hunk: "changes `total`, which this test calls".
    pub reason: String,
    /// The lines around that change, each behind a `+`, a `-` or a space.
    pub hunk: String,
}

#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub case: CaseId,
    pub id: String,
    pub explanation: Arc<Explanation>,
}

/// Failures that one fix would mend.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    /// One index into the failures per distinct test.
    pub tests: Vec<usize>,
    /// How many failed cases it accounts for, legs and parent tests included.
    pub cases: usize,
}
