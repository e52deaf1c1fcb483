//! Lets each run of a test count once, however many files tell of it.
//!
//! None of these steps loses a failure, except where `--retries` says that a later attempt counts.

mod copies;
mod merged;
mod repeats;
mod report;
mod reruns;
mod twins;

pub use repeats::fold_repeats;
pub use report::PlacedReport;

use crate::model::{Kind, PlacedSuite, Problem, ReportFile};

pub struct Counted {
    /// Of every kind, in order of path.
    pub reports: Vec<ReportFile>,
    pub suites: Vec<PlacedSuite>,
    pub crashes: Vec<Problem>,
    /// How many test reports tell of a run of their own.
    pub distinct: usize,
}

/// `tests` must be in order of path. `others` are the reports of other kinds.
pub fn once(mut tests: Vec<PlacedReport>, others: Vec<ReportFile>, retries: bool) -> Counted {
    copies::drop_testng_copies(&mut tests);
    if retries {
        reruns::fold(&mut tests);
    }
    copies::drop_identical(&mut tests);
    merged::fold(&mut tests);
    twins::fold(&mut tests);

    let mut counted = Counted {
        reports: Vec::with_capacity(tests.len() + others.len()),
        suites: Vec::with_capacity(tests.iter().map(|report| report.suites.len()).sum()),
        crashes: Vec::new(),
        distinct: tests.iter().filter(|report| !report.is_folded).count(),
    };
    let mut others = others.into_iter().peekable();
    for report in tests {
        counted.reports.extend(std::iter::from_fn(|| {
            others.next_if(|other| other.path < report.path)
        }));
        counted.add(report);
    }
    counted.reports.extend(others);
    counted
}

impl Counted {
    fn add(&mut self, report: PlacedReport) {
        let at = self.reports.len();
        let suites = report.suites.into_iter();
        self.suites.extend(suites.map(|suite| PlacedSuite {
            report: at,
            ..suite
        }));
        let crashes = report.crashes.into_iter();
        self.crashes.extend(crashes.map(|crash| Problem::Crashed {
            path: report.path.clone(),
            crash,
        }));
        self.reports.push(ReportFile {
            producer: report.producer,
            copies: report.copies,
            ..ReportFile::new(report.path, report.format, Kind::Tests)
        });
    }
}
