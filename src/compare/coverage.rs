//! This run's coverage against the baseline's.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{
    ChangedFile, Coverage, CoverageChanges, CoveredFile, Diff, FileChange, FileStatus, Lines,
    LostCoverage, Ratio,
};
use crate::repo::Repo;
use crate::stored::format::StoredFile;
use crate::stored::{Baseline, line_map};

/// The baseline's files of the `dropped` components count on neither side.
pub fn compare(
    coverage: Option<&Coverage>,
    baseline: &Baseline,
    dropped: &BTreeSet<String>,
    diff: Option<&Diff>,
    repo: &Repo,
) -> CoverageChanges {
    let mut changes = CoverageChanges {
        before: baseline.lines,
        ..CoverageChanges::default()
    };
    let Some(coverage) = coverage else {
        return changes;
    };
    let edits = edits_by_old_path(diff);
    let mut uncounted = Ratio::default();
    let mut both = Vec::new();
    for before in &baseline.files {
        let edit = edits.get(&*before.path);
        let path = edit.map_or(&*before.path, |(path, _)| path);
        let now = if before.in_repository {
            coverage.file(path)
        } else {
            None
        };
        // What is ignored now must not move the total, in either direction.
        if now.is_none()
            && (dropped.contains(&*before.component) || repo.left_out_of_coverage(path).is_some())
        {
            uncounted += before.lines;
        } else if before.in_repository {
            *changes
                .components_before
                .entry(before.component.to_string())
                .or_default() += before.lines;
            changes
                .files_before
                .insert(before.path.to_string(), before.lines);
            both.extend(now.map(|now| (before, now, edit.map(|(_, changed)| *changed))));
        }
    }
    changes.before = baseline.lines.and_then(|lines| {
        let covered = lines.covered.saturating_sub(uncounted.covered);
        Ratio::new(covered, lines.total.saturating_sub(uncounted.total)).measured()
    });
    let moved = both
        .iter()
        .filter(|(before, now, _)| now.totals.lines.compare(before.lines).is_ne());
    changes.files = moved
        .map(|(before, now, _)| FileChange {
            path: now.detail.path.clone(),
            before: before.lines,
            now: now.totals.lines,
        })
        .collect();
    let points = |file: &FileChange| file.now.points_since(file.before);
    changes
        .files
        .sort_by(|a, b| points(a).total_cmp(&points(b)));
    changes.lost = both
        .par_iter()
        .filter_map(|(before, now, changed)| lost(before, now, *changed))
        .collect();
    changes.lost.sort_by_key(|file| Reverse(file.count));
    changes
}

/// Each with the path that it has now.
fn edits_by_old_path(diff: Option<&Diff>) -> FxHashMap<&str, (&str, &ChangedFile)> {
    let files = diff.iter().flat_map(|diff| &diff.files);
    let edits = files.map(|(path, changed)| match &changed.status {
        FileStatus::Renamed { from } => (from.as_str(), (path.as_str(), changed)),
        _ => (path.as_str(), (path.as_str(), changed)),
    });
    edits.collect()
}

/// `None` too where the two runs number the file differently in a way that the diff does not
/// explain, as when the baseline is older than the commit that the change is based on.
fn lost(
    before: &StoredFile,
    now: &CoveredFile,
    changed: Option<&ChangedFile>,
) -> Option<LostCoverage> {
    let lines = &now.detail.lines;
    if now.totals.lines.missed() == 0 || changed.is_some_and(|changed| changed.is_withheld) {
        return None;
    }
    if changed.is_none() && line_map::encode(lines) == before.line_map {
        return None;
    }
    let renumbered = changed.unwrap_or(&ChangedFile::default()).renumbering();
    let earlier = line_map::decode(&before.line_map);
    if changed.is_none() && earlier.len() != lines.len() {
        return None;
    }
    let mut places = Vec::new();
    let mut next = 0;
    for line in earlier {
        let Some(number) = renumbered(line.number) else {
            continue;
        };
        let at = match lines.get(next) {
            Some(line) if line.number == number => next,
            _ => lines
                .binary_search_by_key(&number, |line| line.number)
                .ok()?,
        };
        next = at + 1;
        if line.hits > 0 && lines[at].hits == 0 {
            places.push(at);
        }
    }
    // A stretch runs over the lines that are not instrumented.
    let stretches = places.chunk_by(|a, b| a + 1 == *b);
    let stretches: Lines = stretches
        .map(|run| lines[run[0]].number..=lines[run[run.len() - 1]].number)
        .collect();
    (!places.is_empty()).then(|| LostCoverage {
        path: now.detail.path.clone(),
        count: places.len(),
        lines: stretches,
    })
}
