//! The change, numbered like the tree that was tested.
//!
//! A pull request's files are numbered by its head, but the default checkout is a merge of that
//! into the base branch. So the diff is asked for by commit, which also pins it against later pushes.

use serde::Deserialize;

use super::api::{Api, PAGE_SIZE};
use super::event::Pull;
use crate::diff::changed_file;
use crate::forge::http::{Error, Result};
use crate::model::{Diff, FileStatus};

/// Past these, GitHub's lists just end.
const MAX_COMPARED_FILES: usize = 300;
const MAX_LISTED_FILES: usize = 3_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Commit {
    sha: String,
    parents: Vec<Commit>,
    files: Vec<ChangedFile>,
    merge_base_commit: Option<Box<Commit>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChangedFile {
    filename: String,
    status: String,
    additions: u64,
    changes: u64,
    patch: Option<String>,
}

/// The diff, and the commit that it starts from.
pub fn of_pull(api: &Api, pull: &Pull, tested: &str) -> Result<(Diff, String)> {
    let is_merge = tested != pull.head.sha;
    let base = if is_merge {
        // The payload's base can be hours older than the one that was merged with.
        let merge: Commit = api.get(&format!("commits/{tested}?per_page=1"))?;
        merge
            .parents
            .into_iter()
            .next()
            .ok_or_else(|| Error::Other("the tested commit has no parent".into()))?
            .sha
    } else {
        pull.base.sha.clone()
    };
    let (diff, base) = between(api, &base, tested)?;
    if !diff.is_cut {
        return Ok((diff, base));
    }
    let pages = MAX_LISTED_FILES / PAGE_SIZE;
    let files: Vec<Vec<_>> = if is_merge {
        api.pages::<Commit>(&format!("commits/{tested}"))
            .take(pages)
            .map(|page| Ok(page?.files))
            .collect::<Result<_>>()?
    } else {
        let files = api
            .pages(&format!("pulls/{}/files", pull.number))
            .take(pages)
            .collect::<Result<_>>()?;
        // That list is always of the newest head.
        if api.get::<Pull>(&format!("pulls/{}", pull.number))?.head.sha != tested {
            return Ok((diff, base));
        }
        files
    };
    let files: Vec<_> = files.into_iter().flatten().collect();
    Ok((
        if files.len() < MAX_COMPARED_FILES {
            diff
        } else {
            collect(files, MAX_LISTED_FILES)
        },
        base,
    ))
}

pub fn between(api: &Api, base: &str, tested: &str) -> Result<(Diff, String)> {
    let comparison: Commit = api.get(&format!("compare/{base}...{tested}"))?;
    Ok((
        collect(comparison.files, MAX_COMPARED_FILES),
        comparison
            .merge_base_commit
            .map_or_else(|| base.into(), |commit| commit.sha),
    ))
}

fn collect(files: Vec<ChangedFile>, limit: usize) -> Diff {
    let mut diff = Diff {
        is_cut: files.len() >= limit,
        ..Diff::default()
    };
    for file in files.into_iter().filter(|file| file.status != "removed") {
        // A very large file has neither a patch nor counts.
        let adds_nothing = file.additions == 0 && (file.changes > 0 || file.status != "modified");
        let changed = changed_file(
            FileStatus::Modified,
            file.patch.as_deref().or(adds_nothing.then_some("")),
        );
        diff.files.insert(file.filename, changed);
    }
    diff
}
