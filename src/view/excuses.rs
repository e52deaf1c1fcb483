//! Why a failed run exits with 0, or why it does not after all.

use crate::model::{Precedent, some_folders};
use crate::text::{a_few, counted};
use crate::verdict::{Excuse, Refusal};

/// Completes "The exit code is 0, because …".
pub fn excuse(excuse: Excuse) -> &'static str {
    match excuse {
        Excuse::FailOnNever => "fail-on is never",
        Excuse::NothingNew => "fail-on is new, and the baseline has all of this too",
        Excuse::Quarantined => "every failure is quarantined",
        Excuse::OldOrQuarantined => {
            "fail-on is new, and all of this is in the baseline or quarantined"
        }
    }
}

/// Completes "Not forgiven, because …".
pub fn refusal(refusal: &Refusal) -> String {
    const IF_MEANT: &str = "If that is meant, set expect-reports";
    match refusal {
        Refusal::NoBaseline => "there is no baseline to show that any of this is old".into(),
        Refusal::NothingRan => "no test really ran".into(),
        Refusal::Trouble(line) => format!("more went wrong than tests; the command says: {line}"),
        Refusal::TestsMissing(ids) => format!(
            "{} of the baseline did not run, and no diff deletes them: {}. Turn fail-fast off, and check that every test file loads",
            counted(ids.len(), "test"),
            a_few(ids)
        ),
        Refusal::ComponentsNotRun(components) => {
            format!(
                "no test ran in {}, where the baseline has tests. {IF_MEANT}",
                some_folders(components)
            )
        }
        Refusal::LegsGone(legs) => {
            format!(
                "no test ran on {}, where the baseline's did. {IF_MEANT}",
                a_few(legs)
            )
        }
        Refusal::NewFailure {
            id,
            precedent,
            others: 0,
        } => format!("{id} {}", novelty(precedent)),
        Refusal::NewFailure {
            id,
            precedent,
            others,
        } => {
            format!(
                "{id} {} (and {})",
                novelty(precedent),
                counted(others, "more failure")
            )
        }
        Refusal::MissedGate(gate) => format!("{gate} is not met"),
    }
}

fn novelty(precedent: &Precedent) -> String {
    match precedent {
        Precedent::Same | Precedent::None => "does not fail in the baseline".into(),
        Precedent::Elsewhere => "fails on another leg than in the baseline, or more often".into(),
        Precedent::OtherKind { before, now } => {
            format!("fails in another way than in the baseline: {now}, not {before}")
        }
        Precedent::Unproven => {
            "fails in the baseline too, which does not show that it is the same failure".into()
        }
        Precedent::Nameless => "has no name to be known by".into(),
        Precedent::NotLoaded => "did not load, and may hide any failure".into(),
    }
}
