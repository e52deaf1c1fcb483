//! The short record that each baseline hands to the next.

use rustc_hash::FxHashMap;

use crate::model::{Evidence, Failure, Flakiness, History, Outcome, TestRecord};
use crate::stored::Baseline;

const MAX_RUNS: usize = 20;
const MAX_TESTS: usize = 500;

/// How often a test failed and in how many runs, if it has gone both ways. One that merely broke has not.
pub fn flipping(record: &str) -> Option<Flakiness> {
    let flips = record
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0] != pair[1])
        .count();
    (flips >= 2).then(|| Flakiness {
        failed: record.matches('F').count(),
        runs: record.len(),
    })
}

pub fn carry_forward(
    evidence: &Evidence,
    failures: &[Failure],
    baseline: Option<&Baseline>,
) -> History {
    let mut history = baseline
        .map(|baseline| baseline.history.clone())
        .unwrap_or_default();
    history.coverage.extend(evidence.line_coverage());
    history
        .coverage
        .drain(..history.coverage.len().saturating_sub(MAX_RUNS));

    let mut letters: FxHashMap<_, _> = history
        .tests
        .iter()
        .map(|test| ((test.component.clone(), test.id.clone()), None))
        .collect();
    for failure in failures {
        let component = &evidence.case(failure.case).0.component;
        let key = (component.clone(), failure.id.clone());
        if letters.contains_key(&key) || history.tests.len() < 2 * MAX_TESTS {
            let is_first = letters.insert(key, Some('F')).is_none();
            let passed_before = baseline.is_some_and(|baseline| {
                baseline.outcome(component, &failure.id) == Some(Outcome::Pass)
            });
            let record = if passed_before { "P" } else { "" }.into();
            history.tests.extend(is_first.then(|| TestRecord {
                component: component.clone(),
                id: failure.id.clone(),
                record,
            }));
        }
    }
    if letters.values().any(Option::is_none) {
        let mut key = (String::new(), String::new());
        for (placed, case) in evidence
            .cases()
            .filter(|(_, case)| case.outcome == Outcome::Pass)
        {
            key.0.clone_from(&placed.component);
            placed.suite.write_id(case, &mut key.1);
            letters
                .get_mut(&key)
                .map(|letter| letter.get_or_insert('P'));
        }
    }
    history.tests.retain_mut(|test| {
        // A test that did not run has no letter, and is forgotten.
        let Some(letter) = letters[&(test.component.clone(), test.id.clone())] else {
            return false;
        };
        test.record.push(letter);
        test.record.drain(
            ..test
                .record
                .ceil_char_boundary(test.record.len().saturating_sub(MAX_RUNS)),
        );
        test.record.contains('F')
    });
    history
        .tests
        .sort_by_key(|test| flipping(&test.record).is_none());
    history.tests.truncate(MAX_TESTS);
    history
}
