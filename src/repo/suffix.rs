//! Finds files by the trailing segments of their paths, in logarithmic time.
//!
//! Files are sorted by name, and then by their folder read backwards: `web/src/cart.js` is filed
//! under `cart.js`, `src/web/`. All that end like `/app/src/cart.js` are then neighbours, and each
//! further segment narrows them by a binary search. Letter case is ignored, as it is on the Windows
//! machines that write many reports.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tree::{File, Tree};
use crate::paths;

pub struct SuffixIndex {
    /// For each folder of the tree, its segments from the last to the first.
    reversed: Vec<String>,
    /// By name, then by reversed folder.
    entries: Vec<FileRef>,
    /// By the hash of a name, its place in `ranges`.
    names: FxHashMap<u64, usize>,
    /// For each name, its files in `entries`.
    ranges: Vec<Range<usize>>,
    /// Ranges of `entries` again, in order of path. Each is sorted when first needed.
    in_path_order: Mutex<FxHashMap<Range<usize>, Arc<[FileRef]>>>,
}

/// A file by its place in the tree. These sort like their folders' paths.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRef {
    folder: u32,
    file: u32,
}

impl FileRef {
    pub fn in_tree(self, tree: &Tree) -> File<'_> {
        let folder = &tree.folders[self.folder as usize];
        File {
            folder,
            name: &folder.files[self.file as usize],
        }
    }
}

impl SuffixIndex {
    pub fn new(tree: &Tree) -> Self {
        let reversed: Vec<_> = tree
            .folders
            .iter()
            .map(|folder| reverse(&folder.path))
            .collect();
        let mut folders: Vec<_> = (0_u32..).zip(&tree.folders).collect();
        folders.sort_unstable_by_key(|(at, _)| &reversed[*at as usize]);
        let file_count = tree.folders.iter().map(|folder| folder.files.len()).sum();

        // A counting sort by name, which keeps the order of the folders. First, number the names.
        let mut names = FxHashMap::with_capacity_and_hasher(file_count, FxBuildHasher);
        let mut counts = Vec::new();
        let mut files = Vec::with_capacity(file_count);
        for (folder, listing) in folders {
            for (file, name) in (0..).zip(&listing.files) {
                let number = *names.entry(name_hash(name)).or_insert_with(|| {
                    counts.push(0);
                    counts.len() - 1
                });
                counts[number] += 1;
                files.push((number, FileRef { folder, file }));
            }
        }
        let mut total = 0;
        let mut ranges = Vec::with_capacity(counts.len());
        for count in counts {
            ranges.push(total..total);
            total += count;
        }
        let mut entries = vec![FileRef::default(); file_count];
        for (number, file) in files {
            entries[ranges[number].end] = file;
            ranges[number].end += 1;
        }
        Self {
            reversed,
            entries,
            names,
            ranges,
            in_path_order: Mutex::default(),
        }
    }

    /// All files called `name`, and perhaps a few whose names only hash alike.
    pub fn named(&self, name: &str) -> Option<Namesakes<'_>> {
        let range = self.ranges[*self.names.get(&name_hash(name))?].clone();
        Some(Namesakes {
            index: self,
            range,
            shared: 1,
        })
    }

    /// The files that share the most trailing segments with `stated`.
    pub fn ending_like(&self, stated: &str) -> Option<Namesakes<'_>> {
        let (folder, name) = paths::split(stated);
        let named = self.named(name)?;
        let (within, folders) = narrow(named.files(), &reverse(folder), |file| self.reversed(file));
        let start = named.range.start;
        Some(Namesakes {
            index: self,
            range: start + within.start..start + within.end,
            shared: 1 + folders,
        })
    }

    fn reversed(&self, file: FileRef) -> &str {
        &self.reversed[file.folder as usize]
    }
}

/// Files that end alike.
pub struct Namesakes<'a> {
    index: &'a SuffixIndex,
    range: Range<usize>,
    /// How many trailing segments they share with what was asked for, the name included.
    pub shared: usize,
}

impl<'a> Namesakes<'a> {
    pub fn files(&self) -> &'a [FileRef] {
        &self.index.entries[self.range.clone()]
    }

    /// Those directly in `folder`.
    pub fn in_folder(&self, folder: &str) -> &'a [FileRef] {
        let wanted = reverse(folder);
        let files = self.files();
        let from =
            &files[files.partition_point(|file| self.index.reversed(*file) < wanted.as_str())..];
        &from[..from.partition_point(|file| self.index.reversed(*file) == wanted)]
    }

    /// Those in `folder` or below it.
    pub fn below(&self, folder: &str, tree: &Tree) -> Vec<FileRef> {
        if folder.is_empty() {
            return self.files().into();
        }
        let sorted = self.in_path_order();
        let path_of = |file: &FileRef| file.in_tree(tree).folder.path.as_str();
        let starting_at =
            |path: &str| sorted[sorted.partition_point(|file| path_of(file) < path)..].iter();
        // `web-admin` sorts between `web` and `web/src`.
        let prefix = format!("{folder}/");
        let inside = starting_at(folder).take_while(|file| path_of(file) == folder);
        let deeper = starting_at(&prefix).take_while(|file| path_of(file).starts_with(&prefix));
        inside.chain(deeper).copied().collect()
    }

    fn in_path_order(&self) -> Arc<[FileRef]> {
        let mut known = self
            .index
            .in_path_order
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let sorted = known.entry(self.range.clone()).or_insert_with(|| {
            let mut files = self.files().to_vec();
            files.sort_unstable();
            files.into()
        });
        Arc::clone(sorted)
    }
}

/// Of items sorted by their reversed paths, those that share the most segments with `wanted`, and
/// how many that is.
pub fn narrow<'a, T: Copy>(
    items: &[T],
    wanted: &str,
    reversed: impl Fn(T) -> &'a str,
) -> (Range<usize>, usize) {
    let mut range = 0..items.len();
    let mut shared = 0;
    for (slash, _) in wanted.match_indices('/') {
        let prefix = &wanted[..=slash];
        let start =
            range.start + items[range.clone()].partition_point(|item| reversed(*item) < prefix);
        let count =
            items[start..range.end].partition_point(|item| reversed(*item).starts_with(prefix));
        if count == 0 {
            break;
        }
        range = start..start + count;
        shared += 1;
    }
    (range, shared)
}

/// `src/Shop` is `shop/src/`.
pub fn reverse(folder: &str) -> String {
    let mut reversed = String::with_capacity(folder.len() + 1);
    for segment in folder.rsplit('/').filter(|segment| !segment.is_empty()) {
        reversed.push_str(segment);
        reversed.push('/');
    }
    reversed.make_ascii_lowercase();
    reversed
}

/// Setting one bit of each byte makes both cases of a letter alike, eight bytes at a time.
fn name_hash(name: &str) -> u64 {
    const LOWER_CASE: u64 = u64::from_ne_bytes([0x20; 8]);
    let mut hasher = rustc_hash::FxHasher::default();
    let (words, rest) = name.as_bytes().as_chunks();
    let last = match name.as_bytes().last_chunk() {
        Some(overlapping) => u64::from_ne_bytes(*overlapping),
        None => rest
            .iter()
            .fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    for word in words
        .iter()
        .map(|word| u64::from_ne_bytes(*word))
        .chain([last])
    {
        hasher.write_u64(word | LOWER_CASE);
    }
    hasher.write_usize(name.len());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_of(files: &[FileRef], tree: &Tree) -> Vec<String> {
        files.iter().map(|file| file.in_tree(tree).path()).collect()
    }

    #[test]
    fn the_longest_ending_is_found_in_any_letter_case() {
        let tree = Tree::of(&["a.js", "api/src/a.js", "web/src/a.js", "web/lib/a.js"]);
        let index = SuffixIndex::new(&tree);
        let found = index.ending_like("C:/app/SRC/A.js").unwrap();
        assert_eq!(
            paths_of(found.files(), &tree),
            ["api/src/a.js", "web/src/a.js"]
        );
        assert_eq!(found.shared, 2);
        assert!(index.ending_like("src/b.js").is_none());
    }

    #[test]
    fn a_folder_holds_nothing_of_a_sibling_with_a_longer_name() {
        let tree = Tree::of(&["web/a.js", "web-admin/a.js", "web/src/a.js", "webs/a.js"]);
        let index = SuffixIndex::new(&tree);
        let named = index.named("a.js").unwrap();
        assert_eq!(
            paths_of(&named.below("web", &tree), &tree),
            ["web/a.js", "web/src/a.js"]
        );
        assert_eq!(paths_of(named.in_folder("web"), &tree), ["web/a.js"]);
    }
}
