//! What debrief asks of a CI system. Whatever a system lacks has a default that does nothing.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use async_trait::async_trait;

use crate::host::{Change, Host};
use crate::http::{self, Advised};
use crate::model::{Input, StepOutcome};
use crate::stored::{Baseline, Unusable};
use crate::view::annotations::Annotation;

/// What a runner says of the job.
pub struct Job {
    pub project: Option<String>,
    /// The commit that was tested.
    pub commit: Option<String>,
    pub url: Option<String>,
    /// Names the comment and the baseline, unless the user does.
    pub key: String,
    /// Runs are numbered in the order in which they start.
    pub run: u64,
    pub attempt: u64,
    /// Whose attempts those are, where they are counted per job.
    pub attempts_of: String,
}

/// What a job's token must be allowed to do.
#[derive(Clone, Copy)]
pub enum Permission {
    ReadDiff,
    Comment,
}

/// A value for later steps.
pub enum Output {
    Text(String),
    /// The system words it so that a later step can open it.
    File(PathBuf),
}

/// Why a system has no baseline to give. It completes "No baseline to compare with: …".
#[derive(Debug, thiserror::Error)]
pub enum NoBaseline {
    #[error(transparent)]
    Request(#[from] Advised),
    #[error("no run on {branch} has saved one for this job yet")]
    NeverSaved { branch: String },
    #[error("the last one of {branch} has expired; a new run there saves another")]
    Expired { branch: String },
    #[error("no pipeline on {branch} has this job's artifacts yet, or they have expired")]
    NoArtifacts { branch: String },
    #[error("the latest one is of this very commit")]
    SameCommit,
    #[error("its archive cannot be opened: {0}")]
    Archive(io::Error),
    #[error(transparent)]
    Unusable(#[from] Unusable),
}

/// Why an artifact was not stored.
#[derive(Debug, thiserror::Error)]
pub enum NotStored {
    #[error(transparent)]
    Request(#[from] Advised),
    #[error("another job of this run has the same key; give each its own")]
    NameTaken,
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[async_trait(?Send)]
pub trait Ci: Sync {
    fn job(&self) -> &Job;

    fn host(&self) -> &dyn Host;

    /// `None` where the job tests no pull request.
    async fn change(&self) -> http::Result<Option<Change>>;

    /// What the user should do about a token that lacks this permission.
    fn how_to_grant(&self, permission: Permission) -> &'static str;

    /// Words a comment's failure, and says where the report is instead.
    fn comment_warning(&self, cause: &dyn Display) -> String;

    /// How the steps or jobs before this one ended.
    async fn earlier_steps(&self) -> Option<StepOutcome> {
        None
    }

    /// `folder` is the output folder, here and on the base branch.
    async fn fetch_baseline(
        &self,
        _key: &str,
        _change: Option<&Change>,
        _folder: &Path,
    ) -> Input<Baseline> {
        Input::NotWanted
    }

    /// Keeps the output folder for later runs, if this run is one that they should compare with.
    async fn save_baseline(&self, _key: &str, _folder: &Path) -> Result<(), NotStored> {
        Ok(())
    }

    /// `render` gives the text for a budget of bytes.
    fn write_summary(
        &self,
        _render: &dyn Fn(usize) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        Ok(())
    }

    fn write_outputs(&self, _outputs: &[(&str, Output)]) -> io::Result<()> {
        Ok(())
    }

    /// How many annotations of each level the system shows.
    fn max_annotations(&self) -> usize {
        0
    }

    /// The lines for the job's log that make the system show these.
    fn annotate(&self, _annotations: &[Annotation]) -> String {
        String::new()
    }
}
