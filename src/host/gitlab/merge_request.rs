//! What the API says of a merge request.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::api::Api;
use crate::http::{Result, encoded};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MergeRequest {
    /// Its newest head.
    pub sha: Option<String>,
    pub target_branch: Option<String>,
    pub diff_refs: Option<DiffRefs>,
    /// A number of files, with a `+` if there are more than the diff lists.
    pub changes_count: Option<String>,
}

#[derive(Deserialize)]
pub struct DiffRefs {
    pub base_sha: Option<String>,
}

pub fn route(api: &Api, number: u64) -> String {
    api.in_project(&format!("merge_requests/{number}"))
}

pub async fn fetch(api: &Api, number: u64) -> Result<MergeRequest> {
    let request = api.request_with_any_token(&route(api, number))?;
    api.send_shared(&request).await?.json()
}

pub async fn any_merged_into(api: &Api, branch: &str) -> Result<bool> {
    let branch = encoded(branch);
    let route = format!("merge_requests?state=merged&target_branch={branch}&per_page=1");
    let request = api.request_with_any_token(&api.in_project(&route))?;
    let merged: Vec<IgnoredAny> = api.send(&request).await?.json()?;
    Ok(!merged.is_empty())
}
