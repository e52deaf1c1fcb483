//! The search's rules for what lies below one start.
//!
//! They hold only below it: `vendor` is left out, but naming `vendor/lib` searches that.

use std::path::Path;

use anyhow::Result;

use super::candidate::Candidate;
use super::names;
use super::unopened::{Obstacle, Unopened};
use crate::model::Omission;
use crate::readers::Claim;
use crate::repo::{self, Folder, Globs, Repo, Tree};
use crate::settings::DEFAULT_OUTPUT;
use crate::stored::names as output;
use crate::{paths, text};

/// The walk enters it, because a project's own code can have a folder of that name too.
const VENDOR: &str = "vendor";
/// With no checkout to tell fixtures from reports, these names do.
const TEST_DATA_FOLDERS: &[&str] = &["fixtures", "__fixtures__", "testdata"];
const LOGGED_NAMES: usize = 5;

pub enum Found {
    Candidate(Candidate),
    LeftOut(Omission, String),
    Unopened(Unopened),
}

/// One search, from one start.
pub struct Sweep<'a> {
    pub tree: &'a Tree,
    /// Of the start.
    pub path: &'a str,
    pub disk: &'a Path,
    pub pattern: Option<&'a Pattern>,
    pub repo: &'a Repo,
    /// This run's output folder.
    pub output: &'a Path,
    /// The index into `Settings::reports` of what named the start.
    pub asked_by: Option<usize>,
}

impl Sweep<'_> {
    pub fn entries_of(&self, folder: &Folder) -> Vec<Found> {
        let inner = match paths::below(self.path, &folder.path) {
            Some(inner) => inner.into(),
            None => paths::relative(self.disk, &folder.disk),
        };
        let omission = self.omission_of(folder, &inner);
        let regular = folder
            .files
            .iter()
            .map(|name| ((**name).into(), Path::new(&**name)));
        let odd = folder
            .odd_files
            .iter()
            .map(|name| (name.to_string_lossy(), Path::new(name)));
        let mut found: Vec<_> = regular
            .chain(odd)
            .filter(|(name, _)| names::may_be_report(name) && self.is_wanted(&inner, name))
            .filter_map(|(name, on_disk)| self.file(folder, omission, &name, on_disk))
            .collect();
        if omission.is_none() {
            found.extend(
                folder
                    .special
                    .iter()
                    .filter_map(|name| self.link(folder, &inner, name)),
            );
        }
        if log::log_enabled!(log::Level::Debug) && names::is_results_folder(folder.name()) {
            log_skipped_names(folder);
        }
        found
    }

    fn is_wanted(&self, inner: &str, name: &str) -> bool {
        self.pattern
            .is_none_or(|pattern| pattern.globs.cover(&paths::join(inner, name)))
    }

    /// Why all of a folder's files are left out. `inner` is its path below the start.
    fn omission_of(&self, folder: &Folder, inner: &str) -> Option<Omission> {
        let mut segments = inner.split('/');
        if segments
            .clone()
            .any(|name| name == DEFAULT_OUTPUT || names::is_temporary(name))
        {
            Some(Omission::OwnOutput)
        } else if segments.clone().any(|name| name == VENDOR) && self.is_vendored(folder) {
            Some(Omission::Dependency)
        } else if !folder.is_in_checkout() && segments.any(|name| TEST_DATA_FOLDERS.contains(&name))
        {
            Some(Omission::TestData)
        } else {
            None
        }
    }

    /// For a folder at or below a `vendor`. A package of the project has a tracked manifest there.
    /// With no checkout, only a manifest in `vendor` itself tells: a dependency's lies one deeper.
    fn is_vendored(&self, folder: &Folder) -> bool {
        for above in paths::ancestors(&folder.path).filter_map(|path| self.tree.folder(path)) {
            let is_vendor = above.name() == VENDOR;
            if above.tracks_manifest()
                || (is_vendor && !above.is_in_checkout() && above.has_manifest())
            {
                return false;
            }
            if is_vendor {
                break;
            }
        }
        true
    }

    fn file(
        &self,
        folder: &Folder,
        of_folder: Option<Omission>,
        name: &str,
        on_disk: &Path,
    ) -> Option<Found> {
        let candidate = Candidate {
            path: paths::join(&folder.path, name),
            disk: folder.disk.join(on_disk),
            claim: names::claim(name),
            in_git: folder.git_path(name),
            asked_by: self.asked_by.into_iter().collect(),
        };
        let Some(omission) = of_folder.or_else(|| self.omission_of_file(folder, name, &candidate))
        else {
            return Some(Found::Candidate(candidate));
        };
        log::debug!("{} is left out: {omission}", candidate.path);
        let is_worth_naming = candidate.claim == Claim::Conventional || self.pattern.is_some();
        is_worth_naming.then_some(Found::LeftOut(omission, candidate.path))
    }

    fn omission_of_file(
        &self,
        folder: &Folder,
        name: &str,
        candidate: &Candidate,
    ) -> Option<Omission> {
        let is_own_output = || {
            let is_output_folder = folder.disk == self.output || folder.has(output::RESULTS);
            // A runner may write to an output folder as well, and under the same name.
            is_output_folder && output::is_own_output(&candidate.disk)
        };
        if [output::JUNIT, output::COBERTURA].contains(&name) && is_own_output() {
            Some(Omission::OwnOutput)
        } else if self.repo.is_excluded(&candidate.path) {
            Some(Omission::Excluded)
        } else if candidate
            .in_git
            .as_ref()
            .is_some_and(|in_git| in_git.is_untouched(&candidate.disk))
        {
            Some(Omission::Tracked)
        } else {
            None
        }
    }

    /// A link, a pipe or the like, if its name says that it may hide reports.
    fn link(&self, folder: &Folder, inner: &str, name: &str) -> Option<Found> {
        let is_report_name = names::may_be_report(name)
            && self.is_wanted(inner, name)
            && (self.pattern.is_some() || names::claim(name) == Claim::Conventional);
        let may_be_entered = self.may_enter(&paths::join(inner, name));
        let obstacle = if is_report_name {
            Obstacle::LinkAsReport
        } else if may_be_entered && names::is_results_folder(name) {
            Obstacle::LinkAsResults
        } else if may_be_entered && repo::is_build_folder(name) {
            Obstacle::LinkAsBuildFolder
        } else {
            return None;
        };
        let path = paths::join(&folder.path, name);
        if folder.tracks(name) || self.repo.is_excluded(&path) {
            return None;
        }
        Some(Found::Unopened(Unopened {
            path,
            disk: folder.disk.join(name),
            obstacle,
        }))
    }

    pub fn unreadable(&self, path: &str, cause: &str) -> Option<Found> {
        let inner = paths::below(self.path, path).unwrap_or(path);
        if !self.may_enter(inner) || self.repo.is_excluded(path) {
            return None;
        }
        let name = paths::split(path).1;
        let holds_results = inner.is_empty()
            || repo::is_build_folder(name)
            || inner.split('/').any(names::is_results_folder);
        let obstacle = Obstacle::Unlisted {
            cause: cause.into(),
            holds_results,
        };
        Some(Found::Unopened(Unopened {
            path: path.into(),
            disk: self.disk.join(inner),
            obstacle,
        }))
    }

    /// Whether the pattern could match something in a folder.
    fn may_enter(&self, inner: &str) -> bool {
        self.pattern.is_none_or(|pattern| {
            pattern.globs.cover(inner) || paths::segment_count(inner) < pattern.depth
        })
    }
}

/// Only where a report is expected: to name every source file would bury the rest of the log.
fn log_skipped_names(folder: &Folder) {
    let skipped: Vec<_> = folder
        .files
        .iter()
        .filter(|name| !names::may_be_report(name))
        .collect();
    if !skipped.is_empty() {
        log::debug!(
            "in {}, these are skipped, since their names are not those of reports: {}",
            folder.path,
            text::some_of(&skipped, LOGGED_NAMES)
        );
    }
}

/// The part of a REPORT from its first wildcard on.
pub struct Pattern {
    globs: Globs,
    /// How many segments it can span.
    depth: usize,
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self> {
        let depth = if pattern.contains("**") {
            usize::MAX
        } else {
            paths::segment_count(pattern)
        };
        Ok(Self {
            globs: Globs::anchored([pattern.into()])?,
            depth,
        })
    }
}
