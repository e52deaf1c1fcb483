//! The comment and the job summary: each cause once, within a size.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::escape;
use super::lists::Few;
use super::overview::{Extent, Overview, icon};
use super::templates::Templates;
use crate::model::Cause;
use crate::text::shorten;
use crate::view::{ExplanationValues, View, headline};

const MAX_ID_BYTES: usize = 300;
const MAX_BRIEF_BYTES: usize = 80;
const NAMED_TESTS_OF_CAUSE: usize = 5;
/// For each row of the other lists, this many causes are named in a table.
const NAMED_CAUSES_PER_ROW: usize = 5;

/// What a condensed report may take.
#[derive(Clone, Copy)]
pub struct Budget {
    pub bytes: usize,
    /// How many causes are explained.
    pub items: usize,
}

#[derive(Serialize)]
struct Condensed<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    explained: Vec<CauseValues<'a>>,
    named: Vec<CauseValues<'a>>,
    /// Failed cases that neither list accounts for.
    left_out: usize,
}

/// The fullest report that fits. Whole items are dropped, the least useful first, and counted.
pub fn condensed(view: &View, templates: &Templates, budget: Budget) -> Result<String> {
    let _watch = templates.watch(0);
    let mut items = budget.items;
    loop {
        let text = templates.render("comment.md.j2", &Condensed::new(view, items))?;
        if text.len() <= budget.bytes {
            return Ok(text);
        }
        if items == 0 {
            return Ok(last_resort(view, budget.bytes));
        }
        items = items * 3 / 4;
    }
}

impl<'a> Condensed<'a> {
    fn new(view: &'a View, items: usize) -> Self {
        // Lists go before explanations do: the last item is the first failure alone.
        let rows = if items > 1 { items } else { 0 };
        let (explained, rest) = view.causes.split_at(items.min(view.causes.len()));
        let (named, rest) = rest.split_at((NAMED_CAUSES_PER_ROW * rows).min(rest.len()));
        let values = |causes: &[Cause]| {
            causes
                .iter()
                .map(|cause| CauseValues::of(view, cause))
                .collect()
        };
        Self {
            overview: Overview::new(
                view,
                Extent::Condensed {
                    rows,
                    errors: items,
                },
            ),
            explained: values(explained),
            named: values(named),
            left_out: rest.iter().map(|cause| cause.cases).sum(),
        }
    }
}

fn last_resort(view: &View, bytes: usize) -> String {
    let status = view.verdict.status;
    let verdict = format!("{} {}", icon(status), status.name());
    let choices = [
        format!("{verdict}: {}\n", escape::prose(&headline::reason(view))),
        format!("{verdict}\n"),
    ];
    choices
        .into_iter()
        .find(|text| text.len() <= bytes)
        .unwrap_or_default()
}

#[derive(Serialize)]
struct CauseValues<'a> {
    id: Cow<'a, str>,
    tags: Vec<String>,
    failure: ExplanationValues<'a>,
    /// The entry to paste, for a flaky failure.
    quarantine: Option<String>,
    /// For a table's row.
    brief: Cow<'a, str>,
    /// How many tests have this cause, and the ids of those after the first.
    tests: usize,
    others: Few<Cow<'a, str>>,
}

impl<'a> CauseValues<'a> {
    fn of(view: &'a View, cause: &Cause) -> Self {
        let first = view.first_of(cause);
        let others = cause.tests[1..]
            .iter()
            .map(|at| shorten(&view.failures[*at].id, MAX_ID_BYTES));
        Self {
            id: shorten(&first.id, MAX_ID_BYTES),
            tags: headline::reach(view, cause),
            failure: first.explanation.values(&view.about),
            quarantine: first.quarantine_entry(&view.about),
            brief: shorten(&first.explanation.observed, MAX_BRIEF_BYTES),
            tests: cause.tests.len(),
            others: Few::of(others, NAMED_TESTS_OF_CAUSE),
        }
    }
}
