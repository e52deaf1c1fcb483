//! JaCoCo XML, which Kover writes too.

use super::files::{Files, TYPICAL_LINES};
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::limits::MAX_INHERITED_BYTES;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};
use crate::readers::{excerpt, number};

pub const FORMAT: Format = Format {
    name: "jacoco",
    usual_names: &["jacoco*.xml"],
    openings: &["report"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<sourcefile ", "<class "],
    nesting: "group",
};

/// Many tools call their root `report`.
fn recognises(head: &Head) -> bool {
    let signs = [
        "//JACOCO//",
        "<sessioninfo",
        "<sourcefile",
        "sourcefilename=",
        "<counter ",
    ];
    head.root_is("report") && head.mentions_any(&signs)
}

enum Item {
    Group(String),
    GroupEnd,
    Package(String),
    File(FileCoverage),
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    let mut groups = Vec::new();
    let mut package = String::new();
    xml::read(source, &GRAMMAR, visit, |items| {
        for item in items {
            match item {
                Item::Group(name) => groups.push(name),
                Item::GroupEnd => groups.truncate(groups.len().saturating_sub(1)),
                Item::Package(name) => package = name,
                Item::File(mut file) => {
                    if !package.is_empty() {
                        file.path = format!("{package}/{}", file.path);
                    }
                    file.module = groups.last().cloned();
                    files.add(file)?;
                }
            }
        }
        Ok(())
    })?;
    files.into_report(Vec::new())
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) => match tag.name {
            "sourcefile" => items.push(Item::File(read_file(xml, &tag)?)),
            "package" => items.push(Item::Package(inherited_name(&tag)?)),
            "group" => items.push(Item::Group(inherited_name(&tag)?)),
            // It repeats, by method, what the source files say by line.
            "class" => xml.skip(&tag)?,
            _ => {}
        },
        Node::Close("group") => items.push(Item::GroupEnd),
        Node::Close(_) => {}
    }
    Ok(())
}

fn inherited_name(tag: &Tag) -> Result<String> {
    Ok(excerpt::start(&tag.text("name")?, MAX_INHERITED_BYTES).into())
}

fn read_file(xml: &mut Xml, element: &Tag) -> Result<FileCoverage> {
    let [name] = element.texts(["name"])?;
    let mut file = FileCoverage {
        path: name.into(),
        ..FileCoverage::default()
    };
    let mut lines = Vec::with_capacity(TYPICAL_LINES);
    let mut branches = Vec::new();
    let mut states_instructions = false;
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "line" => {
                let [number, ran, taken, missed] = tag.attributes(["nr", "ci", "cb", "mb"])?;
                let hits = u32::from(ran.map_or(Ok(0), number::count)? > 0);
                states_instructions |= ran.is_some();
                let Some(number) = number::line_or_zero(number.unwrap_or_default())? else {
                    continue;
                };
                lines.push(Line { number, hits });
                let covered = taken.map_or(0, number::branch_count);
                let missed = missed.map_or(0, number::branch_count);
                if covered > 0 || missed > 0 {
                    branches.push(Point {
                        key: number.into(),
                        covered,
                        total: covered.saturating_add(missed),
                    });
                }
            }
            "counter" => match tag.attributes(["type", "covered", "missed"])? {
                [Some("METHOD"), covered, missed] => file.functions = counter(covered, missed)?,
                [Some("LINE"), covered, missed] if !states_instructions => {
                    file.line_totals = counter(covered, missed)?
                }
                _ => {}
            },
            _ => {}
        }
    }
    // gcovr lists lines without saying which ran; only its counter is true.
    if !states_instructions {
        lines.clear();
    }
    Ok(FileCoverage {
        lines: Marks::take(&mut lines),
        branches: Tally::take(Keying::Line, &mut branches),
        ..file
    })
}

fn counter(covered: Option<&str>, missed: Option<&str>) -> Result<Tally> {
    let covered = number::count(covered.unwrap_or("0"))?;
    Ok(Tally::total(
        covered,
        covered.saturating_add(number::count(missed.unwrap_or("0"))?),
    ))
}
