//! The other jobs of this pipeline.

use serde::Deserialize;

use crate::host::gitlab::Api;
use crate::http::Result;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedJob {
    status: String,
    stage: String,
    allow_failure: bool,
}

/// Whether a job of an earlier stage failed, and was not allowed to.
pub async fn has_failed(api: &Api, pipeline: u64) -> Result<bool> {
    let route = api.in_tested_project(&format!("pipelines/{pipeline}/jobs?scope=failed"));
    let jobs: Vec<ListedJob> = api.list(&route).await?;
    Ok(jobs
        .iter()
        .any(|job| job.status == "failed" && !job.allow_failure && job.stage != ".post"))
}
