//! The verdict, in words.

use schemars::JsonSchema;
use serde::Serialize;

use super::blank::blank_fields;
use super::{excuses, gates};
use crate::model::{Code, Problem, Status, Summary, Topic};
use crate::verdict::{Ruling, Verdict};

const MAX_FILES_OF_ISSUE: usize = 20;

pub struct VerdictView {
    pub status: Status,
    pub summary: Summary,
    /// Why a run that did not pass exits with 0.
    pub forgiven: Option<&'static str>,
    /// Why a failed run is not forgiven, though the settings ask for that.
    pub not_forgiven: Option<String>,
    pub errors: Vec<ErrorView>,
    /// `None` where validation is skipped.
    pub issues: Option<Vec<IssueView>>,
    pub gates: Vec<GateView>,
    /// Vulnerabilities that the user accepts, in order of id.
    pub accepted: Vec<String>,
}

/// One reason why the evidence cannot be trusted.
pub struct ErrorView {
    pub code: Code,
    pub id: String,
    /// The file concerned, or `.`.
    pub source: String,
    pub headline: String,
    pub message: String,
    pub remedy: String,
    /// The test command's, where its ending is the error. Else empty.
    pub last_words: String,
}

/// Something odd about the evidence that does not change the status by itself.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Issue")]
pub struct IssueView {
    #[serde(skip)]
    pub code: Code,
    /// Such as `duplicate-id` or `observe.report_unread`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// The test concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub files: Vec<String>,
    pub message: String,
}

/// A threshold that was set, and how the run stands to it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Gate")]
pub struct GateView {
    /// The name of its setting.
    pub name: &'static str,
    /// The folder that it holds for, unless it is a top-level gate. Empty for the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    pub passed: bool,
    pub message: String,
    /// False where there was nothing to apply it to.
    #[serde(skip)]
    pub applied: bool,
    /// The name, and the folder if it has one.
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub topic: Topic,
}

blank_fields!(VerdictView { not_forgiven, errors, issues, gates, accepted } no_text { status, summary, forgiven });
blank_fields!(ErrorView {
    id,
    source,
    headline,
    message,
    remedy, last_words } no_text { code });
blank_fields!(IssueView { id, files, message } no_text { code, kind });
blank_fields!(GateView { scope, message, label } no_text { name, passed, applied, topic });

impl VerdictView {
    pub(super) fn new(verdict: &Verdict) -> Self {
        let issues = verdict.issues.as_ref();
        Self {
            status: verdict.status(),
            summary: verdict.summary(),
            forgiven: verdict.excuse().map(excuses::excuse),
            not_forgiven: verdict.refusal().map(excuses::refusal),
            errors: verdict.errors.iter().map(ErrorView::new).collect(),
            issues: issues.map(|issues| issues.iter().map(IssueView::new).collect()),
            gates: verdict.gates.iter().map(GateView::new).collect(),
            accepted: verdict.accepted.clone(),
        }
    }

    pub fn issues(&self) -> &[IssueView] {
        self.issues.as_deref().unwrap_or_default()
    }
}

impl ErrorView {
    /// What another program said can be long, and comes last in a message.
    const MAX_MESSAGE_BYTES: usize = 700;

    fn new(problem: &Problem) -> Self {
        Self {
            code: problem.code(),
            id: problem.id(),
            source: problem.files().first().map_or(".", String::as_str).into(),
            headline: problem.headline(),
            message: problem.to_string(),
            remedy: problem.remedy(),
            last_words: problem.last_words().into(),
        }
    }

    pub fn short_message(&self) -> std::borrow::Cow<'_, str> {
        crate::text::shorten(&self.message, Self::MAX_MESSAGE_BYTES)
    }

    /// The cause and the way out.
    pub fn full_message(&self) -> String {
        format!("{} {}", self.short_message(), self.remedy)
    }

    /// The same, and the test command's last words on lines of their own.
    pub fn with_last_words(&self) -> String {
        let lines = format!("{}\n{}", self.full_message(), self.last_words);
        lines.trim_end().into()
    }
}

impl IssueView {
    fn new(problem: &Problem) -> Self {
        Self {
            code: problem.code(),
            kind: problem.code().id(),
            id: match problem {
                Problem::DuplicateId { id, .. } => Some(id.clone()),
                _ => None,
            },
            files: problem
                .files()
                .iter()
                .take(MAX_FILES_OF_ISSUE)
                .cloned()
                .collect(),
            message: format!("{problem} {}", problem.remedy()),
        }
    }
}

impl GateView {
    fn new(ruling @ Ruling { gate, reading }: &Ruling) -> Self {
        Self {
            name: gate.limit.name(),
            scope: gate.scope.clone(),
            label: gate.to_string(),
            topic: gate.limit.topic(),
            passed: reading.passed(),
            message: gates::message(ruling),
            applied: reading.is_applied(),
        }
    }
}
