//! What went wrong while finding and reading.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::search::{self, Search};
use super::tally::{Rejected, Remarks};
use super::unopened::Seen;
use crate::model::{Kind, LeftOut, Omission, Problem, Rejection, ReportFile};
use crate::paths;
use crate::repo::{self, Repo};
use crate::settings::{self, Settings};

pub struct Review<'a> {
    pub settings: &'a Settings,
    pub repo: &'a Repo,
    /// Those that count.
    pub reports: &'a [ReportFile],
    pub tests_succeeded: bool,
}

impl Review<'_> {
    /// The most telling come first: "no report" is said only where nothing says why.
    pub fn problems(&self, search: Search, remarks: Remarks) -> Vec<Problem> {
        let mut left_out = search.left_out;
        let mut answered = FxHashSet::from_iter(remarks.answered);
        let mut problems = Vec::new();

        let mut formats_named = FxHashSet::default();
        for rejected in remarks.rejected {
            match self.weigh(&rejected) {
                Weight::PassedOver => {
                    left_out.add(Omission::UnreadFormat, rejected.path);
                    continue;
                }
                Weight::ReadAsTwin => {}
                Weight::OncePer(format) if !formats_named.insert(format) => {}
                Weight::OncePer(_) | Weight::Error => problems.push(Problem::ReportUnread {
                    path: rejected.path,
                    rejection: rejected.rejection,
                }),
                Weight::UnderSbomGate => problems.push(Problem::UnsupportedSbom {
                    path: rejected.path,
                    rejection: rejected.rejection,
                }),
            }
            answered.extend(rejected.asked_by);
        }

        let seen = Seen {
            repo: self.repo,
            candidates: &search.candidates,
            starts: &search.starts,
        };
        problems.extend(
            search
                .unopened
                .into_iter()
                .filter_map(|unopened| unopened.problem(&seen)),
        );

        for (omission, path) in remarks.left_out {
            left_out.add(omission, path);
        }
        for (path, _) in &remarks.stale {
            left_out.add(Omission::Stale, path.clone());
        }
        problems.extend(self.unmatched(&answered, &left_out));
        if self.reports.is_empty() {
            problems.push(self.no_report(left_out));
        }
        problems.extend(self.stale(&remarks.stale));
        problems.extend(self.unread_settings());
        problems
    }

    fn no_report(&self, left_out: LeftOut) -> Problem {
        let Settings { root, here, .. } = self.settings;
        let start = self.repo.folder(&paths::relative(root, here));
        Problem::NoReport {
            // With the root's own name, since the root's path from itself is empty.
            folder: paths::relative(root.parent().unwrap_or(root), here),
            command: start.and_then(|start| repo::report_command(&start.files)),
            left_out,
            hint: None,
        }
    }

    fn weigh(&self, rejected: &Rejected) -> Weight {
        match rejected.rejection {
            _ if rejected.is_named => Weight::Error,
            Rejection::UnsupportedSbom if self.has_json_twin(&rejected.path) => Weight::ReadAsTwin,
            Rejection::UnsupportedSbom => Weight::UnderSbomGate,
            Rejection::UnsupportedTests { .. } if self.has(Kind::Tests) => Weight::PassedOver,
            Rejection::UnsupportedTests { format, .. } => Weight::OncePer(format),
            Rejection::UnsupportedCoverage { .. } => Weight::PassedOver,
            _ => Weight::Error,
        }
    }

    fn has(&self, kind: Kind) -> bool {
        self.reports.iter().any(|report| report.kind == kind)
    }

    /// Maven writes `bom.xml` beside `bom.json`.
    fn has_json_twin(&self, path: &str) -> bool {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        [stem, path].into_iter().any(|stem| {
            let twin = format!("{stem}.json");
            let found = self
                .reports
                .binary_search_by(|report| report.path.cmp(&twin));
            found.is_ok_and(|at| self.reports[at].kind == Kind::Sbom)
        })
    }

    fn unmatched(&self, answered: &FxHashSet<usize>, left_out: &LeftOut) -> Vec<Problem> {
        let root = self.settings.root.to_string_lossy();
        let root = paths::normalise(&root);
        let reports = self.settings.reports.iter().enumerate();
        let unmatched = reports
            .filter(|(nth, _)| !answered.contains(nth))
            .map(|(_, report)| {
                let pattern = paths::normalise(report);
                Problem::PathUnmatched {
                    pattern: paths::below(&root, &pattern).unwrap_or(&pattern).into(),
                    is_missing: search::names_missing_path(self.settings, report),
                    left_out: left_out.clone(),
                }
            });
        unmatched.collect()
    }

    fn stale(&self, stale: &[(String, Option<Kind>)]) -> Vec<Problem> {
        let mut problems = Vec::new();
        let tests = stale.iter().filter(|(_, kind)| *kind == Some(Kind::Tests));
        let tests: Vec<_> = tests.map(|(path, _)| path.clone()).collect();
        // A job with only coverage can pass, but this one has tests, and they wrote nothing.
        if !tests.is_empty()
            && !self.reports.is_empty()
            && !self.has(Kind::Tests)
            && !self.tests_succeeded
        {
            problems.push(Problem::OnlyStaleTests { reports: tests });
        }
        if !stale.is_empty() {
            problems.push(Problem::Stale {
                paths: stale.iter().map(|(path, _)| path.clone()).collect(),
            });
        }
        problems
    }

    /// Whoever names a settings file knows which one is read.
    fn unread_settings(&self) -> Option<Problem> {
        if self.settings.config.is_some() {
            return None;
        }
        let below_root = self
            .repo
            .tree
            .folders
            .par_iter()
            .filter(|folder| !folder.path.is_empty());
        let files = below_root.filter_map(|folder| Some(folder.file(settings::FILE_NAME)?.path()));
        let paths: Vec<_> = files.filter(|path| !self.repo.is_excluded(path)).collect();
        (!paths.is_empty()).then_some(Problem::SettingsUnread { paths })
    }
}

/// What a rejected file does to the run.
enum Weight {
    Error,
    /// One error for all files of this format: Allure writes one for each test.
    OncePer(&'static str),
    UnderSbomGate,
    ReadAsTwin,
    PassedOver,
}
