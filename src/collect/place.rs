//! Gives each suite of a test report its file and its component.

use std::borrow::Cow;

use rayon::prelude::*;

use super::candidate::Candidate;
use super::count::{PlacedReport, fold_repeats};
use crate::files::SharedFile;
use crate::model::{PlacedSuite, SourceKind, Suite, TestReport};
use crate::readers::Bytes;
use crate::repo::{Context, Repo};
use crate::{paths, text};

/// Below this, handing suites to another thread costs more than placing them.
const SUITES_PER_TASK: usize = 64;

pub struct Placer<'a> {
    pub repo: &'a Repo,
    pub retries: bool,
}

impl Placer<'_> {
    pub fn place(
        &self,
        report: TestReport,
        candidate: &Candidate,
        format: &'static str,
        file: &SharedFile,
    ) -> PlacedReport {
        let context = self.repo.context(&candidate.path);
        let mut suites = report.suites;
        if self.retries {
            suites = fold_repeats(suites, format == "junit");
        }
        suites.retain(|suite| !suite.cases.is_empty());
        // `collect` would make room for four, and thousands of reports have one.
        let mut placed = Vec::with_capacity(suites.len());
        let suites = suites.into_par_iter().with_min_len(SUITES_PER_TASK);
        placed.par_extend(suites.map(|suite| self.place_suite(suite, &candidate.path, &context)));
        PlacedReport {
            suites: placed,
            path: candidate.path.clone(),
            disk: candidate.disk.clone(),
            size: file.size(),
            written: file.modified(),
            started: report.started,
            format,
            component: context.component.into(),
            producer: report.producer,
            crashes: report.crashes,
            ..PlacedReport::default()
        }
    }

    fn place_suite(&self, mut suite: Suite, report: &str, context: &Context) -> PlacedSuite {
        let file = self.repo.test_file(&suite, context);
        let component = match file {
            Some(file) => file.component(),
            None => match self.repo.go_package(&suite.class, context) {
                Some(folder) => self.repo.component_of(&folder),
                None => context.component,
            },
        };
        clean_names(&mut suite);
        let (source, source_kind) = if let Some(file) = file {
            (file.path(), SourceKind::Repository)
        } else if let Some(stated) = suite.stated_file() {
            (paths::normalise(stated).into(), SourceKind::Stated)
        } else {
            (report.into(), SourceKind::Report)
        };
        PlacedSuite {
            suite,
            report: 0,
            source,
            source_kind,
            component: component.into(),
        }
    }
}

/// Colour codes are not part of a name.
fn clean_names(suite: &mut Suite) {
    if let Cow::Owned(scope) = text::clean(&suite.scope) {
        suite.scope = scope;
    }
    // One long text is checked much faster than many short ones.
    let names: Vec<_> = suite.cases.iter().map(|case| &*case.name).collect();
    if matches!(text::clean(&names.concat()), Cow::Borrowed(_)) {
        return;
    }
    for case in &mut suite.cases {
        if let Cow::Owned(name) = text::clean(&case.name) {
            case.name = name.into();
        }
    }
}
