//! Clover XML.

use super::files::{Files, TYPICAL_LINES};
use crate::model::{FileCoverage, Line, Marks, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};

pub const FORMAT: Format = Format {
    name: "clover",
    usual_names: &["clover.xml"],
    openings: &["coverage"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<file "],
    nesting: "package",
};

fn recognises(head: &Head) -> bool {
    head.root_is("coverage") && head.text.contains("<project")
}

enum Item {
    /// OpenClover lists the tests' own code apart, and it is not what they cover.
    InTestCode(bool),
    File(FileCoverage),
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    let mut in_test_code = false;
    xml::read(source, &GRAMMAR, visit, |items| {
        for item in items {
            match item {
                Item::InTestCode(now) => in_test_code = now,
                Item::File(_) if in_test_code => {}
                Item::File(file) => files.add(file)?,
            }
        }
        Ok(())
    })?;
    files.into_report(Vec::new())
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) if tag.name == "file" => items.push(Item::File(read_file(xml, &tag)?)),
        Node::Open(tag) if tag.name == "testproject" => items.push(Item::InTestCode(true)),
        Node::Close("testproject") => items.push(Item::InTestCode(false)),
        _ => {}
    }
    Ok(())
}

fn read_file(xml: &mut Xml, element: &Tag) -> Result<FileCoverage> {
    let [path, name] = element.texts(["path", "name"])?;
    let path = if path.is_empty() { name } else { path }.into();
    let mut file = FileCoverage {
        path,
        ..FileCoverage::default()
    };
    let mut lines = Vec::with_capacity(TYPICAL_LINES);
    while let Some(tag) = xml.child(element)? {
        match tag.name {
            "line" => lines.extend(read_line(&tag)?),
            "metrics" => {
                let counts = tag.attributes([
                    "coveredmethods",
                    "methods",
                    "coveredconditionals",
                    "conditionals",
                ])?;
                let [called, methods, taken, conditionals] =
                    counts.map(|n| number::count(n.unwrap_or("0")));
                file.functions = Tally::total(called?, methods?);
                file.branches = Tally::total(taken.unwrap_or(0), conditionals.unwrap_or(0));
            }
            _ => {}
        }
    }
    Ok(FileCoverage {
        lines: Marks::take(&mut lines),
        ..file
    })
}

#[inline]
fn read_line(line: &Tag) -> Result<Option<Line>> {
    let [number, kind, count, when_true, when_false] =
        line.attributes(["num", "type", "count", "truecount", "falsecount"])?;
    if kind == Some("method") {
        return Ok(None);
    }
    let arm = |count: Option<&str>| count.map_or(0, number::branch_count);
    let hits = match count {
        Some(count) => number::count(count)?,
        None => arm(when_true).saturating_add(arm(when_false)),
    };
    Ok(Some(Line {
        number: number::line(number.unwrap_or_default())?,
        hits,
    }))
}
