//! Finds files by the trailing segments of their paths, in logarithmic time.
//!
//! Letter case is ignored, as it is on the Windows machines that write many reports.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::walk::Folder;
use super::{File, Repo};
use crate::paths;

pub struct NameIndex {
    /// For each folder, its segments from the last to the first: `src/shop` is `shop/src/`.
    reversed: Vec<String>,
    /// By name, then by reversed folder, so that files with one ending are neighbours.
    entries: Vec<Entry>,
    names: FxHashMap<u64, Range<usize>>,
}

struct Entry {
    name: u64,
    folder: u32,
    file: u32,
}

/// A file whose path ends like a stated one.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub file: File<'a>,
    /// How many segments they share, the name included.
    pub run: usize,
}

impl<'a> Ending<'a> {
    /// The part of the file's folder before the shared run.
    pub fn base(&self) -> &'a str {
        paths::ancestors(&self.file.folder.path)
            .nth(self.run - 1)
            .unwrap_or_default()
    }
}

impl NameIndex {
    fn new(folders: &[Folder]) -> Self {
        let reversed: Vec<_> = folders.iter().map(|folder| reverse(&folder.path)).collect();
        let mut order: Vec<_> = (0..).zip(folders).collect();
        order.sort_by_key(|(at, _)| &reversed[*at as usize]);
        let mut entries = Vec::with_capacity(folders.iter().map(|folder| folder.files.len()).sum());
        for (folder, listing) in order {
            entries.extend((0..).zip(&listing.files).map(|(file, name)| Entry {
                name: name_hash(name),
                folder,
                file,
            }));
        }
        entries.sort_by_key(|entry| entry.name);
        let mut start = 0;
        let names = entries.chunk_by(|a, b| a.name == b.name).map(|named| {
            start += named.len();
            (named[0].name, start - named.len()..start)
        });
        Self {
            reversed,
            names: names.collect(),
            entries,
        }
    }
}

impl Repo {
    /// Whether any file has the name that `stated` ends with. Most frames of a stack fail this cheap test.
    pub fn has_name_of(&self, stated: &str) -> bool {
        let start = memchr::memrchr2(b'/', b'\\', stated.as_bytes()).map_or(0, |slash| slash + 1);
        stated.contains('%') || !self.named(&stated[start..]).1.is_empty()
    }

    /// Builds the index ahead of need, while no reader is waiting for it.
    pub fn index_names(&self) -> &NameIndex {
        self.names
            .get_or_init(|| NameIndex::new(&self.tree.folders))
    }

    fn named(&self, name: &str) -> (&NameIndex, &[Entry]) {
        let index = self.index_names();
        let range = index
            .names
            .get(&name_hash(name))
            .cloned()
            .unwrap_or_default();
        (index, &index.entries[range])
    }

    /// Files with the name of `stated`: those that share most of its path, or all of them.
    pub(super) fn endings(&self, stated: &str, only_longest: bool) -> Vec<Ending<'_>> {
        let (folder, name) = paths::split(stated);
        let (index, mut named) = self.named(name);
        if named.is_empty() {
            return Vec::new();
        }
        let wanted = reverse(folder);
        let reversed = |entry: &Entry| index.reversed[entry.folder as usize].as_str();
        for (slash, _) in wanted.match_indices('/') {
            if !only_longest || named.len() == 1 {
                break;
            }
            let prefix = &wanted[..=slash];
            let from = &named[named.partition_point(|entry| reversed(entry) < prefix)..];
            match from.partition_point(|entry| reversed(entry).starts_with(prefix)) {
                0 => break,
                count => named = &from[..count],
            }
        }
        let endings = named.iter().map(|entry| {
            let folder = &self.tree.folders[entry.folder as usize];
            let shared = reversed(entry)
                .bytes()
                .zip(wanted.bytes())
                .take_while(|(a, b)| a == b);
            let run = 1 + shared.filter(|(byte, _)| *byte == b'/').count();
            Ending {
                file: File {
                    folder,
                    name: &folder.files[entry.file as usize],
                },
                run,
            }
        });
        endings
            .filter(|ending| ending.file.name.eq_ignore_ascii_case(name))
            .collect()
    }
}

fn reverse(folder: &str) -> String {
    let mut reversed = String::with_capacity(folder.len() + 1);
    reversed.extend(
        folder
            .rsplit('/')
            .filter(|segment| !segment.is_empty())
            .flat_map(|segment| [segment, "/"]),
    );
    reversed.make_ascii_lowercase();
    reversed
}

/// Setting one bit of each byte makes both cases of a letter alike, eight bytes at a time.
fn name_hash(name: &str) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    for chunk in name.as_bytes().chunks(8) {
        let word = chunk
            .iter()
            .fold(0, |word, byte| word << 8 | u64::from(*byte));
        hasher.write_u64(word | u64::from_ne_bytes([0x20; 8]));
    }
    hasher.finish()
}
