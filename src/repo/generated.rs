//! Which source files a tool wrote: those that `.gitattributes` calls `linguist-generated`, and those
//! that say so at their start, as Go's do.
//!
//! The second kind must be opened, and a large run cannot afford to open every file that it measures.
//! There, a folder is sampled first. Generators either fill a folder (sqlc, ent) or mark their files'
//! names (`cart.pb.go`), so the sample is its first and last file and those with such names. Where
//! one of these is generated, all of the folder's are opened.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::conventions;
use super::tree::{File, Tree};

/// Leaves room for a licence above the notice.
const HEADER_BYTES: usize = 4 << 10;
/// Up to this many files are all opened.
const MAX_UNSAMPLED: usize = 2_000;

pub fn is_generated(file: File, attributes: &Attributes) -> bool {
    attributes
        .matcher()
        .is_generated(&file.path())
        .unwrap_or_else(|| says_so(file))
}

/// The generated files among `paths`.
pub fn among<'p, 't>(
    paths: impl Iterator<Item = &'p str>,
    tree: &'t Tree,
    attributes: &Attributes,
) -> Vec<File<'t>> {
    let files = paths
        .filter(|path| !attributes.is_empty() || conventions::generated_notice(path).is_some());
    let mut matcher = attributes.matcher();
    let mut generated = Vec::new();
    let mut may_say_so = FxHashMap::<&str, Vec<File>>::default();
    for file in files.filter_map(|path| tree.file(path)) {
        match matcher.is_generated(&file.path()) {
            Some(true) => generated.push(file),
            None if conventions::generated_notice(file.name).is_some() => {
                may_say_so.entry(&file.folder.path).or_default().push(file);
            }
            _ => {}
        }
    }
    let is_sampled = may_say_so.values().map(Vec::len).sum::<usize>() > MAX_UNSAMPLED;
    let folders = may_say_so.into_par_iter().map(|(_, files)| files);
    let worth_opening = folders.filter(|files| !is_sampled || sample(files).any(says_so));
    generated.par_extend(worth_opening.flatten().filter(|file| says_so(*file)));
    generated
}

fn sample<'t>(files: &[File<'t>]) -> impl Iterator<Item = File<'t>> {
    let has_telling_name = |file: &File| {
        conventions::generated_notice(file.name).is_some_and(|notice| {
            notice
                .usual_in_names
                .iter()
                .any(|part| file.name.contains(part))
        })
    };
    let places = files.iter().enumerate();
    places
        .filter(move |(at, file)| *at == 0 || at + 1 == files.len() || has_telling_name(file))
        .map(|(_, file)| *file)
}

fn says_so(file: File) -> bool {
    conventions::generated_notice(file.name).is_some_and(|notice| {
        file.read_start(HEADER_BYTES)
            .is_some_and(|start| (notice.is_in)(&start))
    })
}
