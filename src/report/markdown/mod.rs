//! Markdown: `latest.md`, and its condensed form for comments and job summaries.

mod coverage;
mod dependencies;
pub mod escape;
mod overview;
mod templates;
mod tests;

use anyhow::Result;
use minijinja::Value;
use rayon::prelude::*;
use serde::Serialize;

use overview::Overview;
pub use templates::Templates;
use tests::{CauseView, TestView};

use super::{Subject, headline};
use crate::model::Status;

/// How many rows `latest.md` gives to each list other than the tests.
const FULL_ROWS: usize = 100;

/// What a condensed report may take.
#[derive(Clone, Copy)]
pub struct Budget {
    pub bytes: usize,
    /// Failures that are explained; five times as many more are listed by name.
    pub items: usize,
}

/// The first few of a list, and how many more it has.
#[derive(Serialize)]
struct Few<T> {
    items: Vec<T>,
    more: usize,
    count: usize,
}

impl<T> Few<T> {
    fn of(all: impl ExactSizeIterator<Item = T>, limit: usize) -> Self {
        let count = all.len();
        Self {
            items: all.take(limit).collect(),
            more: count.saturating_sub(limit),
            count,
        }
    }
}

#[derive(Serialize)]
struct Latest<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
struct Group<'a> {
    name: Option<&'a str>,
    /// Rendered already, in parallel, and with no need to hold a million views at once.
    tests: Value,
}

pub fn latest(subject: &Subject, templates: &Templates) -> Result<String> {
    templates.guarded(subject.run.summary.total, || {
        let errors = subject
            .run
            .errors
            .iter()
            .map(|error| templates.render("test.md.j2", &TestView::of_error(error)));
        let errors = errors.collect::<Result<String>>()?;
        let mut groups = Vec::from_iter((!errors.is_empty()).then(|| Group {
            name: None,
            tests: Value::from_safe_string(errors),
        }));
        let sections = tests::sections(subject);
        let rendered = sections.par_iter().map(|(name, members)| {
            let views = members
                .par_iter()
                .with_min_len(16)
                .map(|member| templates.render("test.md.j2", &TestView::of(subject, member)));
            Ok(Group {
                name: *name,
                tests: Value::from_safe_string(views.collect::<Result<String>>()?),
            })
        });
        groups.extend(rendered.collect::<Result<Vec<_>>>()?);
        templates.render(
            "latest.md.j2",
            &Latest {
                overview: Overview::new(subject, FULL_ROWS, false),
                groups,
            },
        )
    })
}

#[derive(Serialize)]
struct Condensed<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    explained: Vec<CauseView<'a>>,
    named: Vec<CauseView<'a>>,
    /// Failed cases that neither list accounts for.
    left_out: usize,
}

/// The fullest report that fits. Whole items are dropped, the least useful first, and counted.
pub fn condensed(subject: &Subject, templates: &Templates, budget: Budget) -> Result<String> {
    let run = subject.run;
    let with = |items: usize| {
        // Lists go before explanations do: the last item is the first failure alone.
        let rows = if items > 1 { items } else { 0 };
        let (explained, rest) = run.causes.split_at(items.min(run.causes.len()));
        let (named, rest) = rest.split_at((5 * rows).min(rest.len()));
        let views = |causes: &'_ [_]| {
            causes
                .iter()
                .map(|cause| CauseView::of(subject, cause))
                .collect()
        };
        let overview = Overview::new(subject, rows, true).with_errors(subject, items);
        let left_out = rest.iter().map(|cause| cause.cases).sum();
        templates.render(
            "comment.md.j2",
            &Condensed {
                overview,
                explained: views(explained),
                named: views(named),
                left_out,
            },
        )
    };
    templates.guarded(0, || {
        let mut items = budget.items;
        loop {
            match with(items)? {
                text if text.len() <= budget.bytes => return Ok(text),
                _ if items == 0 => return Ok(last_resort(subject, budget.bytes)),
                _ => items = items * 3 / 4,
            }
        }
    })
}

fn last_resort(subject: &Subject, bytes: usize) -> String {
    let verdict = format!("{} {}", icon(subject.run.status), subject.run.status.name());
    let choices = [
        format!(
            "{verdict}: {}\n",
            escape::prose(&headline::reason(subject.run))
        ),
        format!("{verdict}\n"),
    ];
    choices
        .into_iter()
        .find(|text| text.len() <= bytes)
        .unwrap_or_default()
}

fn icon(status: Status) -> &'static str {
    ["✅", "❌", "⚠️"][status as usize]
}

impl Subject<'_> {
    /// A file of the tested commit on the forge; `lines` is such as `L3` or `L3-L5`.
    fn link(&self, path: &str, lines: Option<String>) -> Option<String> {
        const IN_SEGMENT: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
            .remove(b'/')
            .remove(b'.')
            .remove(b'-')
            .remove(b'_');
        let files = self.about.files_url.as_ref()?;
        let path = crate::paths::join(&self.about.root_in_work_tree, path);
        let fragment = lines.map(|lines| format!("#{lines}")).unwrap_or_default();
        Some(format!(
            "{files}/{}{fragment}",
            percent_encoding::utf8_percent_encode(&path, IN_SEGMENT)
        ))
    }
}
