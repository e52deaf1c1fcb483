//! Which files are reports; reading, merging and counting them once.
//!
//! ```text
//! search -> read -> leave out what is stale -> count each test, line and package once
//! ```
//!
//! It takes two steps, so that the reports are read while the forge is still being asked how the
//! job has gone: whether an old report counts depends on that.

mod candidate;
mod count;
mod coverage;
mod fixtures;
mod limits;
mod names;
mod packages;
mod place;
mod problems;
mod read;
mod search;
mod stale;
mod sweep;
mod tally;
mod unopened;

use anyhow::Result;

use crate::model::{Ending, Evidence, Kind, Problem};
use crate::repo::Repo;
use crate::settings::Settings;
use problems::Review;
use read::{Age, Reader, Reading};
use search::Search;
use stale::Staleness;
use tally::Tally;

/// The reports as read, before it is known which of them are this run's.
pub struct Collected<'a> {
    settings: &'a Settings,
    repo: &'a Repo,
    search: Search,
    reader: Reader<'a>,
    /// One for each candidate of the search.
    readings: Vec<Reading>,
}

pub fn read<'a>(settings: &'a Settings, repo: &'a Repo) -> Result<Collected<'a>> {
    let reader = Reader::new(repo, settings.retries);
    let search_and_read = || {
        let (head_time, search) =
            rayon::join(|| repo.commit_time(None), || search::search(settings, repo));
        let search = search?;
        let candidates: Vec<_> = search.candidates.iter().collect();
        let readings = reader.read_all(&candidates, head_time.map_or(Age::Fresh, Age::OldBefore));
        anyhow::Ok((search, readings))
    };
    let ((), read) = rayon::join(|| repo.index_names(), search_and_read);
    let (search, readings) = read?;
    Ok(Collected {
        settings,
        repo,
        search,
        reader,
        readings,
    })
}

impl Collected<'_> {
    /// `commit` is the one that was tested.
    pub fn finish(self, ending: Option<&Ending>, commit: Option<&str>) -> Evidence {
        let Self {
            settings,
            repo,
            search,
            reader,
            readings,
        } = self;
        let staleness = Staleness {
            repo,
            ending,
            commit,
        };
        let readings = staleness.settle(&search.candidates, readings, &reader);
        if let Some(limit) = reader.passed_limit() {
            // What was read by then depends on the threads, so none of it is shown.
            return Evidence {
                problems: vec![Problem::RunTooLarge(limit)],
                ..Evidence::default()
            };
        }
        let unexplained_success = staleness.unexplained_success(&readings);
        let tally = Tally::of(&search.candidates, readings);
        let has_coverage = tally
            .reports
            .iter()
            .any(|report| report.kind == Kind::Coverage);
        let (sbom, mut problems) = packages::merge(tally.sboms);
        let (tests, coverage) = rayon::join(
            || count::once(tally.tests, tally.reports, settings.retries),
            || has_coverage.then(|| reader.into_coverage()),
        );
        let review = Review {
            settings,
            repo,
            reports: &tests.reports,
            tests_succeeded: staleness.tests_succeeded(),
        };
        problems.extend(review.problems(search, tally.remarks));
        problems.extend(unexplained_success);
        problems.extend(tests.crashes);
        Evidence {
            reports: tests.reports,
            suites: tests.suites,
            coverage,
            sbom,
            distinct_test_reports: tests.distinct,
            problems,
        }
    }
}
