//! What debrief asks of a CI system. Whatever a system lacks has a default that does nothing.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use async_trait::async_trait;

use crate::host::{Change, Host};
use crate::http::{self, Advised};
use crate::model::{Ending, Input, Problem};
use crate::stored::{Baseline, Unusable};
use crate::view::annotations::Annotation;

/// What a runner says of the job.
pub struct Job {
    pub project: Option<String>,
    /// The commit that was tested.
    pub commit: Option<String>,
    pub url: Option<String>,
    /// Tells it from the other jobs of its run, as far as variables can.
    pub name: String,
    /// A push started it, though its commit may be the head of a pull request.
    pub is_of_push: bool,
    /// Runs are numbered in the order in which they start.
    pub run: u64,
    pub attempt: u64,
    /// The job that `attempt` counts for, where each job has its own count. Else empty.
    pub attempts_of: String,
}

/// The work tree that debrief runs in.
pub struct Checkout {
    pub folder: PathBuf,
    /// `None` where it is not a git work tree.
    pub commit: Option<String>,
}

/// Names the comment and the baseline.
pub struct Key {
    pub name: String,
    /// Another job may have the same name, so no baseline is taken or saved under it.
    pub doubt: Option<UnknownCaller>,
}

impl Key {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            doubt: None,
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("this job is in a reusable workflow, and its caller is unknown: {0}")]
pub struct UnknownCaller(pub Advised);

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
    #[error(
        "{branch} has some only under other keys than this job's, \"{key}\"; if the same tests run \
         there under another workflow or job name, give both jobs one key"
    )]
    OtherKeys { branch: String, key: String },
    #[error(
        "the pipeline on {branch} has no job called \"{job}\"; run debrief there under the same name"
    )]
    OtherJobs { branch: String, job: String },
    #[error(transparent)]
    UnknownCaller(#[from] UnknownCaller),
    #[error("the last run on {branch} could not trust its evidence")]
    Erred { branch: String },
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
    #[error(
        "the storage quota is full; delete old artifacts or shorten their retention, or set \
         upload: false"
    )]
    QuotaFull,
    #[error(
        "the job checked out {checked_out:.7}, and its run is of {claimed:.7}; set upload: false \
         if that is meant"
    )]
    OtherCommit {
        checked_out: String,
        claimed: String,
    },
    #[error(transparent)]
    UnknownCaller(#[from] UnknownCaller),
    #[error(
        "a step in {workflow} would download it among its own artifacts; give that step a name or \
         a pattern, such as '!debrief-*'"
    )]
    WouldBeTaken { workflow: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The page's way into an artifact that has been reserved for it.
#[async_trait(?Send)]
pub trait Upload: Send {
    /// `folder` is the output folder.
    async fn send(&mut self, folder: &Path) -> Result<(), NotStored>;

    /// Makes what was sent visible, and returns the link to it.
    async fn finish(&self) -> Result<Option<String>, NotStored>;
}

#[async_trait(?Send)]
pub trait Ci: Sync {
    fn job(&self) -> &Job;

    fn host(&self) -> &dyn Host;

    /// The same on the base branch and on a pull request, and no other job's.
    async fn default_key(&self) -> Key {
        Key::new(&self.job().name)
    }

    /// `None` where the job tests no pull request.
    async fn change(&self) -> http::Result<Option<Change>>;

    /// What the user should do about a token that lacks this permission.
    fn how_to_grant(&self, permission: Permission) -> &'static str;

    /// Words a comment's failure, and says where the report is instead.
    fn comment_warning(&self, cause: &dyn Display) -> String;

    /// How the steps or jobs before this one ended.
    async fn earlier_steps(&self) -> Option<Ending> {
        None
    }

    /// Which of these test reports took the place of another on its way to this job.
    async fn overwritten(&self, _reports: &[PathBuf]) -> Vec<Problem> {
        Vec::new()
    }

    /// What else may be the cause, on this system, when no report is found.
    fn why_reports_may_be_missing(&self) -> Option<&'static str> {
        None
    }

    /// `folder` is the output folder, here and on the base branch.
    async fn fetch_baseline(
        &self,
        _key: &Key,
        _change: Option<&Change>,
        _folder: &Path,
    ) -> Input<Baseline> {
        Input::NotWanted
    }

    /// Keeps the output folder for later runs, if this run is one that they should compare with.
    async fn save_baseline(&self, _key: &Key, _folder: &Path) -> Result<(), NotStored> {
        Ok(())
    }

    /// May be called before the page is written.
    async fn start_page_upload(&self, _key: &Key) -> Result<Option<Box<dyn Upload>>, NotStored> {
        Ok(None)
    }

    /// The link to a file that the system itself keeps, once the job has ended.
    fn kept_file_url(&self, _file: &Path) -> Option<String> {
        None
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
