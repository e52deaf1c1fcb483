//! An edit, with how suspicious it is and which failures point to it.

use super::edits::Edit;
use super::program::{LineId, WordId};
use super::ranking::Ranking;
use super::signals::Signals;
use super::symptoms::Symptoms;
use super::ties::{self, Kind, Tie, strongest};
use crate::grammar::definition::words;

/// Shorter strings occur by chance, and longer ones are no reason to read.
const TERM_BYTES: std::ops::RangeInclusive<usize> = 3..=60;
/// Of an edit's strings and names, only so many are looked for in the failures.
const MAX_TERMS: usize = 16;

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
        let lines = ranked_lines(edit, signals);
        let lift = |line: &LineId| ranking.lift(*line);
        let line = *lines
            .iter()
            .rev()
            .max_by(|a, b| lift(a).total_cmp(&lift(b)))?;
        let mut mean = lines.iter().map(lift).sum::<f64>() / lines.len() as f64;
        let own = unbound(edit, signals)
            .chain(missed(edit, signals))
            .chain(removed(edit, line, signals))
            .chain(brought(edit, signals));
        let own = strongest(own);
        if own.is_some_and(|tie| matches!(tie.kind, Kind::Unbound(_))) {
            // No failure points to the place where a definition used to be.
            mean = mean.max(1.0);
        }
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
            for (own, points) in by_failure.iter_mut().zip(points_by_failure(tie, signals)) {
                own.push(Tie { points, ..*tie });
            }
        }
        by_failure
    }
}

/// Those of an edit. If it has none, the nearest on either side stand for it.
fn ranked_lines(edit: &Edit, signals: &Signals) -> Vec<LineId> {
    let between = |first, last| {
        let lines = signals.program.lines_in(edit.path, first, last);
        lines.filter(|line| signals.is_ranked(*line))
    };
    let own: Vec<_> = between(*edit.lines.start(), *edit.lines.end()).collect();
    if !own.is_empty() {
        return own;
    }
    let before = between(0, *edit.lines.start()).next_back();
    let after = between(*edit.lines.end(), u32::MAX).next();
    before.into_iter().chain(after).collect()
}

fn points_by_failure(tie: &Tie, signals: &Signals) -> Vec<f32> {
    let failures = signals.failures;
    let each = |has: &dyn Fn(&Symptoms) -> bool| {
        let points = |failure| if has(failure) { tie.points } else { 0.0 };
        failures.iter().map(points).collect()
    };
    match tie.kind {
        // A stack counts in full for its own failure, however many others the run has.
        Kind::Stack(line) => {
            let roles = failures.iter().map(|failure| failure.stack.get(&line));
            roles
                .map(|role| role.map_or(0.0, |role| ties::of_stack(*role)))
                .collect()
        }
        Kind::Reached(definition) => {
            let shares = signals.calls.shares(definition, failures.len());
            shares.iter().map(|share| share * tie.points).collect()
        }
        Kind::FailingCode(word) => each(&|failure| failure.failing_code.contains(&word)),
        Kind::Title(_, part) => each(&|failure| failure.title.contains(part)),
        Kind::Test(word) => each(&|failure| failure.uses.contains_key(&word)),
        Kind::Message(word) => each(&|failure| failure.message.contains(&word)),
        Kind::Unbound(name) => each(&|failure| failure.cites(name)),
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

fn unbound<'a>(edit: &'a Edit, signals: &Signals) -> impl Iterator<Item = Tie<'a>> {
    let names = edit.unbound.iter().copied().filter(is_term);
    names.take(MAX_TERMS).map(|name| Tie {
        points: ties::UNBOUND_NAME * weight_in_run(signals, |failure| failure.cites(name)),
        kind: Kind::Unbound(name),
    })
}

fn missed<'a>(edit: &'a Edit, signals: &Signals) -> impl Iterator<Item = Tie<'a>> {
    let terms = edit.lost.iter().copied().filter(is_term);
    terms.take(MAX_TERMS).map(|term| {
        let missed = weight_in_run(signals, |failure| failure.misses(term));
        let is_whole_value =
            |failure: &Symptoms| failure.expected.trim_matches(['"', '\'']) == term;
        let most = if signals.failures.iter().any(is_whole_value) {
            ties::REMOVED_VALUE
        } else {
            ties::REMOVED_TERM
        };
        Tie {
            points: most * missed * rarity(term, signals),
            kind: Kind::Missed(term),
        }
    })
}

/// A word that the function at `line` still has is not removed.
fn removed<'a>(edit: &'a Edit, line: LineId, signals: &Signals) -> impl Iterator<Item = Tie<'a>> {
    let program = signals.program;
    let function = program.lines[line]
        .definition
        .map(|id| program.definitions[id].line);
    let is_gone = move |word: &WordId| {
        let mut body = function
            .into_iter()
            .flat_map(|opening| program.block(opening));
        !body.any(|line| program.words_of(line).contains(word))
    };
    let names = edit.lost_names.iter().copied().filter(is_term);
    let used = names
        .filter_map(|name| program.word(name))
        .filter(|word| signals.test_scores[*word] > 0.0);
    used.take(MAX_TERMS).filter(is_gone).map(|word| Tie {
        points: ties::REMOVED_TERM
            * signals.test_scores[word].powi(2)
            * program.words[word].rarity(),
        kind: Kind::Removed(word),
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
