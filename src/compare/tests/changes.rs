//! What became of each test: fixed, added, moved, removed, missing or newly skipped.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::TestEdits;
use super::pairing::{Likeness, Pairing};
use super::record::{InRun, Leg, New, Record};
use crate::compare::legs;
use crate::model::{Outcome, Skip, TestChange, TestChanges};
use crate::text::first_line;

/// What Surefire and others give as the reason when a failure stopped the run.
const STOPPED_EARLY: [&str; 3] = ["after failure", "fail-fast", "fail fast"];

/// Distinct tests, each once however many legs it has.
#[derive(Default)]
struct Tests<'a>(BTreeSet<(&'a str, &'a str, Option<&'a str>)>);

impl<'a> Tests<'a> {
    fn add<Source>(&mut self, record: &'a Record<Source>) -> bool {
        self.0.insert((record.id, record.component, record.file))
    }

    fn ids(self) -> Vec<String> {
        self.0.into_iter().map(|(id, ..)| id.into()).collect()
    }
}

#[derive(Default)]
struct Lists<'a> {
    fixed: Tests<'a>,
    added: Tests<'a>,
    moved: Tests<'a>,
    skipped: Tests<'a>,
    removed: Tests<'a>,
    missing: Tests<'a>,
    unexplained: Tests<'a>,
}

/// Also gives the components in which a test is gone and not known to be deleted.
pub fn of(pairing: &Pairing, edits: &TestEdits) -> (TestChanges, BTreeSet<String>) {
    let mut changes = TestChanges::default();
    let mut lists = Lists::default();
    let survivors = Survivors::new(pairing);
    for (old, new, likeness) in &pairing.pairs {
        let InRun { id, case } = new.source;
        let mark = if old.ran() && new.outcome == Outcome::Skip {
            let reason = first_line(case.message());
            if lists.skipped.add(new) {
                changes.newly_skipped.push(Skip {
                    id: new.id.to_string(),
                    reason: reason.into(),
                });
            }
            // A runner that stops at a failure may report the rest as skipped.
            let is_stopped =
                reason.is_empty() || STOPPED_EARLY.iter().any(|words| reason.contains(words));
            if is_stopped && !edits.touches(old) {
                lists.unexplained.add(new);
            }
            TestChange::NewlySkipped
        } else if old.outcome == Outcome::Fail
            && new.outcome == Outcome::Pass
            && !survivors.fails(new)
        {
            lists.fixed.add(new);
            TestChange::Fixed
        } else if matches!(likeness, Likeness::Followed | Likeness::Moved) {
            lists.moved.add(new);
            TestChange::Moved
        } else {
            continue;
        };
        changes.marks.insert(id, mark);
    }
    for new in pairing
        .added
        .iter()
        .filter(|new| survivors.paired(new).is_none())
    {
        lists.added.add(new);
        changes.marks.insert(new.source.id, TestChange::Added);
    }
    let mut components = BTreeSet::new();
    let mut legs_gone = FxHashMap::default();
    for old in pairing.gone.iter().filter(|old| old.ran()) {
        let survivor = survivors.paired(old);
        if let Some((gone, kept)) = old.leg.zip(survivor.and_then(|new| new.leg))
            && !survivors.has_leg(gone)
        {
            legs_gone.entry(gone).or_insert(kept);
        } else if edits.deletes(old) {
            lists.removed.add(old);
        } else {
            lists.unexplained.add(old);
            components.insert(old.component);
            // With no diff to ask, a failure is the likelier reason: it may have stopped the run.
            if edits.has_diff() || !survivors.failing.is_empty() {
                lists.missing.add(old);
            } else {
                lists.removed.add(old);
            }
        }
    }
    let replaced = pairing
        .pairs
        .iter()
        .filter(|(.., likeness)| *likeness == Likeness::OtherLeg);
    for (gone, kept) in replaced.filter_map(|(old, new, _)| old.leg.zip(new.leg)) {
        if survivors.is_matrix && !survivors.has_leg(gone) {
            legs_gone.entry(gone).or_insert(kept);
        }
    }
    changes.newly_skipped.sort();
    let changes = TestChanges {
        fixed: lists.fixed.ids(),
        added: lists.added.ids(),
        moved: lists.moved.ids(),
        removed: lists.removed.ids(),
        missing: lists.missing.ids(),
        unexplained: lists.unexplained.ids(),
        legs_gone: leg_names(legs_gone),
        ..changes
    };
    (changes, components.into_iter().map(str::to_owned).collect())
}

/// Each leg that is gone is named by how it differs from one that is left.
fn leg_names(gone: FxHashMap<Leg, Leg>) -> Vec<String> {
    let names = gone.into_iter().filter_map(|(gone, kept)| {
        legs::names(&[(gone.report, gone.host), (kept.report, kept.host)])
            .into_iter()
            .next()
    });
    names.collect::<BTreeSet<_>>().into_iter().collect()
}

/// What this run still has of the tests that have an unpaired record.
struct Survivors<'a> {
    paired: FxHashMap<(&'a str, &'a str), Vec<&'a New<'a>>>,
    failing: FxHashSet<(&'a str, &'a str, Option<&'a str>)>,
    legs: FxHashSet<(String, &'a str)>,
    /// Whether some leg is in both runs. Otherwise the reports were merely renamed.
    is_matrix: bool,
}

impl<'a> Survivors<'a> {
    fn new(pairing: &'a Pairing) -> Self {
        let gone = pairing.gone.iter().map(|old| (old.component, old.id));
        let unpaired = gone.chain(pairing.added.iter().map(|new| (new.component, new.id)));
        let mut paired: FxHashMap<_, _> = unpaired.map(|test| (test, Vec::new())).collect();
        let in_pairs = pairing.pairs.iter().map(|(_, new, _)| *new);
        if !paired.is_empty() {
            for new in in_pairs.clone() {
                if let Some(records) = paired.get_mut(&(new.component, new.id)) {
                    records.push(new);
                }
            }
        }
        let all = in_pairs.chain(pairing.added.iter().copied());
        let failing = all.clone().filter(|new| new.outcome == Outcome::Fail);
        let legs: FxHashSet<_> = if pairing.pairs.iter().all(|(old, new, _)| old.leg == new.leg)
            && pairing.gone.is_empty()
        {
            FxHashSet::default()
        } else {
            all.filter_map(|new| new.leg).collect()
        };
        Self {
            paired,
            failing: failing
                .map(|new| (new.component, new.id, new.file))
                .collect(),
            legs: legs
                .into_iter()
                .map(|leg| (legs::without_run_ids(leg.report), leg.host))
                .collect(),
            is_matrix: pairing
                .pairs
                .iter()
                .any(|(.., likeness)| *likeness == Likeness::Same),
        }
    }

    /// A record of the same test that has a partner in the baseline.
    fn paired<Source>(&self, record: &Record<Source>) -> Option<&'a New<'a>> {
        let namesakes = self.paired.get(&(record.component, record.id))?;
        let is_same_file = |new: &&New| new.file.zip(record.file).is_none_or(|(a, b)| a == b);
        namesakes.iter().copied().find(is_same_file)
    }

    /// On any leg.
    fn fails(&self, new: &New) -> bool {
        self.failing.contains(&(new.component, new.id, new.file))
    }

    fn has_leg(&self, leg: Leg) -> bool {
        self.legs
            .contains(&(legs::without_run_ids(leg.report), leg.host))
    }
}
