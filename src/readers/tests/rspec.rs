//! RSpec's JSON formatter.

use serde::Deserialize;

use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Json, List, Record, Text};
use crate::readers::number::Figure;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "rspec-json",
    usual_names: &["rspec.json"],
    openings: &["messages"],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.has("examples")
        && (head.has("summary/example_count") || head.text.contains("\"full_description\""))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    failure_count: u32,
    errors_outside_of_examples_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Example<'a> {
    full_description: Text<'a>,
    status: Text<'a>,
    file_path: Text<'a>,
    line_number: Figure,
    run_time: Figure,
    pending_message: Text<'a>,
    exception: Option<Box<Exception<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Exception<'a> {
    class: Text<'a>,
    message: Text<'a>,
    backtrace: List<Text<'a>>,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document("rspec", |tree| read_run(json, tree))
    })?;
    Ok(tree.into_report())
}

fn read_run(json: &mut Json, tree: &mut Tree) -> Result<()> {
    let mut messages = List::<String>::default();
    let mut summary = Summary::default();
    json.object_with(&["examples", "summary"], |json, key| match key {
        "messages" => json.value_into(&mut messages),
        "examples" => json.records(read_example, |items| tree.extend(items)),
        "summary" => json.value_into(&mut summary),
        _ => json.skip(),
    })?;
    if summary.errors_outside_of_examples_count > 0 {
        let said = messages.join("\n");
        tree.crash(&format!("an error occurred outside of examples.\n{said}"));
    }
    tree.add(Item::Declared(summary.failure_count))
}

fn read_example(record: &mut Record, items: &mut Vec<Item>) -> Result<()> {
    let example: Example = record.parse()?;
    let mut case = Case {
        line: example.line_number.whole(),
        seconds: example.run_time.seconds(),
        ..Case::new(example.full_description.as_str(), Outcome::Pass)
    };
    match example.status.as_str() {
        "passed" => {}
        "pending" => {
            case.outcome = Outcome::Skip;
            case.detail_mut().message = example.pending_message.into();
        }
        "failed" => {
            case.outcome = Outcome::Fail;
            let exception = *example.exception.unwrap_or_default();
            let detail = case.detail_mut();
            detail.kind = exception.class.into();
            detail.message = exception.message.into();
            detail.text = exception.backtrace.join("\n");
        }
        other => return Err(reject::impossible("status", other)),
    }
    items.case(Origin::alone_in(&example.file_path), case);
    Ok(())
}
