//! OpenCover XML, which coverlet writes too.

use std::collections::BTreeMap;

use super::files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::number;
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "opencover",
    usual_names: &["*.opencover.xml"],
    openings: &["CoverageSession"],
    recognises: |head| head.root_is("CoverageSession"),
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<Method ", "<Method>"],
    nesting: "Module",
};
/// The compiler's number for code that has no line.
const HIDDEN_LINE: u32 = 0x00FE_EFEE;

enum Item {
    File { uid: u32, path: String },
    Method(Method),
    ModuleEnd,
}

/// Each mark comes with the uid of its file.
#[derive(Default)]
struct Method {
    name: u64,
    lines: Vec<(u32, Line)>,
    branches: Vec<(u32, Point)>,
}

#[derive(Default)]
struct Listed {
    path: String,
    lines: Vec<Line>,
    functions: Vec<Point>,
    branches: Vec<Point>,
}

fn read(source: &Source) -> Result<Report> {
    let items = xml::items(source, &GRAMMAR, |xml, node, items| {
        match node {
            Node::Open(tag) if tag.name == "Method" => {
                items.push(Item::Method(read_method(xml, &tag)?))
            }
            Node::Open(tag) if tag.name == "File" => {
                let [uid, path] = tag.texts(["uid", "fullPath"])?;
                items.push(Item::File {
                    uid: number::count(&uid)?,
                    path: path.into(),
                });
            }
            Node::Close("Module") => items.push(Item::ModuleEnd),
            _ => {}
        }
        Ok(())
    })?;
    let (mut module, mut files) = (BTreeMap::<u32, Listed>::new(), Vec::new());
    for item in items {
        match item {
            Item::File { uid, path } => module.entry(uid).or_default().path = path,
            Item::Method(method) => {
                if let Some((uid, _)) = method.lines.first() {
                    let ran = method.lines.iter().any(|(_, line)| line.hits > 0);
                    module
                        .entry(*uid)
                        .or_default()
                        .functions
                        .push(Point::single(method.name, ran));
                }
                for (uid, line) in method.lines {
                    module.entry(uid).or_default().lines.push(line);
                }
                for (uid, branch) in method.branches {
                    module.entry(uid).or_default().branches.push(branch);
                }
            }
            Item::ModuleEnd => {
                files.extend(std::mem::take(&mut module).into_values().filter_map(finish))
            }
        }
    }
    files::report(files)
}

fn finish(mut file: Listed) -> Option<FileCoverage> {
    (!file.path.is_empty() && !file.lines.is_empty()).then(|| FileCoverage {
        path: file.path,
        lines: Marks::take(&mut file.lines),
        functions: Tally::take(Keying::Format(FORMAT.name), &mut file.functions),
        branches: Tally::take(Keying::Format(FORMAT.name), &mut file.branches),
        ..FileCoverage::default()
    })
}

fn read_method(xml: &mut Xml, element: &Tag) -> Result<Method> {
    let (mut method, mut own_file) = (Method::default(), 0);
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "Name" => method.name = hash(xml.text(&tag)?),
            "FileRef" => own_file = number::count(tag.attributes(["uid"])?[0].unwrap_or("0"))?,
            "SequencePoint" | "BranchPoint" => {
                let [visits, line, file] = tag.attributes(["vc", "sl", "fileid"])?;
                let (visits, file) = (
                    visits.unwrap_or("0"),
                    file.map_or(Ok(own_file), number::count)?,
                );
                if tag.name == "BranchPoint" {
                    let key = hash((method.name, method.branches.len()));
                    method
                        .branches
                        .push((file, Point::single(key, number::branch_count(visits) > 0)));
                } else if let number @ ..HIDDEN_LINE = number::line(line.unwrap_or_default())? {
                    method.lines.push((
                        file,
                        Line {
                            number,
                            hits: number::count(visits)?,
                        },
                    ));
                }
            }
            _ => {}
        }
    }
    xml.mark(method.lines.len())?;
    Ok(method)
}
