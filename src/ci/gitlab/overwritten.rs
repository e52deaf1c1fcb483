//! Notices test reports that the runner overwrote.
//!
//! A job gets the artifacts of all earlier ones in one tree. If `test 1/2` and `test 2/2` both keep
//! a `junit.xml`, only one arrives, and it may be the green one. No route lists a job's files on
//! every version of GitLab, so each job is asked for the reports that did arrive.

use std::collections::{BTreeMap, BTreeSet};

use futures::stream::{self, StreamExt};

use super::jobs::ListedJob;
use crate::host::gitlab::Api;
use crate::host::sha256;
use crate::model::Problem;
use crate::paths;

const MAX_REQUESTS: usize = 200;
const REQUESTS_AT_ONCE: usize = 10;

/// `reports` are paths within the artifacts.
pub async fn find(api: &Api, jobs: &[ListedJob], reports: &[String]) -> Vec<Problem> {
    let jobs: Vec<_> = jobs.iter().filter(|job| job.hands_on_files()).collect();
    if jobs.len() < 2 {
        return Vec::new();
    }
    let names: Vec<_> = jobs.iter().map(|job| slug(&job.name)).collect();
    let suspects = likeliest_first(reports, &names);
    let questions = suspects
        .into_iter()
        .flat_map(|path| jobs.iter().map(move |job| (path, *job)))
        .take(MAX_REQUESTS);
    let ask = async |(path, job): (_, &ListedJob)| {
        let route = format!("jobs/{}/artifacts/{}", job.id, paths::encoded(path));
        let content = api.download(&api.in_tested_project(&route)).await.ok()?;
        Some((path, job.name.clone(), sha256(&content)))
    };
    let answers = stream::iter(questions).map(ask).buffered(REQUESTS_AT_ONCE);
    let mut copies = BTreeMap::<&str, Copies>::new();
    for (path, job, hash) in answers.collect::<Vec<_>>().await.into_iter().flatten() {
        let copies = copies.entry(path).or_default();
        copies.jobs.push(job);
        copies.hashes.insert(hash);
    }
    copies
        .into_iter()
        // A job that only hands a file on loses nothing.
        .filter(|(_, copies)| copies.hashes.len() > 1)
        .map(|(path, copies)| Problem::Overwritten {
            path: path.into(),
            jobs: copies.jobs,
        })
        .collect()
}

#[derive(Default)]
struct Copies {
    jobs: Vec<String>,
    hashes: BTreeSet<String>,
}

/// As in `CI_JOB_NAME_SLUG`.
fn slug(name: &str) -> String {
    let dashed = name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    dashed.trim_matches('-').to_lowercase()
}

/// Reports whose paths differ only in their jobs' names are safe. One among many in its folder, such
/// as Maven's report of a class, is less likely to be shared than a lone `junit.xml`.
fn likeliest_first<'a>(reports: &'a [String], jobs: &[String]) -> Vec<&'a str> {
    let mut by_pattern = BTreeMap::<String, Vec<&str>>::new();
    for path in reports {
        let named = jobs.iter().filter(|job| path.contains(*job));
        let pattern = match named.max_by_key(|job| job.len()) {
            Some(job) => path.replace(job, "*"),
            None => path.clone(),
        };
        by_pattern.entry(pattern).or_default().push(path);
    }
    let mut by_folder = BTreeMap::<&str, Vec<&str>>::new();
    for alike in by_pattern.values() {
        if let [path] = alike[..] {
            let folder = paths::split(path).0;
            by_folder.entry(folder).or_default().push(path);
        }
    }
    let mut folders: Vec<_> = by_folder.into_values().collect();
    folders.sort_by_key(Vec::len);
    folders.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_report_is_asked_for_first_and_a_jobs_own_never() {
        let reports = [
            "api/TEST-A.xml",
            "api/TEST-B.xml",
            "build/junit.xml",
            "reports/test-1-2/junit.xml",
            "reports/test-2-2/junit.xml",
        ];
        let jobs = ["build", "Test 1/2", "Test 2/2"].map(slug);
        assert_eq!(
            likeliest_first(&reports.map(String::from), &jobs),
            ["build/junit.xml", "api/TEST-A.xml", "api/TEST-B.xml"]
        );
    }
}
