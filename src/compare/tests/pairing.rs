//! Pairs each record of this run with at most one of the baseline's.
//!
//! The passes run from the strictest to the loosest, and each sees only what is still unpaired:
//!
//! ```text
//! baseline                         this run
//! test_total  linux/junit.xml  ==  test_total  linux/junit.xml   same
//! test_tax    shard-1.xml      ==  test_tax    shard-2.xml       same: shards are not legs
//! test_path   py3.11.xml       ~~  test_path   py3.13.xml        on another leg
//! test_old    in test_a.py     ->  test_old    in test_b.py      moved, if the diff agrees
//! ```
//!
//! As pairs are one to one, a test that fails on more legs than before has a failure left over.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::TestEdits;
use super::record::{Leg, New, Old, Record, legs_of};
use crate::compare::legs;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    Same,
    OtherLeg,
    /// With its file, which git saw to be renamed.
    Followed,
    Moved,
}

pub struct Pairing<'a> {
    pub pairs: Vec<(&'a Old<'a>, &'a New<'a>, Likeness)>,
    pub gone: Vec<&'a Old<'a>>,
    pub added: Vec<&'a New<'a>>,
}

/// Which records a pass may pair, by their files. A report need not name the file of a passing test.
#[derive(Clone, Copy)]
enum Files {
    Equal,
    OldUnknown,
    NewUnknown,
}

const FILES: [Files; 3] = [Files::Equal, Files::OldUnknown, Files::NewUnknown];

pub fn pair<'a>(old: &'a [Old<'a>], new: &'a [New<'a>], edits: &TestEdits) -> Pairing<'a> {
    let (legs_before, legs_now) = rayon::join(|| legs_of(old), || legs_of(new));
    let mut pairing = Pairing {
        pairs: Vec::with_capacity(new.len()),
        gone: old.iter().collect(),
        added: new.iter().collect(),
    };
    // Without legs, only the order of a test's records tells them apart.
    let has_legs = !legs_before.is_empty();
    if has_legs {
        pairing.pair_common_ends();
    }
    if has_legs {
        // Namesakes in one report can come in any order.
        pairing.pass(
            Likeness::Same,
            |old| Some((test_in(old, old.file), old.leg, old.outcome)),
            |new| Some((test_in(new, new.file), new.leg, new.outcome)),
        );
    }
    pairing.pass_by_leg(Likeness::Same, |leg| {
        Some(leg.map(|leg| (leg.report, leg.host)))
    });
    pairing.pass_by_leg(Likeness::Same, |leg| {
        leg.map(|leg| (legs::without_run_ids(leg.report), leg.host))
    });
    // A test that went to another shard left one that still runs, or came to one that already ran.
    let shard = |leg: Leg<'a>| (legs::without_numbers(leg.report), leg.host);
    let kept: FxHashSet<_> = legs_before.intersection(&legs_now).copied().collect();
    let if_kept = |leg: Option<Leg<'a>>| leg.filter(|leg| kept.contains(leg)).map(shard);
    pairing.pass_by_legs(Likeness::Same, if_kept, |leg| leg.map(shard));
    pairing.pass_by_legs(Likeness::Same, |leg| leg.map(shard), if_kept);
    pairing.pass_by_leg(Likeness::OtherLeg, |_| Some(()));
    pairing.pair_moved(edits);
    pairing
}

type Test<'a> = (&'a str, Option<&'a str>, &'a str);

fn test_in<'a, Source>(record: &'a Record<'a, Source>, file: Option<&'a str>) -> Test<'a> {
    (record.component, file, record.id)
}

impl<'a> Pairing<'a> {
    /// Most runs list the same tests in the same order, but for one stretch.
    fn pair_common_ends(&mut self) {
        let is_same = |(old, new): &(&&Old, &&New)| {
            old.id == new.id
                && (old.outcome, old.file, old.leg) == (new.outcome, new.file, new.leg)
                && old.component == new.component
        };
        let start = self
            .gone
            .iter()
            .zip(&self.added)
            .take_while(is_same)
            .count();
        let starts = self.gone.drain(..start).zip(self.added.drain(..start));
        self.pairs
            .extend(starts.map(|(old, new)| (old, new, Likeness::Same)));
        let end = self
            .gone
            .iter()
            .rev()
            .zip(self.added.iter().rev())
            .take_while(is_same)
            .count();
        let old_end = self.gone.drain(self.gone.len() - end..);
        let ends = old_end.zip(self.added.drain(self.added.len() - end..));
        self.pairs
            .extend(ends.map(|(old, new)| (old, new, Likeness::Same)));
    }

    fn pass_by_leg<Key: Hash + Eq>(
        &mut self,
        likeness: Likeness,
        key: impl Fn(Option<Leg<'a>>) -> Option<Key>,
    ) {
        self.pass_by_legs(likeness, &key, &key);
    }

    /// Pairs records of one test whose legs give the same key.
    fn pass_by_legs<Key: Hash + Eq>(
        &mut self,
        likeness: Likeness,
        old_key: impl Fn(Option<Leg<'a>>) -> Option<Key>,
        new_key: impl Fn(Option<Leg<'a>>) -> Option<Key>,
    ) {
        for files in FILES {
            let of_old = |old: &'a Old<'a>| match files {
                Files::OldUnknown if old.file.is_some() => None,
                Files::Equal => Some((test_in(old, old.file), old_key(old.leg)?)),
                _ => Some((test_in(old, None), old_key(old.leg)?)),
            };
            let of_new = |new: &'a New<'a>| match files {
                Files::NewUnknown if new.file.is_some() => None,
                Files::Equal => Some((test_in(new, new.file), new_key(new.leg)?)),
                _ => Some((test_in(new, None), new_key(new.leg)?)),
            };
            self.pass(likeness, of_old, of_new);
        }
    }

    fn pair_moved(&mut self, edits: &TestEdits) {
        self.pass(
            Likeness::Followed,
            |old| Some((edits.renamed_file(old.file?)?, old.name(), old.leg)),
            |new| Some((new.file?, new.name(), new.leg)),
        );
        self.pass(
            Likeness::Moved,
            |old| edits.may_have_moved(old).then_some(old.id),
            |new| Some(new.id),
        );
        self.pass(
            Likeness::Moved,
            |old| edits.may_have_moved(old).then(|| old.name()),
            |new| Some(new.name()),
        );
        let new_ids: FxHashSet<_> = self.added.iter().map(|new| new.id).collect();
        self.pass(
            Likeness::Moved,
            |old| {
                Some((
                    old.component,
                    edits
                        .new_ids(old)
                        .find(|id| new_ids.contains(id.as_str()))?,
                ))
            },
            |new| Some((new.component, new.id.to_string())),
        );
    }

    /// Pairs the records that give equal keys, each in its turn.
    fn pass<Key: Hash + Eq>(
        &mut self,
        likeness: Likeness,
        old_key: impl Fn(&'a Old<'a>) -> Option<Key>,
        new_key: impl Fn(&'a New<'a>) -> Option<Key>,
    ) {
        if self.gone.is_empty() || self.added.is_empty() {
            return;
        }
        let mut waiting = FxHashMap::<Key, VecDeque<usize>>::default();
        for (at, old) in self.gone.iter().enumerate() {
            if let Some(key) = old_key(old) {
                waiting.entry(key).or_default().push_back(at);
            }
        }
        if waiting.is_empty() {
            return;
        }
        let mut gone: Vec<_> = self.gone.drain(..).map(Some).collect();
        for new in std::mem::take(&mut self.added) {
            let at = new_key(new).and_then(|key| waiting.get_mut(&key)?.pop_front());
            match at.and_then(|at| gone[at].take()) {
                Some(old) => self.pairs.push((old, new, likeness)),
                None => self.added.push(new),
            }
        }
        self.gone.extend(gone.into_iter().flatten());
    }
}
