//! GitHub Actions.

mod api;
mod baseline;
mod diff;
mod event;
mod runner;
mod thread;
mod upload;

use std::cell::OnceCell;

use api::Api;
use event::{Event, Pull};

use super::comment::{self, Stamp};
use super::{Forge, Job, http};
use crate::env::Env;
use crate::model::Status;
use crate::model::StepOutcome;
use crate::model::{Diff, Input};
use crate::output::markdown::Templates;
use crate::settings::{CommentWhen, Settings};
use crate::stored::Baseline;
use crate::view::View;

pub struct GitHub<'a> {
    env: &'a Env,
    settings: &'a Settings,
    api: Api<'a>,
    event: Event,
    job: Job,
    pull: OnceCell<http::Result<Option<Pull>>>,
    /// The commit that the tested one is based on, once the diff has told.
    base_commit: OnceCell<String>,
}

impl<'a> GitHub<'a> {
    pub fn new(env: &'a Env, settings: &'a Settings, checked_out: Option<String>) -> Self {
        let event = Event::read(env);
        let commit = event.tested_commit(env, checked_out);
        let repository = env.get("GITHUB_REPOSITORY");
        let home = env
            .get("GITHUB_SERVER_URL")
            .zip(repository)
            .map(|(server, repository)| format!("{server}/{repository}"));
        let job = Job {
            project: repository.map(|repository| crate::paths::split(repository).1.into()),
            key: settings
                .key
                .clone()
                .unwrap_or_else(|| event::default_key(env)),
            url: home
                .as_ref()
                .zip(env.get("GITHUB_RUN_ID"))
                .map(|(home, run)| format!("{home}/actions/runs/{run}")),
            files_url: home
                .zip(commit.as_ref())
                .map(|(home, commit)| format!("{home}/blob/{commit}")),
            commit,
        };
        Self {
            env,
            settings,
            api: Api::new(env, settings.api_timeout),
            event,
            job,
            pull: OnceCell::new(),
            base_commit: OnceCell::new(),
        }
    }

    fn pull(&self) -> &http::Result<Option<Pull>> {
        self.pull
            .get_or_init(|| self.event.pull(&self.api, self.env))
    }

    fn comment(&self, view: &View, templates: &Templates) -> http::Result<()> {
        let pull = match self.pull() {
            Ok(Some(pull)) => pull,
            // A push need not belong to a pull request, nor its token be allowed to ask.
            Err(error) if self.event.name != "push" => return Err(error.clone()),
            _ => return Ok(()),
        };
        let (run, attempt) = self.event.run(self.env);
        let stamp = Stamp {
            key: self.job.key.clone(),
            commit: pull.head.sha.clone(),
            run,
            attempt,
            ..Stamp::default()
        };
        comment::publish(
            &thread::Conversation {
                api: &self.api,
                number: pull.number,
            },
            &self.api.http,
            stamp,
            self.settings.comment,
            view,
            templates,
        )
    }

    fn fetch_diff(&self) -> Option<Result<Diff, String>> {
        let tested = self.job.commit.as_deref().unwrap_or_default();
        let found = match (self.event.queued_on(), self.pull()) {
            (Some(base), _) => diff::between(&self.api, base, tested),
            (_, Ok(Some(pull))) => diff::of_pull(&self.api, pull, tested),
            (_, Err(error)) if self.event.name != "push" => Err(error.clone()),
            _ => return None,
        };
        let diff = found.map(|(diff, base)| {
            self.base_commit.get_or_init(|| base);
            diff
        });
        Some(diff.map_err(|error| {
            error.explained("give the job contents: read and pull-requests: read")
        }))
    }

    fn fetch_baseline(&self) -> Option<Result<Baseline, String>> {
        let pull = self.pull().as_ref().ok().and_then(Option::as_ref);
        if self.settings.diff.is_some() {
            // Asked only for the base commit.
            self.diff();
        }
        let branch = pull
            .map(|pull| pull.base.branch.as_str())
            .or_else(|| self.event.base_branch(self.env))?;
        let commit = self
            .base_commit
            .get()
            .map(String::as_str)
            .or(pull.map(|pull| pull.base.sha.as_str()))
            .or(self.event.previous_commit());
        let wish = baseline::Wish {
            key: &self.job.key,
            branch,
            commit,
            not_of: self.job.commit.as_deref(),
        };
        Some(baseline::fetch(&self.api, &wish))
    }
}

impl Forge for GitHub<'_> {
    fn job(&self) -> &Job {
        &self.job
    }

    fn earlier_steps(&self) -> Option<StepOutcome> {
        let own = self
            .env
            .get("INPUT_JOB-STATUS")
            .and_then(|status| clap::ValueEnum::from_str(status, true).ok());
        self.event.triggering_outcome().or(own)
    }

    fn diff(&self) -> Input<Diff> {
        self.fetch_diff().map_or(Input::NotWanted, Input::from)
    }

    fn baseline(&self) -> Input<Baseline> {
        self.fetch_baseline().map_or(Input::NotWanted, Input::from)
    }

    fn publish(&self, view: &View, templates: &Templates) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Err(error) = runner::write_files(self.env, self.settings, view, templates) {
            warnings.push(format!(
                "The job summary or the outputs were not written: {error:#}."
            ));
        }
        self.api.http.start_phase();
        if self.settings.comment != CommentWhen::Never
            && let Err(error) = self.comment(view, templates)
        {
            let fix = if self.event.is_from_fork() {
                "a fork's pull request gets a read-only token, so comment from a workflow_run workflow, or set comment: never"
            } else {
                "give the job pull-requests: write under permissions, or set comment: never"
            };
            warnings.push(format!(
                "No comment was posted: {}. The job summary has the report.",
                error.explained(fix)
            ));
        }
        self.api.http.start_phase();
        // A run that cannot be trusted is nothing to compare with.
        if let Some(branch) = self
            .event
            .own_branch(self.env)
            .filter(|_| view.verdict.status != Status::Error)
            && let Err(error) = baseline::save(
                &self.api.http,
                self.env,
                &self.job.key,
                branch,
                &self.settings.output,
            )
        {
            let fix = "on a server with no artifact service, keep the output folder yourself and pass it as baseline";
            let cause = if error.is(&[409]) {
                "another job of this run has the same key; give each its own".into()
            } else {
                error.explained(fix)
            };
            warnings.push(format!("The baseline was not saved: {cause}."));
        }
        warnings
    }

    fn conclude(&self, view: &View, warning: Option<&str>) {
        runner::annotate(view, warning, self.env);
    }
}
