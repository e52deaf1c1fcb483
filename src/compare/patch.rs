//! Coverage of the lines that a change adds.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::model::{Coverage, Diff, FileStatus, Gap, Line, Partial, Patch, Ratio, ratio_of};
use crate::paths;
use crate::repo::looks_like_test;

pub fn measure(coverage: &Coverage, diff: &Diff) -> Patch {
    let languages: FxHashSet<_> = coverage
        .files
        .iter()
        .map(|file| paths::extension(&file.detail.path))
        .collect();
    let outside = coverage.files.iter().filter(|file| !file.in_repository);
    let unmapped: FxHashSet<_> = outside.map(|file| file.detail.path.as_str()).collect();
    let mut patch = Patch::default();
    let mut unknown = Vec::new();
    for (path, changed) in diff
        .files
        .iter()
        .filter(|(_, file)| file.status != FileStatus::Deleted)
    {
        let added = &changed.added();
        let is_withheld = changed.is_withheld;
        let may_be_unmapped = || {
            path.match_indices('/')
                .any(|(slash, _)| unmapped.contains(&path[slash + 1..]))
        };
        match coverage.file(path) {
            _ if added.is_empty() && !is_withheld => {}
            Some(file)
                if is_withheld || (file.detail.lines.is_empty() && file.totals.lines.total > 0) =>
            {
                unknown.push(path.clone())
            }
            Some(file) => {
                let gap = gap(path, &file.detail.lines, added);
                patch.lines += gap.lines;
                patch.gaps.extend((gap.lines.missed() > 0).then_some(gap));
            }
            None if may_be_unmapped() => unknown.push(path.clone()),
            None if languages.contains(paths::extension(path)) && !looks_like_test(path) => {
                patch.unmeasured.push(path.clone())
            }
            None => {}
        }
    }
    patch
        .gaps
        .sort_by_key(|gap| std::cmp::Reverse(gap.lines.missed()));
    patch.partial = if diff.is_cut {
        Some(Partial::DiffIsCut)
    } else {
        (!unknown.is_empty()).then_some(Partial::Files(unknown))
    };
    patch
}

fn gap(path: &str, lines: &[Line], added: &[RangeInclusive<u32>]) -> Gap {
    let mut gap = Gap {
        path: path.into(),
        lines: Ratio::default(),
        uncovered: Vec::new(),
    };
    for range in added {
        let from = &lines[lines.partition_point(|line| line.number < *range.start())..];
        let changed = &from[..from.partition_point(|line| line.number <= *range.end())];
        gap.lines += ratio_of(changed);
        let runs = changed.split(|line| line.hits > 0);
        gap.uncovered
            .extend(runs.filter_map(|run| Some(run.first()?.number..=run.last()?.number)));
    }
    gap
}
