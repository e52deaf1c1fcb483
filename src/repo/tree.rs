//! The folders and files that a walk saw.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conventions;
use super::git::GitPath;
use crate::ecosystems::looks_like_test;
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

    /// A folder and all below it, in order of path.
    pub fn below(&self, path: &str) -> impl Iterator<Item = &Folder> {
        // `web-admin` sorts between `web` and `web/src`.
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let deeper = &self.folders[self.folders.partition_point(|folder| folder.path <= prefix)..];
        let deeper = deeper
            .iter()
            .take_while(move |folder| folder.path.starts_with(&prefix));
        self.folder(path).into_iter().chain(deeper)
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
    /// None outside a checkout.
    pub in_git: Option<GitPath>,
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
        self.in_git.is_some()
    }

    /// What git knows of one of its entries.
    pub fn git_path(&self, name: &str) -> Option<GitPath> {
        Some(self.in_git.as_ref()?.join(name))
    }

    pub fn tracks(&self, name: &str) -> bool {
        self.git_path(name).is_some_and(|path| path.is_tracked())
    }

    pub fn has_manifest(&self) -> bool {
        self.files.iter().any(|name| conventions::is_manifest(name))
    }

    /// Such a folder is the project's own, whatever it is called. It need not have been listed.
    pub fn tracks_manifest(&self) -> bool {
        if !self.files.is_empty() {
            return self
                .files
                .iter()
                .any(|name| conventions::is_manifest(name) && self.tracks(name));
        }
        let tracked = self.in_git.iter().flat_map(GitPath::tracked_below);
        let mut paths = tracked.filter_map(|file| str::from_utf8(file.path).ok());
        paths.any(|path| !path.contains('/') && conventions::is_manifest(path))
    }
}

/// A file that the walk saw. So it exists, is not a link, and lies inside the root.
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

    /// Whether its source may be shown: a report could name `.env`, and a comment is public. With no
    /// checkout to say what is published anyway, only what is visibly code may be.
    pub fn may_quote(&self, is_measured: impl FnOnce() -> bool) -> bool {
        if self.folder.is_in_checkout() {
            return self.is_tracked();
        }
        let path = self.path();
        let is_hidden = path.split('/').any(|name| name.starts_with('.'));
        let is_test = looks_like_test(&path) && conventions::is_code(&path);
        !is_hidden && (is_test || is_measured())
    }

    /// The text of its first bytes.
    pub fn read_start(&self, bytes: usize) -> Option<String> {
        let mut start = vec![0; bytes];
        let mut file = std::fs::File::open(self.folder.disk.join(self.name)).ok()?;
        let length = file.read(&mut start).ok()?;
        Some(files::decode(&start[..length]).into())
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
                .any(|name| conventions::is_manifest(name))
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
                in_git: None,
            }
        });
        Self::new(folders.collect(), Vec::new(), Vec::new())
    }
}
