//! Which changed hunk most likely broke a test.
//!
//! An assertion fails in the test, so its place says little about the bug. But if the failing tests
//! call `volumetric_weight` and the passing ones do not, that function is suspicious. Every line of
//! the product gets points for such ties to the run's failures, whether or not the diff touches it.
//! An edit is named only if its lines are many times as suspicious as the average line. So where
//! the failures point at code that the diff leaves alone, nothing is named.
//!
//! ```text
//! files -> program -> symptoms -> spectrum, calls -> signals -> ranking -> candidate -> choice -> wording
//! ```
//!
//! `docs/explanations.md` has the measurements.

mod calls;
mod candidate;
mod choice;
mod code;
mod edits;
mod files;
mod program;
mod ranking;
mod signals;
mod spectrum;
mod symptoms;
mod ties;
mod wording;
mod words;

use super::location::Checkout;
use crate::ecosystems::{self, looks_like_test};
use crate::model::{Diff, Location, Suspect};
use crate::repo::{File, Repo};
use crate::secrets::Secrets;
use calls::Calls;
use candidate::Candidate;
use code::Code;
use edits::Edit;
use program::Program;
use ranking::Ranking;
use signals::Signals;
use spectrum::{Passing, Titles};
pub use symptoms::Lead;
use wording::{Quotable, Reasons};

/// A larger change has too many ways to fit by chance, and is not read at all.
const MAX_CHANGED_FILES: usize = 100;
const MAX_EDITS: usize = 1_000;

/// For each lead, its suspect if one stands out. May be empty.
pub fn find(
    leads: &[Lead],
    diff: &Diff,
    checkout: &Checkout,
    secrets: &Secrets,
) -> Vec<Option<Suspect>> {
    let changed = changed_files(diff, checkout.repo);
    if changed.is_empty() || changed.len() > MAX_CHANGED_FILES {
        log::debug!(
            "no suspect is sought: the diff changes no source file, or over {MAX_CHANGED_FILES}"
        );
        return Vec::new();
    }
    let files = files::read(&changed, leads, checkout);
    let hunks = edits_by_hunk(&files, diff);
    let edits: usize = hunks.iter().map(Vec::len).sum();
    if edits == 0 || edits > MAX_EDITS {
        log::debug!("no suspect is sought among {edits} edits of code");
        return Vec::new();
    }

    let program = Program::new(&files);
    let failures = symptoms::of(leads, &program);
    let titles = Titles::new(checkout.evidence);
    let passing = Passing::new(&program, &failures, &titles);
    let signals = Signals {
        program: &program,
        failures: &failures,
        passing: &passing,
        titles: &titles,
        calls: &Calls::new(&program, &failures, &passing),
        test_scores: &passing.scores_of_words(&program, &failures),
    };
    let ranking = Ranking::new(&signals);
    let mut candidates = Vec::new();
    for hunk in &hunks {
        let edits = hunk.iter();
        candidates
            .extend(edits.filter_map(|edit| Candidate::new(edit, hunk.len(), &ranking, &signals)));
    }
    candidates.sort_by(|a, b| b.lift.total_cmp(&a.lift));

    let mut suspects = vec![None; leads.len()];
    for choice in choice::choose(&candidates, hunks.len(), &signals) {
        let edit = choice.candidate.edit;
        let first_line = *edit.lines.start().max(&1);
        let file = checkout.repo.file(edit.path);
        let location = Location {
            path: edit.path.into(),
            line: Some(first_line),
            is_committed: file.is_some_and(|file| file.may_quote(|| true)),
        };
        let hunk = wording::excerpt(edit.hunk, first_line, secrets);
        let reasons = Reasons::new(choice.candidate, &signals);
        let quotable = Quotable::new(edit.source_and_hunk(), secrets);
        for (failure, tie) in choice.failures {
            suspects[failure] = Some(Suspect {
                location: location.clone(),
                reason: quotable.safe(reasons.of(tie.kind, &failures[failure])),
                hunk: hunk.clone(),
            });
        }
    }
    suspects
}

/// Those of the product, and no more than one beyond the limit.
fn changed_files<'a>(diff: &Diff, repo: &'a Repo) -> Vec<File<'a>> {
    let is_product = |path: &str| ecosystems::of_file(path).is_some() && !looks_like_test(path);
    diff.files
        .iter()
        .filter(|(path, file)| !file.hunks.is_empty() && is_product(path))
        .filter_map(|(path, _)| repo.file(path))
        .take(MAX_CHANGED_FILES + 1)
        .collect()
}

/// None of the lists is empty.
fn edits_by_hunk<'a>(files: &'a [Code], diff: &'a Diff) -> Vec<Vec<Edit<'a>>> {
    let mut hunks = Vec::new();
    for code in files {
        if let Some(file) = diff.files.get(&code.path) {
            hunks.extend(edits::of_file(file, code));
        }
    }
    hunks
}
