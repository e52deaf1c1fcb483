//! A merged report beside its parts counts once.
//!
//! `vitest --merge-reports` writes `junit.xml` from `junit-1.xml` and `junit-2.xml`. A merge repeats
//! each suite with the very same outcomes and durations. But so can another leg of quick tests, so
//! that alone proves little: either the parts add up to the whole report, or a part's durations are
//! too many to agree by chance. The parts are kept, since their number shows a dead shard.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::report::PlacedReport;
use crate::model::{Case, Outcome, Suite};
use crate::{paths, text};

/// This many different durations do not repeat by chance.
const TELLING_DURATIONS: usize = 5;
/// Keeps the search linear where thousands of reports start with the same suite.
const MAX_PARTS_PER_SUITE: usize = 16;

pub fn fold(reports: &mut [PlacedReport]) {
    if reports.len() < 2 {
        return;
    }
    let outlines = reports.par_iter().map(|report| {
        let first = report
            .suites
            .first()
            .map(|placed| fingerprint(&placed.suite));
        (first, report.case_count())
    });
    let (firsts, sizes): (Vec<_>, Vec<_>) = outlines.unzip();
    let mut by_first_suite =
        FxHashMap::<u64, Vec<usize>>::with_capacity_and_hasher(reports.len(), FxBuildHasher);
    for (at, first) in firsts.iter().enumerate() {
        if let Some(first) = first {
            by_first_suite.entry(*first).or_default().push(at);
        }
    }
    let merges = (0..reports.len()).into_par_iter().filter_map(|whole| {
        let later = reports[whole]
            .suites
            .iter()
            .skip(1)
            .map(|placed| fingerprint(&placed.suite));
        let fingerprints = firsts[whole].into_iter().chain(later);
        let starting_alike =
            fingerprints.filter_map(|fingerprint| by_first_suite.get(&fingerprint));
        let mut parts: Vec<_> = starting_alike
            .flat_map(|parts| parts.iter().take(MAX_PARTS_PER_SUITE))
            .copied()
            .collect();
        // Of two reports of one size, only the later can be the merge: they must not cancel out.
        parts.retain(|part| {
            (sizes[*part], *part) < (sizes[whole], whole)
                && may_be_part(&reports[*part], &reports[whole])
        });
        parts.sort_unstable_by_key(|part| (Reverse(sizes[*part]), *part));
        parts.dedup();
        let repeated = repeated_suites(&reports[whole], parts.iter().map(|part| &reports[*part]));
        (!repeated.is_empty()).then_some((whole, repeated))
    });
    for (whole, repeated) in merges.collect::<Vec<_>>() {
        let report = &mut reports[whole];
        log::debug!(
            "{} of {} count in the reports that it was merged from",
            text::counted(repeated.len(), "suite"),
            report.path
        );
        let suites = std::mem::take(&mut report.suites).into_iter().enumerate();
        report.suites = suites
            .filter(|(at, _)| !repeated.contains(at))
            .map(|(_, suite)| suite)
            .collect();
        report.is_folded = report.suites.is_empty();
    }
}

/// Two packages can have tests of the same names, so a merge lies with its parts or above them.
fn may_be_part(part: &PlacedReport, whole: &PlacedReport) -> bool {
    part.format == whole.format && paths::below(&whole.component, &part.component).is_some()
}

/// The places of the suites of `whole` that come from some of `parts`.
fn repeated_suites<'a>(
    whole: &PlacedReport,
    parts: impl ExactSizeIterator<Item = &'a PlacedReport>,
) -> FxHashSet<usize> {
    if parts.len() == 0 {
        return FxHashSet::default();
    }
    let mut unclaimed = Unclaimed::of(whole);
    let found: Vec<_> = parts
        .filter_map(|part| Some((part, unclaimed.claim(part)?)))
        .collect();
    let claimed: usize = found.iter().map(|(_, places)| places.len()).sum();
    let parts_add_up = found.len() > 1 && claimed == whole.suites.len();
    let proved = found
        .into_iter()
        .filter(|(part, _)| parts_add_up || has_telling_durations(part));
    proved.flat_map(|(_, places)| places).collect()
}

/// The suites of a report that no part accounts for yet.
struct Unclaimed<'a> {
    whole: &'a PlacedReport,
    /// By fingerprint, the last first.
    places: FxHashMap<u64, Vec<usize>>,
}

impl<'a> Unclaimed<'a> {
    fn of(whole: &'a PlacedReport) -> Self {
        let mut unclaimed = Self {
            whole,
            places: FxHashMap::default(),
        };
        unclaimed.release(0..whole.suites.len());
        unclaimed
    }

    /// Takes a suite for each of the part's, or none at all.
    fn claim(&mut self, part: &PlacedReport) -> Option<Vec<usize>> {
        let claimed: Vec<_> = part
            .suites
            .iter()
            .map_while(|placed| self.take(&placed.suite))
            .collect();
        if claimed.len() < part.suites.len() {
            self.release(claimed.into_iter());
            return None;
        }
        Some(claimed)
    }

    fn take(&mut self, suite: &Suite) -> Option<usize> {
        let places = self.places.get_mut(&fingerprint(suite))?;
        let at = places
            .iter()
            .rposition(|at| is_repeat(&self.whole.suites[*at].suite, suite))?;
        Some(places.remove(at))
    }

    fn release(&mut self, places: impl DoubleEndedIterator<Item = usize>) {
        for at in places.rev() {
            self.places
                .entry(fingerprint(&self.whole.suites[at].suite))
                .or_default()
                .push(at);
        }
    }
}

/// Looks at the first case alone, so that a run with no merge pays nothing for each case.
fn fingerprint(suite: &Suite) -> u64 {
    let first = suite.cases.first().map(|case| (&case.name, duration(case)));
    text::hash((&suite.scope, suite.cases.len(), first))
}

fn is_repeat(a: &Suite, b: &Suite) -> bool {
    fn record(case: &Case) -> (&str, Outcome, Option<u32>) {
        (&case.name, case.outcome, duration(case))
    }
    a.scope == b.scope && a.cases.iter().map(record).eq(b.cases.iter().map(record))
}

fn duration(case: &Case) -> Option<u32> {
    case.seconds.map(f32::to_bits)
}

fn has_telling_durations(report: &PlacedReport) -> bool {
    let mut seen = FxHashSet::default();
    let durations = report.cases().filter_map(|(_, case)| duration(case));
    durations
        .filter(|duration| seen.insert(*duration))
        .nth(TELLING_DURATIONS - 1)
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(mut reports: Vec<PlacedReport>) -> String {
        fold(&mut reports);
        PlacedReport::show(&reports)
    }

    fn timed(mut report: PlacedReport) -> PlacedReport {
        for placed in &mut report.suites {
            for (case, seconds) in placed.suite.cases.iter_mut().zip(1_u8..) {
                case.seconds = Some(seconds.into());
            }
        }
        report
    }

    #[test]
    fn parts_that_add_up_replace_their_merge() {
        let of = PlacedReport::of;
        assert_eq!(
            folded(vec![
                of("all", &["B: c", "A: a !b"]),
                of("1", &["A: a !b"]),
                of("2", &["B: c"])
            ]),
            "a !b c"
        );
    }

    #[test]
    fn another_leg_or_another_outcome_is_no_merge() {
        let of = PlacedReport::of;
        assert_eq!(folded(vec![of("1", &["A: a"]), of("2", &["A: a"])]), "a a");
        assert_eq!(
            folded(vec![of("1", &["A: a", "B: b"]), of("2", &["A: a"])]),
            "a b a"
        );
        assert_eq!(
            folded(vec![
                of("all", &["A: !a", "B: b"]),
                of("1", &["A: a"]),
                of("2", &["B: b"])
            ]),
            "!a b a b"
        );
    }

    #[test]
    fn telling_durations_prove_a_lone_part() {
        let of = |path, suites| timed(PlacedReport::of(path, suites));
        assert_eq!(
            folded(vec![
                of("1", &["A: a b c d e"]),
                of("all", &["A: a b c d e"])
            ]),
            "a b c d e"
        );
        assert_eq!(
            folded(vec![
                of("1", &["A: a b c d e"]),
                of("all", &["A: a b c d e", "B: !f"])
            ]),
            "a b c d e !f"
        );
    }
}
