//! A repository on GitHub or GitHub Enterprise Server.

mod api;
mod comments;
mod diff;
mod pulls;

use async_trait::async_trait;

pub use api::{Access, Api, Pages};
pub use pulls::Pull;

use super::interface::{Change, Comment, Host};
use crate::http::Result;
use crate::model::Diff;

pub struct GitHub {
    pub api: Api,
    /// The repository's own page.
    pub url: Option<String>,
}

impl GitHub {
    /// The open pull request that ends in `commit`.
    pub async fn pull_of_commit(&self, commit: &str) -> Result<Option<Pull>> {
        pulls::of_commit(&self.api, commit).await
    }

    /// The same, for a commit that may be a fork's.
    pub async fn pull_of_branch(
        &self,
        owner: &str,
        branch: &str,
        commit: &str,
    ) -> Result<Option<Pull>> {
        pulls::of_branch(&self.api, owner, branch, commit).await
    }
}

#[async_trait(?Send)]
impl Host for GitHub {
    fn files_url(&self, commit: &str) -> Option<String> {
        Some(format!("{}/blob/{commit}", self.url.as_ref()?))
    }

    async fn base_commit(&self, change: &Change) -> Result<String> {
        diff::base_commit(&self.api, change).await
    }

    async fn diff(&self, change: &Change) -> Result<Diff> {
        diff::fetch(&self.api, change).await
    }

    async fn is_base_branch(&self, branch: &str) -> Result<bool> {
        pulls::any_merged_into(&self.api, branch).await
    }

    async fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        comments::list(&self.api, number).await
    }

    async fn comment(&self, _: u64, id: u64) -> Result<Option<Comment>> {
        comments::get(&self.api, id).await
    }

    async fn own_user(&self) -> Result<String> {
        comments::own_user(&self.api).await
    }

    async fn create_comment(&self, number: u64, body: &str) -> Result<()> {
        comments::create(&self.api, number, body).await
    }

    async fn edit_comment(&self, _: u64, id: u64, body: &str) -> Result<()> {
        comments::edit(&self.api, id, body).await
    }
}
