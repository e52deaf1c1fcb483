//! The list of files, and each file's source with what is known of its lines.

use std::io;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blocks::{Block, spread};
use crate::model::{CoveredFile, Line, Lines, PatchFile, Ratio, uncovered};
use crate::view::{NotEmbedded, SourceFile, View, phrases};

/// Few enough to unpack at a click, and enough to compress well.
const FILES_PER_BLOCK: usize = 32;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Files<'a> {
    files: Vec<Entry<'a>>,
    per_block: usize,
    has_diff: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    movement: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_changed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_gaps: bool,
}

#[derive(Serialize)]
struct FileLines<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omission: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    functions: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<Ratio>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hits: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uncovered: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lost: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    failures: &'a [FailingLine],
}

#[derive(Serialize)]
struct FailingLine {
    line: u32,
    failure: usize,
}

/// What the view knows of one path.
#[derive(Default)]
struct Known<'a> {
    covered: Option<&'a CoveredFile>,
    patch: Option<&'a PatchFile>,
    lost: Option<&'a Lines>,
    before: Option<Ratio>,
    failures: Vec<FailingLine>,
}

pub fn blocks(view: &View) -> io::Result<Vec<Block>> {
    let sources = &view.embeds.sources;
    let by_path = known_by_path(view);
    let nothing = Known::default();
    let known = |file: &SourceFile| by_path.get(file.path.as_str()).unwrap_or(&nothing);
    let mut blocks = spread("lines", sources.len(), FILES_PER_BLOCK, |at| {
        lines(view, &sources[at], known(&sources[at]))
    })?;
    let entries = sources.iter().map(|file| entry(view, file, known(file)));
    let files = Files {
        files: entries.collect(),
        per_block: FILES_PER_BLOCK,
        has_diff: view.patch.is_some(),
    };
    blocks.push(Block::pack("files", &files)?);
    Ok(blocks)
}

fn known_by_path(view: &View) -> FxHashMap<&str, Known<'_>> {
    let mut known = FxHashMap::<&str, Known>::default();
    for file in view.coverage.iter().flat_map(|coverage| &coverage.files) {
        known.entry(&file.detail.path).or_default().covered = Some(file);
    }
    for file in view.patch.iter().flat_map(|patch| &patch.files) {
        known.entry(&file.path).or_default().patch = Some(file);
    }
    if let Some(changes) = &view.changes {
        for file in &changes.coverage.lost {
            known.entry(&file.path).or_default().lost = Some(&file.lines);
        }
        for file in &changes.coverage.files {
            known.entry(&file.path).or_default().before = Some(file.before);
        }
    }
    for (failure, failed) in view.failures.iter().enumerate() {
        if let Some(location) = &failed.explanation.location
            && let Some(line) = location.line
        {
            let failures = &mut known.entry(&location.path).or_default().failures;
            failures.push(FailingLine { line, failure });
        }
    }
    known
}

fn entry<'a>(view: &View, file: &'a SourceFile, known: &Known) -> Entry<'a> {
    let lines = known.covered.and_then(|it| it.totals.lines.measured());
    let is_changed = view.added_lines.contains_key(&file.path);
    let tags = [
        (!known.failures.is_empty(), "fails here"),
        (is_changed, "changed"),
        (known.lost.is_some(), "lost coverage"),
        (known.patch.is_some_and(|it| !it.is_loaded), "never loaded"),
        (
            known.covered.is_some_and(|it| !it.in_repository),
            "outside the repository",
        ),
        (
            known
                .covered
                .is_some_and(|it| it.in_repository && view.is_not_run(&it.component)),
            "carried forward",
        ),
    ];
    let tags = tags.into_iter().filter(|(applies, _)| *applies);
    Entry {
        path: &file.path,
        lines,
        patch: known.patch.and_then(|patch| patch.lines.measured()),
        movement: lines.and_then(|lines| phrases::movement(known.before, lines)),
        tags: tags.map(|(_, tag)| tag).collect(),
        is_changed,
        has_gaps: known.lost.is_some() || known.patch.is_some_and(|it| !it.uncovered.is_empty()),
    }
}

fn lines<'a>(view: &View, file: &'a SourceFile, known: &'a Known) -> FileLines<'a> {
    let measured = known.covered.map_or(&[][..], |it| &it.detail.lines);
    let totals = known.covered.map(|it| it.totals).unwrap_or_default();
    let link = match file.text {
        Err(NotEmbedded::Outside | NotEmbedded::Untracked) => None,
        _ => view.about.link(&file.path, None),
    };
    let mut lines = FileLines {
        text: file.text.as_ref().ok(),
        omission: None,
        link,
        functions: totals.functions.measured(),
        branches: totals.branches.measured(),
        hits: Vec::new(),
        uncovered: Vec::new(),
        changed: pairs(view.added_lines.get(&file.path)),
        gaps: pairs(known.patch.map(|patch| &patch.uncovered)),
        lost: pairs(known.lost),
        failures: &known.failures,
    };
    match file.text {
        Ok(_) => lines.hits = steps_and_hits(measured),
        Err(omission) => {
            lines.omission = Some(format!("The source is not shown, because {omission}."));
            lines.uncovered = pairs(Some(&uncovered(measured)));
        }
    }
    lines
}

fn pairs(lines: Option<&Lines>) -> Vec<[u32; 2]> {
    let pair = |range: &RangeInclusive<u32>| [*range.start(), *range.end()];
    lines.into_iter().flatten().map(pair).collect()
}

/// Distances compress far better than line numbers.
fn steps_and_hits(lines: &[Line]) -> Vec<u32> {
    let mut numbers = Vec::with_capacity(2 * lines.len());
    let mut last = 0;
    for line in lines {
        numbers.extend([line.number - last, line.hits]);
        last = line.number;
    }
    numbers
}
