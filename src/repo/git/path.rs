//! What git knows of one path.

use std::path::Path;
use std::sync::Arc;

use gix_hash::ObjectId;
use gix_index::entry::stat::{Options, Time};

use super::blob;
use super::checkout::{Checkout, Tracked};
use crate::{files, paths};

/// The forges refuse larger files.
const MAX_HASHED_BYTES: usize = 100 << 20;

/// A file or a folder in a work tree.
pub struct GitPath {
    pub(in crate::repo) checkout: Arc<Checkout>,
    /// From the top of the work tree.
    pub path: String,
}

impl GitPath {
    pub(in crate::repo) fn new(top: &Path, path: String) -> Self {
        Self {
            checkout: Arc::new(Checkout::new(top)),
            path,
        }
    }

    pub fn join(&self, name: &str) -> Self {
        Self {
            checkout: Arc::clone(&self.checkout),
            path: paths::join(&self.path, name),
        }
    }

    pub fn is_tracked(&self) -> bool {
        self.checkout.entry(&self.path).is_some()
    }

    /// The tracked files below a folder, each with its path from that folder.
    pub(in crate::repo) fn tracked_below(&self) -> Vec<Tracked<'_>> {
        let prefix = if self.path.is_empty() {
            String::new()
        } else {
            format!("{}/", self.path)
        };
        let files = self.checkout.starting_with(&prefix);
        files
            .map(|file| Tracked {
                path: &file.path[prefix.len()..],
                ..file
            })
            .collect()
    }

    /// Git's own quick test: the file is tracked, and has the size and time that the index noted.
    /// Where it fails, the content may still be the same.
    pub fn is_untouched(&self, disk: &Path) -> bool {
        let Some((index, entry)) = self.checkout.index().zip(self.checkout.entry(&self.path))
        else {
            return false;
        };
        let Ok(now) = disk.metadata() else {
            return false;
        };
        let written = now
            .modified()
            .ok()
            .and_then(|time| Time::try_from(time).ok());
        let precisely = Options {
            use_nsec: true,
            ..Options::default()
        };
        written == Some(entry.stat.mtime)
            && now.len() == u64::from(entry.stat.size)
            && !entry.stat.is_racy(index.timestamp(), precisely)
    }

    /// Whether the file is tracked, and its content is the index's.
    pub fn is_unchanged(&self, disk: &Path, size: usize) -> bool {
        self.checkout.entry(&self.path).is_some_and(|entry| {
            if size > MAX_HASHED_BYTES {
                u32::try_from(size) == Ok(entry.stat.size)
            } else {
                ids_of(disk, entry.id).contains(&entry.id)
            }
        })
    }

    /// A tracked file of which this one is a copy. Only those whose paths `may_be_it` are compared.
    pub fn original(
        &self,
        disk: &Path,
        size: usize,
        may_be_it: impl Fn(&str) -> bool,
    ) -> Option<&str> {
        // All empty files are alike, and a report that was left empty is not a copy of `.gitkeep`.
        let size = u32::try_from(size).ok().filter(|size| *size > 0)?;
        let alike = self.checkout.of_size(size);
        let mut alike = alike
            .filter_map(|file| Some((str::from_utf8(file.path).ok()?, file.entry.id)))
            .filter(|(path, _)| may_be_it(path))
            .peekable();
        let ids = ids_of(disk, alike.peek()?.1);
        alike.find(|(_, id)| ids.contains(id)).map(|(path, _)| path)
    }
}

/// The ids that a file may have, of the kind of `like`.
fn ids_of(disk: &Path, like: ObjectId) -> Vec<ObjectId> {
    let content = files::read(disk, MAX_HASHED_BYTES);
    content
        .map(|content| blob::ids_of(&content, like.kind()))
        .unwrap_or_default()
}
