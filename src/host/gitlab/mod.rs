//! A project on GitLab.

mod api;
mod diff;
mod merge_request;
mod notes;

use async_trait::async_trait;

pub use api::{Access, Api};

use super::interface::{Change, Comment, Host};
use crate::http::Result;
use crate::model::Diff;

pub struct GitLab {
    pub api: Api,
    /// The page of the project that holds the tested commit.
    pub url: Option<String>,
}

impl GitLab {
    pub async fn target_branch(&self, number: u64) -> Option<String> {
        let merge_request = merge_request::fetch(&self.api, number).await.ok()?;
        merge_request.target_branch
    }
}

#[async_trait(?Send)]
impl Host for GitLab {
    fn files_url(&self, commit: &str) -> Option<String> {
        Some(format!("{}/-/blob/{commit}", self.url.as_ref()?))
    }

    async fn base_commit(&self, change: &Change) -> Result<String> {
        diff::base_commit(&self.api, change).await
    }

    async fn diff(&self, change: &Change) -> Result<Diff> {
        diff::fetch(&self.api, change).await
    }

    async fn is_base_branch(&self, branch: &str) -> Result<bool> {
        merge_request::any_merged_into(&self.api, branch).await
    }

    async fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        notes::list(&self.api, number).await
    }

    async fn comment(&self, number: u64, id: u64) -> Result<Option<Comment>> {
        notes::get(&self.api, number, id).await
    }

    async fn own_user(&self) -> Result<String> {
        notes::own_user(&self.api).await
    }

    async fn create_comment(&self, number: u64, body: &str) -> Result<()> {
        notes::create(&self.api, number, body).await
    }

    async fn edit_comment(&self, number: u64, id: u64, body: &str) -> Result<()> {
        notes::edit(&self.api, number, id, body).await
    }
}
