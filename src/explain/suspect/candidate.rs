//! An edit, with how suspicious it is and which failures point to it.

use super::edits::Edit;
use super::program::LineId;
use super::ranking::{Ranking, Signals};
use super::symptoms::Symptoms;
use super::ties::{self, Kind, Tie, strongest};
use super::words::words;

/// Shorter strings occur by chance, and longer ones are no reason to read.
const TERM_BYTES: std::ops::RangeInclusive<usize> = 3..=60;
/// Of an edit's strings and names, only so many are looked for in the failures.
const MAX_TERMS: usize = 8;

pub struct Candidate<'a> {
    pub edit: &'a Edit<'a>,
    /// How many times as suspicious it is as the average line of the product.
    pub lift: f64,
    /// Its most suspicious line.
    pub line: LineId,
    pub ties: Vec<Tie<'a>>,
}

impl<'a> Candidate<'a> {
    /// `edits_in_hunk` counts this one too.
    pub fn new(
        edit: &'a Edit<'a>,
        edits_in_hunk: usize,
        ranking: &Ranking<'a>,
        signals: &Signals<'a>,
    ) -> Option<Self> {
        let program = signals.program;
        let lines = program.lines_in(edit.path, *edit.lines.start(), *edit.lines.end());
        let lines: Vec<_> = lines.filter(|line| signals.is_ranked(*line)).collect();
        let lift = |line: &LineId| ranking.lift(*line);
        let line = *lines
            .iter()
            .rev()
            .max_by(|a, b| lift(a).total_cmp(&lift(b)))?;
        let mean = lines.iter().map(lift).sum::<f64>() / lines.len() as f64;
        let own = strongest(removed(edit, signals).chain(brought(edit, signals)));
        let own_lift = own.map_or(1.0, |tie| f64::from(tie.points).exp());
        Some(Self {
            edit,
            // The more edits a hunk has, the likelier that one of them fits by chance.
            lift: mean * own_lift / (edits_in_hunk as f64).sqrt(),
            line,
            ties: own
                .into_iter()
                .chain(ranking.ties(line).iter().copied())
                .collect(),
        })
    }

    /// For each failure, the ties as far as it has them itself.
    pub fn ties_by_failure(&self, signals: &Signals) -> Vec<Vec<Tie<'a>>> {
        let mut by_failure = vec![Vec::new(); signals.failures.len()];
        for tie in &self.ties {
            for (own, share) in by_failure.iter_mut().zip(shares(tie.kind, signals)) {
                own.push(tie.times(share));
            }
        }
        by_failure
    }
}

/// For each failure, from 0 to 1: how far it has a tie.
fn shares(kind: Kind, signals: &Signals) -> Vec<f32> {
    let each = |has: &dyn Fn(&Symptoms) -> bool| {
        let failures = signals.failures.iter();
        failures.map(|failure| f32::from(has(failure))).collect()
    };
    match kind {
        Kind::Stack(line) => each(&|failure| failure.stack.contains_key(&line)),
        Kind::Reached(definition) => signals.calls.shares(definition, signals.failures.len()),
        Kind::Title(_, part) => each(&|failure| failure.title.contains(part)),
        Kind::Test(word) => each(&|failure| failure.uses.contains_key(&word)),
        Kind::Message(word) => each(&|failure| failure.message.contains(&word)),
        Kind::Missed(term) => each(&|failure| failure.misses(term)),
        Kind::Removed(word) => each(&|failure| failure.uses.contains_key(&word)),
        Kind::Brought(term) => each(&|failure| failure.found(term)),
    }
}

fn is_term(term: &&str) -> bool {
    TERM_BYTES.contains(&term.len()) && !term.contains('`')
}

/// From 0 to 1, by its rarest word.
fn rarity(term: &str, signals: &Signals) -> f32 {
    let program = signals.program;
    let rarities = words(term).map(|word| {
        program
            .word(word)
            .map_or(1.0, |id| program.words[id].rarity())
    });
    rarities.fold(0.0, f32::max)
}

/// From 0 to 1. A string that fits so exactly says much even where few of the failures have it.
fn weight_in_run(signals: &Signals, has: impl Fn(&Symptoms) -> bool) -> f32 {
    let shares = signals.shares().filter(|(failure, _)| has(failure));
    shares.map(|(_, share)| share).sum::<f32>().sqrt()
}

/// Strings that the edit takes away, and names that are gone from the product with it.
fn removed<'a>(edit: &'a Edit, signals: &Signals) -> impl Iterator<Item = Tie<'a>> {
    let program = signals.program;
    let is_gone = |name: &&str| {
        program
            .word(name)
            .is_none_or(|word| program.words[word].product_lines == 0)
    };
    let gone = edit.lost_names.iter().copied().filter(is_gone);
    let terms = edit.lost.iter().copied().chain(gone).filter(is_term);
    terms.take(MAX_TERMS).flat_map(move |term| {
        let missed = weight_in_run(signals, |failure| failure.misses(term));
        let by_message = Tie {
            points: ties::REMOVED_TERM * missed * rarity(term, signals),
            kind: Kind::Missed(term),
        };
        let by_test = program.word(term).map(|word| Tie {
            points: ties::REMOVED_TERM * signals.test_scores[word].powi(2),
            kind: Kind::Removed(word),
        });
        std::iter::once(by_message).chain(by_test)
    })
}

fn brought<'a>(edit: &'a Edit, signals: &Signals) -> impl Iterator<Item = Tie<'a>> {
    let terms = edit.gained.iter().copied().filter(is_term);
    terms.take(MAX_TERMS).map(|term| {
        let found = weight_in_run(signals, |failure| failure.found(term));
        Tie {
            points: ties::BROUGHT_STRING * found * rarity(term, signals),
            kind: Kind::Brought(term),
        }
    })
}
