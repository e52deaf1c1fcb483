//! Merges coverage by file, as each report arrives.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Coverage, CoverageReport, CoveredFile, FileCoverage, Totals};
use crate::paths;
use crate::repo::{Context, File, Repo};

/// Below this, handing files to another thread costs more than adding them up.
const FILES_PER_TASK: usize = 64;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The id of a file of the repository.
    Inside(usize),
    /// With the report's module: two modules' `src/gen.ts` are two files.
    Outside { path: String, module: String },
}

#[derive(Default)]
pub struct Merged(Mutex<Files>);

#[derive(Default)]
struct Files {
    places: FxHashMap<Key, usize>,
    /// With no totals yet. One outside the repository has its report's module for a component.
    files: Vec<CoveredFile>,
}

impl Files {
    /// Returns how many of its lines are new.
    fn add(&mut self, mut detail: FileCoverage, found: Option<File>, context: &Context) -> usize {
        let (key, component) = match found {
            Some(file) => (Key::Inside(file.id()), file.component()),
            None => {
                detail.path = paths::normalise(&detail.path).into_owned();
                let module = if paths::is_absolute(&detail.path) {
                    ""
                } else {
                    context.module()
                };
                let key = Key::Outside {
                    path: detail.path.clone(),
                    module: module.into(),
                };
                (key, module)
            }
        };
        let place = *self.places.entry(key).or_insert(self.files.len());
        if let Some(known) = self.files.get_mut(place) {
            let before = known.detail.lines.len();
            known.detail.merge(detail);
            return known.detail.lines.len().saturating_sub(before);
        }
        if let Some(file) = found {
            detail.path = file.path();
        }
        let new_lines = detail.lines.len();
        self.files.push(CoveredFile {
            detail,
            in_repository: found.is_some(),
            component: component.into(),
            totals: Totals::default(),
        });
        new_lines
    }
}

impl Merged {
    /// Returns how many of the report's lines are new.
    pub fn add(&self, report: CoverageReport, repo: &Repo, context: &Context) -> usize {
        let found = repo.map_coverage(&report, context);
        let mut merged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if merged.files.is_empty() {
            merged.places.reserve(found.len());
            merged.files.reserve(found.len());
        }
        let files = report.files.into_iter().zip(found);
        files
            .map(|(file, found)| merged.add(file, found, context))
            .sum()
    }

    pub fn finish(self, repo: &Repo) -> Coverage {
        let mut files = self
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .files;
        files.par_sort_unstable_by(|a, b| order(a).cmp(&order(b)));
        files
            .par_iter_mut()
            .with_min_len(FILES_PER_TASK)
            .for_each(complete);

        let ignored = leave_out(&mut files, "is under ignore-coverage", |file| {
            repo.ignores_coverage_of(&file.detail.path)
        });
        let inside = files.iter().filter(|file| file.in_repository);
        let generated: FxHashSet<_> = repo
            .generated_among(inside.map(|file| &*file.detail.path))
            .iter()
            .map(File::path)
            .collect();
        let generated = leave_out(&mut files, "is generated", |file| {
            generated.contains(&file.detail.path)
        });

        Coverage {
            totals: Totals::of(&files),
            files,
            generated,
            ignored,
        }
    }
}

/// By path, and the repository's own file first.
fn order(file: &CoveredFile) -> (&str, bool, &str) {
    (&file.detail.path, !file.in_repository, &file.component)
}

fn complete(file: &mut CoveredFile) {
    file.totals = Totals {
        lines: file.detail.line_ratio(),
        functions: file.detail.functions.ratio(),
        branches: file.detail.branches.ratio(),
    };
    if !file.in_repository {
        file.component.clear();
    }
}

/// Returns how many it took out.
fn leave_out(
    files: &mut Vec<CoveredFile>,
    reason: &str,
    applies: impl Fn(&CoveredFile) -> bool,
) -> usize {
    let left_out = files.extract_if(.., |file| applies(file));
    left_out
        .inspect(|file| {
            log::debug!(
                "{} {reason}, so its coverage does not count",
                file.detail.path
            )
        })
        .count()
}
