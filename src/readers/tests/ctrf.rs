//! Common Test Report Format JSON.

use serde::Deserialize;
use serde_json::Value;

use super::detail::add_output;
use super::outline::{self, Item, Origin, Outline, Role, STANDS_ALONE};
use crate::model::{Case, Detail, ID_SEPARATOR, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, List, Text};
use crate::readers::number;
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

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    results: Results<'a>,
}

#[derive(Deserialize)]
struct Results<'a> {
    #[serde(default)]
    tool: Value,
    #[serde(default)]
    summary: Value,
    #[serde(borrow)]
    tests: Vec<Test<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    name: Text<'a>,
    status: Text<'a>,
    duration: Option<f64>,
    /// A string, or a list of them.
    suite: Value,
    file_path: Text<'a>,
    line: Option<u32>,
    flaky: Option<bool>,
    message: Text<'a>,
    trace: Text<'a>,
    stdout: List<Text<'a>>,
    stderr: List<Text<'a>>,
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut items = Vec::new();
        for Document { results } in json::documents(text)? {
            items.open(
                Role::Root,
                results.tool["name"].as_str().unwrap_or_default(),
            );
            items.declare(results.summary["failed"].as_f64().unwrap_or(0.0) as u32);
            for test in results.tests {
                let suites = test
                    .suite
                    .as_array()
                    .map_or(std::slice::from_ref(&test.suite), Vec::as_slice);
                let class = suites
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(ID_SEPARATOR);
                let class = if class.is_empty() {
                    STANDS_ALONE
                } else {
                    &class
                };
                items.case(
                    Origin {
                        class,
                        file: &test.file_path,
                    },
                    test.case()?,
                );
            }
            items.push(Item::Close);
        }
        outline::report(items)
    })
}

impl Test<'_> {
    fn case(&self) -> Result<Case> {
        let outcome = match &*self.status {
            "passed" => Outcome::Pass,
            "failed" => Outcome::Fail,
            "skipped" | "pending" => Outcome::Skip,
            "other" => Outcome::Invalid,
            other => return Err(reject::impossible("status", other)),
        };
        let detail = (outcome != Outcome::Pass).then(|| {
            let mut detail = Detail {
                message: self.message.to_string(),
                text: self.trace.to_string(),
                ..Detail::default()
            };
            let output: Vec<&str> = self
                .stdout
                .iter()
                .chain(&*self.stderr)
                .map(|line| &**line)
                .collect();
            add_output(&mut detail, &output.join("\n"));
            Box::new(detail)
        });
        Ok(Case {
            flaky: self.flaky == Some(true) && outcome == Outcome::Pass,
            line: self.line,
            seconds: self
                .duration
                .and_then(|millis| number::duration(millis / 1000.0)),
            detail,
            ..Case::new(&*self.name, outcome)
        })
    }
}
