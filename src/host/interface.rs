//! What debrief asks of a host. "Pull request" stands for GitLab's merge request too.

use async_trait::async_trait;

use crate::http::Result;
use crate::model::Diff;

/// The change that a job tests, as far as its CI system knows it.
#[derive(Clone, Debug)]
pub struct Change {
    /// The pull request's number. An entry of a merge queue has none.
    pub number: Option<u64>,
    /// The change's own last commit.
    pub head: String,
    /// The head, or a merge of it into the base branch.
    pub tested: String,
    pub base_branch: Option<String>,
    /// A commit of the base branch. [`Host::base_commit`] may know better.
    pub base_commit: Option<String>,
}

impl Change {
    pub fn tests_a_merge(&self) -> bool {
        self.tested != self.head
    }

    /// What the base branch brought into the tested merge, as a change of its own.
    pub fn merged_in(&self) -> Self {
        Self {
            number: None,
            head: self.tested.clone(),
            tested: self.tested.clone(),
            base_branch: None,
            base_commit: Some(self.head.clone()),
        }
    }
}

#[derive(Clone)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
}

#[async_trait(?Send)]
pub trait Host {
    /// Where a commit's files can be read in a browser.
    fn files_url(&self, commit: &str) -> Option<String>;

    /// The commit that the diff starts from.
    async fn base_commit(&self, change: &Change) -> Result<String>;

    /// Numbered like the tree that was tested.
    async fn diff(&self, change: &Change) -> Result<Diff>;

    /// Whether a pull request has ever been merged into it. A ruleset can protect every branch, so
    /// protection alone does not tell a release branch from a topic branch.
    async fn is_base_branch(&self, branch: &str) -> Result<bool>;

    /// A pull request's comments, from every page, oldest first.
    async fn comments(&self, number: u64) -> Result<Vec<Comment>>;

    async fn comment(&self, number: u64, id: u64) -> Result<Option<Comment>>;

    /// The token's user, spelled as [`Comment::author`].
    async fn own_user(&self) -> Result<String>;

    /// Sends one request and never repeats it.
    async fn create_comment(&self, number: u64, body: &str) -> Result<()>;

    async fn edit_comment(&self, number: u64, id: u64, body: &str) -> Result<()>;
}
