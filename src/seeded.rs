//! The settings of the unit tests that check a property.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so a failure needs no file to repeat it.
pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
