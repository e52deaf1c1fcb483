//! A job's default key. Baselines are stored under it, so a job's key must never change.
//!
//! It is `CI / test (Linux, 3.12)`: the workflow, the job, its system and its matrix leg. In a
//! reusable workflow those are the same for every caller, and only the API's name for the job,
//! `api (arm) / test`, tells them apart. There the key is `CI / api (arm) / test (Linux, 3.12)`.

use std::path::Path;

use serde_json::Value;

use super::jobs::{self, Context};
use super::workflow::{self, Workflow};
use crate::ci::interface::{Key, UnknownCaller};
use crate::env::Env;
use crate::host::github::Api;

const SEPARATOR: &str = " / ";

pub async fn find(env: &Env, api: &Api, checkout: &Path) -> Key {
    let plain = Key::new(&name(env, None));
    let defined_in = Context::read(env).workflow_ref;
    let is_called = match defined_in.as_deref().zip(env.get("GITHUB_WORKFLOW_REF")) {
        Some((defined_in, started)) if defined_in == started => return plain,
        Some(_) => true,
        None if may_be_called(env, checkout) => false,
        None => return plain,
    };
    match jobs::own(api, env).await {
        Ok(job) => match job.name.rsplit_once(SEPARATOR) {
            Some((caller, _)) => Key::new(&name(env, Some(caller))),
            // A long name is cut short.
            None if is_called => Key::new(&name(env, Some(&job.name))),
            None => plain,
        },
        Err(error) if is_called => {
            let fix = "give the job actions: read under permissions, or set key";
            Key {
                doubt: Some(UnknownCaller(error.advised(fix))),
                ..plain
            }
        }
        Err(_) => plain,
    }
}

/// Guesses from the workflow file whether this job is in a reusable workflow, for a runner that
/// does not say. A job whose own name may hold the separator is taken not to be.
fn may_be_called(env: &Env, checkout: &Path) -> bool {
    let path = workflow::own_path(env, checkout);
    let Some(workflow) = path.as_deref().and_then(Workflow::read) else {
        return false;
    };
    let own_name = workflow
        .job_name(env.text("GITHUB_JOB"))
        .unwrap_or_default();
    workflow.calls().next().is_some() && !own_name.contains(SEPARATOR) && !own_name.contains("${{")
}

pub fn name(env: &Env, caller: Option<&str>) -> String {
    let mut path = vec![env.text("GITHUB_WORKFLOW")];
    path.extend(caller);
    path.push(env.text("GITHUB_JOB"));
    let mut leg = Vec::from_iter(env.get("RUNNER_OS").map(str::to_owned));
    leg.extend(matrix_values(env.text("INPUT_MATRIX")));
    format!("{} ({})", path.join(SEPARATOR), leg.join(", "))
}

/// In order of their names.
fn matrix_values(json: &str) -> Vec<String> {
    let Ok(Value::Object(matrix)) = serde_json::from_str(json) else {
        return Vec::new();
    };
    matrix
        .into_values()
        .map(|value| match value {
            Value::String(text) => text,
            other => other.to_string(),
        })
        .collect()
}
