//! A test as a baseline keeps it. Those that did not run are handed on in this form.

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::test::Outcome;

/// Neighbouring cases that share their origin.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StoredSuite {
    pub component: String,
    /// `None` where only the report is known.
    pub file: Option<String>,
    /// Whether the repository is known to have had that file.
    pub in_repository: bool,
    /// `None` in a baseline of the first release, which did not store it.
    pub leg: Option<Leg>,
    pub cases: Vec<StoredCase>,
}

/// One of the settings in which a test runs, such as a system, a version or a browser.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Leg {
    pub report: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub host: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredCase {
    pub id: Box<str>,
    pub status: Outcome,
    /// Its usual time on the base branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub millis: Option<u32>,
    /// Of a failure, where it is known: what tells it from a failure for another reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Box<str>>,
    /// Of the id as the report stated it, where blanking changed that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
}

/// A component that has tests or coverage, as it was when they were measured.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StoredComponent {
    pub path: String,
    /// Of its files' blob ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_sbom: bool,
}

impl StoredSuite {
    /// Whether any of its tests passed or failed.
    pub fn ran(&self) -> bool {
        self.cases.iter().any(|case| case.status.ran())
    }
}

impl Outcome {
    pub fn ran(self) -> bool {
        matches!(self, Self::Pass | Self::Fail)
    }
}
