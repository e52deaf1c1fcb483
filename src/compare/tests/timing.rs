//! Tests that became slow, and each test's usual time for the next baseline.

use super::pairing::Pairing;
use super::record::InRun;
use crate::model::{Case, CaseId, Evidence, Outcome, Slowdown};

const MILLIS_PER_SECOND: f64 = 1000.0;
// A test is slower if it takes this many times its usual time, and this much more.
const MIN_FACTOR: f64 = 3.0;
const MIN_EXTRA_SECONDS: f64 = 1.0;
/// Quicker tests say nothing of the machine's pace: their times are mostly rounding.
const MIN_TELLING_SECONDS: f64 = 0.01;
/// With fewer, the slow test itself would set the pace.
const MIN_TELLING_TESTS: usize = 3;

struct Timed<'a> {
    case: CaseId,
    id: &'a str,
    usual: f64,
    now: f64,
}

pub fn slowdowns(pairing: &Pairing) -> Vec<Slowdown> {
    let passes = pairing
        .pairs
        .iter()
        .filter(|(old, new, _)| old.outcome == Outcome::Pass && new.outcome == Outcome::Pass);
    let timed = passes.filter_map(|(old, new, _)| {
        Some(Timed {
            case: new.source.id,
            id: new.id,
            usual: f64::from(old.source.case.millis?) / MILLIS_PER_SECOND,
            now: new.source.case.seconds?.into(),
        })
    });
    let pace = pace(timed.clone());
    let is_slower = |test: &Timed| {
        let expected = test.usual * pace;
        test.now >= expected * MIN_FACTOR && test.now >= expected + MIN_EXTRA_SECONDS
    };
    let mut slower: Vec<_> = timed.filter(is_slower).collect();
    slower.sort_by(|a, b| (b.now - b.usual).total_cmp(&(a.now - a.usual)));
    let mut seen = rustc_hash::FxHashSet::default();
    slower.retain(|test| seen.insert(test.id));
    let slower = slower.into_iter().map(|test| Slowdown {
        case: test.case,
        id: test.id.into(),
        usual_seconds: test.usual,
        seconds: test.now,
    });
    slower.collect()
}

/// How many times slower than usual the run is as a whole: the median of its tests.
fn pace<'a>(timed: impl Iterator<Item = Timed<'a>>) -> f64 {
    let telling = timed.filter(|test| test.usual >= MIN_TELLING_SECONDS);
    let mut ratios: Vec<_> = telling.map(|test| test.now / test.usual).collect();
    if ratios.len() < MIN_TELLING_TESTS {
        return 1.0;
    }
    let middle = (ratios.len() - 1) / 2;
    let (_, median, _) = ratios.select_nth_unstable_by(middle, f64::total_cmp);
    median.max(1.0)
}

/// In the cases' order. It rises at once, so that no later change is blamed for a slowdown, and falls by halves.
pub fn usual_millis(evidence: &Evidence, pairing: Option<&Pairing>) -> Vec<u32> {
    // `round` is a call into the C library, and no time is negative.
    let millis =
        |case: &Case| (f64::from(case.seconds.unwrap_or(0.0)) * MILLIS_PER_SECOND + 0.5) as u32;
    let mut usual = Vec::with_capacity(evidence.case_count());
    let mut starts = Vec::with_capacity(evidence.suites.len());
    for placed in &evidence.suites {
        starts.push(usual.len());
        usual.extend(placed.suite.cases.iter().map(millis));
    }
    for (old, new, _) in pairing.iter().flat_map(|pairing| &pairing.pairs) {
        let InRun { id, case } = new.source;
        if let Some(before) = old.source.case.millis {
            let now = millis(case);
            usual[starts[id.suite] + id.case] = now.max(now.midpoint(before));
        }
    }
    usual
}
