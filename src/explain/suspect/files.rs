//! Which files the search for a suspect reads.

use rustc_hash::FxHashSet;

use super::code::Code;
use super::symptoms::Lead;
use crate::ecosystems::{self, looks_like_test};
use crate::explain::location::Checkout;
use crate::explain::source::Sources;
use crate::paths;
use crate::repo::{File, Repo};

/// Of the product, and again of its tests. Files that are only nearby are read up to this.
const NEARBY_LIMIT: Amount = Amount {
    files: 150,
    bytes: 500_000,
};
/// Those that the diff or a stack names are read up to this.
const NAMED_LIMIT: Amount = Amount {
    files: 300,
    bytes: 2_000_000,
};
/// No person wrote a longer file.
const MAX_FILE_BYTES: usize = 500_000;
/// How many are so much as looked at.
const MAX_FOLDERS: usize = 1_000;
const MAX_NEARBY_FILES: usize = 2_000;
/// Their code uses the product, and no test runs it.
const IDLE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "dist",
    "doc",
    "docs",
    "example",
    "examples",
    "scripts",
];

/// The changed files and those of the stacks, then the nearest of their languages, as far as the limits allow.
pub fn read<'a>(changed: &[File<'a>], leads: &[Lead<'a>], checkout: &Checkout<'a>) -> Vec<Code> {
    let in_stacks = leads.iter().flat_map(|lead| &lead.frames);
    let named = changed
        .iter()
        .copied()
        .chain(in_stacks.map(|spot| spot.file));
    let mut seen = FxHashSet::default();
    let named: Vec<_> = named.filter(|file| seen.insert(file.id())).collect();
    let nearby = nearby(&named, checkout.repo).filter(|file| !seen.contains(&file.id()));

    let mut reader = Reader {
        sources: &checkout.sources,
        product: Amount::default(),
        tests: Amount::default(),
    };
    let mut files: Vec<_> = named
        .iter()
        .filter_map(|file| reader.read(file, NAMED_LIMIT))
        .collect();
    files.extend(
        nearby
            .take(MAX_NEARBY_FILES)
            .filter_map(|file| reader.read(&file, NEARBY_LIMIT)),
    );
    files
}

#[derive(Clone, Copy, Default)]
struct Amount {
    files: usize,
    bytes: usize,
}

/// Counts what it has read.
struct Reader<'a> {
    sources: &'a Sources,
    product: Amount,
    tests: Amount,
}

impl Reader<'_> {
    fn read(&mut self, file: &File, limit: Amount) -> Option<Code> {
        let path = file.path();
        let read = if looks_like_test(&path) {
            &mut self.tests
        } else {
            &mut self.product
        };
        if read.files >= limit.files || read.bytes >= limit.bytes {
            return None;
        }
        let source = self.sources.get(file)?;
        let bytes: usize = source.lines().map(|(_, line)| line.len() + 1).sum();
        read.files += 1;
        read.bytes += bytes.min(MAX_FILE_BYTES);
        (bytes <= MAX_FILE_BYTES).then(|| Code::new(path, source))
    }
}

/// The files in the folders of these, then those below them, then the rest of their components.
fn nearby<'a>(files: &[File<'a>], repo: &'a Repo) -> impl Iterator<Item = File<'a>> + use<'a> {
    let paths: Vec<_> = files.iter().map(File::path).collect();
    let mut extensions: Vec<_> = paths
        .iter()
        .filter_map(|path| ecosystems::of_file(path))
        .flat_map(|ecosystem| ecosystem.extensions.iter().copied())
        .collect();
    extensions.sort_unstable();
    extensions.dedup();

    let own = || paths.iter().map(|path| paths::split(path).0);
    let components = files.iter().map(File::component);
    let mut tops = FxHashSet::default();
    let below = own()
        .chain(components)
        .filter(|top| tops.insert(*top))
        .flat_map(|top| repo.tree.below(top))
        .take(MAX_FOLDERS)
        .filter(|folder| {
            let mut names = folder.path.split('/');
            !names.any(|name| IDLE_FOLDERS.contains(&name))
        });
    let mut seen = FxHashSet::default();
    let folders: Vec<_> = own()
        .filter_map(|path| repo.folder(path))
        .chain(below)
        .filter(|folder| seen.insert(&folder.path))
        .collect();
    let names = folders
        .into_iter()
        .flat_map(|folder| folder.files.iter().map(move |name| (folder, name)));
    names
        .filter(move |(_, name)| extensions.contains(&paths::extension(name)))
        .filter_map(|(folder, name)| folder.file(name))
}
