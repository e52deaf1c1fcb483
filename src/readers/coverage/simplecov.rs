//! SimpleCov's `.resultset.json` and `coverage.json`.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::json::{self, Entries};
use crate::readers::number::Count;
use crate::readers::source::check_marked_lines;
use crate::readers::{Format, Head, Report, Result, Source};
use crate::text::hash;

pub const FORMAT: Format = Format::new("simplecov-json", recognises, read);

fn recognises(head: &Head) -> bool {
    let lists_ruby = head.text.contains(".rb\"") || head.name.ends_with("resultset.json");
    head.has_all(&["meta/simplecov_version", "coverage"]) || (head.has("*/coverage") && lists_ruby)
}

#[derive(Deserialize)]
struct Run<'a> {
    #[serde(borrow)]
    coverage: Entries<'a, Converted>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    lines: Vec<Count>,
    branches: Value,
}

/// A file's entry: an object, or before SimpleCov 0.18 the bare list of lines.
struct Converted(FileCoverage);

impl<'de> Deserialize<'de> for Converted {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        let file = parser.deserialize_any(File::default())?;
        let mut lines = Vec::with_capacity(file.lines.len());
        lines.extend(
            (1..)
                .zip(&file.lines)
                .filter_map(|(number, hits)| Some(Line { number, hits: hits.0? })),
        );
        Ok(Self(FileCoverage {
            lines: Marks::take(&mut lines),
            branches: branches(&file.branches),
            ..FileCoverage::default()
        }))
    }
}

impl<'de> Visitor<'de> for File {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a file's coverage")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, lines: A) -> std::result::Result<Self, A::Error> {
        Ok(Self { lines: Vec::deserialize(SeqAccessDeserializer::new(lines))?, ..self })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> std::result::Result<Self, A::Error> {
        Self::deserialize(MapAccessDeserializer::new(fields))
    }
}

fn branches(stated: &Value) -> Tally {
    let arm = |key, count: &Value| Some(Point::single(key, count.as_f64()? > 0.0));
    match stated {
        Value::Array(arms) => {
            let points = (0..).zip(arms).filter_map(|(nth, entry)| arm(nth, &entry["coverage"]));
            Tally::take(Keying::Format("simplecov list"), &mut points.collect())
        }
        Value::Object(conditions) => {
            let arms = conditions.values().filter_map(Value::as_object).flatten();
            let points = arms.filter_map(|(name, count)| arm(hash(name), count));
            Tally::take(Keying::Format(FORMAT.name), &mut points.collect())
        }
        _ => Tally::default(),
    }
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let is_result_set = !text.contains("\"simplecov_version\"");
        let runs: Vec<Run> = if is_result_set {
            let sets = json::documents::<Entries<Run>>(text)?;
            sets.into_iter().flat_map(|set| set.0).map(|(_, run)| run).collect()
        } else {
            json::documents(text)?
        };
        let entries = runs.into_iter().flat_map(|run| run.coverage.0);
        let files: Vec<_> =
            entries.map(|(path, file)| FileCoverage { path: path.into(), ..file.0 }).collect();
        check_marked_lines(files.iter().map(|file| file.lines.len() as u64).sum())?;
        super::report(files)
    })
}
