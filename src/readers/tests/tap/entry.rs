//! A piece's lines, with each point's diagnostics folded into it.

use super::point::Point;
use super::{line, prove};
use crate::model::ReportLimit;
use crate::readers::pieces::Piece;
use crate::readers::reject::{self, Result};
use crate::readers::{excerpt, limits, lines};
use crate::text::{clean, indent_of};

const MAX_HEADING_BYTES: usize = 200;

pub enum Entry {
    Version,
    /// The last comment at the margin before a point.
    Comment(String),
    Plan {
        indent: usize,
        count: usize,
    },
    Point {
        indent: usize,
        point: Point,
    },
    BailOut(String),
    Prove(prove::Line),
}

pub fn read_piece(piece: &Piece) -> Result<Vec<Entry>> {
    // A runner that thinks it has a terminal colours its points.
    let text = clean(piece.text);
    let mut reader = Reader::default();
    lines::each(&text, |line| {
        reader.read(line);
        limits::check(
            ReportLimit::Cases,
            reader.entries.len() + reader.parents.len(),
        )
    })?;
    if reader.yaml_indent.is_some() {
        return Err(reject::cut_short("inside a YAML block").at(&text, text.len()));
    }
    // Their names merely ended in a brace.
    reader.entries.append(&mut reader.parents);
    reader.flush_heading();
    Ok(reader.entries)
}

#[derive(Default)]
struct Reader<'a> {
    entries: Vec<Entry>,
    /// Points that end in `{` come before their subtests, and wait here for `}`.
    parents: Vec<Entry>,
    heading: Option<&'a str>,
    /// That of the `---` that opened the block being read.
    yaml_indent: Option<usize>,
    yaml: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, whole: &'a str) {
        let indent = indent_of(whole);
        let line = whole.trim_ascii_start();
        let last_point = match self.entries.last_mut() {
            Some(Entry::Point { point, .. }) => Some(point),
            _ => None,
        };
        match (self.yaml_indent, last_point) {
            (Some(opened), Some(point)) if indent <= opened && line == "..." => {
                point.read_yaml(&self.yaml);
                self.yaml_indent = None;
                self.yaml.clear();
            }
            (Some(_), _) => self.yaml.push(whole),
            (None, Some(_)) if line == "---" && indent > 0 => self.yaml_indent = Some(indent),
            (None, _) if line.starts_with("# Subtest") => {}
            (None, point) => match line.strip_prefix('#') {
                Some(comment) => {
                    if let Some(point) = point {
                        point.read_comment(comment);
                    }
                    self.heading = (indent == 0).then_some(comment.trim());
                }
                None => self.read_protocol(indent, line),
            },
        }
    }

    fn read_protocol(&mut self, indent: usize, line: &str) {
        if let Some((is_ok, rest)) = line::point(line) {
            let before_subtests = rest.strip_suffix(" {");
            let point = Point::new(is_ok, before_subtests.unwrap_or(rest));
            if before_subtests.is_some() {
                self.parents.push(Entry::Point { indent, point });
            } else {
                self.flush_heading();
                self.entries.push(Entry::Point { indent, point });
            }
        } else if let Some(count) = line::plan(line) {
            self.entries.push(Entry::Plan { indent, count });
        } else if line == "}" {
            self.entries.extend(self.parents.pop());
        } else if line::is_bail_out(line) {
            self.entries.push(Entry::BailOut(line.into()));
        } else if indent == 0 && line::is_version(line) {
            self.entries.push(Entry::Version);
        } else if indent == 0 {
            self.entries
                .extend(prove::Line::parse(line).map(Entry::Prove));
        }
    }

    fn flush_heading(&mut self) {
        if let Some(heading) = self.heading.take() {
            let heading = excerpt::start(heading, MAX_HEADING_BYTES);
            self.entries.push(Entry::Comment(heading.into()));
        }
    }
}
