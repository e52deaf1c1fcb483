//! What each suite's cases add up to, so that no output has to go through them all for a sum.

use rayon::prelude::*;

use crate::model::{PlacedSuite, Summary};

const SUITES_PER_TASK: usize = 256;

#[derive(Default)]
pub struct Tally {
    pub tests: Summary,
    pub seconds: f64,
    /// Of its slowest case.
    pub longest_seconds: f32,
}

/// One for each suite.
pub fn of(suites: &[PlacedSuite]) -> Vec<Tally> {
    let suites = suites.par_iter().with_min_len(SUITES_PER_TASK);
    suites.map(of_suite).collect()
}

fn of_suite(placed: &PlacedSuite) -> Tally {
    let mut tally = Tally::default();
    for case in &placed.suite.cases {
        let seconds = case.seconds.unwrap_or(0.0);
        tally.tests.add(case.outcome, case.flaky);
        tally.seconds += f64::from(seconds);
        tally.longest_seconds = tally.longest_seconds.max(seconds);
    }
    tally
}
