//! The repository's files, and which of them a report means.

mod conventions;
mod coverage_paths;
mod git;
mod modules;
mod ranking;
mod resolve;
mod sources;
mod suffix;
mod test_files;
mod tree;
mod walk;

use std::path::{Path, PathBuf};

pub use ranking::Context;
use resolve::{Indexes, Resolver};
pub use tree::{File, Folder, Tree};
pub use walk::walk;

pub use crate::ecosystems::looks_like_test;
use crate::model::{CoverageReport, Suite};
use crate::paths;

pub struct Repo {
    pub root: PathBuf,
    pub tree: Tree,
    /// The root as reports would state it.
    stated_root: String,
    indexes: Indexes,
}

impl Repo {
    pub fn open(root: &Path) -> Self {
        Self {
            root: root.into(),
            tree: walk(root, root),
            stated_root: paths::normalise(&root.to_string_lossy()).into(),
            indexes: Indexes::default(),
        }
    }

    /// Where the root is, as git and the forges count: empty unless `--root` names a subfolder.
    pub fn path_in_work_tree(&self) -> String {
        self.place()
            .map(|place| place.path.clone())
            .unwrap_or_default()
    }

    pub fn head_commit(&self) -> Option<String> {
        Some(self.place()?.checkout.head()?.to_string())
    }

    fn place(&self) -> Option<&tree::InCheckout> {
        self.folder("")?.in_checkout.as_ref()
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.tree.folder(path)
    }

    /// The file at exactly this path.
    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.tree.file(path)
    }

    /// The innermost folder at or above `folder` that has a manifest; empty for the root.
    pub fn component_of(&self, folder: &str) -> &str {
        self.tree.component_of(folder)
    }
}

/// Mapping what reports state.
impl Repo {
    /// For the paths that the report at this path states.
    pub fn context<'a>(&'a self, report: &'a str) -> Context<'a> {
        let folder = paths::split(report).0;
        Context {
            folder,
            component: self.component_of(folder),
        }
    }

    /// Builds the index of names ahead of need, while no reader is waiting for it.
    pub fn index_names(&self) {
        self.resolver().suffixes();
    }

    /// Whether any file has the name that `stated` ends with: a cheap test before [`Self::locate`].
    pub fn has_name_of(&self, stated: &str) -> bool {
        self.resolver().has_name_of(stated)
    }

    /// The file that a stack frame or a test names.
    pub fn locate(&self, stated: &str, context: &Context) -> Option<File<'_>> {
        let file = self.resolver().locate(stated, context);
        log::debug!("{stated} is {}", described(file));
        file
    }

    pub fn test_file(&self, suite: &Suite, context: &Context) -> Option<File<'_>> {
        let file = test_files::find(self.resolver(), suite, context);
        log::debug!(
            "the tests of {:?} are in {}",
            suite.stated_file().unwrap_or(&suite.class),
            described(file)
        );
        file
    }

    /// For each file of the report, its file in the repository.
    pub fn map_coverage(
        &self,
        report: &CoverageReport,
        context: &Context,
    ) -> Vec<Option<File<'_>>> {
        coverage_paths::map(self.resolver(), report, context)
    }

    /// The folder of a Go package.
    pub fn go_package(&self, import_path: &str, context: &Context) -> Option<String> {
        self.resolver()
            .modules()
            .path_of(import_path, context.component)
    }

    fn resolver(&self) -> Resolver<'_> {
        Resolver {
            tree: &self.tree,
            root: &self.stated_root,
            indexes: &self.indexes,
        }
    }
}

fn described(file: Option<File>) -> String {
    file.map_or_else(|| "no file of the repository".into(), |file| file.path())
}
