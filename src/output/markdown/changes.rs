//! What became of the tests since the baseline, and how long they took, as the templates see it.

use std::borrow::Cow;

use serde::Serialize;

use super::lists::{Few, Labelled, labelled, short_name};
use crate::model::Changes;
use crate::view::{View, phrases};

const SLOWEST_TESTS: usize = 5;

#[derive(Serialize)]
pub struct ChangeValues<'a> {
    commit: Option<&'a str>,
    lists: Vec<Labelled<'a>>,
    /// The distinct reasons of the newly skipped tests.
    skip_reasons: Few<Cow<'a, str>>,
}

impl<'a> ChangeValues<'a> {
    pub fn of(Changes { commit, tests, .. }: &'a Changes, rows: usize) -> Self {
        let skipped = tests.newly_skipped.iter().map(|skip| &skip.id).collect();
        let lists = [
            ("removed", Vec::from_iter(&tests.removed)),
            ("newly skipped", skipped),
            ("not run", Vec::from_iter(&tests.missing)),
            ("fixed", Vec::from_iter(&tests.fixed)),
            ("added", Vec::from_iter(&tests.added)),
            ("moved or renamed", Vec::from_iter(&tests.moved)),
        ];
        let reasons = phrases::skip_reasons(&tests.newly_skipped).into_iter();
        Self {
            commit: commit.as_deref().map(phrases::short_commit),
            lists: labelled(lists, rows),
            skip_reasons: Few::of(reasons.map(short_name), rows),
        }
    }
}

#[derive(Serialize)]
pub struct TimeValues {
    total: String,
    slowest: Vec<Timed>,
    slower: Few<Timed>,
}

#[derive(Serialize)]
struct Timed {
    id: String,
    time: String,
    /// On the base branch.
    usual: Option<String>,
}

impl TimeValues {
    pub fn of(view: &View, rows: usize) -> Option<Self> {
        let timed = |id: &str, seconds, usual: Option<f64>| Timed {
            id: short_name(id).into(),
            time: phrases::duration(seconds),
            usual: usual.map(phrases::duration),
        };
        let slower = view
            .changes
            .as_ref()
            .map_or(&[][..], |changes| &changes.tests.slower)
            .iter();
        let slowest = view.slowest(SLOWEST_TESTS.min(rows)).into_iter();
        Some(Self {
            total: phrases::duration(view.seconds()?),
            slowest: slowest
                .map(|(id, seconds)| timed(&id, seconds, None))
                .collect(),
            slower: Few::of(
                slower.map(|test| timed(&test.id, test.seconds, Some(test.usual_seconds))),
                rows,
            ),
        })
    }
}
