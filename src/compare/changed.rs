//! Whether a component's code has changed.

use rustc_hash::FxHashSet;

use crate::model::{Diff, FileStatus};
use crate::paths;
use crate::repo::{self, Repo};
use crate::stored::Baseline;

pub struct Changed<'a> {
    /// The components whose code the diff changes, if it is whole.
    touched: Option<FxHashSet<&'a str>>,
    baseline: &'a Baseline,
    repo: &'a Repo,
}

impl<'a> Changed<'a> {
    pub fn new(baseline: &'a Baseline, diff: Option<&Diff>, repo: &'a Repo) -> Self {
        let touched = diff
            .filter(|diff| !diff.is_cut)
            .map(|diff| touched(diff, repo));
        Self {
            touched,
            baseline,
            repo,
        }
    }

    /// The diff knows what this change did. With none, the files tell what happened since the baseline.
    pub fn of(&self, component: &str) -> Option<bool> {
        match &self.touched {
            Some(touched) => Some(touched.contains(component)),
            None => self.differs(component),
        }
    }

    /// By the files alone. `None` with no checkout, and for a baseline of the first release.
    pub fn differs(&self, component: &str) -> Option<bool> {
        let stored = &self.baseline.components;
        let at = stored
            .binary_search_by(|stored| stored.path.as_str().cmp(component))
            .ok()?;
        Some(stored[at].digest.as_deref()? != self.repo.component_digest(component)?)
    }
}

fn touched<'a>(diff: &Diff, repo: &'a Repo) -> FxHashSet<&'a str> {
    let paths = diff
        .files
        .iter()
        .flat_map(|(path, file)| match &file.status {
            FileStatus::Renamed { from } => vec![path, from],
            _ => vec![path],
        });
    paths
        .filter(|path| !repo::is_documentation(path))
        .map(|path| repo.component_of(paths::split(path).0))
        .collect()
}
