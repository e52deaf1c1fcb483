//! LCOV tracefiles.

use super::files::Files;
use crate::model::{FileCoverage, Keying, Line, Marks, Point, Rejection, ReportLimit, Tally};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::lines::{self, split, split_last};
use crate::readers::pieces::{self, Piece};
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::{limits, number};
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "lcov",
    usual_names: &["lcov.info", "*.lcov"],
    openings: &[],
    recognises,
    read,
};

/// In one record, repeats included.
const MAX_STATED_LINES: usize = 4 * limits::most(ReportLimit::MeasuredLines);

fn recognises(head: &Head) -> bool {
    if head.text.starts_with(['{', '[', '<']) {
        return false;
    }
    match head.lines().find(|line| !line.starts_with('#')) {
        Some(line) => line.starts_with("TN:") || line.starts_with("SF:"),
        // What Jest writes when it measured nothing.
        None => head.name.ends_with(".info") || head.name.ends_with(".lcov"),
    }
}

fn read(source: &Source) -> Result<Report> {
    let mut files = Files::default();
    pieces::each(source, &["\nSF:"], read_piece, |read| files.extend(read))?;
    files.into_report(Vec::new())
}

fn read_piece(piece: &Piece) -> Result<Vec<FileCoverage>> {
    let mut files = Vec::new();
    let mut record = Record::default();
    let mut open_path = None;
    lines::each_and_more(piece.text, |line, rest| {
        let line = line.trim_ascii_start();
        match (split(line, b':'), open_path) {
            (Some(("SF", path)), None) => open_path = Some(path.trim()),
            (Some(("SF", _)), Some(path)) => return Err(reject::unfinished_record(path)),
            (Some((tag, value)), Some(_)) => record.add(tag, value)?,
            (None, Some(path)) if line == "end_of_record" => {
                files.push(record.finish(path));
                open_path = None;
                limits::check(ReportLimit::SourceFiles, files.len())?;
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
        match open_path {
            Some(_) => record.add_plain_lines(rest),
            None => Ok(rest),
        }
    })?;
    match open_path {
        Some(path) => Err(reject::unfinished_record(path).at(piece.text, piece.text.len())),
        None => Ok(files),
    }
}

/// One file's record. Its lists keep their allocations for the next.
#[derive(Default)]
struct Record {
    lines: Vec<Line>,
    functions: Vec<Point>,
    branches: Vec<Point>,
    lists_lines: bool,
    stated: Totals,
}

#[derive(Default)]
struct Totals {
    lines: Total,
    functions: Total,
    branches: Total,
}

#[derive(Clone, Copy, Default)]
struct Total {
    hit: u32,
    found: u32,
}

impl Total {
    fn tally(self) -> Tally {
        if self.found == 0 {
            return Tally::default();
        }
        Tally::total(self.hit, self.found)
    }
}

impl Record {
    /// Takes each `DA:line,hits` at the start of a text, and gives the rest. Nearly every line is one.
    #[inline]
    fn add_plain_lines<'a>(&mut self, mut text: &'a str) -> Result<&'a str> {
        while let Some(value) = text.strip_prefix("DA:")
            && let Some((number, rest)) = number::before(value, b',')
            && let Some((hits, rest)) = number::before(rest, b'\n')
        {
            self.add_line(number, hits)?;
            text = rest;
        }
        Ok(text)
    }

    #[inline]
    fn add_line(&mut self, number: u32, hits: u32) -> Result<()> {
        self.lists_lines = true;
        // coverage.py gives an empty module a line 0.
        if number > 0 {
            self.lines.push(Line { number, hits });
        }
        // One record may be a whole large file, with no chance to merge its repeats.
        if self.lines.len() > MAX_STATED_LINES {
            return Err(Rejection::TooLarge(ReportLimit::MeasuredLines));
        }
        Ok(())
    }

    fn add(&mut self, tag: &str, value: &str) -> Result<()> {
        let fields = |what| split(value, b',').ok_or_else(|| reject::impossible(what, value));
        match tag {
            // DA:line,hits[,checksum]
            "DA" => {
                let (line, rest) = fields("DA")?;
                let line = number::line_or_zero(line)?.unwrap_or(0);
                self.add_line(line, number::count(first_field(rest))?)?;
            }
            // BRDA:line,block,branch,taken
            "BRDA" => {
                let (line, rest) = fields("BRDA")?;
                let (branch, taken) = split_last(rest, b',').unwrap_or((rest, "-"));
                let line = number::line_or_zero(line)?.unwrap_or(0);
                let is_taken = number::branch_count(taken) > 0;
                self.branches
                    .push(Point::on_line(line, hash(branch), is_taken));
            }
            // FN:start[,end],name
            "FN" => {
                let (_start, rest) = fields("FN")?;
                let name = match split(rest, b',') {
                    Some((end, name)) if end.parse::<u32>().is_ok() => name,
                    _ => rest,
                };
                self.add_function(name, 0);
            }
            // FNDA:calls,name
            "FNDA" => {
                let (calls, name) = fields("FNDA")?;
                self.add_function(name, number::count(calls)?);
            }
            // FNL:index,start[,end]
            "FNL" => self.add_function(fields("FNL")?.0, 0),
            // FNA:index,calls,alias
            "FNA" => {
                let (index, rest) = fields("FNA")?;
                self.add_function(index, number::count(first_field(rest))?);
            }
            "LH" => self.stated.lines.hit = number::count(value)?,
            "LF" => self.stated.lines.found = number::count(value)?,
            "FNH" => self.stated.functions.hit = number::count(value)?,
            "FNF" => self.stated.functions.found = number::count(value)?,
            "BRH" => self.stated.branches.hit = number::count(value)?,
            "BRF" => self.stated.branches.found = number::count(value)?,
            _ => {}
        }
        limits::check(
            ReportLimit::Points,
            self.functions.len() + self.branches.len(),
        )
    }

    fn add_function(&mut self, name: &str, calls: u32) {
        self.functions.push(Point::single(hash(name), calls > 0));
    }

    fn finish(&mut self, path: &str) -> FileCoverage {
        let stated = std::mem::take(&mut self.stated);
        let mut file = FileCoverage {
            path: path.into(),
            lines: Marks::take(&mut self.lines),
            functions: Tally::take(Keying::Format(FORMAT.name), &mut self.functions),
            branches: Tally::take(Keying::OnLine(FORMAT.name), &mut self.branches),
            ..FileCoverage::default()
        };
        if !std::mem::take(&mut self.lists_lines) {
            file.line_totals = stated.lines.tally();
        }
        // llvm-cov lists each instance of a generic function, and counts the function once.
        let listed = file.functions.size();
        if listed == 0 || (1..listed).contains(&(stated.functions.found as usize)) {
            file.functions = stated.functions.tally();
        }
        if file.branches.size() == 0 {
            file.branches = stated.branches.tally();
        }
        file
    }
}

fn first_field(text: &str) -> &str {
    split(text, b',').map_or(text, |(first, _)| first)
}
