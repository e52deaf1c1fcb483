//! Istanbul's `coverage-final.json`.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::files::Files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Entries, Record, Text};
use crate::readers::number::Count;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "istanbul-json",
    usual_names: &["coverage-final.json"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.has("*/statementMap")
        || (head.name == "coverage-final.json" && head.text.trim_end() == "{}")
}

/// Each map is keyed by the id of a statement, a function or a branch.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct File<'a> {
    #[serde(default)]
    path: Text<'a>,
    #[serde(rename = "statementMap")]
    statements: Entries<'a, Statement>,
    #[serde(rename = "s")]
    statement_hits: Entries<'a, Count>,
    #[serde(rename = "f", default)]
    function_hits: Entries<'a, Count>,
    #[serde(rename = "b", default)]
    arm_hits: Entries<'a, Vec<Option<f64>>>,
}

#[derive(Deserialize)]
struct Statement {
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: Option<NonZeroU32>,
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    json::documents(source, |json| {
        json.entries(read_file, |read| files.extend(read))
    })?;
    files.into_report(Vec::new())
}

fn read_file(record: &mut Record, files: &mut Vec<FileCoverage>) -> Result<()> {
    let file: File = record.parse()?;
    let path = if file.path.is_empty() {
        &record.key
    } else {
        &file.path
    };
    let keying = Keying::Format(FORMAT.name);
    files.push(FileCoverage {
        path: path.as_str().into(),
        lines: Marks::take(&mut file.lines()),
        functions: Tally::take(keying, &mut file.functions()),
        branches: Tally::take(keying, &mut file.branches()),
        ..FileCoverage::default()
    });
    Ok(())
}

impl File<'_> {
    /// A statement marks the line on which it starts.
    fn lines(&self) -> Vec<Line> {
        let counts = self.statement_hits.0.iter();
        let hits: FxHashMap<_, _> = counts
            .map(|(id, count)| (id.as_str(), count.hits()))
            .collect();
        let line = |(id, statement): &(Text, Statement)| {
            Some(Line {
                number: statement.start.line?.get(),
                hits: *hits.get(id.as_str())?,
            })
        };
        self.statements.0.iter().filter_map(line).collect()
    }

    fn functions(&self) -> Vec<Point> {
        let point = |(id, calls): &(Text, Count)| Point::single(hash(id), calls.hits() > 0);
        self.function_hits.0.iter().map(point).collect()
    }

    fn branches(&self) -> Vec<Point> {
        let mut points = Vec::new();
        for (id, arms) in &self.arm_hits.0 {
            for (nth, taken) in arms.iter().enumerate() {
                points.push(Point::single(hash((id, nth)), *taken > Some(0.0)));
            }
        }
        points
    }
}
