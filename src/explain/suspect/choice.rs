//! Which edit, if any, stands out for each failure.
//!
//! Most red runs have one bug, so the edit with the most points over all failures is tried first,
//! and a failure that has no tie to it counts against it. Failures that clearly point elsewhere are
//! set aside for a further round: they are another bug.

use super::edits::Edit;
use super::score::Score;

/// What the best edit needs on average, in a diff of [`MANY_HUNKS`] or more.
const MIN_POINTS: f32 = 3.0;
/// Among fewer hunks, a tie is less likely to be chance, and down to a quarter of the points will do.
const MANY_HUNKS: f32 = 7.0;
/// How many times the points of the next hunk it needs.
const MIN_LEAD: f32 = 1.5;
/// A failure points elsewhere if another edit has this many times its points.
const ELSEWHERE_LEAD: f32 = 6.0;

/// For each failure, the index of its suspect among `edits`. `scores` are by failure, then by edit.
pub fn choose(edits: &[Edit], scores: &[Vec<Score>]) -> Vec<Option<usize>> {
    let hunks = edits.chunk_by(Edit::is_in_hunk_of).count();
    let needed = MIN_POINTS * (hunks as f32 / MANY_HUNKS).clamp(0.25, 1.0);
    let mut chosen = vec![None; scores.len()];
    let mut open: Vec<_> = (0..scores.len()).collect();
    while let Some((best, _)) = leader(0..edits.len(), &open, scores) {
        let points_elsewhere = |failure: &usize| {
            let scores = &scores[*failure];
            let is_clear = |score: &Score| {
                score.points >= needed && score.points > ELSEWHERE_LEAD * scores[best].points
            };
            scores.iter().any(is_clear)
        };
        let (elsewhere, own): (Vec<_>, Vec<_>) =
            open.iter().partition(|failure| points_elsewhere(failure));
        let Some((_, points)) = leader([best].into_iter(), &own, scores) else {
            break;
        };
        let rivals = (0..edits.len()).filter(|at| !edits[*at].is_in_hunk_of(&edits[best]));
        let second = leader(rivals, &own, scores).map_or(0.0, |(_, points)| points);
        let stands_out = points >= needed && points >= MIN_LEAD * second;
        log::debug!(
            "{}:{} is {}the suspect of {} causes: it has {points:.2} points, needs {needed:.2}, and the next hunk has {second:.2}",
            edits[best].path,
            edits[best].lines.start(),
            if stands_out { "" } else { "not " },
            own.len(),
        );
        for failure in own {
            if stands_out && scores[failure][best].points > 0.0 {
                chosen[failure] = Some(best);
            }
        }
        open = elsewhere;
    }
    chosen
}

/// The edit with the highest mean over these failures, and that mean.
fn leader(
    edits: impl Iterator<Item = usize>,
    failures: &[usize],
    scores: &[Vec<Score>],
) -> Option<(usize, f32)> {
    if failures.is_empty() {
        return None;
    }
    let mean = |edit: usize| {
        let sum: f32 = failures
            .iter()
            .map(|failure| scores[*failure][edit].points)
            .sum();
        sum / failures.len() as f32
    };
    edits
        .map(|edit| (edit, mean(edit)))
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
}
