//! From a diff's own paths to the repository's.

use std::collections::BTreeMap;

use super::hunk;
use crate::model::{ChangedFile, Diff, FileStatus, Input, Why};
use crate::paths;
use crate::repo::{self, Repo};

/// The same change, with paths from the root.
///
/// A host's paths count from the top of the work tree. Those of a diff that the user made may
/// count from anywhere, and if none of them can be placed, the diff is of no use.
pub fn place(diff: Diff, repo: &Repo, is_from_user: bool) -> Input<Diff> {
    let top = repo.path_in_work_tree();
    let origin = if is_from_user {
        match Origin::of(&diff, repo, &top) {
            Ok(origin) => origin,
            Err(why) => return Input::Missing(why),
        }
    } else {
        Origin::Folder(&top)
    };
    let mut files = BTreeMap::new();
    for (stated, mut file) in diff.files {
        let Some(path) = origin.place(&stated) else {
            continue;
        };
        if let FileStatus::Renamed { from } = &mut file.status
            && let Some(placed) = origin.place(from)
        {
            *from = placed;
        }
        let file = completed(file, &path, repo);
        files.insert(path, file);
    }
    Input::Found(Diff { files, ..diff })
}

/// How to get from a diff's paths to the root's.
#[derive(Clone, Copy)]
enum Origin<'a> {
    /// The root is this folder of the diff's.
    Folder(&'a str),
    /// The root lies this many folders deep, as after `diff -ru old new` or with absolute paths.
    Depth(usize),
}

impl<'a> Origin<'a> {
    /// The one that finds the most files; in a tie, the most usual.
    fn of(diff: &Diff, repo: &Repo, top: &'a str) -> Result<Self, Why> {
        let present = diff
            .files
            .iter()
            .filter(|(_, file)| file.status != FileStatus::Deleted);
        let present: Vec<_> = present.map(|(path, _)| path).collect();
        let work_tree = paths::work_tree(&repo.root).unwrap_or(&repo.root);
        let is_on_disk = |path: &str| {
            let was_walked = paths::below(top, path).is_some_and(|path| repo.file(path).is_some());
            was_walked || work_tree.join(path).symlink_metadata().is_ok()
        };
        // It may change only what lies beside the root, or in folders that are not walked.
        let is_from_top = |path: &&String| !paths::is_absolute(path) && is_on_disk(path);
        if present.is_empty() || present.iter().all(is_from_top) {
            return Ok(Self::Folder(top));
        }
        let found_by = |origin: &Self| {
            let placed = present.iter().filter_map(|path| origin.place(path));
            placed.filter(|path| repo.file(path).is_some()).count()
        };
        let deepest = present
            .iter()
            .map(|path| paths::segment_count(path))
            .max()
            .unwrap_or(0);
        let is_absolute = present.iter().any(|path| paths::is_absolute(path));
        let depths = if is_absolute { 0..deepest } else { 0..2 };
        let origins = [Self::Folder(top)]
            .into_iter()
            .chain(depths.map(Self::Depth));
        // `max_by_key` takes the last of equals.
        match origins.rev().max_by_key(found_by) {
            Some(origin) if found_by(&origin) > 0 => Ok(origin),
            _ if present.iter().all(|path| repo::is_documentation(path))
                || present.iter().any(is_from_top) =>
            {
                Ok(Self::Folder(top))
            }
            _ => Err(Why::new(format_args!(
                "none of its files is in the repository, such as {}; check root, and run git diff there",
                present[0]
            ))),
        }
    }

    fn place(self, stated: &str) -> Option<String> {
        let stated = paths::normalise(stated);
        let placed = match self {
            Self::Folder(top) => paths::below(top, &stated),
            Self::Depth(depth) => stated
                .trim_start_matches('/')
                .splitn(depth + 1, '/')
                .nth(depth),
        };
        placed.map(str::to_owned)
    }
}

/// A new file adds all its lines, so the checkout has the text that a host withheld.
fn completed(file: ChangedFile, path: &str, repo: &Repo) -> ChangedFile {
    let is_wanted = file.is_withheld && file.status == FileStatus::Added;
    let is_quotable = |source: &repo::File| is_wanted && source.may_quote(|| true);
    match repo
        .file(path)
        .filter(is_quotable)
        .and_then(|source| source.read())
    {
        Some(text) if !text.contains('\0') => hunk::new_file(&text),
        _ => file,
    }
}
