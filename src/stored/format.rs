//! The shape of `evidence.json`, for writing and for reading.
//!
//! It is stored data: every release must open every earlier version. So a key that is added here
//! needs a default, and `tests/fixtures/baseline-v1` must keep opening.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::model::{History, Package, Ratio, Vulnerability};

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
    pub test_components: Vec<ComponentRun>,
    pub history: Cow<'a, History>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredReport<'a> {
    pub path: Cow<'a, str>,
    pub format: Cow<'a, str>,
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
}

/// The next so many entries of `ci-results.json` belong to this component.
#[derive(Serialize, Deserialize)]
pub struct ComponentRun {
    pub component: String,
    pub tests: usize,
}
