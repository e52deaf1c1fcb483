//! From a diff's own paths to the repository's.

use crate::model::Diff;
use crate::paths;
use crate::repo::Repo;

/// The same change, with paths from the root.
pub fn place(diff: Diff, repo: &Repo) -> Diff {
    let top = repo.path_in_work_tree();
    let place = |path: &str| {
        let exact = paths::below(&top, path);
        // `git diff --relative` starts at the root already, and `diff -ru old new` one folder above.
        let mut spellings = Vec::from_iter(exact);
        spellings.push(path);
        if top.is_empty() {
            spellings.extend(path.split_once('/').map(|(_, rest)| rest));
        }
        let found = spellings.into_iter().find(|path| repo.file(path).is_some());
        found.or(exact).map(str::to_owned)
    };
    let files = diff.files.into_iter();
    Diff {
        files: files
            .filter_map(|(path, file)| Some((place(&path)?, file)))
            .collect(),
        is_cut: diff.is_cut,
    }
}
