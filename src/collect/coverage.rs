//! Merges coverage by file, as each report arrives.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{Coverage, CoverageReport, CoveredFile, FileCoverage, Totals};
use crate::paths;
use crate::repo::{Context, Repo};

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key {
    path: String,
    is_outside: bool,
    /// Outside the repository, that of the report: two components' `src/gen.ts` are two files.
    component: String,
}

#[derive(Default)]
pub struct Merged(Mutex<FxHashMap<Key, FileCoverage>>);

impl Merged {
    pub fn add(&self, report: CoverageReport, repo: &Repo, context: &Context) {
        let found = repo.map_coverage(&report, context);
        let keys = found
            .iter()
            .zip(&report.files)
            .map(|(found, stated)| match found {
                Some(file) => Key {
                    path: file.path(),
                    is_outside: false,
                    component: file.component().into(),
                },
                None => {
                    let path = paths::normalise(&stated.path).into_owned();
                    let component = if paths::is_absolute(&path) {
                        ""
                    } else {
                        context.component
                    }
                    .into();
                    Key {
                        path,
                        is_outside: true,
                        component,
                    }
                }
            });
        let keys: Vec<_> = keys.collect();
        let mut merged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, file) in keys.into_iter().zip(report.files) {
            match merged.entry(key) {
                Entry::Occupied(known) => known.into_mut().merge(file),
                Entry::Vacant(place) => drop(place.insert(file)),
            }
        }
    }

    pub fn finish(self) -> Coverage {
        let mut files: Vec<_> = self
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .collect();
        files.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let files = files.into_par_iter().map(
            |(
                Key {
                    path,
                    is_outside,
                    component,
                },
                file,
            )| CoveredFile {
                totals: Totals {
                    lines: file.line_ratio(),
                    functions: file.functions.ratio(),
                    branches: file.branches.ratio(),
                },
                detail: FileCoverage { path, ..file },
                in_repository: !is_outside,
                component: if is_outside { String::new() } else { component },
            },
        );
        let mut coverage = Coverage {
            files: files.collect(),
            totals: Totals::default(),
        };
        for file in &coverage.files {
            coverage.totals.lines += file.totals.lines;
            coverage.totals.functions += file.totals.functions;
            coverage.totals.branches += file.totals.branches;
        }
        coverage
    }
}
