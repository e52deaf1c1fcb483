//! What started the workflow: which commit was tested, and which pull request that is of.

use serde::Deserialize;
use serde_json::Value;

use super::api::Api;
use crate::env::Env;
use crate::files;
use crate::forge::http::{Result, encoded};
use crate::model::StepOutcome;

pub struct Event {
    pub name: String,
    payload: Value,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pull {
    pub number: u64,
    state: Option<String>,
    pub head: Side,
    pub base: Side,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Side {
    pub sha: String,
    #[serde(rename = "ref")]
    pub branch: String,
}

impl Event {
    pub fn read(env: &Env) -> Self {
        let text = env
            .get("GITHUB_EVENT_PATH")
            .and_then(|path| files::read(path.as_ref(), 32 << 20).ok());
        Self {
            name: env.text("GITHUB_EVENT_NAME").into(),
            payload: text
                .and_then(|text| serde_json::from_slice(&text).ok())
                .unwrap_or_default(),
        }
    }

    fn text(&self, pointer: &str) -> Option<&str> {
        self.payload.pointer(pointer)?.as_str()
    }

    pub fn tested_commit(&self, env: &Env, checked_out: Option<String>) -> Option<String> {
        let own = env.get("GITHUB_SHA");
        // These two run on the default branch, and test something else.
        let elsewhere = match self.name.as_str() {
            "workflow_run" => self.text("/workflow_run/head_sha"),
            "pull_request_target" => self.text("/pull_request/head/sha"),
            _ => None,
        };
        let chosen_by_user = checked_out
            .filter(|commit| Some(commit.as_str()) != own && self.name != "workflow_run");
        // A step may commit on top of the checkout; the forge knows only a pull request's own commits.
        let is_known = |commit: &String| {
            elsewhere.is_some() || self.text("/pull_request/head/sha") == Some(commit)
        };
        chosen_by_user
            .filter(is_known)
            .or_else(|| elsewhere.or(own).map(str::to_owned))
    }

    pub fn pull(&self, api: &Api, env: &Env) -> Result<Option<Pull>> {
        let (route, head) = match self.name.as_str() {
            "workflow_run"
                if self
                    .text("/workflow_run/event")
                    .is_none_or(|event| event.starts_with("pull_request")) =>
            {
                // The payload lists no pull request for a fork, and unrelated ones otherwise.
                let owner = self
                    .text("/workflow_run/head_repository/owner/login")
                    .or_else(|| {
                        self.text("/workflow_run/head_repository/full_name")?
                            .split('/')
                            .next()
                    });
                let source = format!(
                    "{}:{}",
                    owner.unwrap_or_default(),
                    self.text("/workflow_run/head_branch").unwrap_or_default()
                );
                (
                    format!("pulls?state=open&head={}", encoded(&source)),
                    self.text("/workflow_run/head_sha"),
                )
            }
            "push"
                if self
                    .own_branch(env)
                    .is_some_and(|branch| Some(branch) != self.default_branch()) =>
            {
                (
                    format!("commits/{}/pulls", env.text("GITHUB_SHA")),
                    env.get("GITHUB_SHA"),
                )
            }
            _ => {
                return Ok(self
                    .payload
                    .get("pull_request")
                    .and_then(|pull| Pull::deserialize(pull).ok()));
            }
        };
        let is_ours = |pull: &Pull| {
            Some(pull.head.sha.as_str()) == head && pull.state.as_deref() != Some("closed")
        };
        Ok(api.get::<Vec<Pull>>(&route)?.into_iter().find(is_ours))
    }

    pub fn is_from_fork(&self) -> bool {
        let repository = |side| {
            self.payload
                .pointer(&format!("/pull_request/{side}/repo"))
                .map(|repo| (&repo["id"], &repo["full_name"]))
        };
        self.name == "pull_request" && repository("head") != repository("base")
    }

    /// In a merge queue, the commit that this one is queued on.
    pub fn queued_on(&self) -> Option<&str> {
        self.text("/merge_group/base_sha")
    }

    pub fn previous_commit(&self) -> Option<&str> {
        self.queued_on().or_else(|| self.text("/before"))
    }

    fn default_branch(&self) -> Option<&str> {
        self.text("/repository/default_branch")
    }

    /// The branch whose own code this run tests. Only such a run may be a baseline.
    pub fn own_branch<'a>(&self, env: &'a Env) -> Option<&'a str> {
        env.get("GITHUB_REF")?
            .strip_prefix("refs/heads/")
            .filter(|_| {
                matches!(
                    self.name.as_str(),
                    "push" | "schedule" | "workflow_dispatch"
                )
            })
    }

    /// What to compare with outside a pull request. A topic branch's own last run would forgive what it broke.
    pub fn base_branch<'a>(&'a self, env: &'a Env) -> Option<&'a str> {
        let queued_for = self
            .text("/merge_group/base_ref")
            .map(|branch| branch.trim_start_matches("refs/heads/"));
        let protected = self
            .own_branch(env)
            .filter(|_| env.is_true("GITHUB_REF_PROTECTED"));
        queued_for
            .or(protected)
            .or(self.default_branch())
            .or_else(|| self.own_branch(env))
    }

    /// The id and attempt of the run that ran the tests.
    pub fn run(&self, env: &Env) -> (u64, u64) {
        let number = |key: &str, variable| {
            self.payload["workflow_run"][key]
                .as_u64()
                .or_else(|| env.get(variable)?.parse().ok())
                .unwrap_or(0)
        };
        (
            number("id", "GITHUB_RUN_ID"),
            number("run_attempt", "GITHUB_RUN_ATTEMPT"),
        )
    }

    /// How the workflow that ran the tests ended, unless it went well.
    pub fn triggering_outcome(&self) -> Option<StepOutcome> {
        match self.text("/workflow_run/conclusion")? {
            "success" | "neutral" => None,
            "cancelled" => Some(StepOutcome::Cancelled),
            "skipped" => Some(StepOutcome::Skipped),
            _ => Some(StepOutcome::Failure),
        }
    }
}

/// `CI / test (Linux, 3.12)`: the same on the base branch and on a pull request.
pub fn default_key(env: &Env) -> String {
    let matrix = serde_json::from_str::<Value>(env.text("INPUT_MATRIX")).unwrap_or_default();
    let values = matrix
        .as_object()
        .into_iter()
        .flat_map(|leg| leg.values())
        .map(|value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        });
    let leg: Vec<_> = env
        .get("RUNNER_OS")
        .map(str::to_owned)
        .into_iter()
        .chain(values)
        .collect();
    format!(
        "{} / {} ({})",
        env.text("GITHUB_WORKFLOW"),
        env.text("GITHUB_JOB"),
        leg.join(", ")
    )
}
