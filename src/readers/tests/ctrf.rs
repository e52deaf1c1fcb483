//! Common Test Report Format JSON.

use serde::Deserialize;
use serde_json::Value;

use super::detail::{add_output_lines, attach, embed};
use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Detail, ID_SEPARATOR, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Record, Text};
use crate::readers::number::Figure;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "ctrf",
    usual_names: &["ctrf*.json"],
    openings: &["results/tests"],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let has_its_parts =
        head.has("results/tests") && (head.has("results/tool") || head.has("results/summary"));
    has_its_parts || (head.has("reportFormat") && head.text.contains("\"CTRF\""))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    name: Text<'a>,
    status: Text<'a>,
    duration: Figure,
    /// A string, or a list of them.
    suite: Hint<'a>,
    file_path: Text<'a>,
    line: Figure,
    flaky: Option<bool>,
    message: Text<'a>,
    trace: Text<'a>,
    stdout: Hint<'a>,
    stderr: Hint<'a>,
    attachments: Hint<'a>,
    screenshot: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    name: Text<'a>,
    path: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    let mut tool = Value::Null;
    json::documents(source, |json| {
        tree.document("", |tree| {
            json.object_with(&["results"], |json, key| match key {
                "results" => json.object_with(&["tests"], |json, key| match key {
                    "tool" if tool.is_null() => json.value_into(&mut tool),
                    "summary" => tree.declare(&json.value::<Value>()?["failed"]),
                    "tests" => json.records(read_test, |items| tree.extend(items)),
                    _ => json.skip(),
                }),
                _ => json.skip(),
            })
        })
    })?;
    let mut report = tree.finish();
    report.producer = tool["name"].as_str().unwrap_or_default().into();
    Ok(Report::Tests(report))
}

fn read_test(record: &mut Record, items: &mut Vec<Item>) -> Result<()> {
    let test: Test = record.parse()?;
    let outcome = match test.status.as_str() {
        "passed" => Outcome::Pass,
        "failed" => Outcome::Fail,
        "skipped" | "pending" => Outcome::Skip,
        "other" => Outcome::Invalid,
        other => return Err(reject::impossible("status", other)),
    };
    let mut case = Case {
        flaky: test.flaky == Some(true) && outcome == Outcome::Pass,
        line: test.line.whole(),
        seconds: test.duration.millis_as_seconds(),
        ..Case::new(test.name.as_str(), outcome)
    };
    if outcome != Outcome::Pass {
        case.detail_mut().message = test.message.as_str().into();
        case.detail_mut().text = test.trace.as_str().into();
    }
    if outcome == Outcome::Fail {
        test.add_clues(case.detail_mut());
    }
    let joined;
    let alone;
    let class = if test.suite.raw().starts_with('[') {
        joined = test.suite.get::<Vec<Text>>().join(ID_SEPARATOR);
        joined.as_str()
    } else {
        alone = test.suite.text();
        alone.as_str()
    };
    let mut origin = Origin::alone_in(&test.file_path);
    if !class.is_empty() {
        origin.class = class;
    }
    items.case(origin, case);
    Ok(())
}

impl Test<'_> {
    fn add_clues(&self, detail: &mut Detail) {
        for stream in [self.stdout, self.stderr] {
            add_output_lines(detail, &stream.get::<Vec<Text>>());
        }
        for attachment in self.attachments.get::<Vec<Attachment>>() {
            attach(detail, &attachment.name, &attachment.path);
        }
        let screenshot = self.screenshot.text();
        if screenshot.starts_with("data:") {
            attach(detail, "screenshot", &screenshot);
        } else {
            embed(detail, "screenshot", "image/png", &screenshot);
        }
    }
}
