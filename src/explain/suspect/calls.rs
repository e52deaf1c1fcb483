//! Which functions a test may reach, told by names alone.

use rustc_hash::FxHashMap;

use super::code::Code;
use super::words::{Words, words};

/// How many calls are followed beyond the test's own.
const STEPS: usize = 2;
/// What is left of a weight after each of them.
const STEP_WEIGHT: f32 = 0.5;

#[derive(Default)]
pub struct Calls<'a> {
    definitions: FxHashMap<&'a str, Definition<'a>>,
}

#[derive(Default)]
struct Definition<'a> {
    /// How many places define this name.
    count: usize,
    /// The words of their own lines.
    uses: Words<'a>,
}

#[derive(Clone, Copy)]
pub struct Reach<'a> {
    /// From 0 to 1: how much it says of a failure that the test gets here.
    pub weight: f32,
    /// The name in the test itself by which it does.
    pub entry: &'a str,
    pub steps: usize,
}

impl<'a> Calls<'a> {
    pub fn new(files: impl Iterator<Item = &'a Code>) -> Self {
        let mut calls = Self::default();
        for code in files {
            for (number, _) in code.source.lines() {
                let line = code.line(number);
                if line.is_empty() {
                    continue;
                }
                if let Some((name, opening)) = code.definitions_at(number).first() {
                    let definition = calls.definitions.entry(name).or_default();
                    definition.count += usize::from(*opening == number);
                    definition.uses.extend(words(line));
                }
            }
        }
        calls
    }

    /// A name that many types define, such as `get`, says little about which of them is meant.
    pub fn certainty(&self, name: &str) -> f32 {
        let count = self
            .definitions
            .get(name)
            .map_or(1, |definition| definition.count.max(1));
        1.0 / (count as f32).sqrt()
    }

    /// `entries` are the test's words, each with its weight.
    pub fn reach(
        &self,
        entries: impl Iterator<Item = (&'a str, f32)>,
    ) -> FxHashMap<&'a str, Reach<'a>> {
        let mut reached = FxHashMap::<&str, Reach>::default();
        let mut frontier: Vec<_> = entries
            .map(|(entry, weight)| {
                (
                    entry,
                    Reach {
                        weight,
                        entry,
                        steps: 0,
                    },
                )
            })
            .collect();
        while !frontier.is_empty() {
            // In a fixed order, so that a tie is always broken in the same way.
            frontier.sort_by_key(|(name, _)| *name);
            let mut next = Vec::new();
            for (name, reach) in frontier {
                if reached
                    .get(name)
                    .is_some_and(|known| known.weight >= reach.weight)
                {
                    continue;
                }
                reached.insert(name, reach);
                let Some(definition) = self.definitions.get(name).filter(|_| reach.steps < STEPS)
                else {
                    continue;
                };
                let onward = Reach {
                    weight: reach.weight * STEP_WEIGHT * self.certainty(name),
                    steps: reach.steps + 1,
                    ..reach
                };
                let callees = definition
                    .uses
                    .iter()
                    .filter(|used| self.definitions.contains_key(**used));
                next.extend(callees.map(|callee| (*callee, onward)));
            }
            frontier = next;
        }
        reached
    }
}
