//! The change, numbered like the tree that was tested.
//!
//! A merge request's own diff is always of its newest head. A merged result, or a commit that a
//! later push has overtaken, is compared with its base instead.

use serde::Deserialize;

use super::api::Api;
use super::merge_request::{self, MergeRequest};
use crate::diff::changed_file;
use crate::host::interface::Change;
use crate::http::{Error, Result, encoded};
use crate::model::{ChangedFile, Diff, FileStatus};

/// GitLab's default limits. Past them, a list of diffs just ends.
const MAX_FILES: usize = 1_000;
const MAX_LINES: usize = 50_000;
/// Up to about version 17.10, a larger page is a server error.
const PAGE_SIZE: usize = 30;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedFile {
    old_path: String,
    new_path: String,
    diff: Option<String>,
    new_file: bool,
    renamed_file: bool,
    deleted_file: bool,
    collapsed: Option<bool>,
    too_large: Option<bool>,
    a_mode: Option<String>,
    b_mode: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Comparison {
    diffs: Vec<ListedFile>,
    compare_timeout: bool,
}

impl ListedFile {
    fn text(&self) -> &str {
        self.diff.as_deref().unwrap_or_default()
    }

    fn to_model(&self) -> ChangedFile {
        let status = if self.new_file {
            FileStatus::Added
        } else if self.deleted_file {
            FileStatus::Deleted
        } else if self.renamed_file {
            let from = self.old_path.clone();
            FileStatus::Renamed { from }
        } else {
            FileStatus::Modified
        };
        if self.is_withheld() {
            changed_file(status, None)
        } else {
            changed_file(status, Some(self.text()))
        }
    }

    fn is_withheld(&self) -> bool {
        let is_flagged = self.collapsed == Some(true) || self.too_large == Some(true);
        // Servers before 18.4 flag nothing, and only leave the text out. A new file may then be
        // empty or large, which the checkout tells.
        let may_be_empty = self.renamed_file || self.deleted_file || self.a_mode != self.b_mode;
        self.text().is_empty() && (is_flagged || self.new_file || !may_be_empty)
    }
}

pub async fn base_commit(api: &Api, change: &Change) -> Result<String> {
    let mut base = change.base_commit.clone();
    if let (None, Some(number)) = (&base, change.number) {
        let refs = merge_request::fetch(api, number).await?.diff_refs;
        base = refs.and_then(|refs| refs.base_sha);
    }
    base.ok_or(Error::Unexpected("the merge request has no base commit"))
}

pub async fn fetch(api: &Api, change: &Change) -> Result<Diff> {
    // The job's own token may read the merge request, but no diff.
    api.access_token()?;
    let number = match change.number {
        Some(number) if !change.tests_a_merge() => number,
        _ => return compare(api, change).await,
    };
    let merge_request = match merge_request::fetch(api, number).await {
        Err(error) if error.has_status(404) => MergeRequest::default(),
        result => result?,
    };
    if merge_request.sha.is_some_and(|head| head != change.tested) {
        return compare(api, change).await;
    }
    let route = merge_request::route(api, number) + "/diffs";
    let files = api.list_in_pages_of(PAGE_SIZE, &route).await?;
    let is_cut = match merge_request.changes_count {
        Some(count) => !count.parse().is_ok_and(|count: usize| count <= files.len()),
        None => reaches_limits(&files),
    };
    Ok(to_diff(&files, is_cut))
}

async fn compare(api: &Api, change: &Change) -> Result<Diff> {
    let from = encoded(&base_commit(api, change).await?);
    let to = encoded(&change.tested);
    let route = api.in_tested_project(&format!("repository/compare?from={from}&to={to}"));
    let comparison: Comparison = api.get(&route).await?;
    let is_cut = comparison.compare_timeout || reaches_limits(&comparison.diffs);
    Ok(to_diff(&comparison.diffs, is_cut))
}

fn reaches_limits(files: &[ListedFile]) -> bool {
    let lines: usize = files.iter().map(|file| file.text().lines().count()).sum();
    files.len() >= MAX_FILES || lines >= MAX_LINES
}

fn to_diff(files: &[ListedFile], is_cut: bool) -> Diff {
    let files = files
        .iter()
        .map(|file| (file.new_path.clone(), file.to_model()));
    Diff {
        files: files.collect(),
        is_cut,
    }
}
