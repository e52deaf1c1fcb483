//! Which changed hunk most likely broke a test.
//!
//! An assertion fails in the test, so its place says little about the bug. But a test that calls
//! `volumetric_weight` and fails, beside a hunk that changes `volumetric_weight`, says a lot. Each
//! edit of the diff gets points for such ties to a failure: through the stack, through the names
//! that the test uses, and through rare words that it shares with the message. One bug often breaks
//! several tests, so a hunk also gains from the other failures that point at it. The best hunk is
//! named only if it has many points and leads clearly. `docs/explanations.md` has the measurements.

mod calls;
mod choice;
mod code;
mod edits;
mod files;
mod score;
mod symptoms;
mod words;

use std::collections::BTreeMap;

use super::location::Checkout;
use crate::model::{Diff, DiffLine, Hunk, LineKind, Location, Suspect};
use crate::repo::File;
use crate::secrets::Secrets;
use crate::text::shorten;
use calls::Calls;
use code::Code;
use edits::Edit;
use score::{Score, Scorer};
pub use symptoms::Lead;
use words::frequencies;

/// Each is scored against each failure, so a generated file must not bring thousands.
const MAX_EDITS: usize = 1_000;
/// Where another failure gives an edit this many times the points, that one is the real reason.
const WEAK_TIE: f32 = 5.0;
const HUNK_CONTEXT_LINES: usize = 3;
const MAX_HUNK_LINES: usize = 20;
const MAX_HUNK_LINE_BYTES: usize = 160;

/// For each lead, its suspect if one stands out.
pub fn find(
    leads: &[Lead],
    diff: &Diff,
    checkout: &Checkout,
    secrets: &Secrets,
) -> Vec<Option<Suspect>> {
    let read = |file: &File| {
        let source = checkout.sources.get(file)?;
        Some((file.path(), Code { source }))
    };
    let test_files: BTreeMap<_, _> = leads
        .iter()
        .filter_map(Lead::test_line)
        .map(|(file, _)| (file.id(), file))
        .collect();
    let tests: BTreeMap<_, _> = test_files.values().filter_map(read).collect();
    let product: BTreeMap<_, _> = files::product_files(leads, &tests, diff, checkout)
        .iter()
        .filter_map(read)
        .collect();
    let mut edits = Vec::new();
    for (path, code) in &product {
        let hunks = diff
            .files
            .get(path)
            .into_iter()
            .flat_map(|file| &file.hunks);
        edits.extend(hunks.flat_map(|hunk| edits::of_hunk(path, hunk, code)));
    }
    if edits.is_empty() || edits.len() > MAX_EDITS {
        log::debug!("no suspect is sought among {} edits of code", edits.len());
        return Vec::new();
    }
    let calls = Calls::new(
        tests
            .iter()
            .chain(&product)
            .collect::<BTreeMap<_, _>>()
            .into_values(),
    );
    let scorer = Scorer {
        calls: &calls,
        frequencies: &frequencies(product.values().flat_map(Code::lines)),
    };
    let scores: Vec<Vec<Score>> = symptoms::of(leads, &tests, &calls)
        .iter()
        .map(|symptoms| {
            edits
                .iter()
                .map(|edit| scorer.score(symptoms, edit))
                .collect()
        })
        .collect();
    let chosen = choice::choose(&edits, &scores);
    let suspects = chosen.into_iter().zip(&scores).map(|(chosen, own_scores)| {
        let at = chosen?;
        let edit = &edits[at];
        let own = &own_scores[at];
        let is_weak = scores
            .iter()
            .any(|other| other[at].points > WEAK_TIE * own.points);
        Some(Suspect {
            location: Location {
                path: edit.path.into(),
                line: Some(*edit.lines.start().max(&1)),
                is_committed: checkout.repo.file(edit.path)?.may_quote(|| true),
            },
            reason: match edit.scopes.first() {
                Some(scope) if is_weak => format!(
                    "changes `{}`, to which other failures of this run point",
                    scope.name
                ),
                _ => safe_reason(&own.reason, edit, secrets),
            },
            hunk: excerpt(edit, secrets),
        })
    });
    suspects.collect()
}

/// A term from the diff could be part of a secret, which only its whole line shows.
fn safe_reason(reason: &str, edit: &Edit, secrets: &Secrets) -> String {
    let term = reason.split('`').nth(1).unwrap_or_default();
    if edit.hunk.text.contains(term) && !secrets.scrubbed(&edit.hunk.text).contains(term) {
        "changes a line that shares a value with this failure".into()
    } else {
        reason.into()
    }
}

/// The edit and the lines around it. The whole hunk is blanked before any of it is cut.
fn excerpt(edit: &Edit, secrets: &Secrets) -> String {
    let hunk = Hunk {
        text: secrets.scrubbed(&edit.hunk.text).into(),
        ..edit.hunk.clone()
    };
    let is_edit =
        |line: DiffLine| line.kind != LineKind::Context && line.new_number >= *edit.lines.start();
    let start = hunk
        .lines()
        .position(is_edit)
        .unwrap_or(0)
        .saturating_sub(HUNK_CONTEXT_LINES);
    let mut lines: Vec<_> = hunk
        .text
        .lines()
        .skip(start)
        .map(|line| shorten(line, MAX_HUNK_LINE_BYTES))
        .collect();
    if lines.len() > MAX_HUNK_LINES {
        lines.truncate(MAX_HUNK_LINES);
        lines.push(" …".into());
    }
    lines.join("\n")
}
