//! Playwright's JSON reporter.
//!
//! A file's suite holds a suite for each `describe`. A *spec* is a test as it is written, a *test*
//! is that spec in one project, and a *result* is one attempt. Cases are named as in Playwright's
//! JUnit report, with the project as their host.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::detail::{add_failure, add_output, attach, embed};
use super::outline::{Header, Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Detail, ID_SEPARATOR, LaterFailure, Outcome};
use crate::paths;
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, Json, List, Record, Text};
use crate::readers::limits::MAX_INHERITED_BYTES;
use crate::readers::number::Figure;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::text::counted;

pub const FORMAT: Format = Format {
    name: "playwright-json",
    usual_names: &["playwright-results.json"],
    openings: &["config/rootDir"],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.has_all(&["config/rootDir", "suites"])
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Suite<'a> {
    title: Text<'a>,
    file: Text<'a>,
    specs: List<Spec<'a>>,
    suites: List<Suite<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Spec<'a> {
    title: Text<'a>,
    line: Figure,
    tests: List<Test<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    project_name: Text<'a>,
    expected_status: Text<'a>,
    status: Text<'a>,
    annotations: Hint<'a>,
    results: List<Attempt<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Attempt<'a> {
    status: Text<'a>,
    duration: Figure,
    /// The first of `errors`, in its parts.
    error: Hint<'a>,
    errors: Hint<'a>,
    stdout: Hint<'a>,
    stderr: Hint<'a>,
    attachments: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Error {
    message: String,
    stack: String,
    location: Location,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    file: String,
    line: Figure,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Annotation<'a> {
    #[serde(rename = "type")]
    kind: Text<'a>,
    description: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    text: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    name: Text<'a>,
    content_type: Text<'a>,
    path: Text<'a>,
    body: Text<'a>,
}

#[derive(Default)]
struct Batch {
    items: Vec<Item>,
    /// Tests that should have run to an end, and did not.
    unfinished: usize,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    json::documents(source, |json| {
        tree.document("playwright", |tree| read_run(json, tree))
    })?;
    Ok(tree.into_report())
}

fn read_run(json: &mut Json, tree: &mut Tree) -> Result<()> {
    let mut config = Value::Null;
    let mut unfinished = 0;
    let suites = tree.suites_from(|tree| {
        json.object_with(&["suites"], |json, key| match key {
            "config" => json.value_into(&mut config),
            "suites" => json.records(read_file, |batch| {
                unfinished += batch.unfinished;
                tree.extend(batch.items)
            }),
            "errors" => json.array(|json| {
                let error: Value = json.value()?;
                let said = error["message"].as_str().or(error["value"].as_str());
                tree.crash(said.unwrap_or_default());
                Ok(())
            }),
            "stats" => tree.declare(&json.value::<Value>()?["unexpected"]),
            _ => json.skip(),
        })
    })?;
    let folder = config["rootDir"].as_str().unwrap_or_default();
    if folder.len() <= MAX_INHERITED_BYTES {
        for suite in suites {
            suite.file = paths::join(folder, &suite.file);
        }
    }
    // After a failure that is ordinary: the rest of a serial group does not run.
    if unfinished > 0 && !tree.shows_failure() {
        let tests = counted(unfinished, "test");
        tree.crash(&format!("it was stopped with {tests} still to run."));
    }
    Ok(())
}

fn read_file(record: &mut Record, batch: &mut Batch) -> Result<()> {
    record.parse::<Suite>()?.add_file(batch)
}

impl<'a> Suite<'a> {
    fn add_file(&self, batch: &mut Batch) -> Result<()> {
        let mut projects = BTreeMap::<&str, Vec<Case>>::new();
        self.each_test("", &mut |name, spec, test| {
            batch.unfinished += usize::from(test.is_unfinished());
            let cases = projects.entry(&test.project_name).or_default();
            cases.push(test.case(name, spec.line.whole())?);
            Ok(())
        })?;
        for (project, cases) in projects {
            batch.items.open_with(Header {
                name: self.title.as_str().into(),
                file: self.file.as_str().into(),
                host: project.into(),
                role: Role::Class,
                ..Header::default()
            });
            for case in cases {
                batch.items.case(Origin::default(), case);
            }
            batch.items.push(Item::Close);
        }
        Ok(())
    }

    /// `prefix` is the titles of the enclosing `describe`s, each with its separator.
    fn each_test<'s>(
        &'s self,
        prefix: &str,
        visit: &mut impl FnMut(String, &'s Spec<'a>, &'s Test<'a>) -> Result<()>,
    ) -> Result<()> {
        for spec in self.specs.iter() {
            for test in spec.tests.iter() {
                visit([prefix, &spec.title].concat(), spec, test)?;
            }
        }
        for suite in self.suites.iter() {
            if suite.title.is_empty() {
                suite.each_test(prefix, visit)?;
            } else {
                suite.each_test(&[prefix, &suite.title, ID_SEPARATOR].concat(), visit)?;
            }
        }
        Ok(())
    }
}

impl Test<'_> {
    /// Playwright calls such a test skipped, though nobody asked for that.
    fn is_unfinished(&self) -> bool {
        self.status.as_str() == "skipped" && self.expected_status.as_str() != "skipped"
    }

    fn case(&self, name: String, line: Option<u32>) -> Result<Case> {
        let outcome = match self.status.as_str() {
            "expected" | "flaky" => Outcome::Pass,
            "unexpected" => Outcome::Fail,
            "skipped" => Outcome::Skip,
            other => return Err(reject::impossible("status", other)),
        };
        let last = self.results.last();
        let mut case = Case {
            flaky: self.status.as_str() == "flaky",
            line,
            seconds: last.and_then(|last| last.duration.millis_as_seconds()),
            ..Case::new(name, outcome)
        };
        match outcome {
            Outcome::Fail => self.describe_failure(case.detail_mut()),
            Outcome::Skip => case.detail_mut().message = self.reason_for_skip(),
            _ => {}
        }
        Ok(case)
    }

    fn reason_for_skip(&self) -> String {
        if self.is_unfinished() {
            return "It did not run.".into();
        }
        let annotations: Vec<Annotation> = self.annotations.get();
        let mut annotations = annotations.into_iter();
        let skip = annotations.find(|note| matches!(note.kind.as_str(), "skip" | "fixme"));
        skip.unwrap_or_default().description.into()
    }

    fn describe_failure(&self, detail: &mut Detail) {
        let mut attempts = self.results.iter().rev();
        let ran =
            |attempt: &&Attempt| !matches!(attempt.status.as_str(), "skipped" | "interrupted");
        match attempts.find(ran) {
            Some(last) if last.status.as_str() == "passed" => {
                detail.message = "Expected to fail, but passed.".into();
            }
            Some(last) => last.describe(detail),
            None => {}
        }
        // A trace is often recorded on one retry only, so earlier attempts add what later ones lack.
        for attempt in self.results.iter().rev() {
            let mut attachments: Vec<Attachment> = attempt.attachments.get();
            attachments.retain(|new| {
                detail
                    .attachments
                    .iter()
                    .all(|known| known.name != *new.name)
            });
            for attachment in attachments {
                attach(detail, &attachment.name, &attachment.path);
                embed(
                    detail,
                    &attachment.name,
                    &attachment.content_type,
                    &attachment.body,
                );
            }
        }
    }
}

impl Attempt<'_> {
    fn describe(&self, detail: &mut Detail) {
        let first: Error = self.error.get();
        detail.file = first.location.file;
        detail.line = first.location.line.whole();
        // Each of these has its source lines and its stack in its message.
        let mut errors: Vec<Error> = self.errors.get();
        if !first.message.is_empty() || !first.stack.is_empty() {
            detail.message = first.message;
            detail.text = first.stack;
            errors.drain(..errors.len().min(1));
        }
        for error in errors {
            // A timeout has no place of its own, and the call that it cut off does.
            if detail.file.is_empty() {
                detail.file = error.location.file;
                detail.line = error.location.line.whole();
            }
            let failure = LaterFailure {
                text: error.message,
                ..LaterFailure::default()
            };
            add_failure(detail, failure);
        }
        for stream in [self.stdout, self.stderr] {
            let chunks: Vec<Chunk> = stream.get();
            let printed: String = chunks.iter().map(|chunk| chunk.text.as_str()).collect();
            add_output(detail, &printed);
        }
    }
}
