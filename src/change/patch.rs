//! Coverage of the lines that a change adds.

use rustc_hash::FxHashSet;

use super::diff::{Added, Diff};
use crate::model::{Coverage, Gap, Line, Patch, Ratio, Run, ratio_of};
use crate::paths;
use crate::repo::looks_like_test;
use crate::text::some_of;

pub fn apply(run: &mut Run, diff: &Diff) {
    for failure in &mut run.failures {
        let explanation = &failure.explanation;
        let places = [
            explanation.location.as_ref().map(|location| &location.path),
            explanation.test_file.as_ref(),
        ];
        failure.in_changed_code = places
            .into_iter()
            .flatten()
            .any(|path| diff.files.contains_key(path));
    }
    run.patch = run
        .coverage
        .as_ref()
        .map(|coverage| measure(coverage, diff));
}

fn measure(coverage: &Coverage, diff: &Diff) -> Patch {
    let languages: FxHashSet<_> = coverage
        .files
        .iter()
        .map(|file| paths::extension(&file.detail.path))
        .collect();
    let outside = coverage.files.iter().filter(|file| !file.in_repository);
    let unmapped: FxHashSet<_> = outside.map(|file| file.detail.path.as_str()).collect();
    let (mut patch, mut unknown) = (Patch::default(), Vec::new());
    for (path, added) in &diff.files {
        let is_withheld = diff.withheld.contains(path);
        let may_be_unmapped = || {
            path.match_indices('/')
                .any(|(slash, _)| unmapped.contains(&path[slash + 1..]))
        };
        match coverage.file(path) {
            _ if added.is_empty() && !is_withheld => {}
            Some(file)
                if is_withheld || (file.detail.lines.is_empty() && file.totals.lines.total > 0) =>
            {
                unknown.push(path)
            }
            Some(file) => {
                let gap = gap(path, &file.detail.lines, added);
                patch.lines += gap.lines;
                patch.gaps.extend((gap.lines.missed() > 0).then_some(gap));
            }
            None if may_be_unmapped() => unknown.push(path),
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
        Some("the forge cut the diff short".into())
    } else {
        (!unknown.is_empty()).then(|| format!("the changed lines of {} are missing from the diff or cannot be found in the coverage", some_of(&unknown, 3)))
    };
    patch
}

fn gap(path: &str, lines: &[Line], added: &Added) -> Gap {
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
