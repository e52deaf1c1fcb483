//! How strongly one failure points at one edit, and why.

use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::edits::Edit;
use super::symptoms::Symptoms;
use super::words::{Words, holds, spelled_out, words};

// The most points that each kind of tie can give.
const FAILING_LINE: f32 = 14.0;
const LINE_IN_STACK: f32 = 10.0;
const FAILING_FUNCTION: f32 = 2.0;
const FUNCTION_IN_STACK: f32 = 0.5;
const REACHED_BY_TEST: f32 = 5.0;
const NAMED_IN_TITLE: f32 = 1.0;
const STRING_OF_VALUE: f32 = 6.0;
const TERM_OF_MESSAGE: f32 = 3.0;
const TERM_OF_TEST: f32 = 2.0;

/// Of the class or function around the edit's own.
const OUTER_SCOPE_WEIGHT: f32 = 0.3;
/// A term that the code holds more often than this weighs less.
const RARE_COUNT: f32 = 3.0;
/// The more terms an edit has beyond these, the likelier that one fits by chance.
const FEW_TERMS: f32 = 10.0;
/// Shorter names and strings occur by chance.
const MIN_TERM_BYTES: usize = 3;
const MAX_TERM_BYTES: usize = 60;

#[derive(Default)]
pub struct Score {
    pub points: f32,
    /// The signal that gave the most.
    pub reason: String,
    most: f32,
}

impl Score {
    fn add(&mut self, points: f32, reason: impl FnOnce() -> String) {
        self.points += points;
        if points > self.most {
            self.most = points;
            self.reason = reason();
        }
    }
}

pub struct Scorer<'a> {
    pub calls: &'a Calls<'a>,
    /// How many lines of the code hold each word.
    pub frequencies: &'a FxHashMap<&'a str, u32>,
}

impl Scorer<'_> {
    pub fn score(&self, symptoms: &Symptoms, edit: &Edit) -> Score {
        let mut score = Score::default();
        by_stack(symptoms, edit, &mut score);
        self.by_calls(symptoms, edit, &mut score);
        self.by_words(symptoms, edit, &mut score);
        score
    }

    fn by_calls(&self, symptoms: &Symptoms, edit: &Edit, score: &mut Score) {
        let scopes = edit.scopes.iter().enumerate().map(|(depth, scope)| {
            let closeness = if depth == 0 { 1.0 } else { OUTER_SCOPE_WEIGHT };
            (scope.name, closeness * self.calls.certainty(scope.name))
        });
        let reached = scopes.clone().filter_map(|(name, weight)| {
            let reach = symptoms.reached.get(name)?;
            Some((weight * reach.weight, name, reach))
        });
        if let Some((weight, name, reach)) = reached.max_by(|a, b| a.0.total_cmp(&b.0)) {
            score.add(REACHED_BY_TEST * weight, || match reach.steps {
                0 => format!("changes `{name}`, which this test uses"),
                _ => format!(
                    "changes `{name}`, which this test may reach through `{}`",
                    reach.entry
                ),
            });
        }
        let is_in_title = |(name, _): &(&str, f32)| {
            name.len() > MIN_TERM_BYTES && symptoms.title.contains(&spelled_out(name))
        };
        if let Some((name, weight)) = scopes.clone().find(is_in_title) {
            score.add(NAMED_IN_TITLE * weight, || {
                format!("changes `{name}`, which this test's name mentions")
            });
        }
    }

    fn by_words(&self, symptoms: &Symptoms, edit: &Edit, score: &mut Score) {
        let Symptoms {
            expected, observed, ..
        } = symptoms;
        if let Some((term, rarity)) = self.rarest(&edit.gained, |term| {
            holds(observed, term) && !holds(expected, term)
        }) {
            score.add(STRING_OF_VALUE * rarity, || {
                format!("brings `{term}`, which the test observed")
            });
        }
        if let Some((term, rarity)) = self.rarest(&edit.lost, |term| {
            holds(expected, term) && !holds(observed, term)
        }) {
            score.add(STRING_OF_VALUE * rarity, || {
                format!("removes `{term}`, which the test expects")
            });
        }
        let brevity = (FEW_TERMS / edit.terms.len().max(1) as f32).min(1.0).sqrt();
        // In a sentence, a plain word such as `invalid` is no reference to the code.
        let is_name = |term: &str| {
            !term.chars().all(char::is_lowercase)
                || !observed.contains(' ')
                || observed.contains(&format!("'{term}'"))
        };
        if let Some((term, rarity)) = self.rarest(&edit.terms, |term| {
            is_name(term) && (holds(observed, term) || holds(expected, term))
        }) {
            score.add(TERM_OF_MESSAGE * rarity * brevity, || {
                format!("changes a line with `{term}`, which the failure names")
            });
        }
        if let Some((term, rarity)) =
            self.rarest(&edit.terms, |term| symptoms.test_words.contains_key(term))
        {
            let weight = symptoms.test_words[term];
            score.add(TERM_OF_TEST * rarity * brevity * weight, || {
                format!("changes a line with `{term}`, which this test uses")
            });
        }
    }

    /// The term among those that fit which the code holds least often, and from 0 to 1 how rare it is.
    fn rarest<'t>(&self, terms: &Words<'t>, fits: impl Fn(&str) -> bool) -> Option<(&'t str, f32)> {
        let frequency = |term: &str| {
            words(term)
                .map(|word| self.frequencies.get(word).copied().unwrap_or(0))
                .min()
        };
        let terms = terms.iter().filter(|term| {
            (MIN_TERM_BYTES..=MAX_TERM_BYTES).contains(&term.len()) && !term.contains('`')
        });
        let counted = terms
            .filter(|term| fits(term))
            .filter_map(|term| Some((frequency(term)?, *term)));
        let (count, term) = counted.min()?;
        Some((term, (RARE_COUNT / count.max(1) as f32).min(1.0).sqrt()))
    }
}

fn by_stack(symptoms: &Symptoms, edit: &Edit, score: &mut Score) {
    let frames = symptoms
        .frames
        .iter()
        .enumerate()
        .filter(|(_, (path, _))| path == edit.path);
    let mut frames = frames.map(|(depth, (_, line))| (depth, line));
    if let Some((depth, _)) = frames.clone().find(|(_, line)| edit.lines.contains(line)) {
        match depth {
            0 => score.add(FAILING_LINE, || "changes the line that fails".into()),
            _ => score.add(LINE_IN_STACK, || {
                "changes a call on the way to the line that fails".into()
            }),
        }
    } else if let Some(scope) = edit.scopes.first()
        // What follows the failing line did not run.
        && let Some((depth, _)) = frames.find(|(_, line)| scope.lines.contains(line) && edit.lines.start() < line)
    {
        let name = scope.name;
        match depth {
            0 => score.add(FAILING_FUNCTION, || {
                format!("changes `{name}`, in which the test fails")
            }),
            _ => score.add(FUNCTION_IN_STACK, || {
                format!("changes `{name}`, which is in the failure's stack")
            }),
        }
    }
}
