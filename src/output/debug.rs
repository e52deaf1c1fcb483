//! `debug/*.json`: all that is known of each test that the Markdown lists.

use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

use super::evidence::FailureRecord;
use super::json;
use crate::model::Outcome;
use crate::view::{ErrorView, Test, View};

const MAX_STEM_BYTES: usize = 120;
/// Windows has no file of these names.
const RESERVED_STEMS: [&str; 5] = ["", "con", "prn", "aux", "nul"];

pub enum Entry<'a> {
    Test(Test<'a>),
    Error(&'a ErrorView),
}

/// Each with a file name that is safe and unique on any system.
pub fn entries(view: &View) -> Vec<(String, Entry<'_>)> {
    let errors = view
        .verdict
        .errors
        .iter()
        .map(|error| (error.id.clone(), Entry::Error(error)));
    let tests = view
        .listed_tests()
        .map(|test| (test.id(), Entry::Test(test)));
    let mut taken: FxHashSet<String> = RESERVED_STEMS.into_iter().map(Into::into).collect();
    let named = errors.chain(tests).enumerate().map(|(nth, (id, entry))| {
        let words: Vec<_> = id
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let stem = words.join("-");
        let stem = stem[stem.len().saturating_sub(MAX_STEM_BYTES)..].trim_start_matches('-');
        // No stem has a `+`, so these cannot clash either.
        let name = if taken.insert(stem.to_ascii_lowercase()) {
            format!("{stem}.json")
        } else {
            format!("{stem}+{nth}.json")
        };
        (name, entry)
    });
    named.collect()
}

#[derive(Serialize)]
struct File<'a> {
    generator: &'static str,
    id: &'a str,
    status: Outcome,
    #[serde(flatten)]
    facts: Value,
}

pub fn write(out: &mut impl Write, view: &View, entry: &Entry) -> io::Result<()> {
    let (id, status, mut facts) = match entry {
        Entry::Error(error) => (
            error.id.clone(),
            Outcome::Error,
            json!({ "sourceFile": error.source, "error": error.full_message() }),
        ),
        Entry::Test(test) => (test.id(), test.case.outcome, facts(view, test)),
    };
    if let Value::Object(facts) = &mut facts {
        facts.retain(|key, value| key != "id" && !value.is_null() && value != "");
    }
    json::write(
        out,
        &File {
            generator: "debrief",
            id: &id,
            status,
            facts,
        },
    )
}

fn facts(view: &View, test: &Test) -> Value {
    let Test {
        placed,
        case,
        failure,
        source,
    } = test;
    let mut facts = json!(failure.map(FailureRecord::from));
    let stated = case.detail.as_ref().map(|detail| {
        json!({
            "message": detail.message,
            "type": detail.kind,
            "text": detail.text,
            "output": detail.output,
        })
    });
    let more = [
        ("name", json!(case.name)),
        ("class", json!(placed.suite.class)),
        ("suites", json!(placed.suite.ancestors)),
        ("sourceFile", json!(source)),
        ("line", json!(case.line)),
        ("component", json!(placed.component)),
        ("report", json!(view.reports[placed.report].path)),
        ("seconds", json!(case.seconds.map(to_the_microsecond))),
        ("flaky", json!(case.flaky.then_some(true))),
        (
            "snippet",
            json!(failure.and_then(|failure| failure.explanation.snippet.as_ref())),
        ),
        ("stated", json!(stated)),
    ];
    for (key, value) in more {
        facts[key] = value;
    }
    facts
}

/// Widened as it is, 0.1 would be written as 0.10000000149011612.
fn to_the_microsecond(seconds: f32) -> f64 {
    const MICROSECONDS: f64 = 1e6;
    (f64::from(seconds) * MICROSECONDS).round() / MICROSECONDS
}
