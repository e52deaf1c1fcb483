//! The comment and the job summary: each cause once, within a size.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::escape;
use super::lists::Few;
use super::overview::{Extent, Overview, icon};
use super::templates::Templates;
use crate::text::shorten;
use crate::view::{Entry, ExplanationValues, View, headline};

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
    /// The link to `report.html`, once it is published.
    page_url: Option<&'a str>,
}

/// The fullest report that fits. Whole items are dropped, the least useful first, and counted.
pub fn condensed(
    view: &View,
    templates: &Templates,
    budget: Budget,
    page_url: Option<&str>,
) -> Result<String> {
    let _watch = templates.watch(0);
    let mut items = budget.items;
    loop {
        let text = templates.render("comment.md.j2", &Condensed::new(view, items, page_url))?;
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
    fn new(view: &'a View, items: usize, page_url: Option<&'a str>) -> Self {
        // Lists go before explanations do: the last item is the first failure alone.
        let rows = if items > 1 { items } else { 0 };
        let mut entries = Entry::all(view);
        let mut next = |count| {
            let entries = entries.by_ref().take(count);
            entries.map(|entry| CauseValues::of(view, entry)).collect()
        };
        let explained = next(items);
        let named = next(NAMED_CAUSES_PER_ROW * rows);
        Self {
            overview: Overview::new(
                view,
                Extent::Condensed {
                    rows,
                    errors: items,
                },
            ),
            explained,
            named,
            page_url,
            left_out: entries.map(|entry| entry.cases()).sum(),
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
    /// The first few of those with their values, unless these are all alike.
    rows: Vec<RowValues<'a>>,
}

#[derive(Serialize)]
struct RowValues<'a> {
    id: Cow<'a, str>,
    expectation: Option<Cow<'a, str>>,
    observed: Cow<'a, str>,
    location: Option<String>,
}

impl<'a> CauseValues<'a> {
    fn of(view: &'a View, entry: Entry<'a>) -> Self {
        let first = entry.first();
        let others: Vec<_> = entry.others().collect();
        let others = others
            .into_iter()
            .map(|other| shorten(&other.id, MAX_ID_BYTES));
        let rows = entry.rows(NAMED_TESTS_OF_CAUSE).into_iter().map(|row| {
            let explanation = &row.explanation;
            RowValues {
                id: shorten(&row.id, MAX_ID_BYTES),
                expectation: explanation
                    .two_sided
                    .then(|| shorten(&explanation.expectation, MAX_BRIEF_BYTES)),
                observed: shorten(&explanation.observed, MAX_BRIEF_BYTES),
                location: explanation.location.as_ref().map(ToString::to_string),
            }
        });
        Self {
            id: shorten(&first.id, MAX_ID_BYTES),
            tags: entry.tags(),
            failure: first.explanation.values(&view.about),
            quarantine: first.quarantine_entry(&view.about),
            brief: shorten(&first.explanation.observed, MAX_BRIEF_BYTES),
            tests: entry.tests(),
            others: Few::of(others, NAMED_TESTS_OF_CAUSE),
            rows: rows.collect(),
        }
    }
}
