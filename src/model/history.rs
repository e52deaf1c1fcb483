//! The base branch's last runs, oldest first. Each baseline hands them to the next.

use serde::{Deserialize, Serialize};

use super::ratio::Ratio;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Line coverage of each run that measured it.
    pub coverage: Vec<Ratio>,
    /// Only tests that failed in one of those runs.
    pub tests: Vec<TestRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestRecord {
    pub component: String,
    pub id: String,
    /// A letter per run: `P` passed, `F` failed.
    pub record: String,
}
