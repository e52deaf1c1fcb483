//! Whether the baseline proves a failure to be old.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::{Likeness, Pairing};
use super::record::{New, Old};
use crate::compare::legs;
use crate::explain;
use crate::model::{CaseId, Evidence, Explanation, Failure, Outcome, Precedent};
use crate::stored::Baseline;

pub fn of_failures(
    pairing: &Pairing,
    evidence: &Evidence,
    failures: &[Failure],
    baseline: &Baseline,
) -> FxHashMap<CaseId, Precedent> {
    if failures.is_empty() {
        return FxHashMap::default();
    }
    let explanations: FxHashMap<_, _> = failures
        .iter()
        .map(|failure| (failure.case, &failure.explanation))
        .collect();
    let olds = pairing
        .pairs
        .iter()
        .map(|(old, ..)| old)
        .chain(&pairing.gone);
    let failed_before: FxHashSet<_> = olds
        .filter(|old| old.outcome == Outcome::Fail)
        .map(|old| (old.component, old.file, old.id))
        .collect();
    let unpaired = pairing.gone.iter().map(|old| (old.component, old.id));
    let unpaired: FxHashSet<_> = unpaired
        .chain(pairing.added.iter().map(|new| (new.component, new.id)))
        .collect();
    let has_same_reports = has_same_reports(evidence, baseline);

    let precedent = |old: Option<(&Old, Likeness)>, new: &New, explanation: &Explanation| match old
    {
        _ if new.source.case.name.is_empty() => Precedent::Nameless,
        _ if explanation.did_not_load => Precedent::NotLoaded,
        Some((old, Likeness::Same | Likeness::Followed)) if old.outcome == Outcome::Fail => {
            // With no stored legs, the order of a test's records tells them apart only if they are the same.
            let is_leg_proven = old.leg.is_some()
                || (has_same_reports && !unpaired.contains(&(new.component, new.id)));
            match kind_of(old, baseline).zip(explanation.kind.as_ref().map(ToString::to_string)) {
                Some((before, now)) if before != now => Precedent::OtherKind { before, now },
                Some(_) if is_leg_proven => Precedent::Same,
                _ => Precedent::Unproven,
            }
        }
        _ if failed_before.contains(&(new.component, new.file, new.id)) => Precedent::Elsewhere,
        _ => Precedent::None,
    };

    let paired = pairing
        .pairs
        .iter()
        .map(|(old, new, likeness)| (Some((*old, *likeness)), new));
    let records = paired.chain(pairing.added.iter().map(|new| (None, new)));
    let mut precedents = FxHashMap::default();
    for (old, new) in records.filter(|(_, new)| new.outcome == Outcome::Fail) {
        let case = new.source.id;
        let Some(explanation) = explanations.get(&case) else {
            continue;
        };
        // A report and its copies are one case, which is old only if it is so on each of their legs.
        if precedents
            .get(&case)
            .is_none_or(|earlier| *earlier == Precedent::Same)
        {
            precedents.insert(case, precedent(old, new, explanation));
        }
    }
    precedents
}

/// A baseline of the first release stored no kind, but its messages often show it.
fn kind_of(old: &Old, baseline: &Baseline) -> Option<String> {
    let case = old.source.case;
    if let Some(kind) = &case.kind {
        return Some(kind.to_string());
    }
    let namesakes = baseline.messages.get(&case.id)?.iter();
    let mut kinds = namesakes
        .map(|stored| explain::stored_kind(&stored.message, &stored.expectation, &stored.observed));
    let first = kinds.next()??;
    kinds
        .all(|kind| kind.as_ref() == Some(&first))
        .then(|| first.to_string())
}

/// Whether no report took the place of another. One that only came, or only went, shows in its tests.
fn has_same_reports(evidence: &Evidence, baseline: &Baseline) -> bool {
    let before: FxHashSet<_> = baseline
        .reports
        .iter()
        .map(|report| legs::without_run_ids(&report.path))
        .collect();
    let now: FxHashSet<_> = evidence
        .reports
        .iter()
        .map(|report| legs::without_run_ids(&report.path))
        .collect();
    before.is_subset(&now) || now.is_subset(&before)
}
