//! GitHub and GitLab: the only code that is async or touches the network.
//!
//! Nothing here can change the status. What cannot be fetched is a line in the report, and what
//! cannot be published is a warning.

mod comment;
mod github;
mod gitlab;
mod http;

use sha2::{Digest, Sha256};

use crate::env::Env;
use crate::model::StepOutcome;
use crate::model::{Diff, Input};
use crate::output::markdown::Templates;
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::stored::Baseline;
use crate::view::View;

/// What a forge's environment says of the job.
#[derive(Clone)]
pub struct Job {
    pub project: Option<String>,
    /// Names the comment and the baseline.
    pub key: String,
    /// The commit that was tested.
    pub commit: Option<String>,
    pub url: Option<String>,
    /// Where the tested commit's files can be read.
    pub files_url: Option<String>,
}

pub trait Forge {
    fn job(&self) -> &Job;
    fn earlier_steps(&self) -> Option<StepOutcome>;
    /// Numbered like the tree that was tested. `None` where there is no pull request.
    fn diff(&self) -> Input<Diff>;
    fn baseline(&self) -> Input<Baseline>;
    /// Tries everything, and returns what failed, each with its fix.
    fn publish(&self, view: &View, templates: &Templates) -> Vec<String>;
    /// Has the last word in the job's log.
    fn conclude(&self, view: &View, warning: Option<&str>);
}

/// Opens no connection yet.
pub fn detect<'a>(
    env: &'a Env,
    settings: &'a Settings,
    repo: &Repo,
) -> Option<Box<dyn Forge + 'a>> {
    if env.is_true("GITHUB_ACTIONS") {
        Some(Box::new(github::GitHub::new(
            env,
            settings,
            repo.head_commit(),
        )))
    } else if env.is_true("GITLAB_CI") {
        Some(Box::new(gitlab::GitLab::new(env, settings)))
    } else {
        None
    }
}

pub fn publish(forge: &dyn Forge, view: &View, templates: &Templates, secrets: &Secrets) {
    let warning = forge.publish(view, templates).join(" ");
    forge.conclude(
        view,
        Some(&*secrets.scrubbed(&warning)).filter(|warning| !warning.is_empty()),
    );
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Stands for a text where only letters and digits are safe. The same in every release.
fn fingerprint(text: &str) -> String {
    sha256(text.as_bytes())[..12].into()
}
