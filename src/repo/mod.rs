//! The repository's files, and which of them a report means.

mod attributes;
mod conventions;
mod coverage_paths;
mod digests;
mod documentation;
mod generated;
mod git;
mod globs;
mod modules;
mod ranking;
mod resolve;
mod sources;
mod suffix;
mod test_files;
mod tree;
mod walk;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use gix_hash::ObjectId;
use rustc_hash::FxHashMap;

use attributes::Attributes;
pub use conventions::{is_build_folder, report_command};
pub use documentation::is_documentation;
pub use git::GitPath;
pub use globs::{Filters, Globs};
pub use ranking::Context;
use resolve::{Indexes, Resolver};
pub use tree::{File, Folder, Tree};
pub use walk::walk;
pub use workspace::checkout_below;

use crate::model::{CoverageReport, Suite};
use crate::paths;

pub struct Repo {
    pub root: PathBuf,
    pub tree: Tree,
    /// The root as reports would state it.
    stated_root: String,
    indexes: Indexes,
    filters: Filters,
    attributes: OnceLock<Attributes>,
    digests: OnceLock<FxHashMap<String, String>>,
}

/// Why no coverage figure or gate counts a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    Generated,
    Ignored,
}

impl Repo {
    pub fn open(root: &Path) -> Self {
        Self {
            root: root.into(),
            tree: walk(root, root),
            stated_root: paths::normalise(&root.to_string_lossy()).into(),
            indexes: Indexes::default(),
            filters: Filters::default(),
            attributes: OnceLock::new(),
            digests: OnceLock::new(),
        }
    }

    pub fn with_filters(self, filters: Filters) -> Self {
        Self { filters, ..self }
    }

    /// Whether `exclude` covers this file or folder.
    pub fn is_excluded(&self, path: &str) -> bool {
        self.filters.exclude(path)
    }

    /// Where the root is, as git and the forges count: empty unless `--root` names a subfolder.
    pub fn path_in_work_tree(&self) -> String {
        self.in_git()
            .map(|in_git| in_git.path.clone())
            .unwrap_or_default()
    }

    pub fn head_commit(&self) -> Option<String> {
        Some(self.in_git()?.checkout.head()?.to_string())
    }

    /// When the tested commit was made. A job may commit or merge after its tests, so where the CI
    /// system names another commit than `HEAD`, the earlier of the two counts.
    pub fn commit_time(&self, named_by_ci: Option<&str>) -> Option<SystemTime> {
        let checkout = &self.in_git()?.checkout;
        let head = checkout.head();
        let named = named_by_ci.and_then(|commit| ObjectId::from_hex(commit.as_bytes()).ok());
        let other = named.filter(|named| Some(*named) != head);
        head.into_iter()
            .chain(other)
            .filter_map(|commit| checkout.commit_time(commit))
            .min()
    }

    /// Changes whenever one of the component's own tracked files does, documentation aside. None
    /// with no tracked file.
    pub fn component_digest(&self, component: &str) -> Option<&str> {
        let digests = self
            .digests
            .get_or_init(|| digests::of_components(&self.tree));
        digests.get(component).map(String::as_str)
    }

    /// The paths of the project's own folders, and the names of its own files: the tracked ones,
    /// where there is a checkout.
    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        self.tree.folders.iter().flat_map(|folder| {
            let names = folder.files.iter().map(|name| &**name);
            let mut own = names
                .filter(|name| !folder.is_in_checkout() || folder.tracks(name))
                .peekable();
            let path = own.peek().map(|_| folder.path.as_str());
            path.into_iter().chain(own)
        })
    }

    fn in_git(&self) -> Option<&GitPath> {
        self.folder("")?.in_git.as_ref()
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

/// Files that coverage does not count.
impl Repo {
    /// For one path, which need not be the repository's. This may open the file.
    pub fn left_out_of_coverage(&self, path: &str) -> Option<Uncounted> {
        if self.ignores_coverage_of(path) {
            return Some(Uncounted::Ignored);
        }
        generated::is_generated(self.file(path)?, self.attributes()).then_some(Uncounted::Generated)
    }

    pub fn ignores_coverage_of(&self, path: &str) -> bool {
        self.filters.ignore_coverage_of(path)
    }

    /// For all the files of a run, in order of path. Of very many, only some are opened.
    pub fn generated_among<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<File<'_>> {
        generated::among(paths, &self.tree, self.attributes())
    }

    fn attributes(&self) -> &Attributes {
        self.attributes.get_or_init(|| Attributes::read(&self.tree))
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

    /// Builds the index of names ahead of need, so that readers wait less for it.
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
        // Most frames state the very path, again and again, and that needs no word.
        if log::log_enabled!(log::Level::Debug) && file.is_none_or(|file| file.path() != stated) {
            log::debug!("{stated} is {}", described(file));
        }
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
