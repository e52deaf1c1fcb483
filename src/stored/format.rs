//! The shape of `evidence.json`, for writing and for reading.
//!
//! It is stored data: every release must open every earlier version. So a key that is added here
//! needs a default, and `tests/fixtures/baseline-v1` must keep opening.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Digest, History, Package, Ratio, StoredComponent, StoredSuite, Vulnerability};

/// Raise it only for a change that older releases would misread.
pub const VERSION: u64 = 1;

/// The two long lists are type parameters, so that a writer can make their items one at a time.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[serde(bound(
    deserialize = "Failures: Deserialize<'de> + Default, Files: Deserialize<'de> + Default"
))]
pub struct EvidenceFile<'a, Failures, Files> {
    pub version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub reports: Vec<StoredReport<'a>>,
    pub failures: Failures,
    pub coverage: Files,
    pub packages: Cow<'a, [Package]>,
    /// Those on no listed package too.
    pub vulnerabilities: Vec<Vulnerability>,
    pub test_components: Vec<CaseRun<'a>>,
    pub components: Cow<'a, [StoredComponent]>,
    /// Of the components that did not run. Their files are among `coverage`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub carried_tests: Cow<'a, [StoredSuite]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub carried_packages: Cow<'a, [Package]>,
    pub history: Cow<'a, History>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredReport<'a> {
    pub path: Cow<'a, str>,
    pub format: Cow<'a, str>,
    /// The byte-identical reports that it stands for.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub copies: Cow<'a, [String]>,
}

/// As much of a failure as a later run reads.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredFailure {
    pub id: Box<str>,
    pub kind: Option<Box<str>>,
    pub message: String,
    pub expectation: String,
    pub observed: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredFile<'a> {
    pub path: Cow<'a, str>,
    pub in_repository: bool,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub component: Cow<'a, str>,
    pub lines: Ratio,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub functions: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branches: Option<Ratio>,
    /// See [`super::line_map`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub line_map: String,
    /// Its component did not run, and these are an earlier run's figures.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
}

/// What the next so many entries of `ci-results.json` have in common, and what that file leaves out of each.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CaseRun<'a> {
    pub component: Cow<'a, str>,
    pub tests: usize,
    /// Index into `reports`.
    pub report: Option<usize>,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub host: Cow<'a, str>,
    /// Whether their `sourceFile` is a file of the repository.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_repository: bool,
    /// The usual time of each; none where their report has no times.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub millis: Cow<'a, [u32]>,
    /// Of the ids that blanking changed, by their place among these entries.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<usize, Digest>,
}
