//! GitHub Actions.

mod archive;
mod artifact;
mod baseline;
mod downloads;
mod event;
mod jobs;
mod key;
mod page;
mod runner;
mod workflow;

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;

use event::Event;
use page::PageUpload;

use super::interface::{Checkout, Ci, Job, Key, NoBaseline, NotStored, Output, Permission, Upload};
use crate::env::Env;
use crate::host::github::{Access, Api, GitHub};
use crate::host::{Change, Host};
use crate::http::{self, Error, Http};
use crate::model::{Ending, EndingSource, Input, StepOutcome};
use crate::paths;
use crate::stored::Baseline;
use crate::view::annotations::Annotation;

pub struct Actions<'a> {
    env: &'a Env,
    event: Event<'a>,
    checkout: Checkout,
    job: Job,
    host: GitHub,
    /// A `run:` step gets no credentials for it.
    artifacts: Option<artifact::Service>,
}

impl<'a> Actions<'a> {
    pub fn new(env: &'a Env, http: &Arc<Http>, checkout: Checkout) -> Self {
        let event = Event::read(env);
        let host = host(env, http);
        let run_url = host.url.as_ref().zip(env.get("GITHUB_RUN_ID"));
        let job = Job {
            project: env
                .get("GITHUB_REPOSITORY")
                .map(|repository| paths::split(repository).1.into()),
            commit: event
                .tested_commit(checkout.commit.as_deref())
                .map(str::to_owned),
            url: run_url.map(|(repository, run)| format!("{repository}/actions/runs/{run}")),
            name: key::name(env, None),
            is_of_push: event.is_push(),
            run: event.run(),
            attempt: event.attempt(),
            attempts_of: String::new(),
        };
        Self {
            env,
            event,
            checkout,
            job,
            host,
            artifacts: artifact::Service::of(env, http),
        }
    }

    fn tested(&self) -> &str {
        self.job.commit.as_deref().unwrap_or_default()
    }

    async fn failed_step(&self) -> Option<String> {
        let api = &self.host.api;
        if self.event.triggering_outcome() != Some(StepOutcome::Failure) {
            return jobs::own(api, self.env).await.ok()?.failed_step();
        }
        let jobs = jobs::of_run(api, &self.job.run.to_string()).await.ok()?;
        jobs.into_iter().find_map(jobs::ListedJob::failed_step)
    }
}

/// The addresses come from the runner alone, so no setting can send the token elsewhere.
fn host(env: &Env, http: &Arc<Http>) -> GitHub {
    let address = |name| {
        let url = env.get(name).ok_or(Error::NoAddress(name));
        url.map(str::to_owned)
    };
    let token = env
        .get("INPUT_TOKEN")
        .or_else(|| env.get("GITHUB_TOKEN"))
        .ok_or(Error::NoToken("set GITHUB_TOKEN in the step's env"));
    let access = Access {
        repository: env.text("GITHUB_REPOSITORY").into(),
        api_url: address("GITHUB_API_URL"),
        graphql_url: address("GITHUB_GRAPHQL_URL"),
        token: token.map(str::to_owned),
    };
    let server = env.get("GITHUB_SERVER_URL");
    GitHub {
        api: Api::new(Arc::clone(http), access),
        url: server
            .zip(env.get("GITHUB_REPOSITORY"))
            .map(|(server, repository)| format!("{server}/{repository}")),
    }
}

#[async_trait(?Send)]
impl Ci for Actions<'_> {
    fn job(&self) -> &Job {
        &self.job
    }

    fn host(&self) -> &dyn Host {
        &self.host
    }

    async fn default_key(&self) -> Key {
        key::find(self.env, &self.host.api, &self.checkout.folder).await
    }

    async fn change(&self) -> http::Result<Option<Change>> {
        self.event.change(&self.host, self.tested()).await
    }

    fn how_to_grant(&self, permission: Permission) -> &'static str {
        match permission {
            Permission::ReadDiff => "give the job contents: read and pull-requests: read",
            Permission::Comment if self.event.is_from_fork() => {
                "a fork's pull request gets a read-only token, so comment from a workflow_run \
                 workflow, or set comment: never"
            }
            Permission::Comment => {
                "give the job pull-requests: write under permissions, or set comment: never"
            }
        }
    }

    fn comment_warning(&self, cause: &dyn Display) -> String {
        format!("No comment was posted: {cause}. The job summary has the report.")
    }

    async fn earlier_steps(&self) -> Option<Ending> {
        let status = self.env.text("INPUT_JOB-STATUS");
        let own = clap::ValueEnum::from_str(status, true).ok();
        let outcome = match self.event.triggering_outcome() {
            Some(StepOutcome::Success) => own.unwrap_or(StepOutcome::Success),
            triggering => triggering.or(own)?,
        };
        let step = match outcome {
            StepOutcome::Failure => self.failed_step().await,
            _ => None,
        };
        let source = EndingSource::JobStatus { step };
        Some(Ending { outcome, source })
    }

    async fn fetch_baseline(
        &self,
        key: &Key,
        change: Option<&Change>,
        _: &Path,
    ) -> Input<Baseline> {
        if let Some(doubt) = &key.doubt {
            return Err(NoBaseline::from(doubt.clone())).into();
        }
        let branch = match change {
            Some(change) => change.base_branch.as_deref(),
            None => self.event.base_branch(&self.host).await,
        };
        let Some(branch) = branch else {
            return Input::NotWanted;
        };
        let base_commit = async {
            let Some(change) = change else {
                return self.event.previous_commit().map(str::to_owned);
            };
            let commit = self.host.base_commit(change).await;
            commit.ok().or_else(|| change.base_commit.clone())
        };
        let is_own_branch = self.event.own_branch() == Some(branch);
        let search = baseline::Search {
            key: &key.name,
            branch,
            tested: self.tested(),
            last_run: if is_own_branch {
                self.job.run
            } else {
                u64::MAX
            },
        };
        search.fetch(&self.host.api, base_commit).await.into()
    }

    async fn save_baseline(&self, key: &Key, folder: &Path) -> Result<(), NotStored> {
        let (Some(service), Some(branch)) = (&self.artifacts, self.event.own_branch()) else {
            return Ok(());
        };
        if let Some(doubt) = &key.doubt {
            return Err(doubt.clone().into());
        }
        // GitHub files an artifact under its run's commit, whatever the job tested.
        if let Some(commit) = &self.checkout.commit
            && commit != self.tested()
        {
            return Err(NotStored::OtherCommit {
                checked_out: commit.clone(),
                claimed: self.tested().into(),
            });
        }
        baseline::save(service, &key.name, branch, folder).await
    }

    async fn start_page_upload(&self, key: &Key) -> Result<Option<Box<dyn Upload>>, NotStored> {
        let (Some(service), Some(run_url)) = (&self.artifacts, &self.job.url) else {
            return Ok(None);
        };
        // Legs may share a key, and steps of one job may not.
        let job = format!("{}\n{}", key.name, self.job.name);
        let checkout = &self.checkout.folder;
        let upload = PageUpload::start(service, self.env, checkout, run_url, &job).await?;
        Ok(Some(Box::new(upload)))
    }

    fn write_summary(
        &self,
        render: &dyn Fn(usize) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        runner::write_summary(self.env, render)
    }

    fn write_outputs(&self, outputs: &[(&str, Output)]) -> io::Result<()> {
        runner::write_outputs(self.env, outputs)
    }

    fn max_annotations(&self) -> usize {
        runner::MAX_ANNOTATIONS
    }

    fn annotate(&self, annotations: &[Annotation]) -> String {
        runner::commands(annotations)
    }
}
