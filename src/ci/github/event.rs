//! What started the workflow: which commit was tested, and which pull request that is of.

use serde::Deserialize;
use serde_json::Value;

use crate::env::Env;

use crate::host::github::{GitHub, Pull};
use crate::host::{Change, Host};
use crate::http::Result;
use crate::model::StepOutcome;

pub struct Event<'a> {
    env: &'a Env,
    name: &'a str,
    payload: Value,
}

impl<'a> Event<'a> {
    pub fn read(env: &'a Env) -> Self {
        Self {
            env,
            name: env.text("GITHUB_EVENT_NAME"),
            payload: env.github_event().unwrap_or_default(),
        }
    }

    fn text(&self, pointer: &str) -> Option<&str> {
        self.payload.pointer(pointer)?.as_str()
    }

    pub fn tested_commit<'s>(&'s self, checked_out: Option<&'s str>) -> Option<&'s str> {
        let own = self.env.get("GITHUB_SHA");
        let head = self.text("/pull_request/head/sha");
        match self.name {
            // These two run on the default branch, and test something else.
            "workflow_run" => self.text("/workflow_run/head_sha").or(own),
            "pull_request_target" if checked_out.is_none() || checked_out == own => head.or(own),
            "pull_request_target" => checked_out,
            // Any other commit may be one that a step made, which GitHub does not know.
            _ if head.is_some() && checked_out == head => head,
            _ => own,
        }
    }

    pub async fn change(&self, host: &GitHub, tested: &str) -> Result<Option<Change>> {
        let pull = match self.name {
            "merge_group" => return Ok(self.queued_change(tested)),
            "workflow_run" => self.pull_of_triggering_run(host, tested).await?,
            "push" => self.pull_of_push(host, tested).await?,
            _ => Pull::deserialize(&self.payload["pull_request"]).ok(),
        };
        Ok(pull.map(|pull| pull.into_change(tested)))
    }

    fn queued_change(&self, tested: &str) -> Option<Change> {
        let branch = self.text("/merge_group/base_ref");
        Some(Change {
            number: None,
            head: tested.into(),
            tested: tested.into(),
            base_branch: branch.map(|branch| branch.trim_start_matches("refs/heads/").into()),
            base_commit: Some(self.text("/merge_group/base_sha")?.into()),
        })
    }

    /// The payload lists no pull request for a fork, and unrelated ones otherwise.
    async fn pull_of_triggering_run(&self, host: &GitHub, tested: &str) -> Result<Option<Pull>> {
        let event = self.text("/workflow_run/event");
        if event.is_some_and(|event| !event.starts_with("pull_request")) {
            return Ok(None);
        }
        let owner = self
            .text("/workflow_run/head_repository/owner/login")
            .or_else(|| {
                let repository = self.text("/workflow_run/head_repository/full_name")?;
                repository.split('/').next()
            })
            .unwrap_or_default();
        let branch = self.text("/workflow_run/head_branch").unwrap_or_default();
        host.pull_of_branch(owner, branch, tested).await
    }

    async fn pull_of_push(&self, host: &GitHub, tested: &str) -> Result<Option<Pull>> {
        let branch = self.own_branch();
        if branch.is_none() || branch == self.default_branch() {
            return Ok(None);
        }
        host.pull_of_commit(tested).await
    }

    pub fn is_push(&self) -> bool {
        self.name == "push"
    }

    pub fn is_from_fork(&self) -> bool {
        let pull = &self.payload["pull_request"];
        let differs = |key| pull["head"]["repo"][key] != pull["base"]["repo"][key];
        self.name == "pull_request" && (differs("id") || differs("full_name"))
    }

    /// The branch's tip before a push.
    pub fn previous_commit(&self) -> Option<&str> {
        self.text("/before")
    }

    fn default_branch(&self) -> Option<&str> {
        self.text("/repository/default_branch")
    }

    /// The branch whose own code this run tests. Only such a run may be a baseline.
    pub fn own_branch(&self) -> Option<&'a str> {
        match self.name {
            "push" | "schedule" | "workflow_dispatch" => {
                self.env.text("GITHUB_REF").strip_prefix("refs/heads/")
            }
            _ => None,
        }
    }

    /// What to compare with outside a pull request. A topic branch's own last run would forgive
    /// what it broke.
    pub async fn base_branch(&self, host: &dyn Host) -> Option<&str> {
        if let Some(branch) = self.own_branch()
            && Some(branch) != self.default_branch()
            && self.env.is_true("GITHUB_REF_PROTECTED")
            && host.is_base_branch(branch).await.unwrap_or(false)
        {
            return Some(branch);
        }
        self.default_branch().or(self.own_branch())
    }

    /// The id of the run that ran the tests.
    pub fn run(&self) -> u64 {
        self.number_of_testing_run("id", "GITHUB_RUN_ID")
    }

    pub fn attempt(&self) -> u64 {
        self.number_of_testing_run("run_attempt", "GITHUB_RUN_ATTEMPT")
    }

    fn number_of_testing_run(&self, key: &str, variable: &str) -> u64 {
        let triggering = self.payload["workflow_run"][key].as_u64();
        triggering.unwrap_or_else(|| self.env.text(variable).parse().unwrap_or(0))
    }

    /// How the workflow that ran the tests ended.
    pub fn triggering_outcome(&self) -> Option<StepOutcome> {
        match self.text("/workflow_run/conclusion")? {
            "success" | "neutral" => Some(StepOutcome::Success),
            "cancelled" => Some(StepOutcome::Cancelled),
            "skipped" => Some(StepOutcome::Skipped),
            _ => Some(StepOutcome::Failure),
        }
    }
}
