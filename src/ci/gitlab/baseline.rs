//! The baseline from the artifacts of this job's run on the target branch.
//!
//! Asking the merge request's own project, for its own branch, rules out a fork's run.

use futures::try_join;
use serde::Deserialize;

use crate::ci::interface::NoBaseline;
use crate::host::gitlab::Api;
use crate::http::{self, encoded};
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
}

#[derive(Deserialize)]
struct ListedJob {
    id: u64,
    name: String,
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
        if let Some(job) = self.job_of_base_commit().await {
            match self.open(Source::Job(job)).await {
                Err(NoBaseline::Request(_) | NoBaseline::NoArtifacts { .. }) => {}
                result => {
                    log::debug!("the baseline is that of job {job}, on the base commit");
                    return result;
                }
            }
        }
        log::debug!(
            "the baseline is that of the last successful pipeline on {}",
            self.branch
        );
        self.open(Source::LatestOfBranch).await
    }

    async fn job_of_base_commit(&self) -> Option<u64> {
        let commit = encoded(self.base_commit?);
        let branch = encoded(self.branch);
        let route = format!("pipelines?sha={commit}&ref={branch}&per_page={MAX_PIPELINES}");
        let pipelines: Vec<ListedPipeline> =
            self.api.get(&self.api.in_project(&route)).await.ok()?;
        for pipeline in pipelines {
            let route = format!("pipelines/{}/jobs", pipeline.id);
            let jobs: Vec<ListedJob> = self.api.list(&self.api.in_project(&route)).await.ok()?;
            if let Some(job) = jobs.iter().find(|job| job.name == self.job) {
                return Some(job.id);
            }
        }
        None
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
        // Compared with itself, a second pipeline for one commit would forgive everything.
        if baseline.commit.as_deref() == self.tested {
            return Err(NoBaseline::SameCommit);
        }
        Ok(baseline)
    }

    async fn download(&self, source: Source, name: &str) -> http::Result<Vec<u8>> {
        let path = paths::join(self.folder, name);
        let path = path.split('/').map(encoded).collect::<Vec<_>>().join("/");
        let route = match source {
            Source::Job(id) => format!("jobs/{id}/artifacts/{path}"),
            Source::LatestOfBranch => {
                let branch = encoded(self.branch);
                let job = encoded(self.job);
                format!("jobs/artifacts/{branch}/raw/{path}?job={job}")
            }
        };
        let route = self.api.in_project(&route);
        let request = self.api.request_with_any_token(&route)?.bulky();
        Ok(self.api.send(&request).await?.body)
    }
}
