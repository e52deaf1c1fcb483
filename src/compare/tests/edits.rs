//! What the diff does to a test.
//!
//! A test that is gone was deleted only if the diff shows it. Otherwise it did not run, and may
//! have failed.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::names::Names;
use super::record::Old;
use crate::ecosystems::{code_of, looks_like_test};
use crate::model::{ChangedFile, Diff, FileStatus};
use crate::paths;
use crate::repo::Repo;

pub struct TestEdits<'a> {
    has_diff: bool,
    repo: &'a Repo,
    /// By the path that the file had.
    files: FxHashMap<&'a str, Edited<'a>>,
    /// For tests whose reports name no file: all of a component's edited files that can hold tests.
    components: FxHashMap<&'a str, Edited<'a>>,
}

/// Edited files, each with the path that it has now.
#[derive(Default)]
struct Edited<'a> {
    files: Vec<(&'a str, &'a ChangedFile)>,
    has_renamed_file: bool,
    names: OnceLock<Names>,
}

impl<'a> TestEdits<'a> {
    pub fn new(diff: Option<&'a Diff>, repo: &'a Repo) -> Self {
        let mut files = FxHashMap::<&str, Edited>::default();
        let mut components = FxHashMap::<&str, Edited>::default();
        for (path, changed) in diff.iter().flat_map(|diff| &diff.files) {
            let old_path = match &changed.status {
                FileStatus::Renamed { from } => from,
                _ => path,
            };
            files.entry(old_path).or_default().add(path, changed);
            if looks_like_test(old_path)
                || code_of(old_path).is_some_and(|code| code.inline_tests.is_some())
            {
                let component = repo.component_of(paths::split(old_path).0);
                components.entry(component).or_default().add(path, changed);
            }
        }
        Self {
            has_diff: diff.is_some(),
            repo,
            files,
            components,
        }
    }

    pub fn has_diff(&self) -> bool {
        self.has_diff
    }

    pub fn renamed_file(&self, old_path: &str) -> Option<&str> {
        let (path, _) = self
            .files
            .get(old_path)?
            .files
            .iter()
            .find(|(path, _)| *path != old_path)?;
        Some(path)
    }

    /// Whether the test is shown to be gone on purpose.
    pub fn deletes(&self, old: &Old) -> bool {
        let suite = old.source.suite;
        let own = old.file.and_then(|path| self.files.get(path));
        let is_file_gone = match own {
            Some(edited) => edited
                .files
                .iter()
                .all(|(_, file)| file.status == FileStatus::Deleted),
            None => suite.in_repository && !self.is_in_repository(old),
        };
        is_file_gone
            || self
                .of(old)
                .is_some_and(|edited| edited.names().hold(old.name(), own.is_some()))
    }

    /// Whether the diff edits where the test is written.
    pub fn touches(&self, old: &Old) -> bool {
        self.of(old).is_some()
    }

    pub fn may_have_moved(&self, old: &Old) -> bool {
        !self.has_diff
            || self.deletes(old)
            || self.of(old).is_some_and(|edited| edited.has_renamed_file)
    }

    /// What the test may be called now.
    pub fn new_ids(&self, old: &Old) -> impl Iterator<Item = String> {
        self.of(old)
            .into_iter()
            .flat_map(|edited| edited.names().new_ids(old.id))
    }

    fn of(&self, old: &Old) -> Option<&Edited<'a>> {
        match old.file.and_then(|path| self.files.get(path)) {
            // A path that is not the repository's, such as a compiled file's, tells nothing.
            None if !self.is_in_repository(old) => self.components.get(old.component),
            own => own,
        }
    }

    fn is_in_repository(&self, old: &Old) -> bool {
        old.file.is_some_and(|path| self.repo.file(path).is_some())
    }
}

impl<'a> Edited<'a> {
    fn add(&mut self, path: &'a str, changed: &'a ChangedFile) {
        self.has_renamed_file |= matches!(changed.status, FileStatus::Renamed { .. });
        self.files.push((path, changed));
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for (path, changed) in &self.files {
                names.absorb(Names::of(path, changed));
            }
            names
        })
    }
}
