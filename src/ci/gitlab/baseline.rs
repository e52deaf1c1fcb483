//! The baseline from the artifacts of this job's run on the target branch.
//!
//! Asking the merge request's own project, for its own branch, rules out a fork's run.
//! GitLab keeps the artifacts of every run, though, and one commit can have many: that of its push,
//! and one for each night since. So the push is tried first, and a run that erred is passed over.

use futures::try_join;
use serde::Deserialize;

use super::jobs::ListedJob;
use crate::ci::interface::NoBaseline;
use crate::host::gitlab::Api;
use crate::http::{self, encoded};
use crate::model::Status;
use crate::paths;
use crate::stored::Baseline;
use crate::stored::names::{EVIDENCE, RESULTS};

const MAX_PIPELINES: usize = 3;

pub struct Search<'a> {
    pub api: &'a Api,
    pub job: &'a str,
    pub branch: &'a str,
    /// The commit that the change is based on.
    pub base_commit: Option<&'a str>,
    pub tested: Option<&'a str>,
    /// The output folder, within the artifacts.
    pub folder: &'a str,
    /// The fix for a token that is refused.
    pub if_refused: &'static str,
}

#[derive(Deserialize)]
struct ListedPipeline {
    id: u64,
    source: Option<String>,
}

/// Whose artifacts to ask for.
#[derive(Clone, Copy)]
enum Source {
    Job(u64),
    /// Sees only successful pipelines, but is open to the job's own token.
    LatestOfBranch,
}

impl Search<'_> {
    pub async fn fetch(&self) -> Result<Baseline, NoBaseline> {
        let pipelines = self.pipelines_of_base_commit().await.unwrap_or_default();
        let mut is_job_absent = !pipelines.is_empty();
        for pipeline in pipelines.iter().take(MAX_PIPELINES) {
            let route = self
                .api
                .in_project(&format!("pipelines/{}/jobs", pipeline.id));
            let Ok(jobs) = self.api.list::<ListedJob>(&route).await else {
                is_job_absent = false;
                break;
            };
            let Some(job) = jobs.iter().find(|job| job.name == self.job) else {
                continue;
            };
            is_job_absent = false;
            match self.open(Source::Job(job.id)).await {
                Ok(baseline) => {
                    log::debug!("the baseline is that of job {}, on the base commit", job.id);
                    return Ok(baseline);
                }
                Err(why) => log::debug!("job {} gives no baseline: {why}", job.id),
            }
        }
        log::debug!(
            "the baseline is that of the last successful pipeline on {}",
            self.branch
        );
        match self.open(Source::LatestOfBranch).await {
            Err(NoBaseline::NoArtifacts { branch }) if is_job_absent => {
                let job = self.job.into();
                Err(NoBaseline::OtherJobs { branch, job })
            }
            result => result,
        }
    }

    /// Those of a push first, and otherwise the newest.
    async fn pipelines_of_base_commit(&self) -> Option<Vec<ListedPipeline>> {
        let commit = encoded(self.base_commit?);
        let branch = encoded(self.branch);
        let route = format!("pipelines?sha={commit}&ref={branch}&per_page=100");
        let mut pipelines: Vec<ListedPipeline> =
            self.api.get(&self.api.in_project(&route)).await.ok()?;
        pipelines.sort_by_key(|pipeline| pipeline.source.as_deref() != Some("push"));
        Some(pipelines)
    }

    async fn open(&self, source: Source) -> Result<Baseline, NoBaseline> {
        let files = try_join!(
            self.download(source, EVIDENCE),
            self.download(source, RESULTS)
        );
        let (evidence, results) = match files {
            Err(error) if error.has_status(404) => {
                let branch = self.branch.into();
                return Err(NoBaseline::NoArtifacts { branch });
            }
            files => files.map_err(|error| error.advised(self.if_refused))?,
        };
        let baseline = Baseline::parse(&evidence, &results)?;
        if baseline.status == Some(Status::Error) {
            let branch = self.branch.into();
            return Err(NoBaseline::Erred { branch });
        }
        // Compared with itself, a second pipeline for one commit would forgive everything.
        if baseline.commit.as_deref() == self.tested {
            return Err(NoBaseline::SameCommit);
        }
        Ok(baseline)
    }

    async fn download(&self, source: Source, name: &str) -> http::Result<Vec<u8>> {
        let path = paths::join(self.folder, name);
        let path = paths::encoded(&path);
        let route = match source {
            Source::Job(id) => format!("jobs/{id}/artifacts/{path}"),
            Source::LatestOfBranch => {
                let branch = encoded(self.branch);
                let job = encoded(self.job);
                format!("jobs/artifacts/{branch}/raw/{path}?job={job}")
            }
        };
        self.api.download(&self.api.in_project(&route)).await
    }
}
