//! GitLab's REST API for project 1, `acme/shop`, and a runner.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::message::{Answer, Call, Comment, sha};
use super::server::{Api, Server};
use crate::support::{Run, Workspace};

pub const TOKEN: &str = "access-token-of-the-project";
const JOB_TOKEN: &str = "token-of-this-job";
pub const BOT: &str = "bot";
/// Ids from here on are those of the running pipeline and its other jobs.
const RUNNING: usize = 100;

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
    /// The other jobs of the running pipeline.
    pub jobs: Vec<OtherJob>,
    /// The branches that merge requests have been merged into.
    pub merged_into: Vec<&'static str>,
    /// The access token's role may not read artifacts that are for developers.
    pub token_is_reporters: bool,
    /// Files come from the API's own host, and not by a redirect to object storage.
    pub serves_files_itself: bool,
}

#[derive(Clone)]
pub struct OtherJob {
    pub name: String,
    pub stage: &'static str,
    pub status: &'static str,
    pub allow_failure: bool,
    /// Under `artifacts:paths`.
    pub files: BTreeMap<String, String>,
}

impl OtherJob {
    pub fn new(name: &str, status: &'static str, files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(path, text)| (path.into(), text.into()));
        Self {
            name: name.into(),
            stage: "test",
            status,
            allow_failure: false,
            files: files.collect(),
        }
    }

    fn listed(&self, id: usize) -> Value {
        let mut artifacts = vec![json!({ "file_type": "trace" })];
        if !self.files.is_empty() {
            artifacts.push(json!({ "file_type": "archive" }));
        }
        json!({
            "id": id,
            "name": self.name,
            "stage": self.stage,
            "status": self.status,
            "allow_failure": self.allow_failure,
            "artifacts": artifacts,
        })
    }
}

pub struct Pipeline {
    project: String,
    branch: String,
    commit: String,
    source: String,
    job_name: String,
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
            return self.file(id.parse().unwrap(), path);
        }
        let is_artifact = route.contains(&"artifacts");
        let is_open_to_jobs =
            is_artifact || matches!(route[..], ["projects", _, "merge_requests", _]);
        if is_artifact && self.token_is_reporters && call.header("private-token") == TOKEN {
            return Answer::error(403, "403 Forbidden");
        }
        if call.header("private-token") != TOKEN
            && !(is_open_to_jobs && call.header("job-token") == JOB_TOKEN)
        {
            return Answer::error(401, "401 Unauthorized");
        }
        match &route[..] {
            ["user"] => Answer::json(200, json!({ "id": 1 })),
            ["projects", "1", "merge_requests", "7", rest @ ..] => self.merge_request(call, rest),
            ["projects", project, rest @ ..] => self.project(call, project, rest, storage),
            _ => not_found(),
        }
    }
}

fn not_found() -> Answer {
    Answer::error(404, "404 Not Found")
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
                    json!({
                        "sha": self.head,
                        "changes_count": count,
                        "target_branch": "main",
                        "diff_refs": { "base_sha": sha('1') },
                    }),
                )
            }
            // Up to about version 17.10.
            ("GET", ["diffs"]) if call.number("per_page") > Some(30) => {
                Answer::error(500, "500 Internal Server Error")
            }
            ("GET", ["diffs"]) => paged(call, &self.diffs),
            ("GET", ["notes"]) => {
                let notes: Vec<_> = (0..self.notes.len()).map(|id| self.note(id)).collect();
                paged(call, &notes)
            }
            ("GET", ["notes", id]) => Answer::json(200, self.note(id.parse().unwrap())),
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
            _ => not_found(),
        }
    }

    fn note(&self, id: usize) -> Value {
        let note = &self.notes[id];
        let author = if note.author == BOT { 1 } else { 2 };
        json!({ "id": id, "body": note.body, "author": { "id": author } })
    }

    fn project(&self, call: &Call, project: &str, route: &[&str], storage: &str) -> Answer {
        let newest_first = self.pipelines.iter().enumerate().rev();
        let mut pipelines = newest_first.filter(|(_, pipeline)| pipeline.project == project);
        let file = |job: usize, path: &[&str]| {
            if self.serves_files_itself {
                self.file(job, path)
            } else {
                Answer::redirect(format!("{storage}/storage/{job}/{}", path.join("/")))
            }
        };
        match route {
            ["repository", "compare"] => {
                let range = (call.query["from"].clone(), call.query["to"].clone());
                let Some(files) = self.comparisons.get(&range) else {
                    return not_found();
                };
                Answer::json(200, json!({ "diffs": files, "compare_timeout": false }))
            }
            ["merge_requests"] => {
                assert_eq!(call.query["state"], "merged");
                let targets = self.merged_into.iter();
                let wanted = targets.filter(|branch| **branch == call.query["target_branch"]);
                Answer::json(200, wanted.map(|_| json!({ "iid": 3 })).collect())
            }
            // Of any source and any status.
            ["pipelines"] => {
                let wanted = pipelines.filter(|(_, pipeline)| {
                    pipeline.commit == call.query["sha"] && pipeline.branch == call.query["ref"]
                });
                let listed = wanted.map(|(id, found)| json!({ "id": id, "source": found.source }));
                paged(call, &listed.collect::<Vec<_>>())
            }
            ["pipelines", id, "jobs"] => paged(call, &self.jobs_of(id.parse().unwrap())),
            ["jobs", "artifacts", branch, "raw", path @ ..] => {
                match pipelines.find(|(_, found)| found.succeeded && found.branch == *branch) {
                    Some((id, found)) if found.job_name == call.query["job"] => file(id, path),
                    _ => not_found(),
                }
            }
            ["jobs", id, "artifacts", path @ ..] => file(id.parse().unwrap(), path),
            _ => not_found(),
        }
    }

    fn jobs_of(&self, pipeline: usize) -> Vec<Value> {
        if pipeline < RUNNING {
            return vec![json!({ "id": pipeline, "name": self.pipelines[pipeline].job_name })];
        }
        let jobs = self.jobs.iter().enumerate().rev();
        jobs.map(|(nth, job)| job.listed(RUNNING + nth)).collect()
    }

    fn file(&self, job: usize, path: &[&str]) -> Answer {
        let files = match job.checked_sub(RUNNING) {
            Some(nth) => &self.jobs[nth].files,
            None => &self.pipelines[job].artifacts,
        };
        let file = files.get(&path.join("/"));
        file.map_or_else(not_found, |text| Answer::bytes(200, text.clone().into()))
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
            ("CI_PIPELINE_SOURCE", "push"),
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
            .with("CI_PIPELINE_SOURCE", "merge_request_event")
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
        self.state().api.pipelines.push(Pipeline {
            project: job["CI_PROJECT_ID"].clone(),
            branch: job["CI_COMMIT_BRANCH"].clone(),
            commit: job["CI_COMMIT_SHA"].clone(),
            source: job["CI_PIPELINE_SOURCE"].clone(),
            job_name: job["CI_JOB_NAME"].clone(),
            succeeded: run.code == 0,
            artifacts,
        });
        run
    }
}
