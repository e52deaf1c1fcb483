//! What the API knows of this job and no variable tells: its full name and its steps.

use serde::Deserialize;

use crate::env::Env;
use crate::host::github::Api;
use crate::http::{Error, Result};

/// A run has 256 jobs for each matrix.
const MAX_PAGES: usize = 10;

/// The action's `job-context` input. Older servers and `run:` steps have neither field.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Context {
    check_run_id: Option<u64>,
    /// The file that defines this job.
    pub workflow_ref: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    jobs: Vec<ListedJob>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListedJob {
    pub name: String,
    status: String,
    runner_name: Option<String>,
    steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step {
    name: String,
    conclusion: Option<String>,
}

impl Context {
    pub fn read(env: &Env) -> Self {
        serde_json::from_str(env.text("INPUT_JOB-CONTEXT")).unwrap_or_default()
    }
}

impl ListedJob {
    pub fn failed_step(self) -> Option<String> {
        let mut steps = self.steps.into_iter();
        let failed = steps.find(|step| step.conclusion.as_deref() == Some("failure"))?;
        Some(failed.name)
    }
}

pub async fn own(api: &Api, env: &Env) -> Result<ListedJob> {
    if let Some(id) = Context::read(env).check_run_id {
        return api.get(&format!("actions/jobs/{id}")).await;
    }
    // A runner works on one job at a time.
    let mut jobs = of_run(api, env.text("GITHUB_RUN_ID")).await?;
    jobs.retain(|job| {
        job.status == "in_progress" && job.runner_name.as_deref() == env.get("RUNNER_NAME")
    });
    match <[_; 1]>::try_from(jobs) {
        Ok([job]) => Ok(job),
        Err(_) => Err(Error::Unexpected("this job cannot be told among the run's")),
    }
}

pub async fn of_run(api: &Api, run: &str) -> Result<Vec<ListedJob>> {
    let mut pages = api.pages(&format!("actions/runs/{run}/jobs"), MAX_PAGES);
    let mut jobs = Vec::new();
    while let Some(page) = pages.next::<Page>().await? {
        jobs.extend(page.jobs);
    }
    Ok(jobs)
}
