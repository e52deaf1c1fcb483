//! GitHub's runner, which starts the action.

use std::collections::BTreeMap;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use super::api::{GitHub, REPOSITORY_ID, TOKEN, pull};
use crate::stand_in::message::sha;
use crate::stand_in::server::Server;
use crate::support::{Run, Workspace};

const WORKFLOW_REF: &str = "acme/shop/.github/workflows/ci.yml@refs/heads/main";

/// `toJSON(job)`, for a job that this workflow file defines.
pub fn job_context(id: u64, workflow_ref: &str) -> String {
    json!({ "check_run_id": id, "status": "success", "workflow_ref": workflow_ref }).to_string()
}

/// One step of one workflow run.
#[derive(Clone)]
pub struct Step {
    pub event: &'static str,
    pub payload: Value,
    pub commit: String,
    pub reference: String,
    pub run: u64,
    pub attempt: u64,
    pub variables: Vec<(&'static str, String)>,
}

impl Step {
    pub fn new(event: &'static str, commit: char, mut payload: Value) -> Self {
        payload["repository"] = json!({ "default_branch": "main" });
        Self {
            event,
            payload,
            commit: sha(commit),
            reference: "refs/heads/main".into(),
            run: 100,
            attempt: 1,
            variables: Vec::new(),
        }
    }

    /// Runs start in the order of their commits' digits.
    pub fn push(commit: char) -> Self {
        Self::new("push", commit, json!({})).in_run(commit.to_digit(16).unwrap().into())
    }

    pub fn on_branch(mut self, branch: &str) -> Self {
        self.reference = format!("refs/heads/{branch}");
        self
    }

    pub fn in_run(self, run: u64) -> Self {
        Self { run, ..self }
    }

    pub fn attempt(self, attempt: u64) -> Self {
        Self { attempt, ..self }
    }

    /// Tests `merge`, the merge of `head` into the base branch.
    pub fn pull_request(merge: char, head: char, base: char) -> Self {
        Self {
            reference: "refs/pull/7/merge".into(),
            ..Self::new(
                "pull_request",
                merge,
                json!({ "pull_request": pull(head, base) }),
            )
        }
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }
}

pub struct Finished {
    pub run: Run,
    pub summary: String,
    pub outputs: BTreeMap<String, String>,
}

impl Finished {
    pub fn commands(&self, level: &str) -> Vec<&str> {
        self.run
            .stdout
            .lines()
            .filter(|line| line.starts_with(&format!("::{level} ")))
            .collect()
    }

    /// debrief's own warning, if it gave one.
    pub fn warning(&self) -> Option<&str> {
        let own: Vec<_> = self
            .commands("warning")
            .into_iter()
            .filter_map(|line| line.strip_prefix("::warning title=debrief::"))
            .collect();
        assert!(own.len() <= 1, "{own:?}");
        own.first().copied()
    }
}

impl Server<GitHub> {
    /// As the runner starts the action.
    pub fn run(&self, workspace: &Workspace, step: &Step) -> Finished {
        let branch = step.reference.trim_start_matches("refs/heads/");
        self.state().api.running = json!({
            "id": step.run,
            "attempt": step.attempt,
            "repository_id": REPOSITORY_ID,
            "head_repository_id": REPOSITORY_ID,
            "head_branch": branch,
            "head_sha": step.commit,
        });
        let [event, summary, outputs] =
            ["event.json", "summary", "outputs"].map(|name| workspace.outside(name));
        for (file, text) in [
            (&event, step.payload.to_string()),
            (&summary, String::new()),
            (&outputs, String::new()),
        ] {
            std::fs::write(file, text).unwrap();
        }
        let mut command = workspace.command(&[]);
        command
            .env("GITHUB_EVENT_PATH", event)
            .env("GITHUB_STEP_SUMMARY", &summary)
            .env("GITHUB_OUTPUT", &outputs)
            .env("GITHUB_WORKSPACE", &workspace.root);
        self.set_variables(&mut command, step);
        let run = workspace.finish(&mut command);
        let [summary, outputs] =
            [summary, outputs].map(|file| std::fs::read_to_string(file).unwrap());
        let outputs = outputs
            .lines()
            .map(|line| line.split_once('=').unwrap())
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        Finished {
            run,
            summary,
            outputs,
        }
    }

    fn set_variables(&self, command: &mut Command, step: &Step) {
        let claims = base64::prelude::BASE64_URL_SAFE_NO_PAD
            .encode(r#"{"scp":"Actions.Example Actions.Results:run:job"}"#);
        command.envs([
            ("GITHUB_ACTIONS", "true"),
            ("NO_COLOR", "1"),
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_SERVER_URL", "https://forge.example"),
        ]);
        command.envs([
            ("GITHUB_WORKFLOW", "CI"),
            ("GITHUB_JOB", "test"),
            ("RUNNER_OS", "Linux"),
            ("RUNNER_NAME", "runner 1"),
            ("GITHUB_EVENT_NAME", step.event),
        ]);
        command.envs([
            ("INPUT_TOKEN", TOKEN),
            ("INPUT_JOB-STATUS", "success"),
            ("INPUT_MATRIX", "null"),
            ("INPUT_MIN-COVERAGE", ""),
            ("INPUT_API-TIMEOUT", "2"),
        ]);
        command.envs([
            ("GITHUB_API_URL", format!("{}/api/v3", self.url)),
            ("GITHUB_GRAPHQL_URL", format!("{}/api/graphql", self.url)),
            ("ACTIONS_RESULTS_URL", format!("{}/", self.url)),
            (
                "ACTIONS_RUNTIME_TOKEN",
                format!("header.{claims}.signature"),
            ),
            ("GITHUB_SHA", step.commit.clone()),
            ("GITHUB_REF", step.reference.clone()),
            ("GITHUB_RUN_ID", step.run.to_string()),
            ("GITHUB_RUN_ATTEMPT", step.attempt.to_string()),
            ("GITHUB_WORKFLOW_REF", WORKFLOW_REF.into()),
            ("INPUT_JOB-CONTEXT", job_context(1, WORKFLOW_REF)),
        ]);
        command.envs(step.variables.clone());
    }
}
