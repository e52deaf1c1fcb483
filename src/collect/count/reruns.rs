//! `--retries` across reports: which files are attempts at one run, and not its other legs.
//!
//! - A rerun, as of `pytest --last-failed`, lies beside the first report, is later, and lists only
//!   tests that failed there. A leg lists the others too.
//! - .NET keeps each such report but the last in `Retries/ID/N/`, below the last one's folder.
//! - Bazel reruns a whole target, and keeps `test_attempts/attempt_N.xml` beside its `test.xml`.

use std::collections::BTreeMap;
use std::time::SystemTime;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repeats::supersede;
use super::report::{Place, PlacedReport};
use crate::model::{Case, Outcome, Suite};
use crate::paths;

/// Words by which a file's name says that it is a rerun.
const RERUN_WORDS: [&str; 2] = ["rerun", "retry"];

/// A rerun is of one of the last few runs in which its first test failed.
const MAX_RUNS_BACK: usize = 16;

pub fn fold(reports: &mut [PlacedReport]) {
    fold_bazels(reports);
    let mut neighbours = BTreeMap::<(String, &str), Vec<usize>>::new();
    for (at, report) in reports
        .iter()
        .enumerate()
        .filter(|(_, report)| !report.is_folded)
    {
        let folder = dotnet_attempt(&report.path).map_or(paths::split(&report.path).0, |attempt| {
            attempt.results_folder
        });
        neighbours
            .entry((folder.into(), report.format))
            .or_default()
            .push(at);
    }
    for mut group in neighbours.into_values().filter(|group| group.len() > 1) {
        let all_say_when = group.iter().all(|at| reports[*at].started.is_some());
        group.sort_by_cached_key(|at| Turn::of(&reports[*at], all_say_when));
        fold_neighbours(reports, &group);
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Test {
    scope: String,
    file: String,
    name: Box<str>,
}

impl Test {
    fn of(suite: &Suite, case: &Case) -> Self {
        Self {
            scope: suite.scope.clone(),
            file: suite.file.clone(),
            name: case.name.clone(),
        }
    }
}

/// Sorts reports in the order of their runs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// .NET's last attempt has no number.
    attempt: usize,
    started: Option<Timestamp>,
    /// This outweighs the file's time, which is lost in a download.
    is_named_rerun: bool,
    written: Option<SystemTime>,
    /// A rerun is the shorter.
    cases: std::cmp::Reverse<usize>,
}

impl Turn {
    fn of(report: &PlacedReport, all_say_when: bool) -> Self {
        Self {
            attempt: dotnet_attempt(&report.path).map_or(usize::MAX, |attempt| attempt.number),
            started: if all_say_when { report.started } else { None },
            is_named_rerun: is_named_rerun(report),
            written: if all_say_when { None } else { report.written },
            cases: std::cmp::Reverse(report.case_count()),
        }
    }
}

fn is_named_rerun(report: &PlacedReport) -> bool {
    let name = paths::split(&report.path).1.to_ascii_lowercase();
    RERUN_WORDS.iter().any(|word| name.contains(word))
}

/// `group` is in the order of the runs.
fn fold_neighbours(reports: &mut [PlacedReport], group: &[usize]) {
    // The failures that still stand, the latest last.
    let mut failures = FxHashMap::<Test, Vec<Place>>::default();
    for &at in group {
        let Some(pairs) = attempts_in(at, reports, &failures) else {
            let report = &reports[at];
            for ((suite, case), place) in report.cases().zip(report.places(at)) {
                if case.failed() && !case.name.is_empty() {
                    failures
                        .entry(Test::of(suite, case))
                        .or_default()
                        .push(place);
                }
            }
            continue;
        };
        for (first, later) in pairs {
            let test = Test::of(
                later.suite_in(reports),
                &later.suite_in(reports).cases[later.case],
            );
            let later = std::mem::take(later.case_in(reports));
            if !later.failed() {
                failures
                    .entry(test)
                    .or_default()
                    .retain(|place| *place != first);
            }
            supersede(first.case_in(reports), later);
        }
        reports[at].suites.clear();
        reports[at].is_folded = true;
    }
}

/// If the report at `at` is a rerun: for each of its cases that ran, the failure that it repeats.
fn attempts_in(
    at: usize,
    reports: &[PlacedReport],
    failures: &FxHashMap<Test, Vec<Place>>,
) -> Option<Vec<(Place, Place)>> {
    let rerun = &reports[at];
    let cases = rerun.cases().zip(rerun.places(at));
    let ran = cases.filter(|((_, case), _)| case.outcome != Outcome::Skip);
    let ran: Vec<_> = ran
        .map(|((suite, case), place)| Some((failures.get(&Test::of(suite, case))?, place)))
        .collect::<Option<_>>()?;
    let latest_first = ran.first()?.0.iter().rev();
    let mut firsts = latest_first
        .take(MAX_RUNS_BACK)
        .map(|failure| failure.report);
    firsts.find_map(|first| {
        // Where every test failed, another leg would look just the same.
        let is_marked = is_named_rerun(rerun) || dotnet_attempt(&reports[first].path).is_some();
        if !is_marked
            && !reports[first]
                .cases()
                .any(|(_, case)| case.outcome == Outcome::Pass && !case.flaky)
        {
            return None;
        }
        let mut taken = FxHashSet::default();
        let pairs = ran.iter().map(|(failures, later)| {
            let failure = failures
                .iter()
                .rfind(|failure| failure.report == first && taken.insert(**failure))?;
            Some((*failure, *later))
        });
        let pairs = pairs.collect::<Option<_>>()?;
        log::debug!(
            "{} is a rerun of tests that failed in {}",
            rerun.path,
            reports[first].path
        );
        Some(pairs)
    })
}

struct DotnetAttempt<'a> {
    results_folder: &'a str,
    number: usize,
}

fn dotnet_attempt(path: &str) -> Option<DotnetAttempt<'_>> {
    let (above, number) = paths::split(paths::split(path).0);
    let (results_folder, name) = paths::split(paths::split(above).0);
    if name != "Retries" {
        return None;
    }
    Some(DotnetAttempt {
        results_folder,
        number: number.parse().ok()?,
    })
}

/// The last attempt counts whole. The earlier ones only show which of its passes are flaky.
fn fold_bazels(reports: &mut [PlacedReport]) {
    for at in 0..reports.len() {
        let (folder, name) = paths::split(&reports[at].path);
        if !name.starts_with("attempt_") {
            continue;
        }
        let Some(target) = folder.strip_suffix("_attempts") else {
            continue;
        };
        let last = format!("{target}.xml");
        let Ok(last) = reports.binary_search_by(|report| report.path.cmp(&last)) else {
            continue;
        };
        log::debug!(
            "{} is an earlier attempt at {}",
            reports[at].path,
            reports[last].path
        );
        let failed = reports[at].cases().filter(|(_, case)| case.failed());
        let failed: FxHashSet<_> = failed.map(|(suite, case)| Test::of(suite, case)).collect();
        let cases = reports[last].cases().zip(reports[last].places(last));
        let flaky = cases.filter(|((suite, case), _)| {
            case.outcome == Outcome::Pass && failed.contains(&Test::of(suite, case))
        });
        for place in flaky.map(|(_, place)| place).collect::<Vec<_>>() {
            place.case_in(reports).flaky = true;
        }
        reports[at].suites.clear();
        reports[at].crashes.clear();
        reports[at].is_folded = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reports are given in the order of their runs.
    fn folded(runs: &[(&str, &str)]) -> String {
        let reports = runs
            .iter()
            .zip(0..)
            .map(|((path, cases), second)| PlacedReport {
                started: Timestamp::from_second(second).ok(),
                ..PlacedReport::of(path, &[&format!("Cart: {cases}")])
            });
        let mut reports: Vec<_> = reports.collect();
        reports.sort_by(|a, b| a.path.cmp(&b.path));
        fold(&mut reports);
        PlacedReport::show(&reports)
    }

    #[test]
    fn each_rerun_replaces_the_failures_that_it_lists() {
        assert_eq!(
            folded(&[
                ("3.xml", "a !b !c !d"),
                ("2.xml", "~a b !c !d"),
                ("1.xml", "c")
            ]),
            "a ?b ?c !d"
        );
    }

    #[test]
    fn a_leg_an_earlier_run_or_a_report_elsewhere_is_no_rerun() {
        assert_eq!(folded(&[("1.xml", "a !b"), ("2.xml", "a b")]), "a !b a b");
        assert_eq!(folded(&[("1.xml", "!b"), ("2.xml", "b")]), "!b b");
        assert_eq!(folded(&[("1.xml", "b"), ("2.xml", "a !b")]), "b a !b");
        assert_eq!(folded(&[("1/j.xml", "a !b"), ("2/j.xml", "b")]), "a !b b");
    }

    #[test]
    fn one_rerun_mends_one_leg() {
        assert_eq!(
            folded(&[("1.xml", "a !b"), ("2.xml", "a !b"), ("3.xml", "b")]),
            "a !b a ?b"
        );
    }

    #[test]
    fn folders_of_attempts_are_known() {
        assert_eq!(
            folded(&[
                ("out/Retries/x/1/a.trx", "!a !b"),
                ("out/Retries/x/2/a.trx", "a !b"),
                ("out/a.trx", "b")
            ]),
            "?a ?b"
        );
        assert_eq!(
            folded(&[
                ("t/test_attempts/attempt_1.xml", "a !b !timeout"),
                ("t/test.xml", "!a b")
            ]),
            "!a ?b"
        );
    }
}
