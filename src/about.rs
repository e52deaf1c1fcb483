//! Gathers the facts about a run that its outputs show and no stage needs.

use anyhow::{Context, Result};

use crate::env::Env;
use crate::paths;
use crate::platform::Job;
use crate::repo::Repo;
use crate::settings::Settings;
use crate::view::About;

pub fn about(settings: &Settings, env: &Env, repo: &Repo, job: Option<&Job>) -> Result<About> {
    let folder_name = || {
        settings
            .root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    };
    let project = settings.project.clone().or_else(|| job?.project.clone());
    let test_root = settings
        .test_root
        .as_ref()
        .map(|folder| paths::relative(&settings.root, &paths::real(&settings.here.join(folder))));
    let output = settings
        .output
        .strip_prefix(&settings.here)
        .unwrap_or(&settings.output);
    Ok(About {
        title: settings.title.clone(),
        project: project.unwrap_or_else(folder_name),
        time: now(env)?,
        commit: job
            .and_then(|job| job.commit.clone())
            .or_else(|| repo.head_commit()),
        test_root: test_root.unwrap_or_default(),
        root_in_work_tree: repo.path_in_work_tree(),
        output: output.to_string_lossy().into(),
        lists_passing: settings.include_passing,
        has_page: settings.html,
        quotes_failures: settings.html || settings.debug,
        key: job.map(|job| job.key.clone()),
        run_url: job.and_then(|job| job.url.clone()),
        files_url: job.and_then(|job| job.files_url.clone()),
    })
}

fn now(env: &Env) -> Result<jiff::Timestamp> {
    let Some(seconds) = env.get("SOURCE_DATE_EPOCH") else {
        return Ok(jiff::Timestamp::now());
    };
    let seconds = seconds.parse().ok();
    seconds
        .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok())
        .context("SOURCE_DATE_EPOCH takes the seconds since 1970")
}
