//! Cobertura XML.

use super::files::TYPICAL_LINES;
use crate::model::{CoverageReport, FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};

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

/// Clover, which comes first in the table, has the same root; Sonar's generic format does too.
fn recognises(head: &Head) -> bool {
    head.root_is("coverage") && !head.text.contains("<lineToCover")
}

enum Item {
    Source(String),
    File(FileCoverage),
}

fn read(source: &Source) -> Result<Report> {
    let items = xml::items(source, &GRAMMAR, |xml, node, items| {
        match node {
            Node::Open(tag) if tag.name == "class" => {
                items.push(Item::File(read_class(xml, &tag)?))
            }
            Node::Open(tag) if tag.name == "source" => items.push(Item::Source(xml.text(&tag)?)),
            _ => {}
        }
        Ok(())
    })?;
    let mut report = CoverageReport::default();
    for item in items {
        match item {
            Item::Source(folder) => report.sources.push(folder.trim().into()),
            Item::File(file) => report.files.push(file),
        }
    }
    Ok(Report::Coverage(report))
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
    xml.mark(listed.lines.len())?;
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
        // Such as `50% (1/2)`.
        let fraction =
            conditions.and_then(|text| text.split_once('(')?.1.strip_suffix(')')?.split_once('/'));
        if let Some((taken, total)) = fraction {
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
