//! A job's default key. Baselines are stored under it, so a job's key must never change.

use serde_json::Value;

use crate::env::Env;

/// `CI / test (Linux, 3.12)`: the same on the base branch and on a pull request.
pub fn of_job(env: &Env) -> String {
    let mut leg = Vec::from_iter(env.get("RUNNER_OS").map(str::to_owned));
    leg.extend(matrix_values(env.text("INPUT_MATRIX")));
    let workflow = env.text("GITHUB_WORKFLOW");
    let job = env.text("GITHUB_JOB");
    format!("{workflow} / {job} ({})", leg.join(", "))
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
