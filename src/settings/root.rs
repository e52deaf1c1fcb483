//! The root, where none is named.

use std::path::{Path, PathBuf};

use crate::env::Env;
use crate::{paths, repo};

/// The work tree around `here`, else the tested commit's below it, else `here`.
pub fn default_root(here: &Path, env: &Env) -> PathBuf {
    match paths::work_tree(here) {
        Some(work_tree) => work_tree.into(),
        None => tested_checkout(here, env).unwrap_or_else(|| here.into()),
    }
}

fn tested_checkout(here: &Path, env: &Env) -> Option<PathBuf> {
    let commit = env.get("GITHUB_SHA").or(env.get("CI_COMMIT_SHA"))?;
    repo::checkout_below(here, &[commit])
        .or_else(|| repo::checkout_below(here, &[&pull_request_head(env)?]))
}

/// `GITHUB_SHA` is a pull request's merge, and a job may check out its head instead.
fn pull_request_head(env: &Env) -> Option<String> {
    // Under `pull_request_target` that would be a fork's code, and its settings file.
    if env.get("GITHUB_EVENT_NAME") != Some("pull_request") {
        return None;
    }
    let event = env.github_event()?;
    Some(event.pointer("/pull_request/head/sha")?.as_str()?.into())
}
