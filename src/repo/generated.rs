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
use crate::paths;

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
    let mut matcher = (!attributes.is_empty()).then(|| attributes.matcher());
    let mut generated = Vec::new();
    let mut may_say_so = FxHashMap::<&str, Vec<&str>>::default();
    for path in paths {
        match matcher
            .as_mut()
            .and_then(|matcher| matcher.is_generated(path))
        {
            Some(true) => generated.extend(tree.file(path)),
            None if conventions::generated_notice(path).is_some() => {
                may_say_so
                    .entry(paths::split(path).0)
                    .or_default()
                    .push(path);
            }
            _ => {}
        }
    }
    let if_it_says_so = |path: &str| tree.file(path).filter(|file| says_so(*file));
    let is_sampled = may_say_so.values().map(Vec::len).sum::<usize>() > MAX_UNSAMPLED;
    let folders = may_say_so.into_par_iter().map(|(_, paths)| paths);
    let worth_opening =
        folders.filter(|paths| !is_sampled || sample(paths).find_map(if_it_says_so).is_some());
    generated.par_extend(worth_opening.flatten().filter_map(if_it_says_so));
    generated
}

fn sample<'p>(paths: &[&'p str]) -> impl Iterator<Item = &'p str> {
    let has_telling_name = |path: &str| {
        let name = paths::split(path).1;
        conventions::generated_notice(name)
            .is_some_and(|notice| notice.usual_in_names.iter().any(|part| name.contains(part)))
    };
    let places = paths.iter().copied().enumerate();
    places
        .filter(move |(at, path)| *at == 0 || at + 1 == paths.len() || has_telling_name(path))
        .map(|(_, path)| path)
}

fn says_so(file: File) -> bool {
    conventions::generated_notice(file.name).is_some_and(|notice| {
        file.read_start(HEADER_BYTES)
            .is_some_and(|start| (notice.is_in)(&start))
    })
}
