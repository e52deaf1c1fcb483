//! Istanbul's `coverage-final.json`.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Entries, Text};
use crate::readers::number::Count;
use crate::readers::reject::Result;
use crate::readers::source::{Source, check_marked_lines};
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

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default, borrow)]
    path: Text<'a>,
    #[serde(rename = "statementMap", borrow)]
    statements: Entries<'a, Statement>,
    #[serde(borrow)]
    s: Entries<'a, Count>,
    #[serde(default, borrow)]
    f: Entries<'a, Count>,
    #[serde(default, borrow)]
    b: Entries<'a, Vec<Option<f64>>>,
}

#[derive(Deserialize)]
struct Statement {
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: Option<NonZeroU32>,
}

/// Converts as it is parsed, so that only one file's maps are held at a time.
#[derive(Deserialize)]
#[serde(from = "File", bound(deserialize = "'de: 'a"))]
struct Converted<'a>(FileCoverage, std::marker::PhantomData<&'a ()>);

impl<'a> From<File<'a>> for Converted<'a> {
    fn from(file: File) -> Self {
        let counts: FxHashMap<&str, u32> = file
            .s
            .0
            .iter()
            .map(|(id, count)| (&**id, count.0.unwrap_or(0)))
            .collect();
        let lines = file.statements.0.iter().filter_map(|(id, statement)| {
            Some(Line {
                number: statement.start.line?.get(),
                hits: *counts.get(&**id)?,
            })
        });
        let functions = file
            .f
            .0
            .iter()
            .map(|(id, calls)| Point::single(hash(id), calls.0 > Some(0)));
        let branches = file.b.0.iter().flat_map(|(id, arms)| {
            arms.iter()
                .enumerate()
                .map(move |(arm, taken)| Point::single(hash((id, arm)), *taken > Some(0.0)))
        });
        let coverage = FileCoverage {
            path: file.path.to_string(),
            lines: Marks::take(&mut lines.collect()),
            functions: Tally::take(Keying::Format(FORMAT.name), &mut functions.collect()),
            branches: Tally::take(Keying::Format(FORMAT.name), &mut branches.collect()),
            ..FileCoverage::default()
        };
        Self(coverage, std::marker::PhantomData)
    }
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let entries = json::documents::<Entries<Converted>>(text)?
            .into_iter()
            .flat_map(|files| files.0);
        let files: Vec<_> = entries
            .map(|(key, Converted(file, _))| {
                if file.path.is_empty() {
                    FileCoverage {
                        path: key.into(),
                        ..file
                    }
                } else {
                    file
                }
            })
            .collect();
        check_marked_lines(files.iter().map(|file| file.lines.len() as u64).sum())?;
        files::report(files)
    })
}
