//! A failed test, explained.

use std::fmt;

use serde::Serialize;

use super::key::CaseId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: String,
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

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The runner's own words, on one line.
    pub message: String,
    pub expectation: String,
    pub observed: String,
    /// Whether the runner gave two sides; else `expectation` is our sentence.
    pub two_sided: bool,
    /// Of multi-line values: `-` is expected and `+` observed.
    pub diff: Option<String>,
    /// The assertion's text, where the runner says only left and right.
    pub assertion: Option<String>,
    pub location: Option<Location>,
    /// Numbered source lines around the location.
    pub snippet: Option<String>,
    /// More of the runner's words, where the fields above leave something out.
    pub excerpt: Option<String>,
    pub advice: String,
    pub rerun: Option<String>,
    /// The test's own file, where only its stack tells.
    pub test_file: Option<String>,
    /// Equal for failures with one cause.
    pub fingerprint: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub case: CaseId,
    pub id: String,
    pub explanation: Explanation,
}

/// Failures that one fix would mend.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    /// One index into the failures per distinct test.
    pub tests: Vec<usize>,
    /// The matrix legs on which the first test failed, if it ran on several.
    pub legs: Vec<String>,
    /// How many failed cases it accounts for, legs and parent tests included.
    pub cases: usize,
}
