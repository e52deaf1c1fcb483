//! A work tree. Each fact is read when first asked for.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use gix_hash::ObjectId;
use gix_index::Entry;

use super::store::Store;

pub struct Checkout {
    pub top: PathBuf,
    store: OnceLock<Store>,
    index: OnceLock<Option<gix_index::File>>,
    head: OnceLock<Option<ObjectId>>,
    /// The places of the index's entries, in order of their files' sizes.
    by_size: OnceLock<Vec<(u32, usize)>>,
}

/// A file in the index.
#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    /// From the top of the work tree.
    pub path: &'a [u8],
    pub entry: &'a Entry,
}

impl Checkout {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.into(),
            store: OnceLock::new(),
            index: OnceLock::new(),
            head: OnceLock::new(),
            by_size: OnceLock::new(),
        }
    }

    /// The commit that is checked out.
    pub fn head(&self) -> Option<ObjectId> {
        *self.head.get_or_init(|| self.store().head())
    }

    pub fn commit_time(&self, commit: ObjectId) -> Option<SystemTime> {
        self.store().commit_time(commit)
    }

    /// With no readable index nothing is tracked: every report is read, and no source is quoted.
    pub fn index(&self) -> Option<&gix_index::File> {
        self.index.get_or_init(|| self.store().index()).as_ref()
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let index = self.index()?;
        Some(index.entry(index.entry_range(path.into())?.start))
    }

    /// In order of path.
    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = Tracked<'_>> {
        self.index().into_iter().flat_map(move |index| {
            let entries = index.prefixed_entries(prefix.into()).unwrap_or_default();
            entries.iter().map(|entry| Tracked {
                path: entry.path(index),
                entry,
            })
        })
    }

    /// The files that had this size when git last looked.
    pub fn of_size(&self, size: u32) -> impl Iterator<Item = Tracked<'_>> {
        self.index().into_iter().flat_map(move |index| {
            let by_size = self.by_size.get_or_init(|| {
                let mut sizes: Vec<_> = index
                    .entries()
                    .iter()
                    .map(|entry| entry.stat.size)
                    .zip(0..)
                    .collect();
                sizes.sort_unstable();
                sizes
            });
            let from = &by_size[by_size.partition_point(|(other, _)| *other < size)..];
            from.iter()
                .take_while(move |(other, _)| *other == size)
                .map(|(_, at)| {
                    let entry = index.entry(*at);
                    Tracked {
                        path: entry.path(index),
                        entry,
                    }
                })
        })
    }

    fn store(&self) -> &Store {
        self.store.get_or_init(|| Store::of(&self.top))
    }
}
