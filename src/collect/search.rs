//! Which files may be this job's reports. Whether they are is told by their content, later.
//!
//! A search starts in the current folder, or in each folder that a REPORT names: `out/**/*.xml`
//! starts in `out`. A file that is named is taken as it is.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::candidate::Candidate;
use super::sweep::{Found, Pattern, Sweep};
use super::unopened::Unopened;
use crate::model::{LeftOut, Omission};
use crate::paths;
use crate::readers::Claim;
use crate::repo::{self, Repo};
use crate::settings::Settings;

const GLOB_SIGNS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Default)]
pub struct Search {
    /// In order of path.
    pub candidates: Vec<Candidate>,
    pub left_out: LeftOut,
    pub unopened: Vec<Unopened>,
    /// The folders that were searched whole.
    pub starts: Vec<PathBuf>,
}

pub fn search(settings: &Settings, repo: &Repo) -> Result<Search> {
    let mut searcher = Searcher {
        settings,
        repo,
        search: Search::default(),
    };
    if settings.reports.is_empty() {
        searcher.folder(&settings.here, None, None);
    }
    for (nth, report) in settings.reports.iter().enumerate() {
        searcher
            .named(report, nth)
            .with_context(|| format!("reports: {report}"))?;
    }
    let mut search = searcher.search;
    search
        .candidates
        .sort_by(|a, b| (&a.path, a.disk.as_os_str()).cmp(&(&b.path, b.disk.as_os_str())));
    search.candidates.dedup_by(|repeat, kept| {
        let is_same = repeat.disk.as_os_str() == kept.disk.as_os_str();
        if is_same {
            kept.claim = kept.claim.max(repeat.claim);
            kept.asked_by.append(&mut repeat.asked_by);
        }
        is_same
    });
    search.unopened.sort_by(|a, b| a.path.cmp(&b.path));
    search.unopened.dedup_by(|a, b| a.path == b.path);
    Ok(search)
}

struct Searcher<'a> {
    settings: &'a Settings,
    repo: &'a Repo,
    search: Search,
}

impl Searcher<'_> {
    fn named(&mut self, report: &str, nth: usize) -> Result<()> {
        let root = &self.settings.root;
        let base = self.settings.base_of_reports();
        let (start, pattern) = match report.find(GLOB_SIGNS) {
            Some(sign) if !base.join(report).exists() => {
                let slash = report[..sign].rfind(std::path::is_separator);
                let (start, pattern) = report.split_at(slash.map_or(0, |slash| slash + 1));
                (
                    base.join(start),
                    Some(Pattern::new(&paths::with_slashes(pattern))?),
                )
            }
            _ => (base.join(report), None),
        };
        ensure!(
            !self.settings.reports_are_confined || paths::is_confined(root, &start),
            "a path in the settings file must stay inside the root"
        );
        let disk = paths::real(&start);
        if disk.is_dir() {
            self.folder(&disk, pattern.as_ref(), Some(nth));
        } else if pattern.is_none() && disk.exists() {
            self.search.candidates.push(Candidate {
                path: paths::relative(root, &disk),
                disk,
                claim: Claim::Named,
                in_git: None,
                asked_by: vec![nth],
            });
        } else {
            log::debug!("{report} leads nowhere: there is no {}", disk.display());
        }
        Ok(())
    }

    fn folder(&mut self, disk: &Path, pattern: Option<&Pattern>, asked_by: Option<usize>) {
        log::debug!(
            "searching {}, but for sources, documents and binaries",
            disk.display()
        );
        let path = paths::relative(&self.settings.root, disk);
        // The repository's own walk serves, unless the start is in a part that it left out.
        let own_walk;
        let (tree, top) = if self.repo.folder(&path).is_some() {
            (&self.repo.tree, path.as_str())
        } else {
            own_walk = repo::walk(&self.settings.root, disk);
            (&own_walk, "")
        };
        let sweep = Sweep {
            tree,
            path: &path,
            disk,
            pattern,
            repo: self.repo,
            output: &self.settings.output,
            asked_by,
        };
        let folders: Vec<_> = tree.below(top).collect();
        let mut found: Vec<_> = folders
            .par_iter()
            .flat_map_iter(|folder| sweep.entries_of(folder))
            .collect();
        let is_below = |folder: &str| paths::below(top, folder).is_some();
        for folder in tree.foreign.iter().filter(|folder| is_below(folder)) {
            log::debug!("{folder}/ is left out: {}", Omission::Dependency);
            found.push(Found::LeftOut(Omission::Dependency, folder.clone()));
        }
        let unreadable = tree
            .unreadable
            .iter()
            .filter(|(folder, _)| is_below(folder));
        found.extend(unreadable.filter_map(|(folder, cause)| sweep.unreadable(folder, cause)));
        for entry in found {
            match entry {
                Found::Candidate(candidate) => self.search.candidates.push(candidate),
                Found::LeftOut(omission, path) => self.search.left_out.add(omission, path),
                Found::Unopened(unopened) => self.search.unopened.push(unopened),
            }
        }
        if pattern.is_none() {
            self.search.starts.push(disk.into());
        }
    }
}

/// Whether one of `Settings::reports` is a plain path at which there is nothing.
pub fn names_missing_path(settings: &Settings, report: &str) -> bool {
    !report.contains(GLOB_SIGNS) && !settings.base_of_reports().join(report).exists()
}
