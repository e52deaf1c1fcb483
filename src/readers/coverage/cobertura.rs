//! Cobertura XML.

use super::files::{Files, TYPICAL_LINES};
use crate::model::{FileCoverage, Keying, Line, Marks, Point, ReportLimit, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::lines::split;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};
use crate::readers::{limits, number, unsupported};

pub const FORMAT: Format = Format {
    name: "cobertura",
    usual_names: &["coverage.xml", "cobertura*.xml", "*.cobertura.xml"],
    openings: &["coverage"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<class "],
    nesting: "package",
};

/// Clover, which comes first in the table, has the same root, and so do some formats that are not read.
fn recognises(head: &Head) -> bool {
    head.root_is("coverage") && unsupported::rejection(head).is_none()
}

enum Item {
    Source(String),
    File(FileCoverage),
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    let mut sources = Vec::new();
    xml::read(source, &GRAMMAR, visit, |items| {
        for item in items {
            match item {
                Item::Source(folder) => sources.push(folder),
                Item::File(file) => files.add(file)?,
            }
        }
        limits::check(ReportLimit::SourceFiles, sources.len())
    })?;
    files.into_report(sources)
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    let Node::Open(tag) = node else { return Ok(()) };
    match tag.name {
        "class" => items.push(Item::File(read_class(xml, &tag)?)),
        "source" => items.push(Item::Source(xml.text(&tag)?.trim().into())),
        _ => {}
    }
    Ok(())
}

#[derive(Default)]
struct Listed {
    lines: Vec<Line>,
    branches: Vec<Point>,
}

fn read_class(xml: &mut Xml, class: &Tag) -> Result<FileCoverage> {
    let [filename, name] = class.texts(["filename", "name"])?;
    let mut own = Listed {
        lines: Vec::with_capacity(TYPICAL_LINES),
        ..Listed::default()
    };
    let mut of_methods = Listed::default();
    while let Some(child) = xml.child(class)? {
        let listed = if child.name.starts_with("method") {
            &mut of_methods
        } else {
            &mut own
        };
        if child.name == "line" {
            listed.add(&child)?;
        }
        while let Some(tag) = xml.descendant(&child)? {
            if tag.name == "line" {
                listed.add(&tag)?;
            }
        }
    }
    let mut listed = if own.lines.is_empty() {
        of_methods
    } else {
        own
    };
    Ok(FileCoverage {
        path: if filename.is_empty() { name } else { filename }.into(),
        lines: Marks::take(&mut listed.lines),
        branches: Tally::take(Keying::Line, &mut listed.branches),
        ..FileCoverage::default()
    })
}

impl Listed {
    #[inline]
    fn add(&mut self, line: &Tag) -> Result<()> {
        let [number, hits, conditions] =
            line.attributes(["number", "hits", "condition-coverage"])?;
        let hits = number::count(hits.unwrap_or_default())?;
        // coverage.py gives an empty module a line 0.
        let Some(number) = number::line_or_zero(number.unwrap_or_default())? else {
            return Ok(());
        };
        self.lines.push(Line { number, hits });
        if let Some((taken, total)) = conditions.and_then(fraction) {
            let total = number::branch_count(total);
            let covered = number::branch_count(taken).min(total);
            self.branches.push(Point {
                key: number.into(),
                covered,
                total,
            });
        }
        Ok(())
    }
}

/// The two counts of a text such as `50% (1/2)`.
fn fraction(text: &str) -> Option<(&str, &str)> {
    let (_percent, rest) = split(text, b'(')?;
    split(rest.strip_suffix(')')?, b'/')
}
