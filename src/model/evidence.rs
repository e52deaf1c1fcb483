//! All that the job's reports say, mapped to the repository and counted once.

use std::collections::BTreeMap;

use super::coverage::FileCoverage;
use super::key::{CaseId, TestKey};
use super::problem::Problem;
use super::ratio::Ratio;
use super::sbom::Sbom;
use super::suite::PlacedSuite;
use super::test::Case;

#[derive(Debug, Default)]
pub struct Evidence {
    /// Those that were read, in order of path.
    pub reports: Vec<ReportFile>,
    pub suites: Vec<PlacedSuite>,
    pub coverage: Option<Coverage>,
    pub sbom: Option<Sbom>,
    /// Copies and twins of a report count once.
    pub distinct_test_reports: usize,
    /// What went wrong while finding and reading. The verdict weighs each.
    pub problems: Vec<Problem>,
}

impl Evidence {
    pub fn cases(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> + Clone {
        self.suites
            .iter()
            .flat_map(|placed| placed.suite.cases.iter().map(move |case| (placed, case)))
    }

    pub fn case_count(&self) -> usize {
        self.suites
            .iter()
            .map(|placed| placed.suite.cases.len())
            .sum()
    }

    pub fn case(&self, id: CaseId) -> (&PlacedSuite, &Case) {
        let placed = &self.suites[id.suite];
        (placed, &placed.suite.cases[id.case])
    }

    pub fn key(&self, id: CaseId) -> Option<TestKey<'_>> {
        let (placed, case) = self.case(id);
        placed.key(case)
    }

    pub fn package_names(&self) -> impl Iterator<Item = &str> {
        let packages = self.sbom.iter().flat_map(|sbom| &sbom.packages);
        packages.map(|package| package.name.as_str())
    }

    pub fn line_coverage(&self) -> Option<Ratio> {
        self.coverage.as_ref()?.totals.lines.measured()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Tests,
    Coverage,
    Sbom,
}

/// A report that was read.
#[derive(Clone, Debug)]
pub struct ReportFile {
    pub path: String,
    pub format: &'static str,
    pub kind: Kind,
    pub producer: String,
    /// The paths of identical test reports, for which this one stands.
    pub copies: Vec<String>,
}

impl ReportFile {
    pub fn new(path: String, format: &'static str, kind: Kind) -> Self {
        Self {
            path,
            format,
            kind,
            producer: String::new(),
            copies: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct CoveredFile {
    pub detail: FileCoverage,
    pub in_repository: bool,
    /// Empty for the root.
    pub component: String,
    pub totals: Totals,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub lines: Ratio,
    pub functions: Ratio,
    pub branches: Ratio,
}

impl Totals {
    pub fn of(files: &[CoveredFile]) -> Self {
        let mut sum = Self::default();
        for file in files {
            sum.lines += file.totals.lines;
            sum.functions += file.totals.functions;
            sum.branches += file.totals.branches;
        }
        sum
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// In order of path.
    pub files: Vec<CoveredFile>,
    pub totals: Totals,
    /// How many measured files count nowhere, because a tool wrote them.
    pub generated: usize,
    /// How many do not because of `ignore-coverage`.
    pub ignored: usize,
}

impl Coverage {
    pub fn file(&self, path: &str) -> Option<&CoveredFile> {
        let at = self
            .files
            .partition_point(|file| file.detail.path.as_str() < path);
        self.files
            .get(at)
            .filter(|file| file.detail.path == path && file.in_repository)
    }

    /// Line coverage of each component.
    pub fn by_component(&self) -> BTreeMap<&str, Ratio> {
        let mut sums = BTreeMap::<&str, Ratio>::new();
        for file in self.files.iter().filter(|file| file.in_repository) {
            *sums.entry(&file.component).or_default() += file.totals.lines;
        }
        sums
    }
}
