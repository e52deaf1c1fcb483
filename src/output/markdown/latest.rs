//! `latest.md`: every test that did not pass, by outcome and by folder.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use minijinja::Value;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::overview::{Extent, Overview};
use super::templates::Templates;
use crate::model::Outcome;
use crate::text::{first_line, shorten};
use crate::view::{ErrorView, ExplanationValues, FailureView, Test, View};

const MAX_ID_BYTES: usize = 1_200;
const MAX_ERROR_BYTES: usize = 1_000;
const MAX_SKIP_REASON_BYTES: usize = 200;
const TESTS_PER_TASK: usize = 16;

#[derive(Serialize)]
struct Latest<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    name: Option<&'a str>,
    /// Rendered already, in parallel, and with no need to hold a million sets of values at once.
    tests: Value,
}

pub fn latest(out: impl Write, view: &View, templates: &Templates) -> Result<()> {
    let _watch = templates.watch(view.verdict.summary.total);
    let (groups, overview) = rayon::join(
        || groups(view, templates),
        || Overview::new(view, Extent::Full),
    );
    let groups = groups?;
    templates.write(out, "latest.md.j2", &Latest { overview, groups })
}

fn groups<'a>(view: &'a View, templates: &Templates) -> Result<Vec<Group<'a>>> {
    let render = |values: TestValues| templates.render("test.md.j2", &values);
    let mut groups = Vec::new();
    if !view.verdict.errors.is_empty() {
        let errors = view.verdict.errors.iter().map(TestValues::of_error);
        groups.push(Group {
            name: None,
            tests: Value::from_safe_string(errors.map(render).collect::<Result<_>>()?),
        });
    }
    let sections = sections(view);
    let rendered = sections.par_iter().map(|section| {
        let entries = section.entries.par_iter().with_min_len(TESTS_PER_TASK);
        let tests = entries.map(|entry| render(TestValues::of(view, entry)));
        Ok(Group {
            name: section.group,
            tests: Value::from_safe_string(tests.collect::<Result<_>>()?),
        })
    });
    groups.extend(rendered.collect::<Result<Vec<_>>>()?);
    Ok(groups)
}

/// The listed tests of one outcome and one folder.
struct Section<'a> {
    outcome: Outcome,
    group: Option<&'a str>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    test: Test<'a>,
    /// The earlier failure that has the same cause.
    same_as: Option<&'a FailureView>,
}

/// The worst outcome first, and within it the failures in changed code.
fn sections(view: &View) -> Vec<Section<'_>> {
    let mut grouped = BTreeMap::<_, Vec<Entry>>::new();
    let mut has_said_limit = false;
    for test in view.listed_tests() {
        if test
            .failure
            .is_some_and(|failure| failure.explanation.is_only_counted)
        {
            if has_said_limit {
                continue;
            }
            has_said_limit = true;
        }
        let key = (test.case.outcome, view.about.group(test.source));
        grouped.entry(key).or_default().push(Entry {
            test,
            same_as: None,
        });
    }
    let is_untouched = |entry: &Entry| {
        entry
            .test
            .failure
            .is_none_or(|failure| !failure.standing.in_changed_code)
    };
    let sections = grouped.into_iter().map(|((outcome, group), mut entries)| {
        entries.sort_by_key(is_untouched);
        Section {
            outcome,
            group,
            entries,
        }
    });
    let mut sections: Vec<_> = sections.collect();
    sections.sort_by_key(|section| (Reverse(section.outcome), is_untouched(&section.entries[0])));
    let mut first_of_cause = FxHashMap::default();
    for entry in sections.iter_mut().flat_map(|section| &mut section.entries) {
        if let Some(failure) = entry.test.failure {
            let cause = failure.explanation.fingerprint;
            entry.same_as = first_of_cause.get(&cause).copied();
            first_of_cause.entry(cause).or_insert(failure);
        }
    }
    sections
}

#[derive(Serialize)]
struct TestValues<'a> {
    status: &'static str,
    id: String,
    source: &'a str,
    /// Of an error or a skip.
    #[serde(skip_serializing_if = "str::is_empty")]
    message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    last_words: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<ExplanationValues<'a>>,
    /// The entry to paste, for a flaky failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    quarantine: Option<String>,
    /// The id of the first test with this cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<Cow<'a, str>>,
    /// Whether its values are not those of that test.
    differs: bool,
}

impl<'a> TestValues<'a> {
    fn of(view: &View, Entry { test, same_as }: &Entry<'a>) -> Self {
        let message = match test.case.outcome {
            Outcome::Fail => "".into(),
            Outcome::Error => shorten(first_line(test.case.message()), MAX_ERROR_BYTES),
            _ => shorten(first_line(test.case.message()), MAX_SKIP_REASON_BYTES),
        };
        Self {
            status: status(test.case.outcome),
            id: shorten(&test.id(), MAX_ID_BYTES).into(),
            source: test.source,
            message,
            remedy: None,
            last_words: "",
            tags: match test.failure {
                Some(failure) => failure.tags(),
                None if test.case.flaky => vec!["flaky".into()],
                None => Vec::new(),
            },
            failure: test
                .failure
                .map(|failure| failure.explanation.values(&view.about)),
            quarantine: test
                .failure
                .and_then(|failure| failure.quarantine_entry(&view.about)),
            same_as: same_as.map(|first| shorten(&first.id, MAX_ID_BYTES)),
            differs: same_as
                .zip(test.failure)
                .is_some_and(|(first, failure)| !failure.has_values_of(first)),
        }
    }

    fn of_error(error: &'a ErrorView) -> Self {
        Self {
            status: status(Outcome::Error),
            id: shorten(&error.id, MAX_ID_BYTES).into(),
            source: &error.source,
            message: error.short_message(),
            remedy: Some(&error.remedy),
            last_words: &error.last_words,
            tags: Vec::new(),
            failure: None,
            quarantine: None,
            same_as: None,
            differs: false,
        }
    }
}

fn status(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => "PASS",
        Outcome::Skip => "SKIP",
        Outcome::Invalid => "INVALID",
        Outcome::Fail => "FAIL",
        Outcome::Error => "ERROR",
    }
}
