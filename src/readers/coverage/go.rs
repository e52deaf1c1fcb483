//! Go cover profiles.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::files;
use crate::model::{FileCoverage, Line, Marks};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::reject::{self, Result};
use crate::readers::source::{Piece, Source, check_marked_lines};
use crate::readers::{lines, number};

pub const FORMAT: Format = Format {
    name: "go-cover",
    usual_names: &["coverage.out", "cover.out"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.lines().next().is_some_and(is_mode_line)
}

fn is_mode_line(line: &str) -> bool {
    matches!(line, "mode: set" | "mode: count" | "mode: atomic")
}

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    end: u32,
    hits: u32,
}

type Listed = Vec<(String, Vec<Block>)>;

fn read(source: &Source) -> Result<Report> {
    let pieces = source.in_pieces(&["\n"], read_piece, Ok)?;
    let mut by_path = FxHashMap::<String, Vec<Block>>::default();
    for (path, blocks) in pieces.into_iter().flatten() {
        by_path
            .entry(path)
            .and_modify(|known| known.extend(&blocks))
            .or_insert(blocks);
    }
    let mut files: Listed = by_path.into_iter().collect();
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    // A profile repeats each block per test package; only distinct ones cost memory.
    check_marked_lines(
        files
            .par_iter_mut()
            .map(|(_, blocks)| drop_repeats(blocks))
            .sum(),
    )?;
    let files = files
        .into_par_iter()
        .map_init(Vec::new, |lines, (path, blocks)| {
            for Block { start, end, hits } in blocks {
                lines.extend((start..=end).map(|number| Line { number, hits }));
            }
            FileCoverage {
                path,
                lines: Marks::take(lines),
                ..FileCoverage::default()
            }
        });
    files::report(files.collect::<Vec<_>>())
}

/// Returns how many lines the remaining blocks mark.
fn drop_repeats(blocks: &mut Vec<Block>) -> u64 {
    blocks.sort_by_key(|block| (block.start, block.end, std::cmp::Reverse(block.hits)));
    blocks.dedup_by_key(|block| (block.start, block.end));
    blocks
        .iter()
        .map(|block| u64::from(block.end - block.start) + 1)
        .sum()
}

fn read_piece(piece: &Piece) -> Result<Listed> {
    let mut files = Listed::new();
    lines::each(piece.text, |line| {
        let line = line.trim_ascii_start();
        if is_mode_line(line) {
            return Ok(());
        }
        let (path, block) = read_block(line)?;
        match files.last_mut() {
            Some((last, blocks)) if last == path => blocks.push(block),
            _ => files.push((path.into(), vec![block])),
        }
        Ok(())
    })?;
    // Without their spare room: these are held until the whole profile is read.
    files
        .iter_mut()
        .for_each(|(_, blocks)| *blocks = blocks.to_vec());
    Ok(files)
}

/// `path:line.column,line.column statements hits`
fn read_block(line: &str) -> Result<(&str, Block)> {
    let mut rest = line;
    let fields = b"  .,.:".map(|separator| {
        let at = rest.bytes().rposition(|byte| byte == separator)?;
        let field = &rest[at + 1..];
        rest = &rest[..at];
        Some(field)
    });
    let [
        Some(hits),
        Some(_),
        Some(_),
        Some(end),
        Some(_),
        Some(start),
    ] = fields
    else {
        return Err(reject::malformed(
            "as a Go cover profile",
            format_args!("{line:?} is no whole block"),
        ));
    };
    let block = Block {
        start: number::line(start)?,
        end: number::line(end)?,
        hits: number::count(hits)?,
    };
    if block.end < block.start {
        Err(reject::impossible("block", line))
    } else {
        Ok((rest, block))
    }
}
