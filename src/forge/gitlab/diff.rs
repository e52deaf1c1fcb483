//! The change, numbered like the tree that was tested.

use serde::Deserialize;

use super::api::Api;
use crate::diff::changed_file;
use crate::forge::http::{Error, Result, encoded};
use crate::model::{Diff, FileStatus};

/// GitLab's default limits. Past them, a list of diffs just ends.
const MAX_FILES: usize = 1_000;
const MAX_LINES: usize = 50_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChangedFile {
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
    diffs: Vec<ChangedFile>,
    compare_timeout: bool,
}

pub fn fetch(api: &Api, iid: &str, base: Option<&str>, tested: &str) -> Result<Diff> {
    // Fails at once where there is no token that could read a diff.
    api.request(http::Method::GET, "")?;
    let merge_request = match api.merge_request() {
        Err(error) if error.is(&[404]) => &serde_json::Value::Null,
        other => other?,
    };
    let is_merged_result = api.env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA").is_some();
    // The merge request's own diff is always of its newest head.
    if is_merged_result
        || merge_request["sha"]
            .as_str()
            .is_some_and(|head| head != tested)
    {
        let base =
            base.ok_or_else(|| Error::Other("the merge request has no base commit".into()))?;
        let project = encoded(api.env.text("CI_PROJECT_ID"));
        let Comparison {
            diffs,
            compare_timeout,
        } = api.get(&format!(
            "projects/{project}/repository/compare?from={}&to={}",
            encoded(base),
            encoded(tested)
        ))?;
        let is_cut = compare_timeout || reaches_limits(&diffs);
        return Ok(collect(diffs, is_cut));
    }
    let files = api.list(&format!("{}/merge_requests/{iid}/diffs", api.project))?;
    // A count such as `1000+` says that the list is cut.
    let is_cut = match merge_request["changes_count"].as_str() {
        Some(count) => count
            .parse()
            .map_or(true, |count: usize| count > files.len()),
        None => reaches_limits(&files),
    };
    Ok(collect(files, is_cut))
}

fn reaches_limits(files: &[ChangedFile]) -> bool {
    files.len() >= MAX_FILES
        || files
            .iter()
            .filter_map(|file| file.diff.as_ref())
            .map(|diff| diff.lines().count())
            .sum::<usize>()
            >= MAX_LINES
}

fn collect(files: Vec<ChangedFile>, is_cut: bool) -> Diff {
    let mut diff = Diff {
        is_cut,
        ..Diff::default()
    };
    for file in files.into_iter().filter(|file| !file.deleted_file) {
        let text = file.diff.unwrap_or_default();
        // Older servers flag nothing, and only leave the text out.
        let may_be_empty = file.new_file || file.renamed_file || file.a_mode != file.b_mode;
        let is_withheld = text.is_empty()
            && (file.collapsed == Some(true) || file.too_large == Some(true) || !may_be_empty);
        let changed = changed_file(FileStatus::Modified, (!is_withheld).then_some(&text));
        diff.files.insert(file.new_path, changed);
    }
    diff
}
