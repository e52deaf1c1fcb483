//! The baseline as a workflow artifact: saved on a branch, fetched on its pull requests.

use std::io::{self, Cursor};
use std::path::Path;

use http::Method;
use serde::Deserialize;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::api::Api;
use super::upload;
use crate::env::Env;
use crate::files;
use crate::forge::fingerprint;
use crate::forge::http::{Error, Http, Result};
use crate::stored::names::{EVIDENCE, RESULTS};
use crate::stored::{Baseline, MAX_FILE_BYTES};

const MAX_ARCHIVE_BYTES: usize = 64 << 20;
const MAX_PAGES: usize = 3;

pub struct Wish<'a> {
    pub key: &'a str,
    pub branch: &'a str,
    /// The commit that the change is based on.
    pub commit: Option<&'a str>,
    /// The tested commit: compared with itself, a rerun would forgive everything.
    pub not_of: Option<&'a str>,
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
    workflow_run: Option<Origin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin {
    repository_id: Option<u64>,
    head_repository_id: Option<u64>,
    head_branch: Option<String>,
    head_sha: Option<String>,
}

/// The branch is in the name, so that busy topic branches do not bury the base branch's.
fn artifact_name(key: &str, branch: &str) -> String {
    format!(
        "debrief-baseline-{}",
        fingerprint(&format!("{key}\n{branch}"))
    )
}

pub fn fetch(api: &Api, wish: &Wish) -> std::result::Result<Baseline, String> {
    let explained = |error: Error| error.explained("give the job actions: read under permissions");
    let artifact = choose(api, wish)
        .map_err(explained)?
        .ok_or_else(|| format!("no run on {} has saved one for this job yet", wish.branch))?;
    let expired = || {
        format!(
            "the last one of {} has expired; a new run there saves another",
            wish.branch
        )
    };
    if artifact.expired {
        return Err(expired());
    }
    if artifact.size_in_bytes > MAX_ARCHIVE_BYTES {
        return Err(files::past(MAX_ARCHIVE_BYTES).to_string());
    }
    let download = api
        .in_repository(
            Method::GET,
            &format!("actions/artifacts/{}/zip", artifact.id),
        )
        .and_then(|request| api.http.send(&request.bulky()));
    let archive = download
        .map_err(|error| {
            if error.is(&[410]) {
                expired()
            } else {
                explained(error)
            }
        })?
        .body;
    let [evidence, results] =
        unpack(&archive).map_err(|error| format!("its archive cannot be opened: {error}"))?;
    let mut baseline = Baseline::parse(&evidence, &results).map_err(|error| error.to_string())?;
    baseline.commit = artifact
        .workflow_run
        .and_then(|run| run.head_sha)
        .or(baseline.commit);
    Ok(baseline)
}

/// That of the wished commit, else the newest.
fn choose(api: &Api, wish: &Wish) -> Result<Option<Artifact>> {
    let name = artifact_name(wish.key, wish.branch);
    // A fork's pull request can upload any name, from a branch that it calls `main`.
    let is_trusted = |run: &Origin| {
        let is_own = run.repository_id.is_some() && run.head_repository_id == run.repository_id;
        is_own
            && run.head_branch.as_deref() == Some(wish.branch)
            && run.head_sha.as_deref() != wish.not_of
    };
    let is_wished = |artifact: &Artifact| {
        !artifact.expired
            && artifact
                .workflow_run
                .as_ref()
                .is_some_and(|run| run.head_sha.as_deref() == wish.commit)
    };
    let mut found = Vec::new();
    for page in api
        .pages::<Page>(&format!("actions/artifacts?name={name}"))
        .take(MAX_PAGES)
    {
        found.extend(page?.artifacts.into_iter().filter(|artifact| {
            artifact.name == name && artifact.workflow_run.as_ref().is_some_and(is_trusted)
        }));
        if found.iter().any(is_wished) {
            break;
        }
    }
    Ok(found.into_iter().max_by_key(|artifact| {
        (
            is_wished(artifact),
            !artifact.expired,
            artifact.created_at.clone(),
            artifact.id,
        )
    }))
}

/// Nothing is written to disk, and no size that the archive claims is believed.
fn unpack(archive: &[u8]) -> io::Result<[Vec<u8>; 2]> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let mut read = |name| files::read_all(archive.by_name(name)?, 0, MAX_FILE_BYTES);
    Ok([read(EVIDENCE)?, read(RESULTS)?])
}

/// Does nothing in a `run:` step, which gets no credentials for artifacts.
pub fn save(http: &Http, env: &Env, key: &str, branch: &str, output: &Path) -> Result<()> {
    let Some(service) = upload::Service::of(http, env) else {
        return Ok(());
    };
    let archive = pack(output).map_err(|error| Error::Other(error.to_string()))?;
    service.upload(&artifact_name(key, branch), &archive)
}

fn pack(output: &Path) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for name in [EVIDENCE, RESULTS] {
        archive.start_file(
            name,
            SimpleFileOptions::default().compression_level(Some(2)),
        )?;
        io::copy(&mut std::fs::File::open(output.join(name))?, &mut archive)?;
    }
    Ok(archive.finish()?.into_inner())
}
