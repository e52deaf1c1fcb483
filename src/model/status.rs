//! The status of a run, and its counts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::test::Outcome;

/// The verdict. Variants run from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    #[default]
    Error,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Error => 2,
        }
    }
}

/// How many entries have each status.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub errored: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub invalid: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped: usize,
    /// Among the passed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub flaky: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    pub fn add(&mut self, outcome: Outcome, flaky: bool) {
        self.total += 1;
        self.flaky += usize::from(flaky && outcome == Outcome::Pass);
        match outcome {
            Outcome::Pass => self.passed += 1,
            Outcome::Skip => self.skipped += 1,
            Outcome::Invalid => self.invalid += 1,
            Outcome::Fail => self.failed += 1,
            Outcome::Error => self.errored += 1,
        }
    }

    /// Each cause of an error is an entry beside the tests.
    pub fn with_errors(self, count: usize) -> Self {
        Self {
            total: self.total + count,
            errored: self.errored + count,
            ..self
        }
    }
}

impl std::ops::AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.passed += other.passed;
        self.failed += other.failed;
        self.errored += other.errored;
        self.invalid += other.invalid;
        self.skipped += other.skipped;
        self.flaky += other.flaky;
    }
}
