//! The Test Anything Protocol.

mod point;
mod stream;

use point::Point;
use stream::Stream;

use super::outline::{self, Outline, Role};
use crate::readers::format::{Format, Report};
use crate::readers::head::{Claim, Head};
use crate::readers::lines;
use crate::readers::reject::{self, Result};
use crate::readers::source::{Piece, Source};
use crate::text::{clean, indent_of, shorten};

pub const FORMAT: Format = Format {
    name: "tap",
    usual_names: &["*.tap"],
    openings: &[],
    recognises,
    read,
};

/// A log can hold the same lines, so a file that was merely found must hold nothing else.
fn recognises(head: &Head) -> bool {
    let opens = |line: &str| line.starts_with("TAP version ") || plan(line).is_some();
    if head.claim == Claim::Named || head.name.ends_with(".tap") {
        return head.root().is_none()
            && head
                .lines()
                .any(|line| opens(line) || point(line).is_some() || line.starts_with("Bail out!"));
    }
    let is_tap = |line: &str| {
        opens(line)
            || point(line).is_some()
            || line.trim().is_empty()
            || line.starts_with(['#', ' ', '\t'])
            || line.starts_with("Bail out!")
    };
    // The head's last line may be cut anywhere.
    let whole_lines = if head.is_whole {
        head.text
    } else {
        head.text.rsplit_once('\n').map_or("", |(lines, _)| lines)
    };
    let is_pure = || {
        whole_lines.lines().all(is_tap)
            && head.lines().any(opens)
            && head.lines().any(|line| point(line).is_some())
    };
    head.is_text()
        && !head.name.ends_with(".log")
        && (head.text.starts_with("TAP version ") || is_pure())
}

/// `1..5`, perhaps with a reason.
fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?
        .split('#')
        .next()?
        .trim()
        .parse()
        .ok()
}

/// Whether the point is `ok`, and what follows that word.
fn point(line: &str) -> Option<(bool, &str)> {
    let (ok, rest) = line
        .strip_prefix("not ")
        .map_or((true, line), |rest| (false, rest));
    let rest = rest
        .strip_prefix("ok")
        .filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    Some((ok, rest))
}

/// A plan and a point have their indentation.
enum Entry {
    Version,
    Comment(String),
    Plan(usize, usize),
    Point(usize, Point),
    BailOut(String),
}

fn read_piece(piece: &Piece) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    // Points that end in `{` come before their subtests, and wait here for `}`.
    let mut parents = Vec::new();
    let (mut yaml, mut yaml_indent, mut heading) = (Vec::new(), None, None);
    let comment = |text: &str| Entry::Comment(shorten(text, 200).into());
    // A runner that thinks it has a terminal colours its points.
    let text = clean(piece.text);
    lines::each(&text, |whole| {
        let (indent, line) = (indent_of(whole), whole.trim_ascii_start());
        let last_point = match entries.last_mut() {
            Some(Entry::Point(_, point)) => Some(point),
            _ => None,
        };
        match (yaml_indent, last_point) {
            (Some(opened), Some(point)) if indent <= opened && line == "..." => {
                point.read_yaml(&yaml);
                yaml_indent = None;
                yaml.clear();
            }
            (Some(_), _) => yaml.push(whole),
            (None, Some(_)) if line == "---" && indent > 0 => yaml_indent = Some(indent),
            _ if line.starts_with("# Subtest") => {}
            (None, point) if line.starts_with('#') => {
                point
                    .into_iter()
                    .for_each(|point| point.read_comment(&line[1..]));
                heading = Some(line[1..].trim()).filter(|_| indent == 0);
            }
            _ => match (point(line), plan(line)) {
                (Some((ok, rest)), _) => match rest.strip_suffix(" {") {
                    Some(rest) => parents.push(Entry::Point(indent, Point::new(ok, rest))),
                    None => {
                        entries.extend(heading.take().map(comment));
                        entries.push(Entry::Point(indent, Point::new(ok, rest)));
                    }
                },
                (_, Some(count)) => entries.push(Entry::Plan(indent, count)),
                _ if line == "}" => entries.extend(parents.pop()),
                _ if line.starts_with("Bail out!") => entries.push(Entry::BailOut(line.into())),
                _ if whole.starts_with("TAP version ") => entries.push(Entry::Version),
                _ => {}
            },
        }
        Ok(())
    })?;
    if yaml_indent.is_some() {
        return Err(reject::cut_short("inside a YAML block").at(piece.text, piece.text.len()));
    }
    // Their names merely ended in a brace.
    entries.extend(parents);
    entries.extend(heading.map(comment));
    Ok(entries)
}

fn read(source: &Source) -> Result<Report> {
    let (mut items, mut stream) = (Vec::new(), Stream::default());
    items.open(Role::Root, "tap");
    for entry in source
        .in_pieces(&["\nok ", "\nnot ok "], read_piece, Ok)?
        .into_iter()
        .flatten()
    {
        match entry {
            Entry::Version => {
                if stream.has_points() {
                    std::mem::take(&mut stream).finish(&mut items);
                }
                stream.heading = Some(String::new());
            }
            Entry::Comment(text) => stream.heading = stream.heading.and(Some(text)),
            Entry::Plan(indent, count) => stream.plan(indent, count)?,
            Entry::Point(indent, point) => stream.add(indent, point)?,
            Entry::BailOut(line) => stream.bail_out(line),
        }
    }
    stream.finish(&mut items);
    outline::report(items)
}
