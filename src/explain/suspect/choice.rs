//! Which edit, if any, stands out, and for which failures.
//!
//! An edit claims the failures that have most of its ties. Two edits that claim the same failures
//! are rivals, and one must lead clearly. Two that claim different failures are two bugs.

use super::candidate::Candidate;
use super::signals::Signals;
use super::ties::{Tie, most_telling};

/// The lift that an edit needs if its hunk is the only one.
const MIN_LIFT: f64 = 2.0;
/// How fast that grows with the number of hunks, any of which could fit by chance.
const HUNKS_EXPONENT: f64 = 0.75;
/// How many times the lift of a rival it needs.
const MIN_LEAD: f64 = 2.0;
/// A failure is claimed if it has this share of the points of the failure that has the most.
const MIN_SUPPORT: f32 = 0.6;
const MAX_SUSPECTS: usize = 3;

pub struct Choice<'a> {
    pub candidate: &'a Candidate<'a>,
    /// By their index, each with its strongest tie.
    pub failures: Vec<(usize, Tie<'a>)>,
}

/// `candidates` come from so many `hunks`, the most suspicious first.
pub fn choose<'a>(
    candidates: &'a [Candidate<'a>],
    hunks: usize,
    signals: &Signals,
) -> Vec<Choice<'a>> {
    let needed = MIN_LIFT * (hunks as f64).powf(HUNKS_EXPONENT);
    log::debug!("among {hunks} hunks of code, a suspect needs a lift of {needed:.1}");
    let contenders: Vec<_> = candidates
        .iter()
        .take_while(|candidate| candidate.lift * MIN_LEAD >= needed)
        .map(|candidate| Choice {
            candidate,
            failures: claimed(candidate, signals),
        })
        .collect();
    let mut choices = Vec::<Choice>::new();
    for contender in &contenders {
        let Candidate { edit, lift, .. } = contender.candidate;
        let is_free = |failure| !choices.iter().any(|choice| choice.claims(failure));
        let failures: Vec<_> = contender
            .failures
            .iter()
            .copied()
            .filter(|(failure, _)| is_free(*failure))
            .collect();
        let rival = contenders
            .iter()
            .find(|other| !other.candidate.edit.is_in_hunk_of(edit) && other.contests(contender));
        let rival_lift = rival.map_or(0.0, |rival| rival.candidate.lift);
        log::debug!(
            "{}:{} has a lift of {lift:.1} and claims {} causes; its best rival has {rival_lift:.1}",
            edit.path,
            edit.lines.start(),
            contender.failures.len(),
        );
        let stands_out = *lift >= needed && *lift >= MIN_LEAD * rival_lift;
        if stands_out && !failures.is_empty() && choices.len() < MAX_SUSPECTS {
            choices.push(Choice {
                candidate: contender.candidate,
                failures,
            });
        }
    }
    choices
}

impl Choice<'_> {
    fn claims(&self, failure: usize) -> bool {
        let found = self
            .failures
            .binary_search_by_key(&failure, |(index, _)| *index);
        found.is_ok()
    }

    /// Whether it claims half or more of the failures that another does.
    fn contests(&self, other: &Self) -> bool {
        let shared = other
            .failures
            .iter()
            .filter(|(failure, _)| self.claims(*failure));
        2 * shared.count() >= other.failures.len()
    }
}

fn claimed<'a>(candidate: &Candidate<'a>, signals: &Signals) -> Vec<(usize, Tie<'a>)> {
    let by_failure = candidate.ties_by_failure(signals);
    let support = |ties: &Vec<Tie>| ties.iter().map(|tie| tie.points).sum::<f32>();
    let most = by_failure.iter().map(support).fold(0.0, f32::max);
    let failures = by_failure.into_iter().enumerate();
    failures
        .filter(|(_, ties)| support(ties) >= MIN_SUPPORT * most)
        .filter_map(|(failure, ties)| Some((failure, most_telling(&ties)?)))
        .collect()
}
