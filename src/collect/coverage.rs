//! Merges coverage by file, as each report arrives.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Coverage, CoverageReport, CoveredFile, FileCoverage, Totals};
use crate::paths;
use crate::repo::{Context, File, Repo};

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key {
    path: String,
    is_outside: bool,
    /// Outside the repository, the report's module: two modules' `src/gen.ts` are two files.
    component: String,
}

impl Key {
    fn new(found: Option<File>, stated: &str, context: &Context) -> Self {
        if let Some(file) = found {
            return Self {
                path: file.path(),
                is_outside: false,
                component: file.component().into(),
            };
        }
        let path = paths::normalise(stated).into_owned();
        let module = if paths::is_absolute(&path) {
            ""
        } else {
            context.module()
        };
        Self {
            path,
            is_outside: true,
            component: module.into(),
        }
    }
}

#[derive(Default)]
pub struct Merged(Mutex<FxHashMap<Key, FileCoverage>>);

impl Merged {
    /// Returns how many of the report's lines are new.
    pub fn add(&self, report: CoverageReport, repo: &Repo, context: &Context) -> usize {
        let found = repo
            .map_coverage(&report, context)
            .into_iter()
            .zip(&report.files);
        let keys: Vec<_> = found
            .map(|(found, stated)| Key::new(found, &stated.path, context))
            .collect();
        let mut merged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if merged.is_empty() {
            merged.reserve(keys.len());
        }
        let mut new_lines = 0;
        for (key, file) in keys.into_iter().zip(report.files) {
            match merged.entry(key) {
                Entry::Vacant(place) => new_lines += place.insert(file).lines.len(),
                Entry::Occupied(known) => {
                    let known = known.into_mut();
                    let before = known.lines.len();
                    known.merge(file);
                    new_lines += known.lines.len().saturating_sub(before);
                }
            }
        }
        new_lines
    }

    pub fn finish(self, repo: &Repo) -> Coverage {
        let merged = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut files: Vec<_> = merged.into_iter().collect();
        files.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut files: Vec<_> = files
            .into_par_iter()
            .map(|(key, file)| covered_file(key, file))
            .collect();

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

fn covered_file(key: Key, file: FileCoverage) -> CoveredFile {
    CoveredFile {
        totals: Totals {
            lines: file.line_ratio(),
            functions: file.functions.ratio(),
            branches: file.branches.ratio(),
        },
        detail: FileCoverage {
            path: key.path,
            ..file
        },
        in_repository: !key.is_outside,
        component: if key.is_outside {
            String::new()
        } else {
            key.component
        },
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
