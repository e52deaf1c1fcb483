//! Go cover profiles.
//!
//! A line of one is a block, `shop/cart.go:3.20,5.2 1 7`: it marks lines 3 to 5 with 7 hits. A few
//! bytes can so claim millions of lines, and blocks are counted before they are spelled out.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{Block, CoverageReport, FileCoverage, Marks, Rejection, ReportLimit};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::lines::{self, split_last};
use crate::readers::pieces::{self, Piece};
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::{limits, number};

pub const FORMAT: Format = Format {
    name: "go-cover",
    usual_names: &["coverage.out", "cover.out"],
    openings: &[],
    recognises,
    read,
};

/// Blocks share a line only where one ends and the next starts. A profile whose blocks overlap
/// more than this many times over is refused as if they did not.
const MAX_OVERLAP: usize = 4;

fn recognises(head: &Head) -> bool {
    head.text.starts_with("mode: ") && head.lines().next().is_some_and(is_mode_line)
}

fn is_mode_line(line: &str) -> bool {
    matches!(line, "mode: set" | "mode: count" | "mode: atomic")
}

/// Neighbouring blocks of one file, by its path.
type Listed = Vec<(String, Vec<Block>)>;

fn read(source: &Source) -> Result<Report> {
    let mut profile = Profile::default();
    pieces::each(source, &["\n"], read_piece, |listed| profile.add(listed))?;
    profile.drop_repeats()?;
    let mut files: Listed = profile.blocks.into_iter().collect();
    files.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let files = files.into_par_iter().map(|(path, blocks)| FileCoverage {
        path,
        lines: Marks::of_blocks(&blocks),
        ..FileCoverage::default()
    });
    Ok(Report::Coverage(CoverageReport {
        sources: Vec::new(),
        files: files.collect(),
    }))
}

#[derive(Default)]
struct Profile {
    blocks: FxHashMap<String, Vec<Block>>,
    /// How many have come since repeats were last dropped.
    added: usize,
}

impl Profile {
    fn add(&mut self, listed: Listed) -> Result<()> {
        for (path, blocks) in listed {
            self.added += blocks.len();
            match self.blocks.entry(path) {
                Entry::Occupied(known) => known.into_mut().extend(blocks),
                Entry::Vacant(place) => {
                    place.insert(blocks);
                }
            }
        }
        // A profile repeats each block for each test package.
        if self.added > limits::most(ReportLimit::MeasuredLines) {
            self.drop_repeats()?;
        }
        limits::check(ReportLimit::SourceFiles, self.blocks.len())
    }

    fn drop_repeats(&mut self) -> Result<()> {
        self.added = 0;
        let sizes = self.blocks.par_iter_mut().map(|(_, blocks)| {
            blocks.sort_by_key(|block| (block.start, block.end, std::cmp::Reverse(block.hits)));
            blocks.dedup_by_key(|block| (block.start, block.end));
            let lengths = blocks
                .iter()
                .map(|block| (block.end - block.start) as usize + 1);
            (Block::distinct_lines(blocks), lengths.sum::<usize>())
        });
        let (distinct, spelled_out) = sizes.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        limits::check(
            ReportLimit::MeasuredLines,
            distinct.max(spelled_out / MAX_OVERLAP),
        )
    }
}

fn read_piece(piece: &Piece) -> Result<Listed> {
    let mut files = Listed::new();
    let mut blocks = Vec::new();
    lines::each_and_more(piece.text, |line, mut rest| {
        let line = line.trim_ascii_start();
        if is_mode_line(line) {
            return Ok(rest);
        }
        let (path, block) = read_block(line)?;
        blocks.push(block);
        // Nearly every line is one of these.
        while let Some((block, after)) = rest.strip_prefix(path).and_then(plain_block) {
            blocks.push(block);
            rest = after;
        }
        match files.last_mut() {
            Some((last, listed)) if last == path => listed.extend(&blocks),
            _ => files.push((path.into(), blocks.clone())),
        }
        blocks.clear();
        Ok(rest)
    })?;
    Ok(files)
}

/// `path:line.column,line.column statements hits`, read from the end, as a path may hold any sign.
fn read_block(line: &str) -> Result<(&str, Block)> {
    let last_field = |text, separator| split_last(text, separator).ok_or_else(|| no_block(line));
    let (rest, hits) = last_field(line, b' ')?;
    let (rest, _statements) = last_field(rest, b' ')?;
    let (rest, _end_column) = last_field(rest, b'.')?;
    let (rest, end) = last_field(rest, b',')?;
    let (rest, _start_column) = last_field(rest, b'.')?;
    let (path, start) = last_field(rest, b':')?;
    let block = Block {
        start: number::line(start)?,
        end: number::line(end)?,
        hits: number::count(hits)?,
    };
    if block.end < block.start {
        return Err(reject::impossible("block", line));
    }
    Ok((path, block))
}

/// What follows a path that is known, if it is sound and its numbers are plain; and the next lines.
fn plain_block(fields: &str) -> Option<(Block, &str)> {
    let (start, rest) = number::before(fields.strip_prefix(':')?, b'.')?;
    let (_start_column, rest) = number::before(rest, b',')?;
    let (end, rest) = number::before(rest, b'.')?;
    let (_end_column, rest) = number::before(rest, b' ')?;
    let (_statements, rest) = number::before(rest, b' ')?;
    let (hits, rest) = number::before(rest, b'\n')?;
    (1..=end)
        .contains(&start)
        .then_some((Block { start, end, hits }, rest))
}

#[cold]
fn no_block(line: &str) -> Rejection {
    reject::malformed(
        "as a Go cover profile",
        format_args!("{line:?} is not a whole block"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_hold_the_signs_that_part_the_fields() {
        let (path, block) = read_block("C:/my shop/a,b.go:3.20,5.2 1 7").unwrap();
        assert_eq!(path, "C:/my shop/a,b.go");
        assert_eq!([block.start, block.end, block.hits], [3, 5, 7]);
    }

    #[test]
    fn a_line_that_two_blocks_share_counts_once_against_the_limit() {
        let fits = |last: u32| {
            let blocks = [(1, 3_000_000), (2_000_000, last)];
            let blocks = blocks.map(|(start, end)| Block {
                start,
                end,
                hits: 0,
            });
            let mut profile = Profile::default();
            profile.add(vec![("a.go".into(), blocks.into())]).unwrap();
            profile.drop_repeats().is_ok()
        };
        assert!(fits(4_000_000) && !fits(4_000_001));
    }
}
