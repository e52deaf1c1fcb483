//! GitLab CI. It has no summary, outputs or annotations, and its runner keeps the artifacts.

mod baseline;
mod jobs;
mod overwritten;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::OnceCell;

use jobs::ListedJob;

use super::interface::{Ci, Job, Key, Permission};
use crate::env::Env;
use crate::host::gitlab::{Access, Api, GitLab};
use crate::host::{Change, Host};
use crate::http::{self, Error, Http};
use crate::model::{Ending, EndingSource, Input, Problem, StepOutcome};
use crate::paths;
use crate::stored::Baseline;

const HOW_TO_GIVE_A_TOKEN: &str =
    "set GITLAB_TOKEN, as an unprotected variable, to an access token with the api scope";

pub struct Pipeline<'a> {
    env: &'a Env,
    job: Job,
    host: GitLab,
    earlier_jobs: OnceCell<Vec<ListedJob>>,
}

impl<'a> Pipeline<'a> {
    pub fn new(env: &'a Env, http: &Arc<Http>) -> Self {
        let number = |name| env.text(name).parse().unwrap_or(0);
        let job = Job {
            project: env
                .get("CI_PROJECT_PATH")
                .map(|path| paths::split(path).1.into()),
            commit: env.get("CI_COMMIT_SHA").map(str::to_owned),
            url: env.get("CI_JOB_URL").map(str::to_owned),
            // The name of a parallel or matrix job includes its leg.
            name: env.text("CI_JOB_NAME").into(),
            is_of_push: env.get("CI_MERGE_REQUEST_IID").is_none(),
            run: number("CI_PIPELINE_ID"),
            // A retried job gets a new id, and keeps its name.
            attempt: number("CI_JOB_ID"),
            attempts_of: env.text("CI_JOB_NAME").into(),
        };
        Self {
            env,
            job,
            host: host(env, http),
            earlier_jobs: OnceCell::new(),
        }
    }

    fn merge_request_number(&self) -> Option<u64> {
        if let Some(number) = self.env.get("CI_MERGE_REQUEST_IID") {
            return number.parse().ok();
        }
        let branch = self.env.get("CI_COMMIT_BRANCH");
        if branch.is_some() && branch == self.env.get("CI_DEFAULT_BRANCH") {
            return None;
        }
        // A branch pipeline has only a list, such as `acme/shop!7,other/shop!3`.
        let (_, number) = self
            .env
            .text("CI_OPEN_MERGE_REQUESTS")
            .split(',')
            .filter_map(|entry| entry.split_once('!'))
            .find(|(project, _)| *project == self.env.text("CI_PROJECT_PATH"))?;
        number.parse().ok()
    }

    /// What to compare with. A topic branch's own last run would forgive what it broke.
    async fn base_branch(&self, change: Option<&Change>) -> Option<String> {
        let branch = match change {
            Some(change) if change.base_branch.is_some() => change.base_branch.clone(),
            Some(change) => self.host.target_branch(change.number?).await,
            None => self.own_branch_if_base().await.map(str::to_owned),
        };
        branch.or_else(|| self.variable("CI_DEFAULT_BRANCH"))
    }

    async fn own_branch_if_base(&self) -> Option<&str> {
        let branch = self.env.get("CI_COMMIT_BRANCH")?;
        let is_base = branch == self.env.text("CI_DEFAULT_BRANCH")
            || (self.env.is_true("CI_COMMIT_REF_PROTECTED")
                && self.host.is_base_branch(branch).await.ok()?);
        is_base.then_some(branch)
    }

    /// Whether this job runs no tests of its own, and reads the reports of earlier ones.
    fn gathers(&self) -> bool {
        match self.env.get("DEBRIEF_GATHERS") {
            Some(stated) => stated == "true",
            None => self.env.text("CI_JOB_STAGE") == ".post",
        }
    }

    /// Those whose reports this job gathers. Only an access token may list them.
    async fn earlier_jobs(&self) -> &[ListedJob] {
        if !self.gathers() {
            return &[];
        }
        let list = async || {
            let stage = self.env.text("CI_JOB_STAGE");
            let jobs = jobs::before(&self.host.api, self.job.run, stage).await;
            jobs.unwrap_or_default()
        };
        self.earlier_jobs.get_or_init(list).await
    }

    /// A path as the job's artifacts have it.
    fn in_artifacts(&self, path: &Path) -> Option<String> {
        let checkout = paths::real(self.env.get("CI_PROJECT_DIR")?.as_ref());
        Some(paths::relative(&checkout, path))
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.env.get(name).map(str::to_owned)
    }
}

/// The address comes from the runner alone, so no setting can send a token elsewhere.
fn host(env: &Env, http: &Arc<Http>) -> GitLab {
    let variable = |name| env.get(name).map(str::to_owned);
    let own_project = env.text("CI_PROJECT_ID");
    let access = Access {
        api_url: variable("CI_API_V4_URL").ok_or(Error::NoAddress("CI_API_V4_URL")),
        project: variable("CI_MERGE_REQUEST_PROJECT_ID").unwrap_or(own_project.into()),
        tested_project: own_project.into(),
        access_token: variable("GITLAB_TOKEN").ok_or(Error::NoToken(HOW_TO_GIVE_A_TOKEN)),
        job_token: variable("CI_JOB_TOKEN"),
    };
    GitLab {
        api: Api::new(Arc::clone(http), access),
        url: variable("CI_PROJECT_URL"),
    }
}

#[async_trait(?Send)]
impl Ci for Pipeline<'_> {
    fn job(&self) -> &Job {
        &self.job
    }

    fn host(&self) -> &dyn Host {
        &self.host
    }

    async fn change(&self) -> http::Result<Option<Change>> {
        let tested = self.env.text("CI_COMMIT_SHA");
        // The two variables that end in BRANCH_SHA are set only for a merged result.
        let head = self.env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
        Ok(self.merge_request_number().map(|number| Change {
            number: Some(number),
            head: head.unwrap_or(tested).into(),
            tested: tested.into(),
            base_branch: self.variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            base_commit: self
                .variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
                .or_else(|| self.variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
        }))
    }

    fn how_to_grant(&self, _: Permission) -> &'static str {
        HOW_TO_GIVE_A_TOKEN
    }

    fn comment_warning(&self, cause: &dyn Display) -> String {
        format!("No note was posted: {cause}. The job's artifacts have the report.")
    }

    /// In `after_script`, the job's own status; in a job that gathers, that of the jobs before it.
    async fn earlier_steps(&self) -> Option<Ending> {
        let outcome = match self.env.text("CI_JOB_STATUS") {
            "success" => StepOutcome::Success,
            "failed" => StepOutcome::Failure,
            "canceled" => StepOutcome::Cancelled,
            _ => return jobs::ending(self.earlier_jobs().await),
        };
        let source = EndingSource::JobStatus { step: None };
        Some(Ending { outcome, source })
    }

    async fn overwritten(&self, reports: &[PathBuf]) -> Vec<Problem> {
        let reports = reports.iter().filter_map(|path| self.in_artifacts(path));
        let reports: Vec<_> = reports.collect();
        overwritten::find(&self.host.api, self.earlier_jobs().await, &reports).await
    }

    fn kept_file_url(&self, file: &Path) -> Option<String> {
        let path = self.in_artifacts(file)?;
        if path.starts_with("..") {
            return None;
        }
        let job = self.job.url.as_ref()?;
        Some(format!("{job}/artifacts/file/{}", paths::encoded(&path)))
    }

    fn why_reports_may_be_missing(&self) -> Option<&'static str> {
        self.gathers().then_some(
            "An earlier job's files arrive only if they are under artifacts:paths, with when: \
             always; artifacts:reports is not enough.",
        )
    }

    async fn fetch_baseline(
        &self,
        _: &Key,
        change: Option<&Change>,
        folder: &Path,
    ) -> Input<Baseline> {
        let (Some(branch), Some(job), Some(folder)) = (
            self.base_branch(change).await,
            self.env.get("CI_JOB_NAME"),
            self.in_artifacts(folder),
        ) else {
            return Input::NotWanted;
        };
        let base_commit = match change {
            Some(change) => self.host.base_commit(change).await.ok(),
            None => self.variable("CI_COMMIT_BEFORE_SHA"),
        };
        let search = baseline::Search {
            api: &self.host.api,
            job,
            branch: &branch,
            base_commit: base_commit.as_deref(),
            tested: self.job.commit.as_deref(),
            folder: &folder,
            if_refused: HOW_TO_GIVE_A_TOKEN,
        };
        search.fetch().await.into()
    }
}
