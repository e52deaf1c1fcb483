//! The repository's files, and which of them a report means.

mod coverage_paths;
mod git;
mod resolve;
mod suffix;
mod test_files;
pub mod walk;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use resolve::Context;
pub use test_files::looks_like_test;
use walk::{Folder, Tree};

use crate::{files, paths};

/// Larger files are generated, and not worth quoting.
const MAX_SOURCE_BYTES: usize = 4 << 20;

pub struct Repo {
    pub root: PathBuf,
    pub tree: Tree,
    /// The root as reports would state it.
    stated_root: String,
    folders: FxHashMap<String, usize>,
    names: OnceLock<suffix::NameIndex>,
    /// Module path and folder.
    go_modules: OnceLock<Vec<(String, String)>>,
}

/// A file that the walk saw. So it exists, is no link, and lies inside the root.
#[derive(Clone, Copy)]
pub struct File<'a> {
    folder: &'a Folder,
    name: &'a str,
}

impl<'a> File<'a> {
    pub fn path(&self) -> String {
        paths::join(&self.folder.path, self.name)
    }

    pub fn component(&self) -> &'a str {
        &self.folder.component
    }

    pub fn is_tracked(&self) -> bool {
        self.folder.tracks(self.name)
    }

    /// A report could name `.env`, and a comment is public.
    pub fn may_be_quoted(&self) -> bool {
        if self.folder.in_checkout() {
            self.is_tracked()
        } else {
            !self.path().split('/').any(|name| name.starts_with('.'))
        }
    }

    pub fn read(&self) -> Option<String> {
        let file = std::fs::File::open(self.folder.disk.join(self.name)).ok()?;
        files::read_all(file, 8 << 10, MAX_SOURCE_BYTES)
            .ok()
            .map(|bytes| files::decode(&bytes).into())
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.name, other.name)
    }
}

impl Repo {
    pub fn open(root: &Path) -> Self {
        let tree = walk::walk(root, root);
        Self {
            root: root.into(),
            stated_root: paths::normalise(&root.to_string_lossy()).into(),
            folders: tree
                .folders
                .iter()
                .enumerate()
                .map(|(at, folder)| (folder.path.clone(), at))
                .collect(),
            tree,
            names: OnceLock::new(),
            go_modules: OnceLock::new(),
        }
    }

    /// Where the root is, as git and the forges count: empty unless `--root` names a subfolder.
    pub fn path_in_work_tree(&self) -> String {
        paths::work_tree(&self.root)
            .map(|top| paths::relative(top, &self.root))
            .unwrap_or_default()
    }

    pub fn head_commit(&self) -> Option<String> {
        git::head_commit(paths::work_tree(&self.root)?)
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.folders.get(path).map(|at| &self.tree.folders[*at])
    }

    /// The file at exactly this path.
    pub fn file(&self, path: &str) -> Option<File<'_>> {
        let (folder, name) = paths::split(path);
        let folder = self.folder(folder).filter(|_| !path.starts_with('/'))?;
        Some(File {
            folder,
            name: folder.find(name)?,
        })
    }

    /// The innermost folder at or above `folder` that has a manifest; empty for the root.
    pub fn component_of(&self, folder: &str) -> &str {
        paths::ancestors(folder)
            .find_map(|folder| self.folder(folder))
            .map_or("", |folder| &folder.component)
    }

    /// The folder of a Go package.
    pub fn go_package(&self, import_path: &str, context: &Context) -> Option<String> {
        let modules = self
            .go_modules()
            .iter()
            .filter(|(module, _)| paths::below(module, import_path).is_some());
        let (module, folder) = modules.min_by_key(|(module, folder)| {
            (std::cmp::Reverse(module.len()), folder != context.component)
        })?;
        Some(paths::join(folder, paths::below(module, import_path)?))
    }

    fn go_modules(&self) -> &[(String, String)] {
        self.go_modules.get_or_init(|| {
            let modules = self.tree.folders.iter().filter_map(|folder| {
                let text = File {
                    folder,
                    name: folder.find("go.mod")?,
                }
                .read()?;
                let module = text.lines().find_map(|line| {
                    line.trim()
                        .strip_prefix("module")?
                        .split_whitespace()
                        .next()
                })?;
                Some((module.trim_matches('"').to_owned(), folder.path.clone()))
            });
            modules.collect()
        })
    }
}
