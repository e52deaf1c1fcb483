//! One line each on what a run had to do without.

use crate::model::{Changes, Comparison, Input, Status, some_folders};
use crate::text::{a_few, counted};
use crate::verdict::Verdict;

pub fn of(comparison: &Comparison, verdict: &Verdict) -> Vec<String> {
    let mut notes = Vec::new();
    match &comparison.edits {
        Input::Missing(why) => notes.push(format!("No diff, so no patch coverage: {why}.")),
        Input::Found(edits) if edits.is_empty => notes.push("The diff is empty.".into()),
        Input::Found(_) | Input::NotWanted => {}
    }
    match &comparison.changes {
        Input::Missing(why) => notes.push(format!("No baseline to compare with: {why}.")),
        Input::Found(changes) => notes.extend(absences(changes, verdict.status())),
        Input::NotWanted => {}
    }
    if verdict.is_blind_to_crashes && verdict.exit_code() == 0 {
        notes.push(
            "This rests on the reports alone, so a crash that left none cannot be seen. Run the tests as debrief -- COMMAND, or pass test-outcome.".into(),
        );
    }
    notes
}

fn absences(
    Changes {
        components, tests, ..
    }: &Changes,
    status: Status,
) -> Vec<String> {
    let mut notes = Vec::new();
    // A run that erred is not saved as a baseline, so it carries nothing forward.
    if !components.not_run.is_empty() && status != Status::Error {
        notes.push(format!(
            "Not run, and carried forward from the baseline: {}.",
            some_folders(&components.not_run)
        ));
    }
    if !components.unmeasured.is_empty() {
        notes.push(format!(
            "No coverage of {}, where the baseline has some.",
            some_folders(&components.unmeasured)
        ));
    }
    if !tests.legs_gone.is_empty() {
        notes.push(format!(
            "No test ran on {}, where the baseline's did.",
            a_few(&tests.legs_gone)
        ));
    }
    if !tests.missing.is_empty() {
        notes.push(format!(
            "{} of the baseline did not run, and no diff deletes any of them.",
            counted(tests.missing.len(), "test")
        ));
    }
    notes
}
