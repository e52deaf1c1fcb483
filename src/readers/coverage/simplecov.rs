//! SimpleCov's `.resultset.json` and `coverage.json`.

use std::fmt;

use rayon::prelude::*;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::files::{self, TYPICAL_LINES};
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Entries, Text};
use crate::readers::number::Count;
use crate::readers::reject::Result;
use crate::readers::source::{MAX_MARKED_LINES, Piece, Source};
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "simplecov-json",
    usual_names: &[".resultset.json"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let lists_ruby = head.text.contains(".rb\"") || head.name.ends_with("resultset.json");
    head.has_all(&["meta/simplecov_version", "coverage"]) || (head.has("*/coverage") && lists_ruby)
}

/// A line takes two bytes here, so each file is left as text until its lines can be counted.
#[derive(Deserialize)]
struct Run<'a> {
    #[serde(borrow)]
    coverage: Entries<'a, &'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    lines: Lines,
    branches: Value,
}

/// The lines that have a count, up to the first that is past the limit.
#[derive(Default)]
struct Lines(Vec<Line>);

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_seq(Self(Vec::with_capacity(TYPICAL_LINES)))
    }
}

impl<'de> Visitor<'de> for Lines {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of counts")
    }

    fn visit_seq<A: SeqAccess<'de>>(
        mut self,
        mut counts: A,
    ) -> std::result::Result<Self, A::Error> {
        let mut number = 0;
        while let Some(Count(hits)) = counts.next_element()? {
            number += 1;
            let has_room = self.0.len() as u64 <= MAX_MARKED_LINES;
            self.0
                .extend(hits.filter(|_| has_room).map(|hits| Line { number, hits }));
        }
        Ok(self)
    }
}

fn branches(stated: &Value) -> Tally {
    let arm = |key, count: &Value| Some(Point::single(key, count.as_f64()? > 0.0));
    match stated {
        Value::Array(arms) => {
            let points = (0..)
                .zip(arms)
                .filter_map(|(nth, entry)| arm(nth, &entry["coverage"]));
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
    let read_all = |piece: &Piece| {
        let is_result_set = !piece.text.contains("\"simplecov_version\"");
        let runs: Vec<Run> = if is_result_set {
            let sets = json::documents::<Entries<Run>>(piece.text)?;
            sets.into_iter()
                .flat_map(|set| set.0)
                .map(|(_, run)| run)
                .collect()
        } else {
            json::documents(piece.text)?
        };
        let entries = runs.into_par_iter().flat_map(|run| run.coverage.0);
        // Collected first, so that the earliest fault is the one reported.
        let files: Vec<_> = entries
            .map(|(path, entry)| read_file(piece, path, entry.get()))
            .collect();
        files.into_iter().collect::<Result<Vec<_>>>()
    };
    source.in_pieces(&[], read_all, |whole| {
        files::report(whole.into_iter().flatten())
    })
}

fn read_file(piece: &Piece, path: Text, entry: &str) -> Result<FileCoverage> {
    // Before SimpleCov 0.18, an entry is the bare list of lines.
    let file = if entry.starts_with('[') {
        serde_json::from_str(entry).map(|lines| File {
            lines,
            ..File::default()
        })
    } else {
        serde_json::from_str(entry)
    };
    let start = entry.as_ptr().addr() - piece.text.as_ptr().addr();
    let mut file = file.map_err(|error| json::rejection(&error).at(piece.text, start))?;
    piece.mark(file.lines.0.len())?;
    Ok(FileCoverage {
        path: path.into(),
        lines: Marks::take(&mut file.lines.0),
        branches: branches(&file.branches),
        ..FileCoverage::default()
    })
}
