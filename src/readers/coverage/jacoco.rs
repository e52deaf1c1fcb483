//! JaCoCo XML, which Kover writes too.

use super::files::{self, TYPICAL_LINES};
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};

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
    head.root_is("report") && signs.iter().any(|sign| head.text.contains(sign))
}

enum Item {
    Group(String),
    GroupEnd,
    Package(String),
    File(FileCoverage),
}

fn read(source: &Source) -> Result<Report> {
    let items = xml::items(source, &GRAMMAR, |xml, node, items| {
        let name = |tag: Tag| tag.texts(["name"]).map(|[name]| name.into_owned());
        match node {
            Node::Open(tag) if tag.name == "sourcefile" => {
                items.push(Item::File(read_file(xml, &tag)?))
            }
            Node::Open(tag) if tag.name == "package" => items.push(Item::Package(name(tag)?)),
            Node::Open(tag) if tag.name == "group" => items.push(Item::Group(name(tag)?)),
            Node::Close("group") => items.push(Item::GroupEnd),
            _ => {}
        }
        Ok(())
    })?;
    let (mut groups, mut package, mut files) = (Vec::new(), String::new(), Vec::new());
    for item in items {
        match item {
            Item::Group(name) => groups.push(name),
            Item::GroupEnd => drop(groups.pop()),
            Item::Package(name) => package = name,
            Item::File(file) => {
                let path = if package.is_empty() {
                    file.path
                } else {
                    format!("{package}/{}", file.path)
                };
                files.push(FileCoverage {
                    path,
                    module: groups.last().cloned(),
                    ..file
                });
            }
        }
    }
    files::report(files)
}

fn read_file(xml: &mut Xml, element: &Tag) -> Result<FileCoverage> {
    let [name] = element.texts(["name"])?;
    let mut file = FileCoverage {
        path: name.into(),
        ..FileCoverage::default()
    };
    let (mut lines, mut branches) = (Vec::with_capacity(TYPICAL_LINES), Vec::new());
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
                let [covered, missed] =
                    [taken, missed].map(|count| count.map_or(0, number::branch_count));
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
    xml.mark(lines.len())?;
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
