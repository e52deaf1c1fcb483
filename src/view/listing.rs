//! The tests one by one, each with its explanation if it failed.

use super::failures::FailureView;
use super::report::View;
use crate::model::{Case, Outcome, PlacedSuite};

#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub placed: &'a PlacedSuite,
    pub case: &'a Case,
    pub failure: Option<&'a FailureView>,
    /// The suite's source, unless only the failure's stack names the test's file.
    pub source: &'a str,
}

impl View {
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        let mut failures = self.failures.iter();
        self.cases().map(move |(placed, case)| {
            let failure = if case.failed() { failures.next() } else { None };
            let source = failure
                .and_then(|failure| failure.explanation.test_file.as_deref())
                .unwrap_or(&placed.source);
            Test {
                placed,
                case,
                failure,
                source,
            }
        })
    }

    /// The cases that failed and then passed.
    pub fn passed_on_retry(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> {
        let retried = self
            .cases()
            .filter(|(_, case)| case.flaky && case.outcome == Outcome::Pass);
        // The count spares most runs the walk through every case.
        retried.take(self.verdict.summary.flaky)
    }

    /// A `ci-results.json` that was read as a report brings its errors as cases.
    pub fn inherited_errors(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> {
        let count = self.verdict.summary.errored - self.verdict.errors.len();
        let errors = self
            .cases()
            .filter(|(_, case)| case.outcome == Outcome::Error);
        errors.take(count)
    }

    /// Those that `latest.md` lists.
    pub fn listed_tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.tests()
            .filter(|test| test.case.outcome != Outcome::Pass || self.about.lists_passing)
    }
}

impl Test<'_> {
    pub fn id(&self) -> String {
        self.placed.suite.id(self.case)
    }
}
