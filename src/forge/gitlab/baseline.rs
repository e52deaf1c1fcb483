//! The baseline from the artifacts of this job's run on the target branch.

use serde::Deserialize;

use super::api::Api;
use crate::forge::http::{Error, Result, encoded};
use crate::paths;
use crate::stored::Baseline;
use crate::stored::names::{EVIDENCE, RESULTS};

const MAX_PIPELINES: usize = 3;

pub struct Wish<'a> {
    pub job: &'a str,
    pub branch: &'a str,
    /// The commit that the change is based on.
    pub commit: Option<&'a str>,
    /// The output folder, within the artifacts.
    pub folder: &'a str,
}

/// A pipeline or a job.
#[derive(Deserialize)]
struct Listed {
    id: u64,
    name: Option<String>,
}

pub fn fetch(api: &Api, wish: &Wish) -> std::result::Result<Baseline, String> {
    let project = &api.project;
    let files = |route: &dyn Fn(&str) -> String| {
        let download = |name| {
            let path: Vec<_> = paths::join(wish.folder, name)
                .split('/')
                .map(encoded)
                .collect();
            Ok(api
                .http
                .send(&api.modest_request(&route(&path.join("/")))?.bulky())?
                .body)
        };
        Result::Ok((download(EVIDENCE)?, download(RESULTS)?))
    };
    let of_commit = job_of_commit(api, wish)
        .and_then(|job| files(&|path| format!("{project}/jobs/{job}/artifacts/{path}")).ok());
    // This route sees only successful pipelines, but is open to the job's own token.
    let of_branch = || {
        files(&|path| {
            format!(
                "{project}/jobs/artifacts/{}/raw/{path}?job={}",
                encoded(wish.branch),
                encoded(wish.job)
            )
        })
    };
    let (evidence, results) = of_commit
        .map_or_else(of_branch, Ok)
        .map_err(|error: Error| match error.is(&[404]) {
            true => format!(
                "no pipeline on {} has this job's artifacts yet, or they have expired",
                wish.branch
            ),
            false => error.explained(super::NEEDS_TOKEN),
        })?;
    Baseline::parse(&evidence, &results).map_err(|error| error.to_string())
}

/// Asking the merge request's own project, for its own branch, rules out a fork's run.
fn job_of_commit(api: &Api, wish: &Wish) -> Option<u64> {
    let query = format!(
        "sha={}&ref={}&per_page={MAX_PIPELINES}",
        encoded(wish.commit?),
        encoded(wish.branch)
    );
    let pipelines: Vec<Listed> = api
        .get(&format!("{}/pipelines?{query}", api.project))
        .ok()?;
    pipelines.iter().take(MAX_PIPELINES).find_map(|pipeline| {
        let jobs = api
            .list::<Listed>(&format!("{}/pipelines/{}/jobs", api.project, pipeline.id))
            .ok()?;
        jobs.into_iter()
            .find(|job| job.name.as_deref() == Some(wish.job))
            .map(|job| job.id)
    })
}
