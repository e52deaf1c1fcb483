//! Which definitions a test may reach, told by names alone.
//!
//! A test that has the word `price` reaches the function `price` with a weight of 1. If that has the
//! word `tax`, the test reaches `tax` with 0.7, or with less where several functions have that name.
//! The graph has a node for each definition and one for each defined name, so that a name with many
//! users and many definitions needs no edge for each pair.

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{DefinitionId, Program, WordId};
use super::spectrum::{Passing, ochiai};
use super::symptoms::Symptoms;

/// At least so many calls are followed.
const STEPS: usize = 6;
/// What is left of a weight after a call.
const CALL_WEIGHT: f32 = 0.7;
/// Of a function within another, which may be handed on and not called by its name.
const LOCAL_WEIGHT: f32 = 0.95;
/// Of a function in an object, for whoever gets that object and does not name the function.
const PROPERTY_WEIGHT: f32 = 0.5;
/// Of a method that the language calls for whoever uses its type: a constructor, an operator.
const IMPLICIT_WEIGHT: f32 = 0.7;

pub struct Calls {
    /// The node of each defined name. The definitions' nodes come first, in their own order.
    names: FxHashMap<WordId, usize>,
    edges: Vec<Edge>,
    /// For each node, the weight with which each failing test, and then each passing one, gets there.
    reach: Vec<Vec<f32>>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    weight: f32,
}

impl Calls {
    pub fn new(program: &Program, failures: &[Symptoms], passing: &Passing) -> Self {
        let mut names = FxHashMap::default();
        for definition in &program.definitions {
            let next = program.definitions.len() + names.len();
            names.entry(definition.name).or_insert(next);
        }
        let tests = failures.len() + passing.bodies.len();
        let mut reach = vec![vec![0.0; tests]; program.definitions.len() + names.len()];
        let mut start = |test: usize, word, weight| {
            if let Some(node) = names.get(word) {
                reach[*node][test] = weight;
            }
        };
        for (test, failure) in failures.iter().enumerate() {
            for (word, nearness) in &failure.uses {
                start(test, word, *nearness);
            }
        }
        for (nth, body) in passing.bodies.iter().enumerate() {
            for word in body {
                start(failures.len() + nth, word, 1.0);
            }
        }
        let edges = edges(program, &names);
        spread(&mut reach, &edges);
        Self {
            names,
            edges,
            reach,
        }
    }

    /// How well it tells the failing tests that a test gets to a definition as directly as they do.
    pub fn score(&self, definition: DefinitionId, failures: &[Symptoms], passing: &Passing) -> f32 {
        let (by_failing, by_passing) = self.reach[definition].split_at(failures.len());
        let nearest = by_failing.iter().copied().fold(0.0, f32::max);
        if nearest == 0.0 {
            return 0.0;
        }
        let directness = |weight: &f32| (weight / nearest).min(1.0).powi(2);
        let weights = failures.iter().map(|failure| failure.weight);
        let failing = by_failing.iter().map(directness).zip(weights.clone());
        ochiai(
            failing
                .map(|(directness, weight)| directness * weight)
                .sum(),
            by_passing.iter().map(directness).sum::<f32>() * passing.weight,
            weights.sum(),
        )
    }

    /// For each failure, from 0 to 1: how directly it gets to a definition, beside the one that does so most.
    pub fn shares(&self, definition: DefinitionId, failures: usize) -> Vec<f32> {
        let weights = &self.reach[definition][..failures];
        let nearest = weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        weights.iter().map(|weight| weight / nearest).collect()
    }

    /// For each name from which a definition can be reached, with what weight.
    pub fn ways_to(&self, definition: DefinitionId) -> FxHashMap<WordId, f32> {
        let mut reach = vec![vec![0.0]; self.reach.len()];
        reach[definition][0] = 1.0;
        let backwards = self.edges.iter().map(|edge| Edge {
            from: edge.to,
            to: edge.from,
            ..*edge
        });
        spread(&mut reach, &backwards.collect::<Vec<_>>());
        let ways = self
            .names
            .iter()
            .map(|(name, node)| (*name, reach[*node][0]));
        ways.filter(|(_, weight)| *weight > 0.0).collect()
    }
}

/// Those from names to definitions come first, so that one pass over all follows one call.
fn edges(program: &Program, names: &FxHashMap<WordId, usize>) -> Vec<Edge> {
    let mut edges = Vec::new();
    let mut add = |from, to, weight| edges.push(Edge { from, to, weight });
    for (id, definition) in program.definitions.iter().enumerate() {
        let name = &program.words[definition.name];
        // `total: (cart) => {` and `total(cart) {`, in an object.
        let is_property = program.lines[definition.line]
            .text
            .strip_prefix(name.text)
            .is_some_and(|rest| rest.starts_with([':', '(']) || rest.starts_with(" ("));
        match definition.host {
            Some(host) if is_property => add(host, id, PROPERTY_WEIGHT),
            Some(host) => {
                add(host, id, LOCAL_WEIGHT);
                continue;
            }
            None => {}
        }
        // A name that many types define, such as `get`, says little about which of them is meant.
        add(
            names[&definition.name],
            id,
            (name.definitions as f32).sqrt().recip(),
        );
        let is_implicit =
            !name.is_used || name.text.starts_with("__") || name.text == "constructor";
        if let Some(owner) = definition.owner.and_then(|owner| names.get(&owner))
            && is_implicit
            && !program.lines[definition.line].is_test
        {
            add(*owner, id, IMPLICIT_WEIGHT);
        }
    }
    let mut seen = FxHashSet::default();
    for (id, line) in program.lines.iter().enumerate() {
        let Some(user) = line.definition else {
            continue;
        };
        // To be a method of a type is not to use the type.
        let own = &program.definitions[user];
        let is_own =
            |word: &&WordId| **word == own.name || (own.line == id && Some(**word) == own.owner);
        let used = program.words_of(id).iter().filter(|word| !is_own(word));
        for name in used.filter_map(|word| names.get(word)) {
            if seen.insert((user, *name)) {
                add(user, *name, CALL_WEIGHT);
            }
        }
    }
    edges
}

/// Raises each node's weights to the best that the edges bring it.
fn spread(reach: &mut [Vec<f32>], edges: &[Edge]) {
    for edge in std::iter::repeat_n(edges, STEPS).flatten() {
        if let Ok([from, to]) = reach.get_disjoint_mut([edge.from, edge.to]) {
            for (from, to) in from.iter().zip(to) {
                *to = to.max(from * edge.weight);
            }
        }
    }
}
