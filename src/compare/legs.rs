//! Legs: the settings in which one test runs, such as systems, versions or browsers.
//!
//! No report says that it is a leg. Two reports are legs if they list the same test, and each is
//! named by what sets its path apart: of `results-py3.11/junit.xml` and `results-py3.12/junit.xml`,
//! that is `py3.11` and `py3.12`.

use std::collections::BTreeSet;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::model::{CaseId, Evidence, Outcome, PlacedSuite, Spread};
use crate::paths;

const SEPARATORS: [char; 4] = ['/', '-', '_', ' '];
/// Each failure lists its test's legs, so beyond this the lists would outgrow the reports.
const MAX_LEGS: usize = 100;
// What is this long was made for one run: a job's id, a date, a hash.
const MIN_ID_DIGITS: usize = 5;
const MIN_HASH_BYTES: usize = 8;

#[derive(Default)]
pub struct Legs {
    /// For each suite, by its index, whose tests ran on several.
    pub names: FxHashMap<usize, String>,
    /// For each failure of such a test.
    pub spreads: FxHashMap<CaseId, Spread>,
}

pub fn find(evidence: &Evidence) -> Legs {
    let leg_of = |placed: &'_ PlacedSuite| (placed.report, placed.suite.host.clone());
    let mut found = Legs::default();
    let mut groups =
        FxHashMap::<_, Vec<usize>>::with_capacity_and_hasher(evidence.suites.len(), FxBuildHasher);
    for (at, placed) in evidence.suites.iter().enumerate() {
        let key = (&placed.component, placed.file(), &placed.suite.scope);
        groups.entry(key).or_default().push(at);
    }
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let suites = || group.iter().map(|at| &evidence.suites[*at]);
        let legs = Vec::from_iter(suites().map(leg_of).collect::<BTreeSet<_>>());
        if !(2..=MAX_LEGS).contains(&legs.len()) || !share_a_test(suites()) {
            continue;
        }
        let places = legs
            .iter()
            .map(|(report, host)| (evidence.reports[*report].path.as_str(), host.as_str()));
        let names = names(&places.collect::<Vec<_>>());
        for (at, placed) in group.iter().zip(suites()) {
            if let Ok(leg) = legs.binary_search(&leg_of(placed)) {
                found.names.insert(*at, names[leg].clone());
            }
        }
        found.add_spreads(&group, evidence);
    }
    found
}

/// Shards of one class do not.
fn share_a_test<'a>(suites: impl Iterator<Item = &'a PlacedSuite>) -> bool {
    let mut seen = FxHashMap::default();
    for placed in suites {
        let leg = (placed.report, &placed.suite.host);
        let mut named = placed
            .suite
            .cases
            .iter()
            .filter(|case| !case.name.is_empty());
        if named.any(|case| *seen.entry(&case.name).or_insert(leg) != leg) {
            return true;
        }
    }
    false
}

impl Legs {
    fn add_spreads(&mut self, group: &[usize], evidence: &Evidence) {
        let cases = || {
            group.iter().flat_map(|suite| {
                let cases = evidence.suites[*suite].suite.cases.iter().enumerate();
                cases.map(|(at, case)| {
                    (
                        CaseId {
                            suite: *suite,
                            case: at,
                        },
                        case,
                    )
                })
            })
        };
        let failed = || cases().filter(|(_, case)| case.failed() && !case.name.is_empty());
        let failed_names: FxHashSet<_> = failed().map(|(_, case)| &case.name).collect();
        let mut spreads = FxHashMap::<_, Spread>::default();
        for (id, case) in cases().filter(|(_, case)| failed_names.contains(&case.name)) {
            let spread = spreads.entry(&case.name).or_default();
            let legs = match case.outcome {
                Outcome::Fail => &mut spread.fails_on,
                Outcome::Pass => &mut spread.passes_on,
                _ => continue,
            };
            let name = &self.names[&id.suite];
            if legs.last() != Some(name) {
                legs.push(name.clone());
            }
        }
        for (id, case) in failed() {
            self.spreads.insert(id, spreads[&case.name].clone());
        }
    }
}

/// A name for each of several legs, which are given by their report's path and their host.
pub fn names(legs: &[(&str, &str)]) -> Vec<String> {
    let stems: Vec<_> = legs
        .iter()
        .map(|(report, _)| without_extension(report))
        .collect();
    let of_reports = distinctive_parts(&stems);
    // Most runners put the machine's name there, which tells legs apart only within one report.
    let has_namesake = |at: usize| stems.iter().filter(|stem| **stem == stems[at]).count() > 1;
    let names = legs
        .iter()
        .zip(of_reports)
        .enumerate()
        .map(
            |(at, ((report, host), part))| match (part, has_namesake(at) && !host.is_empty()) {
                ("", true) => host.to_string(),
                ("", false) => report.to_string(),
                (part, true) => format!("{part} {host}"),
                (part, false) => part.to_owned(),
            },
        );
    names.collect()
}

fn without_extension(path: &str) -> &str {
    let extension = paths::extension(path);
    path.strip_suffix(extension)
        .and_then(|stem| stem.strip_suffix('.'))
        .unwrap_or(path)
}

/// What is left of each text without the words that all share at either end.
fn distinctive_parts<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let words: Vec<Vec<_>> = texts
        .iter()
        .map(|text| text.split_inclusive(SEPARATORS).collect())
        .collect();
    let fewest = words.iter().map(Vec::len).min().unwrap_or(0);
    let mut start = (0..fewest)
        .take_while(|at| words.iter().all(|own| own[*at] == words[0][*at]))
        .count();
    let end = (1..=fewest - start)
        .take_while(|back| {
            words
                .iter()
                .all(|own| own[own.len() - back] == words[0][words[0].len() - back])
        })
        .count();
    // `node-18` says more than `18`.
    let starts_with_digit = |own: &Vec<&str>| {
        own.get(start)
            .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    };
    if start > 0 && !words[0][start - 1].ends_with('/') && words.iter().all(starts_with_digit) {
        start -= 1;
    }
    let bytes = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
    let parts = texts.iter().zip(&words).map(|(text, own)| {
        text[bytes(&own[..start])..bytes(&own[..own.len() - end])].trim_matches(SEPARATORS)
    });
    parts.collect()
}

/// A report's path with `#` for what changes from run to run: job ids, times, hashes, and the machine names beside them.
pub fn without_run_ids(path: &str) -> String {
    let segments = path.split('/').map(|segment| {
        let words = || segment.split(|c: char| !c.is_ascii_alphanumeric());
        if !words().any(is_run_id) && !has_date(segment) {
            return segment.to_owned();
        }
        let is_long_form = has_date(segment) || words().any(is_hash);
        let is_volatile = |word: &str| {
            let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_run_id(word)
                || (is_long_form && (is_hex || word.contains(|c: char| c.is_ascii_digit())))
        };
        let kept: Vec<_> = words().filter(|word| !is_volatile(word)).collect();
        kept.join("-") + "#"
    });
    segments.collect::<Vec<_>>().join("/")
}

fn is_run_id(word: &str) -> bool {
    is_hash(word) || (word.len() >= MIN_ID_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_hash(word: &str) -> bool {
    word.len() >= MIN_HASH_BYTES
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.contains(|c: char| c.is_ascii_alphabetic())
}

fn has_date(text: &str) -> bool {
    let digits_as_zeros = text.replace(|c: char| c.is_ascii_digit(), "0");
    digits_as_zeros.contains("0000-00-00") || digits_as_zeros.contains("00000000T")
}

/// The same for all shards of one leg.
pub fn without_numbers(path: &str) -> String {
    without_run_ids(path).replace(|c: char| c.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leg_is_named_by_what_sets_it_apart() {
        for (legs, expected) in [
            (
                [("out/py3.11/junit.xml", ""), ("out/py3.12/junit.xml", "")],
                ["py3.11", "py3.12"],
            ),
            (
                [("junit-linux.xml", "vm1"), ("junit-windows.xml", "vm2")],
                ["linux", "windows"],
            ),
            (
                [("r-node-18/junit.xml", ""), ("r-node-20/junit.xml", "")],
                ["node-18", "node-20"],
            ),
            (
                [("junit.xml", "chromium"), ("junit.xml", "webkit")],
                ["chromium", "webkit"],
            ),
            (
                [("junit.xml", ""), ("windows/junit.xml", "")],
                ["junit.xml", "windows"],
            ),
        ] {
            assert_eq!(names(&legs), expected);
        }
    }

    #[test]
    fn what_is_made_for_one_run_is_no_part_of_a_leg() {
        let is_same = |a, b| without_run_ids(a) == without_run_ids(b);
        assert!(is_same("junit-8812345.xml", "junit-8819999.xml"));
        assert!(is_same(
            "R/_fv-az12-3_2027-01-02_10_00_00.trx",
            "R/_fv-az9-77_2027-01-03_11_22_33.trx"
        ));
        assert!(is_same(
            "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d/a.xml",
            "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed/a.xml"
        ));
        assert!(!is_same("py3.11-8812345.xml", "py3.12-8812345.xml"));
    }
}
