//! GitLab's REST API for project 1, `acme/shop`, and a runner.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Answer, Api, Call, Comment, Server, sha};
use crate::support::{Run, Workspace};

pub const TOKEN: &str = "access-token-of-the-project";
const JOB_TOKEN: &str = "token-of-this-job";
pub const BOT: &str = "bot";

#[derive(Default)]
pub struct GitLab {
    pub notes: Vec<Comment>,
    pub head: String,
    /// The merge request's own, numbered by its head.
    pub diffs: Vec<Value>,
    pub is_overflowing: bool,
    /// The changed files, by the commits on either side.
    pub comparisons: BTreeMap<(String, String), Vec<Value>>,
    /// Each has one job, with the same id.
    pub pipelines: Vec<Pipeline>,
    pub failed_jobs: Vec<Value>,
}

pub struct Pipeline {
    project: String,
    branch: String,
    commit: String,
    succeeded: bool,
    artifacts: BTreeMap<String, String>,
}

pub fn changed(path: &str, hunks: &str) -> Value {
    json!({ "new_path": path, "diff": hunks })
}

impl Api for GitLab {
    fn answer(&mut self, call: &Call, storage: &str) -> Answer {
        let route: Vec<_> = call
            .path
            .trim_start_matches("/api/v4")
            .split('/')
            .skip(1)
            .collect();
        if let ["storage", id, path @ ..] = &route[..] {
            assert!(
                !call.headers.keys().any(|name| name.ends_with("-token")),
                "a token reached the storage"
            );
            let file = self.pipelines[id.parse::<usize>().unwrap()]
                .artifacts
                .get(&path.join("/"));
            return file.map_or_else(
                || Answer::error(404, "404 Not Found"),
                |file| Answer::bytes(200, file.clone().into()),
            );
        }
        let is_open_to_jobs = matches!(
            route[..],
            ["projects", _, "jobs", "artifacts", ..] | ["projects", _, "merge_requests", _]
        );
        if call.header("private-token") != TOKEN
            && !(is_open_to_jobs && call.header("job-token") == JOB_TOKEN)
        {
            return Answer::error(401, "401 Unauthorized");
        }
        match &route[..] {
            ["user"] => Answer::json(200, json!({ "id": 1 })),
            ["projects", "1", "merge_requests", "7", rest @ ..] => self.merge_request(call, rest),
            ["projects", project, rest @ ..] => self.project(call, project, rest, storage),
            _ => Answer::error(404, "404 Not Found"),
        }
    }
}

fn paged(call: &Call, items: &[Value]) -> Answer {
    let (page, has_more) = call.page(items, 20);
    Answer::json(200, json!(page)).header("x-next-page", if has_more { "next" } else { "" })
}

impl GitLab {
    fn merge_request(&mut self, call: &Call, route: &[&str]) -> Answer {
        let body = || {
            let body = call.json()["body"].as_str().unwrap().to_owned();
            assert!(
                !body.lines().any(|line| line.starts_with('/')),
                "a quick action:\n{body}"
            );
            body
        };
        match (call.method.as_str(), route) {
            ("GET", []) => {
                let count = format!(
                    "{}{}",
                    self.diffs.len(),
                    if self.is_overflowing { "+" } else { "" }
                );
                Answer::json(
                    200,
                    json!({ "sha": self.head, "changes_count": count, "target_branch": "main", "diff_refs": { "base_sha": sha('1') } }),
                )
            }
            ("GET", ["diffs"]) => paged(call, &self.diffs),
            ("GET", ["notes"]) => {
                let notes = self.notes.iter().enumerate().map(|(id, note)| json!({ "id": id, "body": note.body, "author": { "id": if note.author == BOT { 1 } else { 2 } } }));
                paged(call, &notes.collect::<Vec<_>>())
            }
            ("POST", ["notes"]) => {
                self.notes.push(Comment {
                    author: BOT,
                    body: body(),
                });
                Answer::json(201, json!({}))
            }
            ("PUT", ["notes", id]) => {
                self.notes[id.parse::<usize>().unwrap()].body = body();
                Answer::json(200, json!({}))
            }
            _ => Answer::error(404, "404 Not Found"),
        }
    }

    fn project(&self, call: &Call, project: &str, route: &[&str], storage: &str) -> Answer {
        let mut pipelines = self
            .pipelines
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, pipeline)| pipeline.project == project);
        let stored = |id: &str, path: &[&str]| {
            Answer::bytes(302, Vec::new()).header(
                "location",
                format!("{storage}/storage/{id}/{}", path.join("/")),
            )
        };
        let found = match route {
            ["repository", "compare"] => {
                let files = self
                    .comparisons
                    .get(&(call.query["from"].clone(), call.query["to"].clone()));
                files.map(|files| {
                    Answer::json(200, json!({ "diffs": files, "compare_timeout": false }))
                })
            }
            ["pipelines"] => {
                let wanted = pipelines.filter(|(_, pipeline)| {
                    pipeline.commit == call.query["sha"] && pipeline.branch == call.query["ref"]
                });
                Some(Answer::json(
                    200,
                    wanted.map(|(id, _)| json!({ "id": id })).collect(),
                ))
            }
            ["pipelines", _, "jobs"] if call.query.contains_key("scope") => {
                Some(paged(call, &self.failed_jobs))
            }
            ["pipelines", id, "jobs"] => Some(paged(
                call,
                &[json!({ "id": id.parse::<u64>().unwrap(), "name": "debrief" })],
            )),
            ["jobs", "artifacts", branch, "raw", path @ ..] => pipelines
                .find(|(_, pipeline)| pipeline.succeeded && pipeline.branch == *branch)
                .map(|(id, _)| stored(&id.to_string(), path)),
            ["jobs", id, "artifacts", path @ ..] => Some(stored(id, path)),
            _ => None,
        };
        found.unwrap_or_else(|| Answer::error(404, "404 Not Found"))
    }
}

/// A job's variables.
#[derive(Clone)]
pub struct Job(BTreeMap<&'static str, String>);

impl Job {
    pub fn on_branch(branch: &str, commit: char) -> Self {
        let fixed = [
            ("GITLAB_CI", "true"),
            ("NO_COLOR", "1"),
            ("CI_PROJECT_ID", "1"),
            ("CI_PROJECT_PATH", "acme/shop"),
            ("CI_PROJECT_URL", "https://forge.example/acme/shop"),
            ("CI_DEFAULT_BRANCH", "main"),
            ("CI_JOB_NAME", "debrief"),
            ("CI_JOB_URL", "https://forge.example/acme/shop/-/jobs/5"),
            ("CI_JOB_ID", "5"),
            ("CI_PIPELINE_ID", "100"),
            ("CI_JOB_TOKEN", JOB_TOKEN),
            ("GITLAB_TOKEN", TOKEN),
            ("CI_COMMIT_BRANCH", branch),
        ];
        Self(
            fixed
                .into_iter()
                .map(|(name, value)| (name, value.into()))
                .collect(),
        )
        .with("CI_COMMIT_SHA", &sha(commit))
    }

    pub fn on_merge_request(head: char, base: char) -> Self {
        let job = Self::on_branch("", head)
            .with("CI_MERGE_REQUEST_IID", "7")
            .with("CI_MERGE_REQUEST_PROJECT_ID", "1");
        job.with("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main")
            .with("CI_MERGE_REQUEST_DIFF_BASE_SHA", &sha(base))
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.0.insert(name, value.into());
        self
    }
}

impl Server<GitLab> {
    pub fn notes(&self) -> Vec<String> {
        self.state()
            .api
            .notes
            .iter()
            .filter(|note| note.author == BOT)
            .map(|note| note.body.clone())
            .collect()
    }

    /// Runs the job, and keeps its artifacts as the runner would.
    pub fn run(&self, workspace: &Workspace, Job(job): &Job, arguments: &[&str]) -> Run {
        let mut command = workspace.command(&[&["--api-timeout=2"], arguments].concat());
        let run = workspace.finish(
            command
                .envs(job)
                .env("CI_API_V4_URL", format!("{}/api/v4", self.url))
                .env("CI_PROJECT_DIR", &workspace.root),
        );
        let artifacts = [
            "debrief-results/evidence.json",
            "debrief-results/ci-results.json",
        ]
        .map(|path| (path.into(), workspace.read(path)))
        .into();
        let [project, branch, commit] =
            ["CI_PROJECT_ID", "CI_COMMIT_BRANCH", "CI_COMMIT_SHA"].map(|name| job[name].clone());
        self.state().api.pipelines.push(Pipeline {
            project,
            branch,
            commit,
            succeeded: run.code == 0,
            artifacts,
        });
        run
    }
}
