//! Each failure with its standing, and the order in which their causes are shown.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blank::blank_fields;
use crate::model::{CaseId, Cause, Change, Explanation, Failure, Flakiness, Standing};

pub struct FailureView {
    pub id: String,
    pub explanation: Arc<Explanation>,
    pub standing: Standing,
}

blank_fields!(FailureView { id, explanation } no_text { standing });

impl FailureView {
    /// How it stands to the baseline and the diff, in a few words each.
    pub fn tags(&self) -> Vec<String> {
        let Standing {
            change,
            flakiness,
            in_changed_code,
            ..
        } = &self.standing;
        let mut tags = Vec::new();
        match (change, flakiness) {
            (None, _) => {}
            (_, Some(Flakiness { failed, runs })) => {
                tags.push(format!(
                    "flaky: failed {failed} of the last {runs} base runs"
                ));
            }
            (Some(Change::Existing), _) => tags.push("already failing".into()),
            (Some(_), _) => tags.push("new".into()),
        }
        if *in_changed_code {
            tags.push("in changed code".into());
        }
        tags
    }
}

pub fn with_standings(
    failures: Vec<Failure>,
    mut standings: FxHashMap<CaseId, Standing>,
) -> Vec<FailureView> {
    let views = failures.into_iter().map(|failure| FailureView {
        standing: standings.remove(&failure.case).unwrap_or_default(),
        id: failure.id,
        explanation: failure.explanation,
    });
    views.collect()
}

/// Lower comes first: what this change broke, then what it touched.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Urgency {
    change: Change,
    is_untouched: bool,
}

/// Among equally urgent causes, the one that breaks the most tests comes first.
pub fn by_urgency(mut causes: Vec<Cause>, failures: &[FailureView]) -> Vec<Cause> {
    let urgency = |at: &usize| {
        let standing = &failures[*at].standing;
        Urgency {
            change: standing.change.unwrap_or(Change::New),
            is_untouched: !standing.in_changed_code,
        }
    };
    for cause in &mut causes {
        cause.tests.sort_by_key(urgency);
    }
    causes.sort_by_key(|cause| (urgency(&cause.tests[0]), Reverse(cause.tests.len())));
    causes
}
