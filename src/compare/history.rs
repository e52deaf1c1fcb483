//! The short record of runs that each baseline hands to the next.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Case, Evidence, FAILED, History, Outcome, PASSED, PlacedSuite, RETRIED, Records, RunRecord,
    TestRecord,
};

const MAX_RUNS: usize = 20;
const MAX_TESTS: usize = 500;

/// `run` has its commit and its time. The tests of the components that did `not_run` keep their records.
pub fn with_run(
    earlier: Option<&History>,
    run: RunRecord,
    evidence: &Evidence,
    not_run: &BTreeSet<String>,
) -> History {
    let mut history = earlier.cloned().unwrap_or_default();
    let lines = evidence.line_coverage();
    history.coverage.extend(lines);
    let notable: Vec<_> = evidence
        .cases()
        .filter(|(_, case)| is_notable(case))
        .collect();
    history.runs.push(RunRecord {
        tests: evidence.case_count(),
        failed: notable.iter().filter(|(_, case)| case.failed()).count(),
        lines,
        ..run
    });
    keep_last_runs(&mut history.coverage);
    keep_last_runs(&mut history.runs);
    history
        .tests
        .retain(|test| not_run.contains(&test.component));
    history
        .tests
        .extend(tests_with_run(earlier, evidence, &notable));
    history
        .tests
        .retain(|test| test.record.contains([FAILED, RETRIED]));
    history.tests.sort_by_key(|test| test.flakiness().is_none());
    history.tests.truncate(MAX_TESTS);
    history
}

fn is_notable(case: &Case) -> bool {
    case.failed() || case.flaky
}

fn keep_last_runs<T>(runs: &mut Vec<T>) {
    runs.drain(..runs.len().saturating_sub(MAX_RUNS));
}

/// Those that have a record or need one now. One that is gone is forgotten.
fn tests_with_run(
    earlier: Option<&History>,
    evidence: &Evidence,
    notable: &[(&PlacedSuite, &Case)],
) -> Vec<TestRecord> {
    let records = Records::new(earlier);
    let newly_kept: FxHashSet<_> = notable
        .iter()
        .filter_map(|(placed, case)| placed.key(case))
        .take(MAX_TESTS)
        .collect();
    let mut tests = Vec::<(TestRecord, Option<char>)>::new();
    let mut places = FxHashMap::default();
    let mut id = String::new();
    let may_have_record = |case: &Case| records.may_be_of(&case.name);
    let cases = if records.is_empty() {
        notable.to_vec()
    } else {
        evidence
            .cases()
            .filter(|(_, case)| is_notable(case) || may_have_record(case))
            .collect()
    };
    for (placed, case) in cases {
        placed.suite.write_id(case, &mut id);
        let earlier = records.of(placed, &id);
        let is_kept = |key: &_| earlier.is_some() || (is_notable(case) && newly_kept.contains(key));
        let Some(key) = placed.key(case).filter(is_kept) else {
            continue;
        };
        let at = *places.entry(key).or_insert_with(|| {
            let test = TestRecord {
                component: placed.component.clone(),
                file: key.file.map(str::to_owned),
                id: id.clone(),
                record: earlier.map(|test| test.record.clone()).unwrap_or_default(),
            };
            tests.push((test, None));
            tests.len() - 1
        });
        let (_, letter) = &mut tests[at];
        *letter = worse(*letter, case);
    }
    let extended = tests.into_iter().map(|(mut test, letter)| {
        let mut letters: Vec<_> = test.record.chars().chain(letter).collect();
        keep_last_runs(&mut letters);
        test.record = letters.into_iter().collect();
        test
    });
    extended.collect()
}

/// A test's letter is that of its worst leg. A skip has none.
fn worse(so_far: Option<char>, case: &Case) -> Option<char> {
    match (so_far, case.outcome) {
        (Some(FAILED), _) | (_, Outcome::Fail) => Some(FAILED),
        (_, Outcome::Pass) if case.flaky => Some(RETRIED),
        (None, Outcome::Pass) => Some(PASSED),
        _ => so_far,
    }
}
