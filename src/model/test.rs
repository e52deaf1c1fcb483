//! Test cases, as a report states them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::digest::Digest;

/// Stands between the class and the name in a test's id.
pub const ID_SEPARATOR: &str = " › ";

/// How a test ended. Variants run from best to worst.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Pass,
    Skip,
    Invalid,
    Fail,
    Error,
}

/// One record of one test. A run can hold millions, so all that a pass lacks sits behind `detail`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub name: Box<str>,
    pub outcome: Outcome,
    pub flaky: bool,
    /// Where the test is declared.
    pub line: Option<u32>,
    pub seconds: Option<f32>,
    pub detail: Option<Box<Detail>>,
}

impl Case {
    pub fn new(name: impl Into<Box<str>>, outcome: Outcome) -> Self {
        Self {
            name: name.into(),
            outcome,
            ..Self::default()
        }
    }

    pub fn failed(&self) -> bool {
        self.outcome == Outcome::Fail
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn message(&self) -> &str {
        self.detail.as_ref().map_or("", |detail| &detail.message)
    }
}

/// What the runner said of a failure or a skip. Any field may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    pub message: String,
    /// The exception's type.
    pub kind: String,
    /// The body: usually the message again, and a stack trace.
    pub text: String,
    /// The end of what the test printed.
    pub output: String,
    /// Expected and actual, where the format has fields for them.
    pub sides: Option<(String, String)>,
    /// Where it failed, where the format has fields for that.
    pub file: String,
    pub line: Option<u32>,
    /// The test's further failures: soft assertions, or a teardown after a failed body.
    pub later: Vec<LaterFailure>,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LaterFailure {
    pub message: String,
    pub kind: String,
    pub text: String,
}

/// A screenshot, a trace or a log that a failed test left.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    /// Empty where the report gives none.
    pub name: String,
    pub content: Attached,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attached {
    /// As stated, behind any folder that the format implies. It may be absolute, or a URL; a
    /// relative one most often starts at the report's folder.
    Path(String),
    Inline {
        media_type: String,
        base64: String,
    },
}

/// Neighbouring cases that share a class, a file and their enclosing suites.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suite {
    /// What precedes each case's name in its id; empty where the names stand alone.
    pub scope: String,
    pub class: String,
    pub file: String,
    /// The enclosing suites' names, outermost first.
    pub ancestors: Arc<[String]>,
    /// Tells apart runs of one test within a report: Playwright puts the browser here.
    pub host: String,
    /// The number of the innermost enclosing suite in its report. Two may have one name.
    pub element: usize,
    pub cases: Vec<Case>,
    /// Of the ids that blanking has changed, as they were, by the index of their case.
    pub digests: Vec<(usize, Digest)>,
}

impl Suite {
    pub fn id(&self, case: &Case) -> String {
        let mut id = String::with_capacity(self.scope.len() + ID_SEPARATOR.len() + case.name.len());
        self.write_id(case, &mut id);
        id
    }

    /// Replaces `id` with the case's id, reusing its allocation.
    pub fn write_id(&self, case: &Case, id: &mut String) {
        id.clear();
        if !self.scope.is_empty() {
            id.push_str(&self.scope);
            id.push_str(ID_SEPARATOR);
        }
        id.push_str(if case.name.is_empty() {
            "(unnamed)"
        } else {
            &case.name
        });
    }
}

/// A report's own word that its cases do not tell the whole story.
#[derive(Clone, Debug, PartialEq)]
pub struct Crash {
    /// The suite or package concerned; empty for the whole run.
    pub scope: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestReport {
    /// The name that the writer gave its report, such as `jest tests`.
    pub producer: String,
    /// When the run began, where the report says.
    pub started: Option<jiff::Timestamp>,
    pub suites: Vec<Suite>,
    pub crashes: Vec<Crash>,
}

impl TestReport {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }
}
