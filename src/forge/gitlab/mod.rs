//! GitLab CI.

mod api;
mod baseline;
mod diff;
mod thread;

use api::Api;

use super::comment::{self, Stamp};
use super::{Forge, Job};
use crate::env::Env;
use crate::model::StepOutcome;
use crate::model::{Diff, Input};
use crate::output::markdown::Templates;
use crate::settings::{CommentWhen, Settings};
use crate::stored::Baseline;
use crate::view::View;
use crate::{console, paths};

const NEEDS_TOKEN: &str =
    "set GITLAB_TOKEN, as an unprotected variable, to an access token with the api scope";

pub struct GitLab<'a> {
    env: &'a Env,
    settings: &'a Settings,
    api: Api<'a>,
    job: Job,
    /// The merge request's number within its project.
    iid: Option<&'a str>,
}

impl<'a> GitLab<'a> {
    pub fn new(env: &'a Env, settings: &'a Settings) -> Self {
        let commit = env.get("CI_COMMIT_SHA");
        let job = Job {
            project: env
                .get("CI_PROJECT_PATH")
                .map(|path| paths::split(path).1.into()),
            // The name of a parallel or matrix job includes its leg.
            key: settings
                .key
                .clone()
                .unwrap_or_else(|| env.text("CI_JOB_NAME").into()),
            commit: commit.map(str::to_owned),
            url: env.get("CI_JOB_URL").map(str::to_owned),
            files_url: env
                .get("CI_PROJECT_URL")
                .zip(commit)
                .map(|(project, commit)| format!("{project}/-/blob/{commit}")),
        };
        let is_default_branch = env
            .get("CI_COMMIT_BRANCH")
            .is_some_and(|branch| Some(branch) == env.get("CI_DEFAULT_BRANCH"));
        let mut open = env
            .text("CI_OPEN_MERGE_REQUESTS")
            .split(',')
            .filter_map(|entry| entry.split_once('!'))
            .filter(|_| !is_default_branch);
        let iid = env.get("CI_MERGE_REQUEST_IID").or_else(|| {
            open.find(|(project, _)| *project == env.text("CI_PROJECT_PATH"))
                .map(|(_, iid)| iid)
        });
        Self {
            env,
            settings,
            api: Api::new(env, settings.api_timeout, iid),
            job,
            iid,
        }
    }

    /// The target branch's tip in a merged-results pipeline, else the merge base.
    fn base_commit(&self) -> Option<&str> {
        let stated = self
            .env
            .get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
            .or_else(|| self.env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
        stated.or_else(|| self.api.merge_request().ok()?["diff_refs"]["base_sha"].as_str())
    }

    fn fetch_diff(&self) -> Option<Result<Diff, String>> {
        let diff = diff::fetch(
            &self.api,
            self.iid?,
            self.base_commit(),
            self.env.text("CI_COMMIT_SHA"),
        );
        Some(diff.map_err(|error| error.explained(NEEDS_TOKEN)))
    }

    fn fetch_baseline(&self) -> Option<Result<Baseline, String>> {
        let env = self.env;
        let (branch, commit) = match self.iid {
            Some(_) => (
                env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
                    .or_else(|| self.api.merge_request().ok()?["target_branch"].as_str()),
                self.base_commit(),
            ),
            None => (
                env.get("CI_COMMIT_BRANCH")
                    .filter(|_| env.is_true("CI_COMMIT_REF_PROTECTED")),
                env.get("CI_COMMIT_BEFORE_SHA"),
            ),
        };
        let checkout = env.get("CI_PROJECT_DIR").map_or_else(
            || self.settings.root.clone(),
            |folder| paths::real(folder.as_ref()),
        );
        let folder = paths::relative(&checkout, &self.settings.output);
        let wish = baseline::Wish {
            job: env.get("CI_JOB_NAME")?,
            branch: branch.or(env.get("CI_DEFAULT_BRANCH"))?,
            commit,
            folder: &folder,
        };
        // Compared with itself, a second pipeline for one commit would forgive everything.
        Some(baseline::fetch(&self.api, &wish).and_then(|baseline| {
            match baseline.commit == self.job.commit {
                true => Err("the latest one is of this very commit".into()),
                false => Ok(baseline),
            }
        }))
    }
}

impl Forge for GitLab<'_> {
    fn job(&self) -> &Job {
        &self.job
    }

    /// In `after_script`, the job's own status; in the last stage, that of the jobs before it.
    fn earlier_steps(&self) -> Option<StepOutcome> {
        match self.env.text("CI_JOB_STATUS") {
            "failed" => Some(StepOutcome::Failure),
            "canceled" => Some(StepOutcome::Cancelled),
            _ if self.env.text("CI_JOB_STAGE") == ".post" => self
                .api
                .has_failed_job()
                .ok()?
                .then_some(StepOutcome::Failure),
            _ => None,
        }
    }

    fn diff(&self) -> Input<Diff> {
        self.fetch_diff().map_or(Input::NotWanted, Input::from)
    }

    fn baseline(&self) -> Input<Baseline> {
        self.fetch_baseline().map_or(Input::NotWanted, Input::from)
    }

    fn publish(&self, view: &View, templates: &Templates) -> Vec<String> {
        let Some(iid) = self
            .iid
            .filter(|_| self.settings.comment != CommentWhen::Never)
        else {
            return Vec::new();
        };
        let number = |name| self.env.text(name).parse().unwrap_or(0);
        let head = self
            .env
            .get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
            .unwrap_or(self.env.text("CI_COMMIT_SHA"));
        // A retried job gets a new id, and keeps its name.
        let (run, attempt, job) = (
            number("CI_PIPELINE_ID"),
            number("CI_JOB_ID"),
            self.env.text("CI_JOB_NAME").into(),
        );
        let stamp = Stamp {
            key: self.job.key.clone(),
            commit: head.into(),
            run,
            attempt,
            job,
            ..Stamp::default()
        };
        self.api.http.start_phase();
        let posted = comment::publish(
            &thread::Notes {
                api: &self.api,
                iid,
            },
            &self.api.http,
            stamp,
            self.settings.comment,
            view,
            templates,
        );
        Vec::from_iter(posted.err().map(|error| {
            format!(
                "No note was posted: {}. The job's artifacts have the report.",
                error.explained(NEEDS_TOKEN)
            )
        }))
    }

    fn conclude(&self, _: &View, warning: Option<&str>) {
        warning.inspect(|warning| console::remark(&format!("warning: {warning}")));
    }
}
