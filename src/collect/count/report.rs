//! A test report while it is compared with the others.

use std::path::PathBuf;
use std::time::SystemTime;

use jiff::Timestamp;

use crate::model::{Case, Crash, PlacedSuite, Suite};

#[derive(Default)]
pub struct PlacedReport {
    /// Relative to the root.
    pub path: String,
    pub disk: PathBuf,
    pub size: usize,
    pub written: Option<SystemTime>,
    /// When its run started, if it says.
    pub started: Option<Timestamp>,
    pub format: &'static str,
    pub component: String,
    pub producer: String,
    /// None is empty.
    pub suites: Vec<PlacedSuite>,
    pub crashes: Vec<Crash>,
    /// The paths of identical files.
    pub copies: Vec<String>,
    /// Another report tells of the same run.
    pub is_folded: bool,
}

/// Where a case is in a list of reports.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub report: usize,
    pub suite: usize,
    pub case: usize,
}

impl Place {
    pub fn suite_in(self, reports: &[PlacedReport]) -> &Suite {
        &reports[self.report].suites[self.suite].suite
    }

    pub fn case_in(self, reports: &mut [PlacedReport]) -> &mut Case {
        &mut reports[self.report].suites[self.suite].suite.cases[self.case]
    }
}

impl PlacedReport {
    pub fn case_count(&self) -> usize {
        self.suites
            .iter()
            .map(|placed| placed.suite.cases.len())
            .sum()
    }

    pub fn cases(&self) -> impl DoubleEndedIterator<Item = (&Suite, &Case)> {
        let suites = self.suites.iter().map(|placed| &placed.suite);
        suites.flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
    }

    /// In the order of [`Self::cases`], for the report at index `report`.
    pub fn places(&self, report: usize) -> impl Iterator<Item = Place> {
        let suites = self.suites.iter().enumerate();
        suites.flat_map(move |(suite, placed)| {
            (0..placed.suite.cases.len()).map(move |case| Place {
                report,
                suite,
                case,
            })
        })
    }
}

#[cfg(test)]
impl PlacedReport {
    /// From suites written as `Cart: adds !totals ~ships`, where `!` fails and `~` is skipped.
    pub fn of(path: &str, suites: &[&str]) -> Self {
        use crate::model::Outcome;
        let case = |word: &str| match word.split_at(1) {
            ("!", name) => Case::new(name, Outcome::Fail),
            ("~", name) => Case::new(name, Outcome::Skip),
            _ => Case::new(word, Outcome::Pass),
        };
        let suites = suites.iter().map(|text| {
            let (scope, cases) = text.split_once(": ").unwrap();
            let suite = Suite {
                scope: scope.into(),
                cases: cases.split(' ').map(case).collect(),
                ..Suite::default()
            };
            PlacedSuite {
                suite,
                ..PlacedSuite::default()
            }
        });
        Self {
            path: path.into(),
            format: "junit",
            suites: suites.collect(),
            ..Self::default()
        }
    }

    /// The cases of all reports, written the same way, with `?` for a flaky one.
    pub fn show(reports: &[Self]) -> String {
        use crate::model::Outcome;
        let cases = reports
            .iter()
            .flat_map(Self::cases)
            .map(|(_, case)| match case.outcome {
                Outcome::Fail => format!("!{}", case.name),
                Outcome::Skip => format!("~{}", case.name),
                _ if case.flaky => format!("?{}", case.name),
                _ => case.name.to_string(),
            });
        cases.collect::<Vec<_>>().join(" ")
    }
}
