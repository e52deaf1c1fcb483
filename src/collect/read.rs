//! Reads the candidates, with the same result whatever their order.
//!
//! Memory is bounded three ways: only a few reports are open at once, the very large ones one at a
//! time, and coverage is merged as each report arrives. A merge cannot be undone, so a report that
//! may turn out to be stale is only recognised here, and read later if it is wanted.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use rayon::prelude::*;

use super::candidate::Candidate;
use super::count::PlacedReport;
use super::limits::Budget;
use super::place::Placer;
use super::{coverage, fixtures};
use crate::files::{self, SharedFile};
use crate::model::{Coverage, Kind, Omission, Rejection, RunLimit, Sbom};
use crate::readers::{self, Bytes, Claim, Format, Report, Source};
use crate::repo::Repo;
use crate::{console, paths};

/// A large report is read in parallel by itself, so more would add memory and little speed.
const MAX_OPEN_REPORTS: usize = 4;
/// A larger one is read while no other is.
const MAX_SHARED_BYTES: usize = 64 << 20;

/// What a candidate turned out to be.
#[derive(Default)]
pub enum Reading {
    #[default]
    NoReport,
    LeftOut(Omission),
    Rejected(Rejection),
    /// Written at this time, before the commit that is checked out. Not read yet.
    Old(SystemTime),
    /// Left out. The kind is unknown where it could not be read.
    Stale(Option<Kind>),
    Tests(Box<PlacedReport>),
    /// In this format. Its lines are merged already.
    Coverage(&'static str),
    Sbom(&'static str, Box<Sbom>),
}

impl Reading {
    /// For a report that counts.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Tests(_) => Some(Kind::Tests),
            Self::Coverage(_) => Some(Kind::Coverage),
            Self::Sbom(..) => Some(Kind::Sbom),
            _ => None,
        }
    }
}

/// What to do about a report's age.
#[derive(Clone, Copy)]
pub enum Age<'a> {
    Fresh,
    /// Put it off if it was written before this.
    OldBefore(SystemTime),
    /// It counts only if it passes this test.
    Stale(&'a (dyn Fn(&Candidate, &Report) -> bool + Sync)),
}

pub struct Reader<'a> {
    repo: &'a Repo,
    placer: Placer<'a>,
    coverage: coverage::Merged,
    budget: Budget,
}

impl<'a> Reader<'a> {
    pub fn new(repo: &'a Repo, retries: bool) -> Self {
        Self {
            repo,
            placer: Placer { repo, retries },
            coverage: coverage::Merged::default(),
            budget: Budget::default(),
        }
    }

    pub fn passed_limit(&self) -> Option<RunLimit> {
        self.budget.passed_limit()
    }

    pub fn into_coverage(self) -> Coverage {
        self.coverage.finish(self.repo)
    }

    /// One reading for each candidate.
    pub fn read_all(&self, candidates: &[&Candidate], age: Age) -> Vec<Reading> {
        let progress = console::progress(candidates.len());
        let next = AtomicUsize::new(0);
        let take_turns = |_| {
            let mut done = Vec::new();
            loop {
                let at = next.fetch_add(1, Ordering::Relaxed);
                let Some(candidate) = candidates.get(at) else {
                    return done;
                };
                progress(at);
                done.push((at, self.read(candidate, age, MAX_SHARED_BYTES)));
            }
        };
        let workers = (0..MAX_OPEN_REPORTS.min(rayon::current_num_threads())).into_par_iter();
        let done: Vec<_> = workers.with_max_len(1).map(take_turns).collect();
        let mut readings: Vec<_> = candidates.iter().map(|_| Reading::default()).collect();
        for (at, reading) in done.into_iter().flatten() {
            let alone = || self.read(candidates[at], age, usize::MAX);
            readings[at] = reading.or_else(alone).unwrap_or_default();
        }
        readings
    }

    /// `None` for a file of more than `max_bytes`, and for any once the run is past a limit.
    fn read(&self, candidate: &Candidate, age: Age, max_bytes: usize) -> Option<Reading> {
        if self.passed_limit().is_some() {
            return None;
        }
        let reading = match open(candidate) {
            Ok(file) if file.size() > max_bytes => return None,
            Ok(file) => self.read_open(candidate, &file, age),
            Err(error) if is_meant_as_report(candidate) => Reading::Rejected(error.into()),
            Err(error) => {
                log::debug!("{} cannot be opened: {error}", candidate.path);
                Reading::NoReport
            }
        };
        log_reading(&candidate.path, &reading);
        Some(reading)
    }

    fn read_open(&self, candidate: &Candidate, file: &SharedFile, age: Age) -> Reading {
        let Some(recognised) = recognise(candidate, file).transpose() else {
            return Reading::NoReport;
        };
        if let Some(omission) = fixtures::omission_of(candidate, file.size()) {
            return Reading::LeftOut(omission);
        }
        if let Age::OldBefore(commit) = age
            && let Some(written) = file.modified()
            && written < commit
            && !candidate.is_named()
        {
            return Reading::Old(written);
        }
        let read = recognised.and_then(|(format, source)| Ok((format, format.read(&source)?)));
        match (read, age) {
            (Err(_), Age::Stale(_)) => Reading::Stale(None),
            (Err(rejection), _) => Reading::Rejected(rejection),
            (Ok((_, report)), Age::Stale(counts)) if !counts(candidate, &report) => {
                Reading::Stale(Some(report.kind()))
            }
            (Ok((format, report)), _) => self.keep(candidate, file, format, report),
        }
    }

    fn keep(
        &self,
        candidate: &Candidate,
        file: &SharedFile,
        format: &Format,
        report: Report,
    ) -> Reading {
        self.budget.spend(RunLimit::Reports, 1);
        match report {
            Report::Tests(report) => {
                let cases = report.suites.iter().map(|suite| suite.cases.len()).sum();
                self.budget.spend(RunLimit::Cases, cases);
                Reading::Tests(Box::new(self.placer.place(
                    report,
                    candidate,
                    format.name,
                    file,
                )))
            }
            Report::Coverage(report) => {
                let new_lines =
                    self.coverage
                        .add(report, self.repo, &self.repo.context(&candidate.path));
                self.budget.spend(RunLimit::Lines, new_lines);
                Reading::Coverage(format.name)
            }
            Report::Sbom(sbom) => Reading::Sbom(format.name, Box::new(sbom)),
        }
    }
}

fn open(candidate: &Candidate) -> std::io::Result<SharedFile> {
    if candidate.is_named() {
        files::regular_size(&candidate.disk)?;
    }
    SharedFile::open(&candidate.disk)
}

/// For a file that cannot be opened: it has a report's name, or is new and in a report's syntax.
fn is_meant_as_report(candidate: &Candidate) -> bool {
    let is_tracked = candidate
        .in_git
        .as_ref()
        .is_some_and(|in_git| in_git.is_tracked());
    candidate.claim > Claim::None
        || (!is_tracked && matches!(paths::extension(&candidate.path), "xml" | "json"))
}

fn recognise<'f>(
    candidate: &Candidate,
    file: &'f SharedFile,
) -> readers::Result<Option<(&'static Format, Source<'f>)>> {
    let source = Source::new(file)?;
    let name = paths::split(&candidate.path).1.to_lowercase();
    match readers::recognise(&source, &name, candidate.claim)? {
        Some(format) => Ok(Some((format, source))),
        None if candidate.is_named() => Err(Rejection::NotAReport),
        None => Ok(None),
    }
}

fn log_reading(path: &str, reading: &Reading) {
    match reading {
        Reading::NoReport => log::debug!("{path} is passed over: it is in no report's format"),
        Reading::LeftOut(omission) => log::debug!("{path} is left out: {omission}"),
        Reading::Rejected(rejection) => log::debug!("{path} {rejection}"),
        Reading::Old(_) => log::debug!("{path} was written before HEAD was committed"),
        Reading::Stale(_) => log::debug!("{path} is left out: {}", Omission::Stale),
        Reading::Tests(report) => log::debug!("{path} is read as {}", report.format),
        Reading::Coverage(format) | Reading::Sbom(format, _) => {
            log::debug!("{path} is read as {format}")
        }
    }
}
