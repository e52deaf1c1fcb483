//! `--retries`: a repeated id within a report is another attempt at one test.

use rustc_hash::FxHashMap;

use crate::model::{Outcome, TestReport};

pub fn fold(report: &mut TestReport) {
    // Place and outcome of the attempt that stands, and whether an earlier one failed.
    let mut standing = FxHashMap::<_, ((usize, usize), Outcome, bool)>::default();
    for (s, suite) in report.suites.iter().enumerate() {
        for (c, case) in suite.cases.iter().enumerate() {
            // Nameless cases have no id to repeat.
            let nameless = case.name.is_empty().then_some((s, c));
            let key = (&suite.scope, &suite.file, &suite.host, &case.name, nameless);
            let (place, outcome, failed_before) =
                standing
                    .entry(key)
                    .or_insert(((s, c), case.outcome, case.flaky));
            // A skip is no attempt, so it does not undo a failure.
            if case.outcome != Outcome::Skip {
                *failed_before |= *outcome == Outcome::Fail;
                (*place, *outcome) = ((s, c), case.outcome);
            }
        }
    }
    let kept: FxHashMap<_, _> = standing
        .into_values()
        .map(|(place, _, failed_before)| (place, failed_before))
        .collect();
    for (s, suite) in report.suites.iter_mut().enumerate() {
        let mut places = (0..).map(|c| kept.get(&(s, c)));
        suite.cases.retain_mut(|case| {
            let Some(Some(failed_before)) = places.next() else {
                return false;
            };
            case.flaky |= *failed_before && case.outcome == Outcome::Pass;
            true
        });
    }
}
