//! Groups failures that one fix would mend.

use rustc_hash::FxHashMap;

use crate::model::{Cause, Evidence, Failure};

pub fn group(run: &Evidence, failures: &[Failure]) -> Vec<Cause> {
    let mut causes = Vec::<Cause>::new();
    let mut by_fingerprint = FxHashMap::default();
    // A test's cause, and the reports in which it failed.
    let mut by_test = FxHashMap::<_, (usize, Vec<usize>)>::default();
    let parents = silent_parents(run, failures);
    let mut cause_of = vec![0; failures.len()];
    for (at, failure) in failures
        .iter()
        .enumerate()
        .filter(|(at, _)| !parents.contains_key(at))
    {
        let placed = &run.suites[failure.case.suite];
        let on_other_leg = by_test
            .get_mut(&test_key(run, failure))
            .filter(|(_, reports)| reports.last() != Some(&placed.report));
        cause_of[at] = match on_other_leg {
            Some((cause, reports)) => {
                reports.push(placed.report);
                *cause
            }
            None => {
                let cause = *by_fingerprint
                    .entry(failure.explanation.fingerprint)
                    .or_insert_with(|| {
                        causes.push(Cause::default());
                        causes.len() - 1
                    });
                causes[cause].tests.push(at);
                by_test
                    .entry(test_key(run, failure))
                    .or_insert((cause, vec![placed.report]));
                cause
            }
        };
    }
    for at in 0..failures.len() {
        causes[cause_of[*parents.get(&at).unwrap_or(&at)]].cases += 1;
    }
    for cause in &mut causes {
        let (_, reports) = &by_test[&test_key(run, &failures[cause.tests[0]])];
        cause.legs = leg_names(
            reports
                .iter()
                .map(|at| run.reports[*at].path.as_str())
                .collect(),
        );
    }
    causes
}

/// The same on each matrix leg.
fn test_key<'a>(run: &'a Evidence, failure: &'a Failure) -> (&'a str, Option<&'a str>, &'a str) {
    (
        &run.suites[failure.case.suite].component,
        failure.explanation.test_file.as_deref(),
        &failure.id,
    )
}

/// Go fails a parent test with its subtests. Maps each that says nothing itself to one of them.
fn silent_parents(run: &Evidence, failures: &[Failure]) -> FxHashMap<usize, usize> {
    let key = |failure: &Failure, id| (run.suites[failure.case.suite].report, id);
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

/// What is left of the reports' paths without the segments that all share at either end.
fn leg_names(paths: Vec<&str>) -> Vec<String> {
    let paths: Vec<Vec<_>> = paths.iter().map(|path| path.split('/').collect()).collect();
    let Some(shortest) = paths.iter().map(Vec::len).min().filter(|_| paths.len() > 1) else {
        return Vec::new();
    };
    let start = (0..shortest - 1)
        .take_while(|at| paths.iter().all(|path| path[*at] == paths[0][*at]))
        .count();
    let end = (1..shortest - start)
        .take_while(|at| {
            paths
                .iter()
                .all(|path| path[path.len() - at] == paths[0][paths[0].len() - at])
        })
        .count();
    paths
        .iter()
        .map(|path| path[start..path.len() - end].join("/"))
        .collect()
}
