//! Tests and failures, as the templates see them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Few;
use crate::model::{Cause, Failure, Outcome, RunError};
use crate::report::listing::{self, Test};
use crate::report::{Subject, headline};
use crate::text::{first_line, shorten};

const MAX_ID_BYTES: usize = 300;

/// A listed test, and the earlier failure that has the same cause.
pub type Member<'a> = (Test<'a>, Option<&'a Failure>);

/// The listed tests by outcome, the worst first, and within that by group.
pub fn sections<'a>(subject: &Subject<'a>) -> Vec<(Option<&'a str>, Vec<Member<'a>>)> {
    let mut groups = BTreeMap::<_, Vec<Member>>::new();
    for test in listing::listed(subject) {
        groups
            .entry((Reverse(test.case.outcome), subject.group(test.source)))
            .or_default()
            .push((test, None));
    }
    let is_untouched =
        |(test, _): &Member| test.failure.is_none_or(|failure| !failure.in_changed_code);
    let mut sections: Vec<_> = groups.into_iter().collect();
    sections
        .iter_mut()
        .for_each(|(_, members)| members.sort_by_key(is_untouched));
    sections.sort_by_key(|((outcome, _), members)| (*outcome, is_untouched(&members[0])));
    let mut firsts = FxHashMap::default();
    for (test, first) in sections.iter_mut().flat_map(|(_, members)| members) {
        if let Some(failure) = test.failure {
            *first = Some(
                *firsts
                    .entry(failure.explanation.fingerprint)
                    .or_insert(failure),
            )
            .filter(|first| !std::ptr::eq(*first, failure));
        }
    }
    sections
        .into_iter()
        .map(|((_, group), members)| (group, members))
        .collect()
}

#[derive(Serialize)]
pub struct TestView<'a> {
    status: &'static str,
    id: String,
    source: &'a str,
    /// Of an error or a skip.
    #[serde(skip_serializing_if = "str::is_empty")]
    message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<FailureView<'a>>,
    /// The id of the first test with this cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<Cow<'a, str>>,
}

impl<'a> TestView<'a> {
    pub fn of(subject: &Subject, (test, first): &Member<'a>) -> Self {
        let message = if test.failure.is_some() {
            ""
        } else {
            first_line(test.case.message())
        };
        Self {
            status: ["PASS", "SKIP", "INVALID", "FAIL", "ERROR"][test.case.outcome as usize],
            id: shorten(&test.id(), 4 * MAX_ID_BYTES).into(),
            source: test.source,
            message: shorten(
                message,
                if test.case.outcome == Outcome::Error {
                    1_000
                } else {
                    200
                },
            ),
            remedy: None,
            tags: test.failure.map_or_else(
                || Vec::from_iter(test.case.flaky.then(|| "flaky".into())),
                headline::standing,
            ),
            failure: test
                .failure
                .map(|failure| FailureView::of(subject, failure)),
            same_as: first.map(|first| shorten(&first.id, 4 * MAX_ID_BYTES)),
        }
    }

    pub fn of_error(
        RunError {
            id,
            source,
            message,
            remedy,
        }: &'a RunError,
    ) -> Self {
        let (id, message, remedy) = (id.clone(), message.into(), Some(remedy.as_str()));
        Self {
            status: "ERROR",
            id,
            source,
            message,
            remedy,
            tags: Vec::new(),
            failure: None,
            same_as: None,
        }
    }
}

#[derive(Serialize)]
struct FailureView<'a> {
    expectation: &'a str,
    observed: &'a str,
    two_sided: bool,
    assertion: Option<&'a str>,
    location: Option<String>,
    link: Option<String>,
    advice: &'a str,
    rerun: Option<&'a str>,
    diff: Option<&'a str>,
    snippet: Option<&'a str>,
    excerpt: Option<&'a str>,
}

impl<'a> FailureView<'a> {
    fn of(subject: &Subject, Failure { explanation, .. }: &'a Failure) -> Self {
        let location = explanation.location.as_ref();
        let linkable = location.filter(|location| location.is_committed);
        Self {
            expectation: &explanation.expectation,
            observed: &explanation.observed,
            two_sided: explanation.two_sided,
            assertion: explanation.assertion.as_deref(),
            location: location.map(ToString::to_string),
            link: linkable.and_then(|location| {
                subject.link(&location.path, location.line.map(|line| format!("L{line}")))
            }),
            advice: &explanation.advice,
            rerun: explanation.rerun.as_deref(),
            diff: explanation.diff.as_deref(),
            snippet: explanation.snippet.as_deref(),
            excerpt: explanation.excerpt.as_deref(),
        }
    }
}

#[derive(Serialize)]
pub struct CauseView<'a> {
    id: Cow<'a, str>,
    tags: Vec<String>,
    failure: FailureView<'a>,
    /// For a table's row.
    brief: Cow<'a, str>,
    /// How many tests have this cause, and the ids of those after the first.
    tests: usize,
    others: Few<Cow<'a, str>>,
}

impl<'a> CauseView<'a> {
    pub fn of(subject: &Subject<'a>, cause: &Cause) -> Self {
        let failures = &subject.run.failures;
        let first = &failures[cause.tests[0]];
        Self {
            id: shorten(&first.id, MAX_ID_BYTES),
            tags: headline::reach(subject.run, cause),
            failure: FailureView::of(subject, first),
            brief: shorten(&first.explanation.observed, 80),
            tests: cause.tests.len(),
            others: Few::of(
                cause.tests[1..]
                    .iter()
                    .map(|at| shorten(&failures[*at].id, MAX_ID_BYTES)),
                5,
            ),
        }
    }
}
