//! Which files the search for a suspect reads.

use std::collections::BTreeMap;

use super::code::Code;
use super::symptoms::Lead;
use super::words::{Words, words};
use crate::ecosystems::{self, looks_like_test};
use crate::explain::location::Checkout;
use crate::model::Diff;
use crate::paths;
use crate::repo::File;

/// So that a huge diff stays cheap.
const MAX_FILES: usize = 100;

/// The changed source files, then those beside them, through which calls may pass. In a huge diff,
/// those that a stack or a failing test names come first.
pub fn product_files<'a>(
    leads: &[Lead<'a>],
    tests: &BTreeMap<String, Code>,
    diff: &Diff,
    checkout: &Checkout<'a>,
) -> Vec<File<'a>> {
    let is_product = |path: &str| ecosystems::of_file(path).is_some() && !looks_like_test(path);
    let mut changed: Vec<_> = diff
        .files
        .keys()
        .filter(|path| is_product(path))
        .filter_map(|path| checkout.repo.file(path))
        .collect();
    if changed.len() > MAX_FILES {
        let named: Words = tests
            .values()
            .flat_map(Code::lines)
            .flat_map(words)
            .collect();
        let in_stack = |file: &File| {
            leads
                .iter()
                .flat_map(|lead| &lead.frames)
                .any(|spot| spot.file.is(file))
        };
        changed.sort_by_cached_key(|file| {
            let path = file.path();
            let is_named = words(paths::split(&path).1)
                .next()
                .is_some_and(|stem| named.contains(stem));
            (!in_stack(file), !is_named)
        });
        changed.truncate(MAX_FILES);
    }
    let mut folders: Vec<_> = changed
        .iter()
        .map(|file| paths::split(&file.path()).0.to_owned())
        .collect();
    folders.sort();
    folders.dedup();
    let folders = folders
        .iter()
        .filter_map(|folder| checkout.repo.folder(folder));
    let beside =
        folders.flat_map(|folder| folder.files.iter().filter_map(|name| folder.file(name)));
    let beside =
        beside.filter(|file| is_product(&file.path()) && !diff.files.contains_key(&file.path()));
    changed.into_iter().chain(beside).take(MAX_FILES).collect()
}
