//! The change, numbered like the tree that was tested.
//!
//! A pull request's files are numbered by its head, but the default checkout is a merge of that
//! into the base branch. If the base branch has gained five lines at the top of a file, the pull
//! request's line 21 is line 26 in the coverage. So the diff is asked for by commit, which also pins
//! it against later pushes.

use serde::Deserialize;

use super::api::{Api, PAGE_SIZE};
use super::pulls::Pull;
use crate::diff::changed_file;
use crate::host::interface::Change;
use crate::http::{Error, Result};
use crate::model::{ChangedFile, Diff, FileStatus};

/// Past these, GitHub's lists just end.
const MAX_COMPARED_FILES: usize = 300;
const MAX_LISTED_FILES: usize = 3_000;
const MAX_PAGES: usize = MAX_LISTED_FILES / PAGE_SIZE;
/// The id that git gives to a file with no content.
const EMPTY_BLOB: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Commit {
    sha: String,
    parents: Vec<Commit>,
    files: Vec<ListedFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Comparison {
    merge_base_commit: Option<Commit>,
    files: Vec<ListedFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedFile {
    filename: String,
    previous_filename: Option<String>,
    status: String,
    sha: Option<String>,
    additions: u64,
    changes: u64,
    patch: Option<String>,
}

impl ListedFile {
    fn to_model(&self) -> ChangedFile {
        let status = match (self.status.as_str(), &self.previous_filename) {
            ("added" | "copied", _) => FileStatus::Added,
            ("removed", _) => FileStatus::Deleted,
            ("renamed", Some(from)) => FileStatus::Renamed { from: from.clone() },
            _ => FileStatus::Modified,
        };
        // A very large file has neither a patch nor counts. Only its id tells a new one from an
        // empty one.
        let adds_nothing = match self.status.as_str() {
            "added" | "copied" => self.sha.as_deref() == Some(EMPTY_BLOB),
            "modified" => self.additions == 0 && self.changes > 0,
            _ => self.additions == 0,
        };
        match &self.patch {
            None if adds_nothing => changed_file(status, Some("")),
            patch => changed_file(status, patch.as_deref()),
        }
    }
}

pub async fn base_commit(api: &Api, change: &Change) -> Result<String> {
    let base = base_to_compare(api, change).await?;
    if change.tests_a_merge() {
        return Ok(base);
    }
    let comparison = compare(api, &base, &change.tested).await?;
    Ok(comparison
        .merge_base_commit
        .map_or(base, |commit| commit.sha))
}

pub async fn fetch(api: &Api, change: &Change) -> Result<Diff> {
    let base = base_to_compare(api, change).await?;
    let compared = compare(api, &base, &change.tested).await?.files;
    if compared.len() >= MAX_COMPARED_FILES {
        let listed = list_files(api, change).await?;
        if listed.len() >= MAX_COMPARED_FILES {
            return Ok(to_diff(listed, MAX_LISTED_FILES));
        }
    }
    Ok(to_diff(compared, MAX_COMPARED_FILES))
}

async fn base_to_compare(api: &Api, change: &Change) -> Result<String> {
    if !change.tests_a_merge() {
        let missing = Error::Unexpected("the pull request has no base commit");
        return change.base_commit.clone().ok_or(missing);
    }
    // The pull request's stated base can be hours older than the one that was merged with.
    let route = format!("commits/{}?per_page=1", change.tested);
    let merge: Commit = api.get(&route).await?;
    match merge.parents.into_iter().next() {
        Some(parent) => Ok(parent.sha),
        None => Err(Error::Unexpected("the tested commit has no parent")),
    }
}

async fn compare(api: &Api, base: &str, head: &str) -> Result<Comparison> {
    api.get(&format!("compare/{base}...{head}")).await
}

/// By the routes that go further than a comparison. Empty if neither lists this change.
async fn list_files(api: &Api, change: &Change) -> Result<Vec<ListedFile>> {
    let mut files = Vec::new();
    if change.tests_a_merge() {
        let mut pages = api.pages(&format!("commits/{}", change.tested), MAX_PAGES);
        while let Some(commit) = pages.next::<Commit>().await? {
            files.extend(commit.files);
        }
    } else if let Some(number) = change.number {
        let route = format!("pulls/{number}");
        let listed = api.list(&format!("{route}/files"), MAX_PAGES).await?;
        // That list is always of the newest head.
        if api.get::<Pull>(&route).await?.ends_in(&change.tested) {
            files = listed;
        }
    }
    Ok(files)
}

fn to_diff(files: Vec<ListedFile>, limit: usize) -> Diff {
    Diff {
        is_cut: files.len() >= limit,
        files: files
            .iter()
            .map(|file| (file.filename.clone(), file.to_model()))
            .collect(),
    }
}
