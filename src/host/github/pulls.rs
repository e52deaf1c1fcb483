//! Pull requests, and finding the one that a commit belongs to.

use serde::Deserialize;

use super::api::Api;
use crate::host::interface::Change;
use crate::http::{Result, encoded};

/// As the API and an event's payload both state it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pull {
    number: u64,
    state: Option<String>,
    merged_at: Option<String>,
    head: Side,
    base: Side,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Side {
    sha: String,
    #[serde(rename = "ref")]
    branch: String,
    repo: Option<Repository>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Repository {
    full_name: Option<String>,
}

impl Pull {
    pub fn into_change(self, tested: &str) -> Change {
        Change {
            number: Some(self.number),
            head: self.head.sha,
            tested: tested.into(),
            base_branch: Some(self.base.branch),
            base_commit: Some(self.base.sha),
        }
    }

    /// A fork also lists the pull requests of its parent, whose numbers mean something else here.
    fn goes_to(&self, repository: &str) -> bool {
        let name = self
            .base
            .repo
            .as_ref()
            .and_then(|repo| repo.full_name.as_ref());
        name.is_none_or(|name| name.eq_ignore_ascii_case(repository))
    }

    pub(super) fn ends_in(&self, commit: &str) -> bool {
        self.head.sha == commit
    }
}

pub async fn of_commit(api: &Api, commit: &str) -> Result<Option<Pull>> {
    find_open(api, &format!("commits/{commit}/pulls"), commit).await
}

pub async fn of_branch(api: &Api, owner: &str, branch: &str, commit: &str) -> Result<Option<Pull>> {
    let head = encoded(&format!("{owner}:{branch}"));
    find_open(api, &format!("pulls?state=open&head={head}"), commit).await
}

pub async fn any_merged_into(api: &Api, branch: &str) -> Result<bool> {
    let route = format!("pulls?state=closed&base={}", encoded(branch));
    let closed: Vec<Pull> = api.get(&route).await?;
    Ok(closed.iter().any(|pull| pull.merged_at.is_some()))
}

async fn find_open(api: &Api, route: &str, commit: &str) -> Result<Option<Pull>> {
    let pulls: Vec<Pull> = api.get(route).await?;
    Ok(pulls.into_iter().find(|pull| {
        pull.ends_in(commit)
            && pull.goes_to(api.repository())
            && pull.state.as_deref() != Some("closed")
    }))
}
