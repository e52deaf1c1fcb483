//! Reads every candidate and makes one run of them, the same whatever their order.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::search::Candidate;
use super::{coverage, packages, tests};
use crate::files::{self, SharedFile};
use crate::model::{Crash, Evidence, Kind, ReportFile, Sbom};
use crate::paths;
use crate::readers::{self, Bytes, Claim, Format, Rejection, Report, Source};
use crate::repo::Repo;
use crate::secrets::Secrets;

/// What the verdict needs to know of the reading, beyond the run itself.
#[derive(Default)]
pub struct Findings {
    pub rejected: Vec<Rejected>,
    /// With the path of the report that says so.
    pub crashes: Vec<(String, Crash)>,
    /// Indices into `Settings::reports` of those that led to a report.
    pub answered: Vec<usize>,
}

pub struct Rejected {
    pub path: String,
    pub claim: Claim,
    pub rejection: Rejection,
}

pub struct Gatherer<'a> {
    pub repo: &'a Repo,
    pub secrets: &'a Secrets,
    pub retries: bool,
}

/// What is kept of a report until all are read. Coverage is merged at once, to bound the memory.
enum Kept<'a> {
    Tests(Box<tests::Read<'a>>),
    Coverage(&'static Format),
    Sbom(&'static Format, Box<Sbom>),
}

impl Gatherer<'_> {
    /// `progress` hears how many candidates are done.
    pub fn gather(
        &self,
        candidates: &[Candidate],
        progress: impl Fn(usize) + Sync,
    ) -> (Evidence, Findings) {
        let (merged, done) = (coverage::Merged::default(), AtomicUsize::new(0));
        let results = candidates.par_iter().with_max_len(16).map(|candidate| {
            let result = self.read(candidate, &merged);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            result
        });
        let (mut run, mut findings) = (Evidence::default(), Findings::default());
        let (mut test_reports, mut sboms) = (Vec::with_capacity(candidates.len()), Vec::new());
        for (candidate, result) in candidates.iter().zip(results.collect::<Vec<_>>()) {
            let path = || candidate.path.clone();
            let file = |format: &Format, kind| ReportFile {
                path: path(),
                format: format.name,
                kind,
                producer: String::new(),
            };
            match result {
                Ok(None) => continue,
                Ok(Some(Kept::Tests(read))) => test_reports.push(*read),
                Ok(Some(Kept::Coverage(format))) => run.reports.push(file(format, Kind::Coverage)),
                Ok(Some(Kept::Sbom(format, sbom))) => {
                    run.reports.push(file(format, Kind::Sbom));
                    sboms.push((path(), *sbom));
                }
                Err(rejection) => {
                    findings.rejected.push(Rejected {
                        path: path(),
                        claim: candidate.claim,
                        rejection,
                    });
                }
            }
            findings.answered.extend(&candidate.asked_by);
        }
        run.coverage = run
            .reports
            .iter()
            .any(|report| report.kind == Kind::Coverage)
            .then(|| merged.finish());
        run.sbom = packages::merge(sboms, &mut run.problems);
        tests::add(test_reports, &mut run, &mut findings);
        (run, findings)
    }

    fn read<'c>(
        &self,
        candidate: &'c Candidate,
        merged: &coverage::Merged,
    ) -> readers::Result<Option<Kept<'c>>> {
        let Candidate {
            path, disk, claim, ..
        } = candidate;
        if *claim == Claim::Named {
            files::regular_size(disk)?;
        }
        let file = match SharedFile::open(disk) {
            Ok(file) => file,
            // Nothing says that it is a report, unless it is in a report's syntax.
            Err(_)
                if *claim == Claim::None && !matches!(paths::extension(path), "xml" | "json") =>
            {
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        };
        let source = Source::new(&file)?;
        let format =
            match readers::recognise(&source, &paths::split(path).1.to_lowercase(), *claim)? {
                Some(format) => format,
                None if *claim == Claim::Named => return Err(Rejection::NotAReport),
                None => return Ok(None),
            };
        let context = self.repo.context(path);
        Ok(Some(match format.read(&source)? {
            Report::Tests(report) => Kept::Tests(Box::new(self.prepare(
                candidate,
                format,
                file.size(),
                report,
                &context,
            ))),
            Report::Coverage(report) => {
                merged.add(report, self.repo, &context);
                Kept::Coverage(format)
            }
            Report::Sbom(sbom) => Kept::Sbom(format, Box::new(sbom)),
        }))
    }
}
