//! Sorts the readings by what becomes of them.

use super::candidate::Candidate;
use super::count::PlacedReport;
use super::read::Reading;
use crate::model::{Kind, Omission, Rejection, ReportFile, Sbom};

/// Each list is in order of path.
#[derive(Default)]
pub struct Tally {
    /// The coverage reports and the SBOMs.
    pub reports: Vec<ReportFile>,
    pub tests: Vec<PlacedReport>,
    /// Each with its path.
    pub sboms: Vec<(String, Sbom)>,
    pub remarks: Remarks,
}

/// What may be wrong with the reading.
#[derive(Default)]
pub struct Remarks {
    pub rejected: Vec<Rejected>,
    pub left_out: Vec<(Omission, String)>,
    /// Each with its kind, where that is known.
    pub stale: Vec<(String, Option<Kind>)>,
    /// Indices into `Settings::reports` of those that led to a report.
    pub answered: Vec<usize>,
}

pub struct Rejected {
    pub path: String,
    pub is_named: bool,
    pub asked_by: Vec<usize>,
    pub rejection: Rejection,
}

impl Tally {
    pub fn of(candidates: &[Candidate], readings: Vec<Reading>) -> Self {
        let mut tally = Self::default();
        tally.tests.reserve(readings.len());
        for (candidate, reading) in candidates.iter().zip(readings) {
            tally.add(candidate, reading);
        }
        tally
    }

    fn add(&mut self, candidate: &Candidate, reading: Reading) {
        let path = || candidate.path.clone();
        let remarks = &mut self.remarks;
        // Where a command failed before it wrote its report, the path that names that is not to blame.
        if reading.kind().is_some()
            || matches!(reading, Reading::LeftOut(Omission::OlderThanCommand))
        {
            remarks.answered.extend(&candidate.asked_by);
        }
        match reading {
            Reading::NoReport | Reading::Old(_) => {}
            Reading::LeftOut(omission) => remarks.left_out.push((omission, path())),
            Reading::Stale(kind) => remarks.stale.push((path(), kind)),
            Reading::Rejected(rejection) => remarks.rejected.push(Rejected {
                path: path(),
                is_named: candidate.is_named(),
                asked_by: candidate.asked_by.clone(),
                rejection,
            }),
            Reading::Tests(report) => self.tests.push(*report),
            Reading::Coverage(format) => {
                self.reports
                    .push(ReportFile::new(path(), format, Kind::Coverage))
            }
            Reading::Sbom(format, sbom) => {
                self.reports
                    .push(ReportFile::new(path(), format, Kind::Sbom));
                self.sboms.push((path(), *sbom));
            }
        }
    }
}
