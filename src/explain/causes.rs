//! Groups failures that one fix would mend.

use rustc_hash::FxHashMap;

use crate::model::{Cause, Evidence, Failure, TestKey};

/// A test that fails on several legs counts once, under the cause of its first.
pub fn group(evidence: &Evidence, failures: &[Failure]) -> Vec<Cause> {
    let mut causes = Vec::<Cause>::new();
    let mut by_fingerprint = FxHashMap::default();
    // A test's cause, and the leg on which it last failed.
    let mut by_test = FxHashMap::default();
    let parents = silent_parents(evidence, failures);
    let mut cause_of = vec![0; failures.len()];
    for (at, failure) in failures
        .iter()
        .enumerate()
        .filter(|(at, _)| !parents.contains_key(at))
    {
        let (placed, _) = evidence.case(failure.case);
        let leg = (placed.report, &placed.suite.host);
        let key = key_of(evidence, failure);
        cause_of[at] = match key.and_then(|key| by_test.get(&key)) {
            Some((cause, last_leg)) if *last_leg != leg => *cause,
            _ => {
                let cause = *by_fingerprint
                    .entry(failure.explanation.fingerprint)
                    .or_insert_with(|| {
                        causes.push(Cause::default());
                        causes.len() - 1
                    });
                causes[cause].tests.push(at);
                cause
            }
        };
        by_test.extend(key.map(|key| (key, (cause_of[at], leg))));
    }
    for at in 0..failures.len() {
        causes[cause_of[*parents.get(&at).unwrap_or(&at)]].cases += 1;
    }
    causes
}

/// Where its report names no file, a failure's stack may still tell it from its namesakes.
fn key_of<'a>(evidence: &'a Evidence, failure: &'a Failure) -> Option<TestKey<'a>> {
    let key = evidence.key(failure.case)?;
    Some(TestKey {
        file: failure.explanation.test_file.as_deref().or(key.file),
        ..key
    })
}

/// Go fails a parent test with its subtests. Maps each that says nothing itself to one of them.
fn silent_parents(evidence: &Evidence, failures: &[Failure]) -> FxHashMap<usize, usize> {
    let key = |failure: &Failure, id| (evidence.suites[failure.case.suite].report, id);
    let is_silent = |failure: &Failure| {
        failure.explanation.location.is_none() && &*failure.explanation.message == "Failed"
    };
    let failures = || failures.iter().enumerate();
    let silent: FxHashMap<_, _> = failures()
        .filter(|(_, f)| is_silent(f))
        .map(|(at, f)| (key(f, f.id.as_str()), at))
        .collect();
    let mut parents = FxHashMap::default();
    for (at, failure) in failures().filter(|(_, failure)| !silent.is_empty() && !is_silent(failure))
    {
        for (slash, _) in failure.id.match_indices('/') {
            parents.extend(
                silent
                    .get(&key(failure, &failure.id[..slash]))
                    .map(|parent| (*parent, at)),
            );
        }
    }
    parents
}
