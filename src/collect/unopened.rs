//! What the search could not look into: links, which it never follows, and folders without permission.
//!
//! A failure may lie behind one, so where its name says that it holds reports, the run is an error.
//! A link is harmless if what it leads to was seen anyway, as `reports -> build/test-results` is.

use std::path::{Path, PathBuf};

use super::candidate::Candidate;
use crate::model::Problem;
use crate::paths;
use crate::repo::Repo;

pub struct Unopened {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub obstacle: Obstacle,
}

pub enum Obstacle {
    /// A link or a pipe with a report's name, such as `junit.xml`.
    LinkAsReport,
    /// A link such as `bazel-testlogs`.
    LinkAsResults,
    /// A link such as `target`, which as often leads to a cache as to reports.
    LinkAsBuildFolder,
    Unlisted {
        cause: String,
        holds_results: bool,
    },
}

/// What the search did see.
pub struct Seen<'a> {
    pub repo: &'a Repo,
    /// In order of path.
    pub candidates: &'a [Candidate],
    pub starts: &'a [PathBuf],
}

impl Unopened {
    pub fn problem(self, seen: &Seen) -> Option<Problem> {
        let path = self.path;
        if let Obstacle::Unlisted {
            cause,
            holds_results,
        } = self.obstacle
        {
            return Some(if holds_results {
                Problem::ResultsUnread { path, cause }
            } else {
                Problem::FolderUnread { path, cause }
            });
        }
        let is_harmless = dunce::canonicalize(&self.disk).is_ok_and(|target| {
            if target.is_dir() {
                seen.has_folder(&target)
            } else {
                !matches!(self.obstacle, Obstacle::LinkAsReport) || seen.has_file(&target)
            }
        });
        if is_harmless {
            log::debug!("the link {path} hides no report");
            return None;
        }
        Some(match self.obstacle {
            Obstacle::LinkAsBuildFolder => Problem::FileSkipped { path },
            _ => Problem::LinkUnread { path },
        })
    }
}

impl Seen<'_> {
    fn has_file(&self, disk: &Path) -> bool {
        let path = paths::relative(&self.repo.root, disk);
        self.first_from(&path) == Some(&path)
            || self.repo.file(&path).is_some_and(|file| file.is_tracked())
    }

    fn has_folder(&self, disk: &Path) -> bool {
        let path = paths::relative(&self.repo.root, disk);
        let prefix = format!("{path}/");
        let was_walked = || {
            self.repo.folder(&path).is_some()
                && self.starts.iter().any(|start| disk.starts_with(start))
        };
        self.first_from(&prefix)
            .is_some_and(|first| first.starts_with(&prefix))
            || was_walked()
    }

    /// The first candidate's path that does not sort before `path`.
    fn first_from(&self, path: &str) -> Option<&str> {
        let at = self
            .candidates
            .partition_point(|candidate| candidate.path.as_str() < path);
        Some(&self.candidates.get(at)?.path)
    }
}
