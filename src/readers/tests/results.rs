//! debrief's own `ci-results.json`, so that one job can gather the verdicts of others.

use serde::Deserialize;

use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Outcome, Status};
use crate::readers::format::{Format, Report};
use crate::readers::head::{Claim, Head};
use crate::readers::json::{self, Json, Record, Text};
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "ci-results",
    usual_names: &[],
    openings: &[],
    recognises,
    read,
};

/// A search must not take an earlier run's verdict for this one's.
fn recognises(head: &Head) -> bool {
    head.claim == Claim::Named && head.has_all(&["status", "summary/total", "tests"])
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    id: Text<'a>,
    #[serde(default)]
    source_file: Text<'a>,
    status: Outcome,
    #[serde(default)]
    location: Text<'a>,
    #[serde(default)]
    error: Text<'a>,
}

#[derive(Default)]
struct Batch {
    items: Vec<Item>,
    shows_error: bool,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document("debrief", |tree| read_run(json, tree))
    })?;
    Ok(tree.into_report())
}

fn read_run(json: &mut Json, tree: &mut Tree) -> Result<()> {
    let mut status = Status::Pass;
    let mut shows_error = false;
    json.object_with(&["status", "tests"], |json, key| match key {
        "status" => json.value_into(&mut status),
        "tests" => json.records(read_entry, |batch| {
            shows_error |= batch.shows_error;
            tree.extend(batch.items)
        }),
        _ => json.skip(),
    })?;
    if status != Status::Pass && !shows_error {
        tree.add(Item::Declared(1))?;
    }
    Ok(())
}

fn read_entry(record: &mut Record, batch: &mut Batch) -> Result<()> {
    let entry: Entry = record.parse()?;
    batch.shows_error |= entry.status == Outcome::Error;
    let mut case = Case::new(entry.id.as_str(), entry.status);
    if entry.status >= Outcome::Fail {
        let detail = case.detail_mut();
        detail.message = entry.error.into();
        if !entry.location.is_empty() {
            detail.text = format!("Location: {}", entry.location);
        }
    }
    batch.items.case(Origin::alone_in(&entry.source_file), case);
    Ok(())
}
