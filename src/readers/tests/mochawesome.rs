//! Mochawesome's JSON, which Cypress projects often write.

use serde::Deserialize;
use serde_json::Value;

use super::detail::attach;
use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Detail, Outcome};
use crate::paths;
use crate::readers::excerpt;
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Json, List, Record, Text};
use crate::readers::limits::MAX_INHERITED_BYTES;
use crate::readers::number::Figure;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "mochawesome-json",
    usual_names: &["mochawesome*.json"],
    openings: &[],
    recognises,
    read,
};

/// What `addContext` is given that is a file to look at, and not a note.
const MEDIA_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "webp", "mp4", "webm"];

fn recognises(head: &Head) -> bool {
    head.has_all(&["stats/passes", "stats/failures"])
        && (head.has("stats/passPercent") || head.has("stats/testsRegistered"))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Suite<'a> {
    full_file: Text<'a>,
    before_hooks: List<Test<'a>>,
    tests: List<Test<'a>>,
    after_hooks: List<Test<'a>>,
    suites: List<Suite<'a>>,
}

/// A test or a hook.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    full_title: Text<'a>,
    state: Text<'a>,
    duration: Figure,
    err: Hint<'a>,
    /// JSON, in a string.
    context: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Thrown<'a> {
    message: Text<'a>,
    estack: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document("mocha", |tree| {
            json.object_with(&["stats"], |json, key| match key {
                "stats" => tree.declare(&json.value::<Value>()?["failures"]),
                "results" => json.array(|json| read_root(json, tree)),
                // Before version 4 there was one root, under this key.
                "suites" => read_root(json, tree),
                _ => json.skip(),
            })
        })
    })?;
    Ok(tree.into_report())
}

/// A root suite may hold the whole run, so it is walked and not parsed at once.
fn read_root(json: &mut Json, tree: &mut Tree) -> Result<()> {
    // A run with no tests has `false` here.
    if !json.is_object()? {
        return json.skip();
    }
    let mut file = None::<String>;
    let suites = tree.suites_from(|tree| {
        json.object(|json, key| match key {
            "fullFile" => json.value_into(&mut file),
            "suites" | "tests" | "beforeHooks" | "afterHooks" => {
                let read = |record: &mut Record, items: &mut Vec<Item>| match key {
                    "suites" => record.parse::<Suite>()?.add_to(items, ""),
                    "tests" => record.parse::<Test>()?.add_to(items, ""),
                    _ => record.parse::<Test>()?.add_if_failed(items, ""),
                };
                json.records(read, |items| tree.extend(items))
            }
            _ => json.skip(),
        })
    })?;
    // Cypress names the file on the root alone.
    let file = file.unwrap_or_default();
    for suite in suites.iter_mut().filter(|suite| suite.file.is_empty()) {
        suite.file = excerpt::start(&file, MAX_INHERITED_BYTES).into();
    }
    Ok(())
}

impl Suite<'_> {
    fn add_to(&self, items: &mut Vec<Item>, outer_file: &str) -> Result<()> {
        let file = if self.full_file.is_empty() {
            outer_file
        } else {
            &self.full_file
        };
        for test in self.tests.iter() {
            test.add_to(items, file)?;
        }
        for hook in self.before_hooks.iter().chain(self.after_hooks.iter()) {
            hook.add_if_failed(items, file)?;
        }
        self.suites
            .iter()
            .try_for_each(|suite| suite.add_to(items, file))
    }
}

impl Test<'_> {
    /// A hook is a case only when it fails, as in Mocha's own reports.
    fn add_if_failed(&self, items: &mut Vec<Item>, file: &str) -> Result<()> {
        if self.state.as_str() == "failed" {
            self.add_to(items, file)?;
        }
        Ok(())
    }

    fn add_to(&self, items: &mut Vec<Item>, file: &str) -> Result<()> {
        let outcome = match self.state.as_str() {
            "passed" => Outcome::Pass,
            "failed" => Outcome::Fail,
            // A test that a failed hook kept from running has no state.
            "pending" | "skipped" | "" => Outcome::Skip,
            other => return Err(reject::impossible("state", other)),
        };
        let mut case = Case {
            seconds: self.duration.millis_as_seconds(),
            ..Case::new(self.full_title.as_str(), outcome)
        };
        if case.failed() {
            let thrown: Thrown = self.err.get();
            let detail = case.detail_mut();
            // It puts the error's name before its message.
            let (kind, message) = thrown
                .message
                .split_once(": ")
                .unwrap_or(("", &thrown.message));
            detail.kind = kind.into();
            detail.message = message.into();
            detail.text = thrown.estack.into();
            let context = serde_json::from_str(&self.context.text());
            add_context(detail, "", &context.unwrap_or_default());
        }
        items.case(Origin::alone_in(file), case);
        Ok(())
    }
}

/// A context is a string, a `{ title, value }`, or a list of these.
fn add_context(detail: &mut Detail, title: &str, context: &Value) {
    match context {
        Value::Array(entries) => {
            for entry in entries {
                add_context(detail, title, entry);
            }
        }
        Value::Object(_) => {
            let title = context["title"].as_str().unwrap_or_default();
            add_context(detail, title, &context["value"]);
        }
        Value::String(place)
            if place.starts_with("data:")
                || MEDIA_EXTENSIONS.contains(&paths::extension(place)) =>
        {
            attach(detail, title, place);
        }
        _ => {}
    }
}
