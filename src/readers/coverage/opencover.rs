//! OpenCover XML, which coverlet writes too.

use std::collections::BTreeMap;

use super::files::Files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, ReportLimit, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};
use crate::readers::{limits, number};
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
    let mut files = Files::default();
    let mut module = Module::default();
    xml::read(source, &GRAMMAR, visit, |items| {
        for item in items {
            match item {
                Item::File { uid, path } => module.file(uid).path = path,
                Item::Method(method) => module.add(method)?,
                Item::ModuleEnd => {
                    let listed = std::mem::take(&mut module).files.into_values();
                    files.extend(listed.filter_map(finish).collect())?;
                }
            }
        }
        limits::check(ReportLimit::SourceFiles, module.files.len())
    })?;
    files.into_report(Vec::new())
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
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
}

/// An assembly. A file's uid means something only inside it.
#[derive(Default)]
struct Module {
    files: BTreeMap<u32, Listed>,
    marks: usize,
}

impl Module {
    fn file(&mut self, uid: u32) -> &mut Listed {
        self.files.entry(uid).or_default()
    }

    fn add(&mut self, method: Method) -> Result<()> {
        self.marks += method.lines.len() + method.branches.len();
        if let Some((uid, _)) = method.lines.first() {
            let ran = method.lines.iter().any(|(_, line)| line.hits > 0);
            self.file(*uid)
                .functions
                .push(Point::single(method.name, ran));
        }
        for (uid, line) in method.lines {
            self.file(uid).lines.push(line);
        }
        for (uid, branch) in method.branches {
            self.file(uid).branches.push(branch);
        }
        limits::check(ReportLimit::Points, self.marks)
    }
}

fn finish(mut file: Listed) -> Option<FileCoverage> {
    if file.path.is_empty() || file.lines.is_empty() {
        return None;
    }
    Some(FileCoverage {
        path: file.path,
        lines: Marks::take(&mut file.lines),
        functions: Tally::take(Keying::Format(FORMAT.name), &mut file.functions),
        branches: Tally::take(Keying::Format(FORMAT.name), &mut file.branches),
        ..FileCoverage::default()
    })
}

fn read_method(xml: &mut Xml, element: &Tag) -> Result<Method> {
    let mut method = Method::default();
    let mut own_file = 0;
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "Name" => method.name = hash(xml.text(&tag)?),
            "FileRef" => {
                let [uid] = tag.attributes(["uid"])?;
                own_file = uid.map_or(Ok(0), number::count)?;
            }
            "SequencePoint" => {
                let [visits, line, file] = tag.attributes(["vc", "sl", "fileid"])?;
                let file = file.map_or(Ok(own_file), number::count)?;
                let number = number::line(line.unwrap_or_default())?;
                if number < HIDDEN_LINE {
                    let hits = visits.map_or(Ok(0), number::count)?;
                    method.lines.push((file, Line { number, hits }));
                }
            }
            "BranchPoint" => {
                let [visits, file] = tag.attributes(["vc", "fileid"])?;
                let file = file.map_or(Ok(own_file), number::count)?;
                let key = hash((method.name, method.branches.len()));
                let is_taken = visits.map_or(0, number::branch_count) > 0;
                method.branches.push((file, Point::single(key, is_taken)));
            }
            _ => {}
        }
    }
    Ok(method)
}
