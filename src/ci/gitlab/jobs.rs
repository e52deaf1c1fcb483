//! The jobs of a pipeline, and their artifacts.

use serde::Deserialize;

use crate::host::gitlab::Api;
use crate::http::Result;
use crate::model::{Ending, EndingSource, StepOutcome};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListedJob {
    pub id: u64,
    pub name: String,
    stage: String,
    status: String,
    allow_failure: bool,
    artifacts: Vec<ListedArtifact>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedArtifact {
    file_type: String,
}

impl ListedJob {
    /// Whether it has files under `artifacts:paths`, which later jobs get.
    pub fn hands_on_files(&self) -> bool {
        let mut artifacts = self.artifacts.iter();
        artifacts.any(|artifact| artifact.file_type == "archive")
    }
}

/// The jobs of this pipeline that come before `stage`, oldest first. Those of later stages are
/// among them too, but have not run.
pub async fn before(api: &Api, pipeline: u64, stage: &str) -> Result<Vec<ListedJob>> {
    let route = api.in_tested_project(&format!("pipelines/{pipeline}/jobs"));
    let mut jobs: Vec<ListedJob> = api.list(&route).await?;
    jobs.retain(|job| job.stage != stage && job.stage != ".post");
    jobs.sort_by_key(|job| job.id);
    Ok(jobs)
}

/// `None` where they prove nothing: a job that is allowed to fail may be a linter or the tests.
pub fn ending(jobs: &[ListedJob]) -> Option<Ending> {
    let ending = |outcome, step| {
        let source = EndingSource::JobStatus { step };
        Some(Ending { outcome, source })
    };
    let with_status = |status| jobs.iter().filter(move |job| job.status == status);
    if let Some(job) = with_status("failed").find(|job| !job.allow_failure) {
        return ending(StepOutcome::Failure, Some(job.name.clone()));
    }
    let mut unfinished = with_status("failed").chain(with_status("canceled"));
    if unfinished.next().is_some() || with_status("success").next().is_none() {
        return None;
    }
    ending(StepOutcome::Success, None)
}
