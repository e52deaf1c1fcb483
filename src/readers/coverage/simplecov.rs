//! SimpleCov's `.resultset.json` and `coverage.json`.
//!
//! The first has `{"RSpec": {"coverage": FILES}}` for each run, and the second `{"coverage": FILES}`.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::files::{Files, TYPICAL_LINES};
use crate::model::{FileCoverage, Keying, Line, Marks, Point, ReportLimit, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Entries, Hint, Json, Record};
use crate::readers::limits;
use crate::readers::number::Count;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "simplecov-json",
    usual_names: &[".resultset.json"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let lists_ruby = || head.text.contains(".rb\"") || head.name.ends_with("resultset.json");
    head.has_all(&["meta/simplecov_version", "coverage"])
        || (head.has("*/coverage") && lists_ruby())
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct File<'a> {
    lines: Lines,
    branches: Hint<'a>,
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    let mut read_files = |json: &mut Json| json.entries(read_file, |read| files.extend(read));
    json::documents(source, |json| {
        json.object(|json, key| match key {
            // A run may be called that too.
            "coverage" if !json.is_object_that_opens_with("coverage")? => read_files(json),
            "meta" | "groups" => json.skip(),
            _ if !json.is_object()? => json.skip(),
            _ => json.object(|json, key| match key {
                "coverage" => read_files(json),
                _ => json.skip(),
            }),
        })
    })?;
    files.into_report(Vec::new())
}

fn read_file(record: &mut Record, files: &mut Vec<FileCoverage>) -> Result<()> {
    // Before SimpleCov 0.18, an entry is the bare list of lines.
    let mut file = File::default();
    if record.is_array() {
        file.lines = record.parse()?;
    } else {
        file = record.parse()?;
    }
    limits::check(ReportLimit::MeasuredLines, file.lines.marked())?;
    files.push(FileCoverage {
        path: record.key.as_str().into(),
        lines: Marks::take(&mut file.lines.counted),
        ignored: file.lines.ignored,
        branches: branches(file.branches),
        ..FileCoverage::default()
    });
    Ok(())
}

fn branches(stated: Hint) -> Tally {
    let mut points = Vec::new();
    // `coverage.json` lists each arm.
    if stated.raw().starts_with('[') {
        for (nth, arm) in (0..).zip(stated.get::<Vec<Value>>()) {
            let taken = arm["coverage"].as_f64();
            points.extend(taken.map(|taken| Point::single(nth, taken > 0.0)));
        }
        return Tally::take(Keying::Format(FORMAT.name), &mut points);
    }
    for (_condition, arms) in stated.get::<Entries<Entries<Option<f64>>>>().0 {
        for (name, taken) in arms.0 {
            let line = line_of_arm(&name).unwrap_or(0);
            points.extend(taken.map(|taken| Point::on_line(line, hash(&name), taken > 0.0)));
        }
    }
    Tally::take(Keying::OnLine(FORMAT.name), &mut points)
}

/// From a name such as `[:then, 1, 4, 6, 4, 10]`: its kind, its id, and then its place.
fn line_of_arm(name: &str) -> Option<u32> {
    name.split(',').nth(2)?.trim().parse().ok()
}

/// A line takes two bytes in the file, so none is kept after the first that is past the limit.
#[derive(Default)]
struct Lines {
    counted: Vec<Line>,
    ignored: Vec<u32>,
}

impl Lines {
    fn marked(&self) -> usize {
        self.counted.len() + self.ignored.len()
    }
}

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_seq(Self {
            counted: Vec::with_capacity(TYPICAL_LINES),
            ignored: Vec::new(),
        })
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
        while let Some(count) = counts.next_element()? {
            number += 1;
            match count {
                Count::NotMeasured => {}
                _ if self.marked() > limits::most(ReportLimit::MeasuredLines) => {}
                Count::Hits(hits) => self.counted.push(Line { number, hits }),
                Count::Ignored => self.ignored.push(number),
            }
        }
        Ok(self)
    }
}
