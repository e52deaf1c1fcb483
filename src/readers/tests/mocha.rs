//! Mocha's JSON reporter.

use serde::Deserialize;
use serde_json::Value;

use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Json, Record, Text};
use crate::readers::number::Figure;
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "mocha-json",
    usual_names: &["mocha.json"],
    openings: &[],
    recognises,
    read,
};

/// Mochawesome has the same `stats`, and its tests elsewhere.
fn recognises(head: &Head) -> bool {
    head.has_all(&["stats/passes", "stats/failures"])
        && !head.has("stats/passPercent")
        && !head.has("results")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    title: Text<'a>,
    full_title: Text<'a>,
    file: Text<'a>,
    duration: Figure,
    current_retry: Option<u32>,
    /// Whatever was thrown.
    err: Hint<'a>,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document("mocha", |tree| {
            // `tests` repeats these lists, less the hooks that failed.
            json.object_with(&["stats", "passes", "failures"], |json, key| match key {
                "stats" => tree.declare(&json.value::<Value>()?["failures"]),
                "passes" => read_list(json, Outcome::Pass, tree),
                "failures" => read_list(json, Outcome::Fail, tree),
                "pending" => read_list(json, Outcome::Skip, tree),
                _ => json.skip(),
            })
        })
    })?;
    Ok(tree.into_report())
}

fn read_list(json: &mut Json, outcome: Outcome, tree: &mut Tree) -> Result<()> {
    let read_test = |record: &mut Record, items: &mut Vec<Item>| {
        let test: Test = record.parse()?;
        items.case(Origin::alone_in(&test.file), test.case(outcome));
        Ok(())
    };
    json.records(read_test, |items| tree.extend(items))
}

impl Test<'_> {
    fn case(&self, outcome: Outcome) -> Case {
        let name = if self.full_title.is_empty() {
            &self.title
        } else {
            &self.full_title
        };
        let mut case = Case {
            flaky: outcome == Outcome::Pass && self.current_retry > Some(0),
            seconds: self.duration.millis_as_seconds(),
            ..Case::new(name.as_str(), outcome)
        };
        if case.failed() {
            *case.detail_mut() = detail_of(&self.err.get());
        }
        case
    }
}

fn detail_of(thrown: &Value) -> Detail {
    let field = |name: &str| match &thrown[name] {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        value => Some(format!("{value:#}")),
    };
    Detail {
        message: field("message").unwrap_or_default(),
        kind: field("name").unwrap_or_default(),
        text: field("stack").unwrap_or_default(),
        sides: field("expected").zip(field("actual")),
        ..Detail::default()
    }
}
