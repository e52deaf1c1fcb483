//! How suspicious each line of the product is, whether or not the diff touches it.

use super::program::LineId;
use super::signals::{ByLine, Signals};
use super::ties::{self, Tie, strongest};

/// So that a run's best score of one kind does not count in full if it is next to nothing.
const FAINT_SCORE: f32 = 0.05;
/// A handful of lines makes no average. It is filled up to so many, with the points of a usual line.
const MIN_LINES: usize = 100;
const USUAL_POINTS: f64 = 3.3;

pub struct Ranking<'a> {
    /// For each line.
    ties: Vec<Vec<Tie<'a>>>,
    /// Over all lines of the product.
    mean_suspicion: f64,
}

impl<'a> Ranking<'a> {
    pub fn new(signals: &Signals<'a>) -> Self {
        let program = signals.program;
        let by_title = signals.by_title();
        let by_test = signals.by_test();
        let by_caller = signals.by_caller(&by_title, &by_test);
        let in_failing_code = signals.shares_of_words(|failure| &failure.failing_code);
        let kinds = [
            signals.by_stack(),
            weighed(
                signals.by_failing_word(&in_failing_code),
                ties::WORD_OF_FAILING_CODE,
            ),
            weighed(
                signals.by_failing_name(&in_failing_code),
                ties::NAMED_BY_FAILING_CODE,
            ),
            signals.by_reach(),
            weighed(by_caller, ties::CALLED_FROM_SUSPICIOUS_LINE),
            beside_best(by_title, ties::WORD_OF_TITLE),
            beside_best(by_test, ties::WORD_OF_TEST),
            weighed(signals.by_message(), ties::WORD_OF_MESSAGE),
        ];
        let of_line = |line| {
            kinds
                .iter()
                .filter_map(|kind: &ByLine| kind[line])
                .collect()
        };
        let ties: Vec<Vec<Tie>> = (0..program.lines.len()).map(of_line).collect();
        let mut ranked: Vec<_> = signals
            .product_lines()
            .map(|line| suspicion(&ties[line]))
            .collect();
        ranked.resize(ranked.len().max(MIN_LINES), USUAL_POINTS.exp());
        Self {
            mean_suspicion: ranked.iter().sum::<f64>() / ranked.len() as f64,
            ties,
        }
    }

    /// How many times as suspicious a line is as the average one.
    pub fn lift(&self, line: LineId) -> f64 {
        suspicion(&self.ties[line]) / self.mean_suspicion
    }

    pub fn ties(&self, line: LineId) -> &[Tie<'a>] {
        &self.ties[line]
    }
}

fn suspicion(ties: &[Tie]) -> f64 {
    f64::from(ties.iter().map(|tie| tie.points).sum::<f32>()).exp()
}

fn weighed(ties: ByLine, weight: f32) -> ByLine {
    ties.into_iter()
        .map(|tie| Some(tie?.times(weight)))
        .collect()
}

/// One failing test among hundreds scores low by any word, yet its best word still tells most.
fn beside_best(ties: ByLine, weight: f32) -> ByLine {
    let best = strongest(ties.iter().flatten().copied()).map_or(0.0, |tie| tie.points);
    weighed(ties, weight / (best + FAINT_SCORE))
}
