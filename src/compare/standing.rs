//! How each failure stands to the baseline and the diff.

use rustc_hash::FxHashMap;

use super::history;
use crate::model::{CaseId, Change, Diff, Evidence, Failure, Outcome, Standing};
use crate::stored::Baseline;

pub fn of(
    evidence: &Evidence,
    failures: &[Failure],
    diff: Option<&Diff>,
    baseline: Option<&Baseline>,
) -> FxHashMap<CaseId, Standing> {
    let records = baseline.iter().flat_map(|baseline| &baseline.history.tests);
    let records: FxHashMap<_, _> = records
        .map(|test| ((test.component.as_str(), test.id.as_str()), &test.record))
        .collect();
    let standings = failures.iter().map(|failure| {
        let mut standing = Standing {
            in_changed_code: diff.is_some_and(|diff| is_in_changed_code(failure, diff)),
            ..Standing::default()
        };
        if let Some(baseline) = baseline {
            let component = evidence.case(failure.case).0.component.as_str();
            standing.is_known = baseline.outcome(component, &failure.id) == Some(Outcome::Fail);
            standing.flakiness = records
                .get(&(component, failure.id.as_str()))
                .and_then(|record| history::flipping(record));
            standing.change = Some(match (standing.flakiness, standing.is_known) {
                (Some(_), _) => Change::Flaky,
                (None, true) => Change::Existing,
                (None, false) => Change::New,
            });
        }
        (failure.case, standing)
    });
    standings.collect()
}

fn is_in_changed_code(Failure { explanation, .. }: &Failure, diff: &Diff) -> bool {
    let location = explanation.location.iter().map(|location| &location.path);
    location
        .chain(&explanation.test_file)
        .any(|path| diff.edits(path))
}
