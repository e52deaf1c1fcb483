//! The folders and files that a walk saw.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::git::Checkout;
use crate::{files, paths};

/// Larger files are generated, and not worth quoting.
const MAX_SOURCE_BYTES: usize = 4 << 20;
const USUAL_SOURCE_BYTES: usize = 8 << 10;

pub struct Tree {
    /// In order of path.
    pub folders: Vec<Folder>,
    /// Folders that were not entered.
    pub foreign: Vec<String>,
    /// Folders that could not be listed, each with the cause.
    pub unreadable: Vec<(String, String)>,
    by_path: FxHashMap<String, usize>,
}

impl Tree {
    pub fn new(
        mut folders: Vec<Folder>,
        mut foreign: Vec<String>,
        mut unreadable: Vec<(String, String)>,
    ) -> Self {
        folders.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        foreign.sort_unstable();
        unreadable.sort_unstable();
        let by_path = folders
            .iter()
            .map(|folder| folder.path.clone())
            .zip(0..)
            .collect();
        Self {
            folders,
            foreign,
            unreadable,
            by_path,
        }
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.by_path.get(path).map(|at| &self.folders[*at])
    }

    /// The file at exactly this path.
    pub fn file(&self, path: &str) -> Option<File<'_>> {
        if path.starts_with('/') {
            return None;
        }
        let (folder, name) = paths::split(path);
        self.folder(folder)?.file(name)
    }

    /// The innermost folder at or above `folder` that has a manifest; empty for the root.
    pub fn component_of(&self, folder: &str) -> &str {
        paths::ancestors(folder)
            .find_map(|folder| self.folder(folder))
            .map_or("", |folder| &folder.component)
    }
}

pub struct Folder {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub component: Arc<str>,
    /// Regular files, in order.
    pub files: Vec<Box<str>>,
    /// Regular files whose names are not UTF-8.
    pub odd_files: Vec<OsString>,
    /// Links, pipes and the like.
    pub special: Vec<String>,
    pub(super) in_checkout: Option<InCheckout>,
}

/// A folder's work tree, and its path from the top of that.
pub(super) struct InCheckout {
    pub checkout: Arc<Checkout>,
    pub path: String,
}

impl Folder {
    pub fn name(&self) -> &str {
        paths::split(&self.path).1
    }

    pub fn file(&self, name: &str) -> Option<File<'_>> {
        let at = self
            .files
            .binary_search_by(|file| (**file).cmp(name))
            .ok()?;
        Some(File {
            folder: self,
            name: &self.files[at],
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.file(name).is_some()
    }

    pub fn is_in_checkout(&self) -> bool {
        self.in_checkout.is_some()
    }

    pub fn tracks(&self, name: &str) -> bool {
        self.in_checkout
            .as_ref()
            .is_some_and(|place| place.checkout.tracks(&paths::join(&place.path, name)))
    }
}

/// A file that the walk saw. So it exists, is no link, and lies inside the root.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub(super) folder: &'a Folder,
    pub(super) name: &'a str,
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
        if self.folder.is_in_checkout() {
            self.is_tracked()
        } else {
            !self.path().split('/').any(|name| name.starts_with('.'))
        }
    }

    pub fn read(&self) -> Option<String> {
        let file = std::fs::File::open(self.folder.disk.join(self.name)).ok()?;
        let bytes = files::read_all(file, USUAL_SOURCE_BYTES, MAX_SOURCE_BYTES).ok()?;
        Some(files::decode(&bytes).into())
    }

    pub fn is(&self, other: &Self) -> bool {
        self.id() == other.id()
    }

    /// Tells the files of one tree apart, since each name is stored once.
    pub fn id(&self) -> usize {
        self.name.as_ptr().addr()
    }
}

#[cfg(test)]
impl Tree {
    /// A tree of these paths, with nothing on disk.
    pub fn of(files: &[&str]) -> Self {
        let mut listings = std::collections::BTreeMap::<&str, Vec<Box<str>>>::new();
        for (folder, name) in files.iter().map(|path| paths::split(path)) {
            for above in paths::ancestors(folder) {
                listings.entry(above).or_default();
            }
            listings.entry(folder).or_default().push(name.into());
        }
        let is_component = |folder: &&str| {
            listings[folder]
                .iter()
                .any(|name| super::conventions::is_manifest(name))
        };
        let folders = listings.iter().map(|(path, names)| {
            let mut files = names.clone();
            files.sort_unstable();
            files.dedup();
            Folder {
                path: (*path).into(),
                disk: PathBuf::new(),
                component: paths::ancestors(path)
                    .find(is_component)
                    .unwrap_or_default()
                    .into(),
                files,
                odd_files: Vec::new(),
                special: Vec::new(),
                in_checkout: None,
            }
        });
        Self::new(folders.collect(), Vec::new(), Vec::new())
    }
}
