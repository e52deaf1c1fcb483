//! How well a trait sets the failing tests apart from the passing ones.
//!
//! If three tests fail, all three use `tax`, and one passing test does too, then `tax` scores
//! 3 / √(3 × 4) = 0.87. This is the Ochiai coefficient, with which fault localisation ranks lines by
//! their coverage. Here the traits are words and calls, since nothing is run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Program, WordId};
use super::symptoms::Symptoms;
use super::words::name_parts;
use crate::grammar::definition::words;
use crate::model::{Evidence, Outcome};

/// Among more passing tests than these, an even sample stands for all.
const MAX_PASSING_BODIES: usize = 256;
const MAX_TITLES: usize = 2_000;

/// `failing` of `all_failing` tests have the trait, and so do `passing`.
pub fn ochiai(failing: f32, passing: f32, all_failing: f32) -> f32 {
    if failing > 0.0 {
        failing / (all_failing * (failing + passing)).sqrt()
    } else {
        0.0
    }
}

/// The tests of the files that were read, less those that failed.
pub struct Passing {
    pub bodies: Vec<FxHashSet<WordId>>,
    /// How many tests each stands for.
    pub weight: f32,
}

impl Passing {
    pub fn new(program: &Program, failures: &[Symptoms], titles: &Titles) -> Self {
        let failed: FxHashSet<_> = failures.iter().filter_map(|failure| failure.test).collect();
        let mut tests = program.tests();
        tests.retain(|(line, _)| {
            let name = program
                .defined_at(*line)
                .map(|test| program.words[test.name].text);
            !failed.contains(line) && !name.is_some_and(|name| titles.failed_names.contains(name))
        });
        let step = tests.len().div_ceil(MAX_PASSING_BODIES).max(1);
        let bodies = tests.into_iter().step_by(step).map(|(_, words)| words);
        Self {
            bodies: bodies.collect(),
            weight: step as f32,
        }
    }

    /// For each word of the program, how well its use tells the failing tests.
    pub fn scores_of_words(&self, program: &Program, failures: &[Symptoms]) -> Vec<f32> {
        let mut failing = vec![0.0; program.words.len()];
        let mut passing = failing.clone();
        for failure in failures {
            for (word, nearness) in &failure.uses {
                failing[*word] += failure.weight * nearness;
            }
        }
        for word in self.bodies.iter().flatten() {
            passing[*word] += self.weight;
        }
        let all_failing = failures.iter().map(|failure| failure.weight).sum();
        let scores = failing.into_iter().zip(passing);
        scores
            .map(|(failing, passing)| ochiai(failing, passing, all_failing))
            .collect()
    }
}

/// The names of the run's tests, as the reports have them.
pub struct Titles<'a> {
    /// For each part of a failing test's id, how well it tells the failing tests.
    scores: FxHashMap<String, f32>,
    failed_names: FxHashSet<&'a str>,
}

/// A test's scope and its name, without any row or subtest.
type Title<'a> = (&'a str, &'a str);

impl<'a> Titles<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let (failed, failed_weight) = sample(evidence, Outcome::Fail);
        let (passed, passed_weight) = sample(evidence, Outcome::Pass);
        let parts = |(scope, name): &Title| -> FxHashSet<String> {
            name_parts(scope).chain(name_parts(name)).collect()
        };
        let mut failing = FxHashMap::<String, f32>::default();
        for part in failed.iter().flat_map(parts) {
            *failing.entry(part).or_default() += failed_weight;
        }
        let mut passing = FxHashMap::<String, f32>::default();
        for part in passed.difference(&failed).flat_map(parts) {
            *passing.entry(part).or_default() += passed_weight;
        }
        let all_failing = failed.len() as f32 * failed_weight;
        let scores = failing.into_iter().map(|(part, failing)| {
            let passing = passing.get(&part).copied().unwrap_or_default();
            (part, ochiai(failing, passing, all_failing))
        });
        Self {
            scores: scores.collect(),
            failed_names: failed
                .iter()
                .filter_map(|(_, name)| words(name).last())
                .collect(),
        }
    }

    /// The part of a name that best tells the failing tests, and how well.
    pub fn best_part(&self, name: &str) -> Option<(&str, f32)> {
        let parts = name_parts(name).filter_map(|part| self.scores.get_key_value(&part));
        parts
            .map(|(part, score)| (part.as_str(), *score))
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}

/// The titles of the cases with one outcome, and how many each stands for.
fn sample(evidence: &Evidence, outcome: Outcome) -> (FxHashSet<Title<'_>>, f32) {
    let cases = evidence.suites.iter().flat_map(|placed| {
        let cases = placed.suite.cases.iter();
        cases
            .filter(move |case| case.outcome == outcome)
            .map(|case| (&*placed.suite.scope, &*case.name))
    });
    let step = cases.clone().count().div_ceil(MAX_TITLES).max(1);
    let titles = cases
        .step_by(step)
        .map(|(scope, name)| (scope, without_row(name)));
    (titles.collect(), step as f32)
}

/// `test_tax[CH]` and `TestTax/CH` are rows of one test.
fn without_row(name: &str) -> &str {
    match name.split_once(['[', '/', '(']) {
        Some((function, _)) if !function.contains(' ') => function,
        _ => name,
    }
}
