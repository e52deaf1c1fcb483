//! Which files are reports; reading, merging and counting them once.

mod coverage;
mod names;
mod packages;
mod problems;
mod read;
mod retries;
mod search;
mod tests;
mod twins;

use anyhow::Result;

use crate::console;
use crate::model::Evidence;
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::settings::Settings;

pub fn collect(settings: &Settings, repo: &Repo, secrets: &Secrets) -> Result<Evidence> {
    let (_, search) = rayon::join(|| repo.index_names(), || search::search(settings, repo));
    let search = search?;
    let gatherer = read::Gatherer {
        repo,
        secrets,
        retries: settings.retries,
    };
    let progress = console::progress(search.candidates.len());
    let (mut evidence, findings) = gatherer.gather(&search.candidates, progress);
    let problems = problems::of(findings, search, &evidence.reports, settings);
    evidence.problems.extend(problems);
    Ok(evidence)
}
