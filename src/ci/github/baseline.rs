//! The baseline as a workflow artifact: saved on a branch, fetched on its pull requests.
//!
//! Its name is made of the key and the branch, so one request lists that job's baselines. A name
//! proves nothing, though: a fork's pull request can upload any, from a branch that it calls
//! `main`. So what GitHub itself says of the uploading run decides which ones count.

use std::path::Path;

use futures::join;
use reqwest::Method;
use serde::Deserialize;

use super::{archive, artifact};
use crate::ci::interface::{NoBaseline, NotStored};
use crate::host::fingerprint;
use crate::host::github::{Api, Pages};
use crate::http::{self, Error};
use crate::stored::names::{EVIDENCE, RESULTS};
use crate::stored::{Baseline, MAX_FILE_BYTES};

const MAX_ARCHIVE_BYTES: usize = 64 << 20;
const MAX_PAGES: usize = 3;
const NAME_PREFIX: &str = "debrief-baseline-";

pub struct Search<'a> {
    pub key: &'a str,
    pub branch: &'a str,
    /// Never the baseline's commit: a rerun compared with itself would find no failure new.
    pub tested: &'a str,
    /// The newest run that counts. A rerun on the base branch must not be compared with later runs.
    pub last_run: u64,
}

#[derive(Deserialize)]
struct Page {
    artifacts: Vec<Artifact>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Artifact {
    id: u64,
    name: String,
    expired: bool,
    size_in_bytes: usize,
    created_at: Option<String>,
    workflow_run: Option<Run>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Run {
    id: u64,
    repository_id: Option<u64>,
    head_repository_id: Option<u64>,
    head_branch: String,
    head_sha: String,
}

/// The greatest is taken. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_available: bool,
    is_of_base_commit: bool,
    /// A rerun of an old commit makes a new artifact, but keeps its run's id.
    run: Option<u64>,
    created_at: Option<String>,
    id: u64,
}

impl Artifact {
    fn commit(&self) -> Option<&str> {
        Some(&self.workflow_run.as_ref()?.head_sha)
    }

    fn rank(&self, base_commit: Option<&str>) -> Rank {
        Rank {
            is_available: !self.expired,
            is_of_base_commit: self.commit() == base_commit,
            run: self.workflow_run.as_ref().map(|run| run.id),
            created_at: self.created_at.clone(),
            id: self.id,
        }
    }
}

/// The branch is in the name, so that busy topic branches do not bury the base branch's.
fn artifact_name(key: &str, branch: &str) -> String {
    NAME_PREFIX.to_owned() + &fingerprint(&format!("{key}\n{branch}"))
}

fn advised(error: Error) -> NoBaseline {
    let fix = "give the job actions: read under permissions";
    error.advised(fix).into()
}

impl Search<'_> {
    /// That of the commit which the change is based on, else the newest.
    pub async fn fetch(
        &self,
        api: &Api,
        base_commit: impl Future<Output = Option<String>>,
    ) -> Result<Baseline, NoBaseline> {
        let Some(artifact) = self.choose(api, base_commit).await.map_err(advised)? else {
            return Err(self.why_there_is_none(api).await);
        };
        let commit = artifact.commit().unwrap_or_default();
        log::debug!("the baseline is artifact {}, of {commit}", artifact.id);
        let archive = self.download(api, &artifact).await?;
        let unpack =
            |name| archive::unpack(&archive, name, MAX_FILE_BYTES).map_err(NoBaseline::Archive);
        let mut baseline = Baseline::parse(&unpack(EVIDENCE)?, &unpack(RESULTS)?)?;
        baseline.commit = Some(commit.into());
        Ok(baseline)
    }

    async fn choose(
        &self,
        api: &Api,
        base_commit: impl Future<Output = Option<String>>,
    ) -> http::Result<Option<Artifact>> {
        let name = artifact_name(self.key, self.branch);
        let mut pages = api.pages(&format!("actions/artifacts?name={name}"), MAX_PAGES);
        let (first_page, base_commit) = join!(self.next_trusted(&mut pages), base_commit);
        let base_commit = base_commit.as_deref();
        let is_ideal = |artifact: &Artifact| !artifact.expired && artifact.commit() == base_commit;
        let mut found = first_page?.unwrap_or_default();
        while !found.iter().any(is_ideal)
            && let Some(more) = self.next_trusted(&mut pages).await?
        {
            found.extend(more);
        }
        log::debug!(
            "{} has {} usable baselines under the key {:?}; the base commit is {}",
            self.branch,
            found.len(),
            self.key,
            base_commit.unwrap_or("unknown"),
        );
        Ok(found
            .into_iter()
            .max_by_key(|artifact| artifact.rank(base_commit)))
    }

    async fn why_there_is_none(&self, api: &Api) -> NoBaseline {
        let branch = self.branch.into();
        let newest = api.pages("actions/artifacts", 1).next::<Page>().await;
        let is_baseline =
            |artifact: &Artifact| artifact.name.starts_with(NAME_PREFIX) && self.trusts(artifact);
        match newest {
            Ok(Some(page)) if page.artifacts.iter().any(is_baseline) => {
                let key = self.key.into();
                NoBaseline::OtherKeys { branch, key }
            }
            _ => NoBaseline::NeverSaved { branch },
        }
    }

    async fn next_trusted(&self, pages: &mut Pages<'_>) -> http::Result<Option<Vec<Artifact>>> {
        let Some(Page { mut artifacts }) = pages.next().await? else {
            return Ok(None);
        };
        let name = artifact_name(self.key, self.branch);
        artifacts.retain(|artifact| artifact.name == name && self.trusts(artifact));
        Ok(Some(artifacts))
    }

    fn trusts(&self, artifact: &Artifact) -> bool {
        let Some(run) = &artifact.workflow_run else {
            return false;
        };
        let is_own = run.repository_id.is_some() && run.head_repository_id == run.repository_id;
        is_own
            && run.head_branch == self.branch
            && run.head_sha != self.tested
            && run.id <= self.last_run
    }

    async fn download(&self, api: &Api, artifact: &Artifact) -> Result<Vec<u8>, NoBaseline> {
        let expired = NoBaseline::Expired {
            branch: self.branch.into(),
        };
        if artifact.expired {
            return Err(expired);
        }
        if artifact.size_in_bytes > MAX_ARCHIVE_BYTES {
            return Err(advised(Error::TooLarge(MAX_ARCHIVE_BYTES)));
        }
        let route = format!("actions/artifacts/{}/zip", artifact.id);
        match api.send(&api.request(Method::GET, &route).bulky()).await {
            Ok(reply) => Ok(reply.body),
            Err(error) if error.has_status(410) => Err(expired),
            Err(error) => Err(advised(error)),
        }
    }
}

pub async fn save(
    service: &artifact::Service,
    key: &str,
    branch: &str,
    folder: &Path,
) -> Result<(), NotStored> {
    let archive = archive::pack(folder, &[EVIDENCE, RESULTS])?;
    let name = artifact_name(key, branch);
    log::debug!("saving the baseline of {branch} as {name}");
    let fix = "on a server with no artifact service, keep the output folder yourself and pass it \
               as baseline";
    let uploaded = service.upload_zip(&name, &archive).await;
    uploaded.map_err(|error| artifact::not_stored(error, fix))
}
