//! Reports that an earlier run left behind.
//!
//! A kept `target/` holds last week's green report, and today's build does not compile. That report
//! is stale: it was written before the tested commit was made, and a tracked file of its component
//! is newer. Each half spares healthy jobs. In a fresh clone every file is newer than a downloaded
//! report, but the commit is not; whoever tests and then commits has no newer file.
//!
//! Build tools also skip tests whose inputs are unchanged, and keep their reports. So where the tests
//! are known to have succeeded, a component with no fresh report of a kind has its stale passing
//! ones count.

use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::read::{Age, Reader, Reading};
use crate::model::{Ending, Omission, Outcome, Problem, StepOutcome};
use crate::paths;
use crate::readers::Report;
use crate::repo::{Folder, Repo};

/// Reproducible builds date their files to 1970, or to 1980 for zip's sake. This is 1981.
const FIRST_REAL_TIME: Duration = Duration::from_secs(347_155_200);
/// Archives and some file systems round times down to this.
const COARSE_CLOCK: Duration = Duration::from_secs(2);

/// Below a folder whose name ends so, Bazel has one for each target.
const BAZEL_RESULTS: &str = "testlogs";

pub struct Staleness<'a> {
    pub repo: &'a Repo,
    pub ending: Option<&'a Ending>,
    /// The one that was tested.
    pub commit: Option<&'a str>,
}

impl Staleness<'_> {
    pub fn tests_succeeded(&self) -> bool {
        self.ending
            .is_some_and(|ending| ending.outcome == StepOutcome::Success)
    }

    /// Reads or leaves out each report that was put off for its age.
    pub fn settle(
        &self,
        candidates: &[Candidate],
        mut readings: Vec<Reading>,
        reader: &Reader,
    ) -> Vec<Reading> {
        let old = readings
            .iter()
            .enumerate()
            .filter_map(|(at, reading)| match reading {
                Reading::Old(written) => Some((at, *written)),
                _ => None,
            });
        let old: Vec<_> = old.collect();
        if !old.is_empty() {
            let (stale, fresh) = self.split(old, candidates);
            read_again(&mut readings, &fresh, candidates, reader, Age::Fresh);
            let kinds = candidates.iter().zip(&readings);
            let has_fresh: FxHashSet<_> = kinds
                .filter_map(|(candidate, reading)| {
                    Some((self.unit_of_work(candidate), reading.kind()?))
                })
                .collect();
            let is_up_to_date = |candidate: &Candidate, report: &Report| {
                self.tests_succeeded()
                    && passes(report)
                    && !has_fresh.contains(&(self.unit_of_work(candidate), report.kind()))
            };
            read_again(
                &mut readings,
                &stale,
                candidates,
                reader,
                Age::Stale(&is_up_to_date),
            );
        }
        self.leave_out_older_than_command(&mut readings);
        readings
    }

    /// A command that succeeded, wrote no test report and left an older one with a failure has not
    /// run those tests: a test can end its process with 0. The failure still counts, and this error
    /// keeps it from being forgiven as known.
    pub fn unexplained_success(&self, readings: &[Reading]) -> Option<Problem> {
        let started = self.ending?.started()?;
        let mut failing = Vec::new();
        for reading in readings {
            if let Reading::Tests(report) = reading {
                if !is_before(report.written?, started) {
                    return None;
                }
                if report.cases().any(|(_, case)| case.failed()) {
                    failing.push(report.path.clone());
                }
            }
        }
        (!failing.is_empty()).then_some(Problem::OnlyStaleTests { reports: failing })
    }

    /// The places of the stale ones, and of the others.
    fn split(
        &self,
        old: Vec<(usize, SystemTime)>,
        candidates: &[Candidate],
    ) -> (Vec<usize>, Vec<usize>) {
        let commit = self
            .repo
            .commit_time(self.commit)
            .filter(|commit| *commit <= SystemTime::now());
        let mut last_changes = FxHashMap::default();
        let mut stale = Vec::new();
        let mut fresh = Vec::new();
        for (at, written) in old {
            let component = self.component(&candidates[at]);
            let mut last_change = || {
                *last_changes
                    .entry(component)
                    .or_insert_with(|| self.last_change(component))
            };
            if commit.is_some_and(|commit| is_before(written, commit))
                && last_change().is_some_and(|changed| is_before(written, changed))
            {
                stale.push(at);
            } else {
                log::debug!(
                    "{} is not stale: the tested commit, or all of its component's files, are older",
                    candidates[at].path
                );
                fresh.push(at);
            }
        }
        (stale, fresh)
    }

    fn component(&self, candidate: &Candidate) -> &str {
        self.repo.component_of(paths::split(&candidate.path).0)
    }

    /// What a build tool either runs again or finds up to date: a component, or one of Bazel's targets.
    fn unit_of_work<'c>(&'c self, candidate: &'c Candidate) -> &'c str {
        let folder = paths::split(&candidate.path).0;
        if folder.split('/').any(|name| name.ends_with(BAZEL_RESULTS)) {
            folder
        } else {
            self.component(candidate)
        }
    }

    /// When a tracked file of a component was last written. Those of the components inside it count,
    /// since a workspace's report is of its members. A build can write a manifest of its own, so a
    /// component with no tracked file is part of the one around it.
    fn last_change(&self, component: &str) -> Option<SystemTime> {
        let folders: Vec<_> = self.repo.tree.below(component).collect();
        let own = folders.into_par_iter().filter_map(last_change_in).max();
        if own.is_none() && !component.is_empty() {
            return self.last_change(self.repo.component_of(paths::split(component).0));
        }
        own
    }

    /// A command that failed is not accounted for by a report that it did not write. If it succeeded,
    /// such a report counts: an earlier step may have written it.
    fn leave_out_older_than_command(&self, readings: &mut [Reading]) {
        let Some(started) = self.ending.and_then(Ending::started) else {
            return;
        };
        if self.tests_succeeded() {
            return;
        }
        for reading in readings {
            if let Reading::Tests(report) = reading
                && report
                    .written
                    .is_some_and(|written| is_before(written, started))
            {
                log::debug!(
                    "{} is left out: {}",
                    report.path,
                    Omission::OlderThanCommand
                );
                *reading = Reading::LeftOut(Omission::OlderThanCommand);
            }
        }
    }
}

fn read_again(
    readings: &mut [Reading],
    places: &[usize],
    candidates: &[Candidate],
    reader: &Reader,
    age: Age,
) {
    let chosen: Vec<_> = places.iter().map(|at| &candidates[*at]).collect();
    for (at, reading) in places.iter().zip(reader.read_all(&chosen, age)) {
        readings[*at] = reading;
    }
}

fn last_change_in(folder: &Folder) -> Option<SystemTime> {
    let tracked = folder.files.iter().filter(|name| folder.tracks(name));
    tracked
        .filter_map(|name| folder.disk.join(&**name).metadata().ok()?.modified().ok())
        .max()
}

/// Whether a file's time shows that it was written before `moment`.
fn is_before(written: SystemTime, moment: SystemTime) -> bool {
    let since_1970 = written
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    let doubt = if since_1970.subsec_nanos() == 0 {
        COARSE_CLOCK
    } else {
        Duration::ZERO
    };
    since_1970 >= FIRST_REAL_TIME && moment.duration_since(written).is_ok_and(|gap| gap > doubt)
}

fn passes(report: &Report) -> bool {
    match report {
        Report::Tests(report) => {
            report.crashes.is_empty() && report.cases().all(|case| case.outcome <= Outcome::Skip)
        }
        Report::Coverage(_) | Report::Sbom(_) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(milliseconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH
            + Duration::from_secs(1_700_000_000)
            + Duration::from_millis(milliseconds)
    }

    #[test]
    fn a_rounded_or_made_up_time_proves_less() {
        assert!(is_before(at(100), at(1_000)));
        assert!(!is_before(at(0), at(1_000)));
        assert!(is_before(at(0), at(3_000)));
        assert!(!is_before(
            SystemTime::UNIX_EPOCH + Duration::from_secs(1),
            at(0)
        ));
    }
}
