//! Coverage of the lines that a change adds.
//!
//! The figure must not be met by absence, nor by padding. So a changed source file that no report
//! mentions counts as uncovered, and test code and comments do not count at all.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::ecosystems::code::{Code, Listing, Role};
use crate::ecosystems::{code_of, looks_like_test};
use crate::model::{
    ChangedFile, Coverage, CoveredFile, Diff, FileStatus, Line, LineKind, Partial, Patch,
    PatchFile, ratio_of, uncovered,
};
use crate::repo::Repo;
use crate::{paths, text};

/// Folders beside a component's code. They are part of it only if the coverage measures them.
const ANCILLARY_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmarks",
    "bin",
    "config",
    "doc",
    "docs",
    "example",
    "examples",
    "migrate",
    "migrations",
    "scripts",
    "tools",
];
/// As in `vite.config.ts` and `Cart.stories.tsx`.
const ANCILLARY_WORDS: &[&str] = &["conf", "config", "setup", "stories", "bench"];

pub fn measure(coverage: &Coverage, diff: &Diff, repo: &Repo) -> Patch {
    let measured = Measured::new(coverage);
    let changed = diff.files.par_iter().filter(|(path, file)| {
        file.status != FileStatus::Deleted
            && (file.is_withheld || !file.hunks.is_empty())
            && !looks_like_test(path)
    });
    let results: Vec<_> = changed
        .filter_map(|(path, file)| Some((path, measured.lines_added(path, file, repo)?)))
        .collect();
    let mut patch = Patch::default();
    let mut unknown = Vec::new();
    for (path, added) in results {
        match added {
            Added::Unknown => unknown.push(path.clone()),
            Added::Lines { lines, .. } if lines.is_empty() => {}
            Added::Lines { lines, is_loaded } => patch.files.push(PatchFile {
                path: path.clone(),
                component: repo.component_of(paths::split(path).0).into(),
                lines: ratio_of(&lines),
                uncovered: diff.files[path]
                    .added()
                    .iter()
                    .flat_map(|range| uncovered(within(&lines, range)))
                    .collect(),
                is_loaded,
            }),
        }
    }
    patch.lines = patch.files.iter().map(|file| file.lines).sum();
    patch
        .files
        .sort_by_key(|file| std::cmp::Reverse(file.lines.missed()));
    if diff.is_cut {
        patch.partial = Some(Partial::DiffIsCut);
    } else if !unknown.is_empty() {
        patch.partial = Some(Partial::Files(unknown));
    }
    patch
}

/// What a changed file adds to the patch.
enum Added {
    Lines {
        lines: Vec<Line>,
        is_loaded: bool,
    },
    /// It has changed lines that count, and they cannot be had.
    Unknown,
}

/// What the coverage reports reach.
struct Measured<'a> {
    coverage: &'a Coverage,
    /// Each with a language, which is known by its first extension. A folder counts for those above it too.
    below: FxHashSet<(&'static str, &'a str)>,
    folders: FxHashSet<(&'static str, &'a str)>,
    components: FxHashSet<(&'static str, &'a str)>,
    /// Paths that fit no file of the repository, or several.
    unmapped: FxHashSet<&'a str>,
}

impl<'a> Measured<'a> {
    fn new(coverage: &'a Coverage) -> Self {
        let mut measured = Self {
            coverage,
            below: FxHashSet::default(),
            folders: FxHashSet::default(),
            components: FxHashSet::default(),
            unmapped: FxHashSet::default(),
        };
        for file in &coverage.files {
            let path = &file.detail.path;
            if !file.in_repository {
                measured.unmapped.insert(path);
            } else if let Some(code) = code_of(path) {
                let language = code.extensions[0];
                let folder = paths::split(path).0;
                if measured.folders.insert((language, folder)) {
                    measured
                        .below
                        .extend(paths::ancestors(folder).map(|above| (language, above)));
                    measured.components.insert((language, &file.component));
                }
            }
        }
        measured
    }

    /// `None` for a file that owes no test.
    fn lines_added(&self, path: &str, changed: &ChangedFile, repo: &Repo) -> Option<Added> {
        if let Some(file) = self.coverage.file(path) {
            return Some(listed_lines(file, changed, repo));
        }
        if repo.left_out_of_coverage(path).is_some() {
            return None;
        }
        let mut endings = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
        if endings.any(|ending| self.unmapped.contains(ending)) {
            return Some(Added::Unknown);
        }
        let code = code_of(path).filter(|code| self.would_list(code, path, repo))?;
        if changed.is_withheld {
            return Some(Added::Unknown);
        }
        let statements = roles_of_added(code, path, changed, repo).into_iter();
        let statements = statements.filter(|(_, role)| *role == Role::Statement);
        Some(Added::Lines {
            lines: statements
                .map(|(number, _)| Line { number, hits: 0 })
                .collect(),
            is_loaded: false,
        })
    }

    /// Whether a file's absence from the reports means that no test loaded it.
    fn would_list(&self, code: &Code, path: &str, repo: &Repo) -> bool {
        let language = code.extensions[0];
        let (folder, name) = paths::split(path);
        let component = repo.component_of(folder);
        let is_known_to_be_empty = match code.listing {
            Listing::Loaded => false,
            Listing::Folder => self.folders.contains(&(language, folder)),
            Listing::Component => self.components.contains(&(language, component)),
        };
        let is_ancillary = |folder: &str| {
            let name = paths::split(folder).1;
            (name.starts_with('.') || ANCILLARY_FOLDERS.contains(&name))
                && !self.below.contains(&(language, folder))
        };
        let has_ancillary_name = name.starts_with('.')
            || name
                .split('.')
                .skip(1)
                .any(|word| ANCILLARY_WORDS.contains(&word));
        // Another language is another job's business.
        self.below.contains(&(language, ""))
            && !is_known_to_be_empty
            && !code.is_inert(path)
            && !has_ancillary_name
            && !paths::ancestors(folder).any(is_ancillary)
    }
}

fn listed_lines(file: &CoveredFile, changed: &ChangedFile, repo: &Repo) -> Added {
    let all = &file.detail.lines;
    let added = changed.added();
    let has_only_totals = all.is_empty() && file.totals.lines.total > 0;
    if changed.is_withheld || (has_only_totals && !added.is_empty()) {
        return Added::Unknown;
    }
    let mut lines: Vec<_> = added
        .iter()
        .flat_map(|range| within(all, range))
        .copied()
        .collect();
    let path = &file.detail.path;
    if let Some(code) = code_of(path)
        && (code.marks_blocks || code.inline_tests.is_some())
    {
        let is_padding = |role| role == Role::Test || (role == Role::Prose && code.marks_blocks);
        let roles = roles_of_added(code, path, changed, repo).into_iter();
        let padding: FxHashSet<_> = roles
            .filter(|(_, role)| is_padding(*role))
            .map(|(number, _)| number)
            .collect();
        lines.retain(|line| !padding.contains(&line.number));
    }
    Added::Lines {
        lines,
        is_loaded: true,
    }
}

/// A hunk can start within a comment, so the checkout's text is read where it agrees with the diff.
fn roles_of_added(code: &Code, path: &str, changed: &ChangedFile, repo: &Repo) -> Vec<(u32, Role)> {
    let added = || changed.lines().filter(|line| line.kind == LineKind::Added);
    let text = repo
        .file(path)
        .and_then(|file| file.read())
        .unwrap_or_default();
    let source: Vec<_> = text::lines(&text).collect();
    let index = |number: u32| (number as usize).wrapping_sub(1);
    if added().all(|line| source.get(index(line.new_number)) == Some(&line.text)) {
        let roles: Vec<_> = code.roles(source.into_iter()).collect();
        return added()
            .map(|line| (line.new_number, roles[index(line.new_number)]))
            .collect();
    }
    let of_hunks = changed.hunks.iter().flat_map(|hunk| {
        let kept = || hunk.lines().filter(|line| line.kind != LineKind::Removed);
        kept().zip(code.roles(kept().map(|line| line.text)))
    });
    of_hunks
        .filter(|(line, _)| line.kind == LineKind::Added)
        .map(|(line, role)| (line.new_number, role))
        .collect()
}

fn within<'a>(lines: &'a [Line], range: &RangeInclusive<u32>) -> &'a [Line] {
    let from = &lines[lines.partition_point(|line| line.number < *range.start())..];
    &from[..from.partition_point(|line| line.number <= *range.end())]
}
