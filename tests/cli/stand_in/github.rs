//! GitHub Enterprise Server's REST API for `acme/shop`, its artifact service, and a runner.

use std::collections::BTreeMap;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use super::{Answer, Api, Call, Comment, Server, sha};
use crate::support::{Run, Workspace};

pub const TOKEN: &str = "token-of-this-workflow-run";
pub const BOT: &str = "github-actions[bot]";
const REPOSITORY_ID: u64 = 1;

#[derive(Default)]
pub struct GitHub {
    pub comments: Vec<Comment>,
    /// As the pull request routes list them.
    pub pulls: Vec<Value>,
    pub parents: BTreeMap<String, Vec<String>>,
    /// The changed files, by the commits on either side.
    pub changes: BTreeMap<(String, String), Vec<Value>>,
    pub artifacts: Vec<Artifact>,
    /// The `workflow_run` of what is uploaded next.
    pub running: Value,
}

#[derive(Clone, Default)]
pub struct Artifact {
    pub name: String,
    pub run: Value,
    pub archive: Vec<u8>,
    pub expired: bool,
}

pub fn changed(path: &str, patch: &str) -> Value {
    json!({ "filename": path, "status": "modified", "additions": 1, "changes": 1, "patch": patch })
}

impl Api for GitHub {
    fn answer(&mut self, call: &Call, storage: &str) -> Answer {
        if let Some(id) = call.path.strip_prefix("/blob/") {
            return self.blob(call, id.parse().unwrap());
        }
        if let Some(method) = call
            .path
            .strip_prefix("/twirp/github.actions.results.api.v1.ArtifactService/")
        {
            return self.artifact_service(call, method, storage);
        }
        if call.header("authorization") != format!("Bearer {TOKEN}") {
            return Answer::error(401, "Bad credentials");
        }
        match (
            call.path.as_str(),
            call.path.strip_prefix("/api/v3/repos/acme/shop/"),
        ) {
            ("/api/graphql", _) => {
                Answer::json(200, json!({ "data": { "viewer": { "login": BOT } } }))
            }
            ("/api/v3/user", _) => Answer::error(403, "Resource not accessible by integration"),
            (_, Some(route)) => {
                self.repository(call, &route.split('/').collect::<Vec<_>>(), storage)
            }
            _ => Answer::error(404, "Not Found"),
        }
    }
}

impl GitHub {
    fn repository(&mut self, call: &Call, route: &[&str], storage: &str) -> Answer {
        let paged = |items: &[Value], wrap: &dyn Fn(&[Value]) -> Value| {
            let (page, has_more) = call.page(items, 30);
            Answer::json(200, wrap(page)).header(
                "link",
                if has_more {
                    r#"<next>; rel="next""#
                } else {
                    r#"<first>; rel="first""#
                },
            )
        };
        let body = || call.json()["body"].as_str().unwrap().to_owned();
        match (call.method.as_str(), route) {
            ("POST" | "PATCH", _) if body().chars().count() > 65_536 => {
                Answer::error(422, "Validation Failed")
            }
            ("GET", ["issues", "7", "comments"]) => {
                let comments = self.comments.iter().enumerate().map(|(id, comment)| {
                    json!({ "id": id, "body": comment.body, "user": Some(comment.author).filter(|login| !login.is_empty()).map(|login| json!({ "login": login })) })
                });
                paged(&comments.collect::<Vec<_>>(), &|page| json!(page))
            }
            ("POST", ["issues", "7", "comments"]) => {
                self.comments.push(Comment {
                    author: BOT,
                    body: body(),
                });
                Answer::json(201, json!({}))
            }
            ("PATCH", ["issues", "comments", id]) => {
                self.comments[id.parse::<usize>().unwrap()].body = body();
                Answer::json(200, json!({}))
            }
            ("GET", ["pulls"] | ["commits", _, "pulls"]) => Answer::json(200, json!(self.pulls)),
            ("GET", ["pulls", "7"]) => Answer::json(200, self.pulls[0].clone()),
            ("GET", ["pulls", "7", "files"]) => {
                let side = |name: &str| self.pulls[0][name]["sha"].as_str().unwrap().to_owned();
                paged(&self.changes[&(side("base"), side("head"))], &|page| {
                    json!(page)
                })
            }
            ("GET", ["commits", commit]) if self.parents.contains_key(*commit) => {
                let parents = &self.parents[*commit];
                let files = self
                    .changes
                    .get(&(parents[0].clone(), (*commit).into()))
                    .cloned()
                    .unwrap_or_default();
                paged(
                    &files[..files.len().min(3_000)],
                    &|page| json!({ "parents": parents.iter().map(|sha| json!({ "sha": sha })).collect::<Value>(), "files": page }),
                )
            }
            ("GET", ["compare", range]) => {
                let (base, head) = range.split_once("...").unwrap();
                let Some(files) = self.changes.get(&(base.into(), head.into())) else {
                    return Answer::error(404, "Not Found");
                };
                Answer::json(
                    200,
                    json!({ "merge_base_commit": { "sha": base }, "files": files[..files.len().min(300)] }),
                )
            }
            ("GET", ["actions", "artifacts"]) => {
                let named = self
                    .artifacts
                    .iter()
                    .enumerate()
                    .filter(|(_, artifact)| artifact.name == call.query["name"]);
                let listed = named.map(|(id, Artifact { name, run, archive, expired })| {
                    json!({ "id": id, "name": name, "expired": expired, "size_in_bytes": archive.len(), "created_at": format!("2025-01-15T10:{id:02}:00Z"), "workflow_run": run })
                });
                paged(
                    &listed.collect::<Vec<_>>(),
                    &|page| json!({ "artifacts": page }),
                )
            }
            ("GET", ["actions", "artifacts", id, "zip"]) => Answer::bytes(302, Vec::new())
                .header("location", format!("{storage}/blob/{id}?sig=x")),
            _ => Answer::error(404, "Not Found"),
        }
    }

    fn artifact_service(&mut self, call: &Call, method: &str, storage: &str) -> Answer {
        let body = call.json();
        assert_eq!(
            (
                &body["workflow_run_backend_id"],
                &body["workflow_job_run_backend_id"]
            ),
            (&json!("run"), &json!("job"))
        );
        if method == "FinalizeArtifact" {
            assert_eq!(
                body["size"],
                self.artifacts.last().unwrap().archive.len().to_string()
            );
            return Answer::json(200, json!({ "ok": true, "artifact_id": "1" }));
        }
        self.artifacts.push(Artifact {
            name: body["name"].as_str().unwrap().into(),
            run: self.running.clone(),
            ..Artifact::default()
        });
        Answer::json(
            200,
            json!({ "ok": true, "signed_upload_url": format!("{storage}/blob/{}?sig=x", self.artifacts.len() - 1) }),
        )
    }

    fn blob(&mut self, call: &Call, id: usize) -> Answer {
        let archive = &mut self.artifacts[id].archive;
        match call.query.get("comp").map(String::as_str) {
            _ if call.headers.contains_key("authorization") => {
                return Answer::error(400, "a token reached the storage");
            }
            Some("block") => archive.extend(&call.body),
            Some(_) => {}
            None => return Answer::bytes(200, archive.clone()),
        }
        Answer::bytes(201, Vec::new())
    }
}

/// One step of one workflow run.
#[derive(Clone)]
pub struct Step {
    pub event: &'static str,
    pub payload: Value,
    pub commit: String,
    pub reference: String,
    pub run: u64,
    pub variables: Vec<(&'static str, String)>,
}

pub fn pull(head: char, base: char) -> Value {
    let repository = json!({ "id": REPOSITORY_ID });
    json!({ "number": 7, "state": "open", "head": { "sha": sha(head), "ref": "topic", "repo": repository }, "base": { "sha": sha(base), "ref": "main", "repo": repository } })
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
            variables: Vec::new(),
        }
    }

    pub fn push(commit: char) -> Self {
        Self::new("push", commit, json!({}))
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
    pub fn merge(&self, merge: char, head: char, base: char, files: Vec<Value>) {
        let api = &mut self.state().api;
        api.parents.insert(sha(merge), vec![sha(base), sha(head)]);
        api.changes.insert((sha(base), sha(merge)), files);
    }

    pub fn comments(&self) -> Vec<String> {
        self.state()
            .api
            .comments
            .iter()
            .filter(|comment| comment.author == BOT)
            .map(|comment| comment.body.clone())
            .collect()
    }

    /// As the runner starts the action.
    pub fn run(&self, workspace: &Workspace, step: &Step) -> Finished {
        let branch = step.reference.trim_start_matches("refs/heads/");
        self.state().api.running = json!({ "repository_id": REPOSITORY_ID, "head_repository_id": REPOSITORY_ID, "head_branch": branch, "head_sha": step.commit });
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
            ("GITHUB_RUN_ATTEMPT", "1"),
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
        ]);
        command.envs(step.variables.clone());
    }
}
