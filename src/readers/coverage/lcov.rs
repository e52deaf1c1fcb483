//! LCOV tracefiles.

use super::files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::reject::{self, Result};
use crate::readers::source::{Piece, Source};
use crate::readers::{lines, number};
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "lcov",
    usual_names: &["lcov.info", "*.lcov"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    match head.lines().find(|line| !line.starts_with('#')) {
        Some(line) => line.starts_with("TN:") || line.starts_with("SF:"),
        // What Jest writes when it measured nothing.
        None => head.name.ends_with(".info") || head.name.ends_with(".lcov"),
    }
}

fn read(source: &Source) -> Result<Report> {
    source.in_pieces(&["\nSF:"], read_piece, |pieces| {
        files::report(pieces.into_iter().flatten())
    })
}

fn read_piece(piece: &Piece) -> Result<Vec<FileCoverage>> {
    let mut files = Vec::new();
    let mut record = Record::default();
    lines::each(piece.text, |line| {
        let line = line.trim_ascii_start();
        match (split(line, b':'), record.path) {
            (Some(("SF", path)), None) => record.path = Some(path.trim()),
            (Some(("SF", _)), Some(path)) => return Err(reject::unfinished_record(path)),
            (Some((tag, value)), Some(_)) => record.add(tag, value)?,
            (None, Some(path)) if line == "end_of_record" => {
                piece.mark(record.lines.len())?;
                files.push(record.finish(path));
            }
            _ if line.starts_with('#') || line == "end_of_record" => {}
            (None, Some(path)) => return Err(reject::unfinished_record(path)),
            (Some(("DA" | "BRDA" | "FNDA", _)) | None, None) => {
                return Err(reject::malformed(
                    "LCOV",
                    format_args!("{line:?} is in no record"),
                ));
            }
            (Some(_), None) => {}
        }
        Ok(())
    })?;
    match record.path {
        Some(path) => Err(reject::unfinished_record(path).at(piece.text, piece.text.len())),
        None => Ok(files),
    }
}

/// `str::split_once` for fields of a few bytes, where a plain loop beats its set-up.
#[inline]
fn split(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

#[derive(Default)]
struct Record<'a> {
    path: Option<&'a str>,
    lines: Vec<Line>,
    functions: Vec<Point>,
    branches: Vec<Point>,
    /// Hit and found, as stated for lines, functions and branches.
    totals: [[u32; 2]; 3],
}

impl Record<'_> {
    #[inline]
    fn add(&mut self, tag: &str, value: &str) -> Result<()> {
        let fields = || split(value, b',').ok_or_else(|| reject::impossible("record", value));
        match tag {
            "DA" => {
                let (line, rest) = fields()?;
                let hits = split(rest, b',').map_or(rest, |(hits, _checksum)| hits);
                self.lines.push(Line {
                    number: number::line(line)?,
                    hits: number::count(hits)?,
                });
            }
            "BRDA" => {
                let (line, rest) = fields()?;
                let (branch, taken) = rest.rsplit_once(',').unwrap_or((rest, "-"));
                // The line leads, so that branches arrive nearly in order.
                let line = u64::from(number::line_or_zero(line)?.unwrap_or(0));
                let key = line << 32 | hash(branch) >> 32;
                self.branches
                    .push(Point::single(key, number::branch_count(taken) > 0));
            }
            "FN" => {
                let (_start, rest) = fields()?;
                let has_end = split(rest, b',').filter(|(end, _)| end.parse::<u32>().is_ok());
                self.functions.push(Point::single(
                    hash(has_end.map_or(rest, |(_, name)| name)),
                    false,
                ));
            }
            "FNDA" => {
                let (calls, name) = fields()?;
                self.functions
                    .push(Point::single(hash(name), number::count(calls)? > 0));
            }
            "FNL" => self.functions.push(Point::single(hash(fields()?.0), false)),
            "FNA" => {
                let (index, rest) = fields()?;
                let calls = split(rest, b',').map_or(rest, |(calls, _alias)| calls);
                self.functions
                    .push(Point::single(hash(index), number::count(calls)? > 0));
            }
            _ => {
                let totals = ["LH", "LF", "FNH", "FNF", "BRH", "BRF"];
                if let Some(at) = totals.iter().position(|total| *total == tag) {
                    self.totals[at / 2][at % 2] = number::count(value)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, path: &str) -> FileCoverage {
        let [lines, functions, branches] = std::mem::take(&mut self.totals);
        let tally = |listed: &mut Vec<Point>, [hit, found]: [u32; 2]| match listed.len() {
            0 if found > 0 => Tally::total(hit, found),
            _ => Tally::take(Keying::Format(FORMAT.name), listed),
        };
        let mut called = tally(&mut self.functions, functions);
        // llvm-cov lists each instance of a generic function, and counts the function once.
        if (1..called.ratio().total).contains(&functions[1].into()) {
            called = tally(&mut Vec::new(), functions);
        }
        self.path = None;
        FileCoverage {
            path: path.into(),
            module: None,
            line_totals: tally(
                &mut Vec::new(),
                if self.lines.is_empty() { lines } else { [0, 0] },
            ),
            lines: Marks::take(&mut self.lines),
            functions: called,
            branches: tally(&mut self.branches, branches),
        }
    }
}
