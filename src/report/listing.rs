//! The tests one by one, each with its explanation if it failed.

use super::Subject;
use crate::model::{Case, Failure, Outcome, PlacedSuite, Run};

#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub placed: &'a PlacedSuite,
    pub case: &'a Case,
    pub failure: Option<&'a Failure>,
    /// The suite's source, unless only the failure's stack names the test's file.
    pub source: &'a str,
}

pub fn tests(run: &Run) -> impl Iterator<Item = Test<'_>> {
    let mut failures = run.failures.iter();
    run.cases().map(move |(placed, case)| {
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

/// Those that `latest.md` lists.
pub fn listed<'a>(subject: &Subject<'a>) -> Vec<Test<'a>> {
    tests(subject.run)
        .filter(|test| test.case.outcome != Outcome::Pass || subject.settings.include_passing)
        .collect()
}

impl Test<'_> {
    pub fn id(&self) -> String {
        self.placed.suite.id(self.case)
    }
}
