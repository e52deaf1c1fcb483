//! A failed test, explained.

use std::fmt;

use serde::{Deserialize, Serialize};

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

impl Explanation {
    pub fn resolution(&self) -> String {
        match &self.rerun {
            Some(command) => format!("{} Rerun: {command}", self.advice),
            None => self.advice.clone(),
        }
    }

    /// The labelled fields, as every plain-text output shows them.
    pub fn fields_with(&self, resolution: String) -> Vec<(&'static str, String)> {
        let fields = [
            ("Expectation", Some(self.expectation.clone())),
            ("Observed", Some(self.observed.clone())),
            ("Assertion", self.assertion.clone()),
            ("Location", self.location.as_ref().map(Location::to_string)),
            ("Resolution", Some(resolution)),
        ];
        fields
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?)))
            .collect()
    }

    pub fn labelled(&self) -> String {
        let lines = self
            .fields_with(self.resolution())
            .into_iter()
            .map(|(label, value)| format!("{label}: {value}"));
        lines
            .chain(self.diff.clone())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// How a failure stands to the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Flaky,
    Existing,
}

#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// Indices into `Run::suites` and that suite's cases.
    pub suite: usize,
    pub case: usize,
    pub id: String,
    pub explanation: Explanation,
    pub change: Option<Change>,
    /// Whether the baseline has it failing too.
    pub known: bool,
    /// For a flaky one: how often it failed on the base branch, and in how many runs.
    pub record: Option<(usize, usize)>,
    pub in_changed_code: bool,
}

/// Failures that one fix would mend.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    /// One index into `Run::failures` per distinct test; the first speaks for all.
    pub tests: Vec<usize>,
    /// The matrix legs on which the first test failed, if it ran on several.
    pub legs: Vec<String>,
    /// How many failed cases it accounts for, legs and parent tests included.
    pub cases: usize,
}
