//! The JSON of `jest --json`, which Vitest's `json` reporter follows.

use serde::Deserialize;

use super::detail::add_failure;
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, LaterFailure, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::json::{self, Hint, Json, List, Record, Text};
use crate::readers::number::Figure;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "jest-json",
    usual_names: &["jest-results.json", "vitest-results.json"],
    openings: &["testResults"],
    recognises: |head| head.has_all(&["numTotalTests", "numFailedTests", "numFailedTestSuites"]),
    read,
};

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Jest,
    Vitest,
}

/// The aliases are the names that Jest gives a `testResultsProcessor`, which often just saves them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct File<'a> {
    #[serde(alias = "testFilePath")]
    name: Text<'a>,
    status: Text<'a>,
    #[serde(alias = "failureMessage")]
    message: Text<'a>,
    #[serde(alias = "testResults")]
    assertion_results: List<Test<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    ancestor_titles: Hint<'a>,
    title: Text<'a>,
    full_name: Text<'a>,
    status: Text<'a>,
    duration: Figure,
    location: Option<Location>,
    invocations: Option<u32>,
    failure_messages: List<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    line: Figure,
}

fn read(source: &Source) -> Result<Report> {
    // Vitest alone opens with this count.
    let is_vitest = json::after_banner(&source.head())
        .trim_start_matches(|c: char| c == '{' || c.is_whitespace())
        .starts_with("\"numTotalTestSuites\"");
    let (runner, producer) = if is_vitest {
        (Runner::Vitest, "vitest")
    } else {
        (Runner::Jest, "jest")
    };
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document(producer, |tree| read_run(json, runner, tree))
    })?;
    Ok(tree.into_report())
}

fn read_run(json: &mut Json, runner: Runner, tree: &mut Tree) -> Result<()> {
    let read_file =
        |record: &mut Record, items: &mut Vec<Item>| record.parse::<File>()?.add_to(items, runner);
    let mut success = None;
    let mut was_interrupted = None;
    json.object_with(&["testResults"], |json, key| match key {
        "testResults" => json.records(read_file, |items| tree.extend(items)),
        "numFailedTests" => tree.declare(&json.value()?),
        "success" => json.value_into(&mut success),
        "wasInterrupted" => json.value_into(&mut was_interrupted),
        _ => json.skip(),
    })?;
    if was_interrupted == Some(true) {
        tree.crash("it was interrupted.");
    } else if success == Some(false) && !tree.shows_failure() {
        tree.crash(
            "it states `success: false` and no test failed, as after a missed coverage threshold.",
        );
    }
    Ok(())
}

impl File<'_> {
    fn add_to(&self, items: &mut Vec<Item>, runner: Runner) -> Result<()> {
        items.open(Role::Suite, &self.name);
        let mut has_failed_test = false;
        for test in self.assertion_results.iter() {
            let case = test.case(runner)?;
            has_failed_test |= case.failed();
            items.case(Origin::alone_in(&self.name), case);
        }
        // Jest's message also sums up the tests' failures. Vitest's is only ever the file's own.
        let has_own_error = match runner {
            Runner::Jest => self.message.contains("Test suite failed to run"),
            Runner::Vitest => !self.message.is_empty(),
        };
        if has_own_error || (self.status.as_str() == "failed" && !has_failed_test) {
            items.push(Item::Crash(own_error(&self.message).into()));
        }
        items.push(Item::Close);
        Ok(())
    }
}

fn own_error(message: &str) -> &str {
    let after_heading = message.rsplit("Test suite failed to run").next();
    after_heading.unwrap_or_default().trim()
}

impl Test<'_> {
    fn case(&self, runner: Runner) -> Result<Case> {
        let outcome = match self.status.as_str() {
            "passed" => Outcome::Pass,
            "failed" => Outcome::Fail,
            "pending" | "skipped" | "todo" | "disabled" | "focused" => Outcome::Skip,
            other => return Err(reject::impossible("status", other)),
        };
        // Jest counts the attempts, and Vitest keeps the errors of those that failed.
        let was_retried = self.invocations > Some(1) || !self.failure_messages.is_empty();
        let mut case = Case {
            flaky: outcome == Outcome::Pass && was_retried,
            line: self
                .location
                .as_ref()
                .and_then(|location| location.line.whole()),
            seconds: self.duration.millis_as_seconds(),
            ..Case::new(self.name(runner), outcome)
        };
        if case.failed() {
            for text in self.failure_messages.iter() {
                let failure = LaterFailure {
                    text: text.as_str().into(),
                    ..LaterFailure::default()
                };
                add_failure(case.detail_mut(), failure);
            }
        }
        Ok(case)
    }

    /// As each runner's JUnit report has it.
    fn name(&self, runner: Runner) -> Box<str> {
        let separator = match runner {
            Runner::Jest if !self.full_name.is_empty() => return self.full_name.trim().into(),
            Runner::Jest => " ",
            Runner::Vitest => " > ",
        };
        let mut titles: Vec<Text> = self.ancestor_titles.get();
        titles.retain(|title| !title.is_empty());
        titles.push(self.title.as_str().into());
        titles.join(separator).into()
    }
}
