//! GitHub Enterprise Server's REST API for `acme/shop`, and github.com's artifact service.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::stand_in::message::{Answer, Call, Comment, sha};
use crate::stand_in::server::{Api, Server};

pub const TOKEN: &str = "token-of-this-workflow-run";
pub const BOT: &str = "github-actions[bot]";
pub const REPOSITORY_ID: u64 = 1;
const ARTIFACT_SERVICE: &str = "/twirp/github.actions.results.api.v1.ArtifactService/";

#[derive(Default)]
pub struct GitHub {
    /// A comment's id is its place here.
    pub comments: Vec<Comment>,
    /// As the pull request routes list them.
    pub pulls: Vec<Value>,
    pub parents: BTreeMap<String, Vec<String>>,
    /// The changed files, by the commits on either side.
    pub changes: BTreeMap<(String, String), Vec<Value>>,
    /// An artifact's id is its place here.
    pub artifacts: Vec<Artifact>,
    /// The jobs of any run.
    pub jobs: Vec<Value>,
    /// The `workflow_run` of what is uploaded next, and its attempt.
    pub running: Value,
    /// As act and older Gitea do.
    pub takes_only_zips: bool,
}

#[derive(Clone, Default)]
pub struct Artifact {
    pub name: String,
    pub run: Value,
    /// What it was created with.
    pub options: Value,
    /// Blocks that no list has committed yet.
    blocks: Vec<u8>,
    pub archive: Vec<u8>,
    pub content_type: String,
    pub is_finalized: bool,
    pub expired: bool,
}

pub fn changed(path: &str, patch: &str) -> Value {
    json!({ "filename": path, "status": "modified", "additions": 1, "changes": 1, "patch": patch })
}

pub fn pull(head: char, base: char) -> Value {
    let repository = json!({ "id": REPOSITORY_ID, "full_name": "acme/shop" });
    json!({
        "number": 7,
        "state": "open",
        "head": { "sha": sha(head), "ref": "topic", "repo": repository },
        "base": { "sha": sha(base), "ref": "main", "repo": repository },
    })
}

fn not_found() -> Answer {
    Answer::error(404, "Not Found")
}

fn paged(call: &Call, items: &[Value], wrap: impl Fn(&[Value]) -> Value) -> Answer {
    let (page, has_more) = call.page(items, 30);
    let relation = if has_more { "next" } else { "first" };
    Answer::json(200, wrap(page)).header("link", format!(r#"<elsewhere>; rel="{relation}""#))
}

impl Api for GitHub {
    fn answer(&mut self, call: &Call, storage: &str) -> Answer {
        if let Some(id) = call.path.strip_prefix("/blob/") {
            return self.blob(call, id.parse().unwrap());
        }
        if let Some(method) = call.path.strip_prefix(ARTIFACT_SERVICE) {
            return self.artifact_service(&call.json(), method, storage);
        }
        if call.header("authorization") != format!("Bearer {TOKEN}") {
            return Answer::error(401, "Bad credentials");
        }
        match &call.path.split('/').collect::<Vec<_>>()[1..] {
            ["api", "graphql"] => {
                Answer::json(200, json!({ "data": { "viewer": { "login": BOT } } }))
            }
            ["api", "v3", "user"] => Answer::error(403, "Resource not accessible by integration"),
            ["api", "v3", "repos", "acme", "shop", route @ ..] => match route {
                ["issues", route @ ..] => self.issues(call, route),
                ["actions", route @ ..] => self.actions(call, route, storage),
                _ => self.code(call, route),
            },
            _ => not_found(),
        }
    }
}

impl GitHub {
    fn issues(&mut self, call: &Call, route: &[&str]) -> Answer {
        let body = || call.json()["body"].as_str().unwrap().to_owned();
        let listed = |(id, comment): (usize, &Comment)| match comment.author {
            "" => json!({ "id": id, "body": comment.body, "user": null }),
            login => json!({ "id": id, "body": comment.body, "user": { "login": login } }),
        };
        match (call.method.as_str(), route) {
            ("POST" | "PATCH", _) if body().chars().count() > 65_536 => {
                Answer::error(422, "Validation Failed")
            }
            ("GET", ["7", "comments"]) => {
                let comments: Vec<_> = self.comments.iter().enumerate().map(listed).collect();
                paged(call, &comments, |page| json!(page))
            }
            ("POST", ["7", "comments"]) => {
                self.comments.push(Comment {
                    author: BOT,
                    body: body(),
                });
                Answer::json(201, json!({}))
            }
            (method, ["comments", id]) => {
                let id = id.parse::<usize>().unwrap();
                let Some(comment) = self.comments.get_mut(id) else {
                    return not_found();
                };
                if method == "PATCH" {
                    comment.body = body();
                }
                Answer::json(200, listed((id, comment)))
            }
            _ => not_found(),
        }
    }

    fn code(&self, call: &Call, route: &[&str]) -> Answer {
        match route {
            ["pulls"] => {
                let wanted = self.pulls.iter().filter(|pull| {
                    let base = call.parameter("base");
                    pull["state"] == call.parameter("state").unwrap_or("open")
                        && base.is_none_or(|base| pull["base"]["ref"] == base)
                });
                Answer::json(200, wanted.cloned().collect())
            }
            // Asked of a fork, this lists the parent's too.
            ["commits", _, "pulls"] => Answer::json(200, json!(self.pulls)),
            ["pulls", "7"] => Answer::json(200, self.pulls[0].clone()),
            ["pulls", "7", "files"] => {
                let side = |name: &str| self.pulls[0][name]["sha"].as_str().unwrap().to_owned();
                let files = &self.changes[&(side("base"), side("head"))];
                paged(call, files, |page| json!(page))
            }
            ["commits", commit] if self.parents.contains_key(*commit) => {
                let parents = &self.parents[*commit];
                let files = &self.changes[&(parents[0].clone(), (*commit).into())];
                let parents: Value = parents.iter().map(|sha| json!({ "sha": sha })).collect();
                let commit = |page: &[Value]| json!({ "parents": parents, "files": page });
                paged(call, &files[..files.len().min(3_000)], commit)
            }
            ["compare", range] => {
                let (base, head) = range.split_once("...").unwrap();
                let Some(files) = self.changes.get(&(base.into(), head.into())) else {
                    return not_found();
                };
                let files = &files[..files.len().min(300)];
                let comparison = json!({ "merge_base_commit": { "sha": base }, "files": files });
                Answer::json(200, comparison)
            }
            _ => not_found(),
        }
    }

    fn actions(&self, call: &Call, route: &[&str], storage: &str) -> Answer {
        match route {
            ["artifacts"] => {
                let name = call.parameter("name");
                let wanted = self.artifacts.iter().enumerate().filter(|(_, artifact)| {
                    artifact.is_finalized && name.is_none_or(|name| artifact.name == name)
                });
                let listed = wanted.rev().map(|(id, artifact)| {
                    json!({
                        "id": id,
                        "name": artifact.name,
                        "expired": artifact.expired,
                        "size_in_bytes": artifact.archive.len(),
                        "created_at": format!("2025-01-15T10:{id:02}:00Z"),
                        "workflow_run": artifact.run,
                    })
                });
                let listed: Vec<_> = listed.collect();
                paged(call, &listed, |page| json!({ "artifacts": page }))
            }
            ["artifacts", id, "zip"] => Answer::redirect(signed(storage, id)),
            ["jobs", id] => {
                let id = id.parse::<u64>().unwrap();
                let job = self.jobs.iter().find(|job| job["id"] == id);
                job.map_or_else(not_found, |job| Answer::json(200, job.clone()))
            }
            ["runs", _, "jobs"] => paged(call, &self.jobs, |page| json!({ "jobs": page })),
            _ => not_found(),
        }
    }

    fn artifact_service(&mut self, body: &Value, method: &str, storage: &str) -> Answer {
        assert_eq!(body["workflow_run_backend_id"], "run");
        assert_eq!(body["workflow_job_run_backend_id"], "job");
        let refuse = |status, message: &str| Answer::json(status, json!({ "msg": message }));
        let namesake = self
            .artifacts
            .iter()
            .position(|artifact| artifact.name == body["name"] && artifact.run == self.running);
        if method == "FinalizeArtifact" {
            let id = namesake.unwrap();
            assert_eq!(body["size"], self.artifacts[id].archive.len().to_string());
            self.artifacts[id].is_finalized = true;
            return Answer::json(200, json!({ "ok": true, "artifact_id": id.to_string() }));
        }
        if namesake.is_some() {
            return refuse(409, "an artifact with this name already exists");
        }
        if self.takes_only_zips && body.get("mime_type").is_some() {
            return refuse(400, "unknown field mime_type");
        }
        self.artifacts.push(Artifact {
            name: body["name"].as_str().unwrap().into(),
            run: self.running.clone(),
            options: body.clone(),
            ..Artifact::default()
        });
        let address = signed(storage, self.artifacts.len() - 1);
        Answer::json(200, json!({ "ok": true, "signed_upload_url": address }))
    }

    fn blob(&mut self, call: &Call, id: usize) -> Answer {
        if call.headers.contains_key("authorization") {
            return Answer::error(400, "a token reached the storage");
        }
        let artifact = &mut self.artifacts[id];
        match call.parameter("comp") {
            Some("block") => artifact.blocks.extend(&call.body),
            Some(_) => {
                artifact.archive = std::mem::take(&mut artifact.blocks);
                artifact.content_type = call.header("x-ms-blob-content-type").into();
            }
            None => return Answer::bytes(200, artifact.archive.clone()),
        }
        Answer::bytes(201, Vec::new())
    }
}

fn signed(storage: &str, id: impl std::fmt::Display) -> String {
    format!("{storage}/blob/{id}?sig=signature-of-the-address")
}

impl Server<GitHub> {
    /// `merge` merges `head` into `base`, which has not moved since `head` left it.
    pub fn merge(&self, merge: char, head: char, base: char, files: Vec<Value>) {
        let parents = vec![sha(base), sha(head)];
        self.state().api.parents.insert(sha(merge), parents);
        self.change(base, merge, files);
        self.change(head, merge, Vec::new());
    }

    pub fn change(&self, from: char, to: char, files: Vec<Value>) {
        self.state().api.changes.insert((sha(from), sha(to)), files);
    }

    pub fn comments(&self) -> Vec<String> {
        let comments = self.state().api.comments.clone();
        let own = comments.into_iter().filter(|comment| comment.author == BOT);
        own.map(|comment| comment.body).collect()
    }

    /// The finished artifacts whose name starts so.
    pub fn artifacts(&self, prefix: &str) -> Vec<Artifact> {
        let mut artifacts = self.state().api.artifacts.clone();
        artifacts.retain(|artifact| artifact.is_finalized && artifact.name.starts_with(prefix));
        artifacts
    }
}
