//! One run that a tool wrote in several formats counts once, at each test's worse outcome.
//!
//! Formats spell one test differently: JUnit's `tests.test_cart` and `test_total` are CTRF's
//! `tests/test_cart.py::test_total`. So names are compared by their letters and digits alone. In each
//! component, the format with the most cases is kept. A report in another format is its twin if
//! nine in ten of its cases are found there: some reporter always mangles a name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Place, PlacedReport};
use crate::model::{Case, Suite};
use crate::paths;

/// A twin may have one case in this many that is not found.
const CASES_PER_MISS: usize = 10;
/// Keeps the search linear where thousands of classes have a test of one name.
const MAX_NAMESAKES: usize = 200;
/// Where a format appends a test's arguments, or the number of its example.
const ARGUMENT_STARTS: [&str; 6] = ["(", "[", " - Example", " - #", " #", " with data set"];

pub fn fold(reports: &mut [PlacedReport]) {
    if reports
        .iter()
        .all(|report| report.format == reports[0].format)
    {
        return;
    }
    let mut components = BTreeMap::<String, BTreeMap<&str, Vec<usize>>>::new();
    for (at, report) in reports.iter().enumerate() {
        if !report.suites.is_empty() {
            let formats = components.entry(report.component.clone()).or_default();
            formats.entry(report.format).or_default().push(at);
        }
    }
    for formats in components.into_values().filter(|formats| formats.len() > 1) {
        let mut formats: Vec<_> = formats.into_iter().collect();
        formats.sort_by_cached_key(|(format, members)| {
            let cases: usize = members.iter().map(|at| reports[*at].case_count()).sum();
            // In a tie JUnit's ids are kept: they are the ones that a baseline most likely has.
            (Reverse(cases), *format != "junit")
        });
        fold_formats(
            reports,
            formats.into_iter().map(|(_, members)| members).collect(),
        );
    }
}

/// Looks up the reports of each format among those kept of the formats before it.
fn fold_formats(reports: &mut [PlacedReport], formats: Vec<Vec<usize>>) {
    let mut kept = Index::default();
    let mut unindexed = Vec::new();
    for members in formats {
        for at in unindexed.drain(..) {
            kept.add(&reports[at], at);
        }
        let mut pairing = Pairing {
            index: &kept,
            taken: FxHashSet::default(),
        };
        for at in members {
            match pairing.counterparts(&reports[at], reports) {
                Some(counterparts) => merge(reports, at, counterparts),
                None => unindexed.push(at),
            }
        }
    }
}

/// A case with no counterpart stays where it is.
fn merge(reports: &mut [PlacedReport], twin: usize, counterparts: Vec<Option<Place>>) {
    if let Some(first) = counterparts.iter().flatten().next() {
        log::debug!(
            "{} lists the same run as {}, and they count once",
            reports[twin].path,
            reports[first.report].path
        );
    }
    let mut suites = std::mem::take(&mut reports[twin].suites);
    let mut counterparts = counterparts.into_iter();
    for placed in &mut suites {
        for case in std::mem::take(&mut placed.suite.cases) {
            match counterparts.next().flatten() {
                Some(place) => keep_worse(place.case_in(reports), case),
                None => placed.suite.cases.push(case),
            }
        }
    }
    suites.retain(|placed| !placed.suite.cases.is_empty());
    reports[twin].suites = suites;
    reports[twin].is_folded = true;
}

/// With equal outcomes, the record that says more is kept.
fn keep_worse(kept: &mut Case, twin: Case) {
    let said = |case: &Case| {
        case.detail
            .as_ref()
            .map_or(0, |detail| detail.message.len() + detail.text.len())
    };
    kept.flaky |= twin.flaky;
    if (twin.outcome, said(&twin)) > (kept.outcome, said(kept)) {
        kept.outcome = twin.outcome;
        kept.detail = twin.detail;
    }
}

/// One way to write a test's name.
struct Spelling {
    letters: String,
    has_scope: bool,
}

/// From exact to loose.
fn spellings(suite: &Suite, case: &Case) -> [Spelling; 4] {
    let (scope, name) = match case.name.split_once("::") {
        // A node id starts with its file, which other formats give as the scope, less its extension.
        Some((file, name)) if !paths::extension(file).is_empty() && !file.contains(' ') => (
            file.rsplit_once('.').map_or(file, |(module, _)| module),
            name,
        ),
        _ => (&*suite.scope, &*case.name),
    };
    let arguments = ARGUMENT_STARTS.iter().filter_map(|start| name.find(start));
    let stem = letters(&name[..arguments.filter(|at| *at > 0).min().unwrap_or(name.len())]);
    let name = letters(name);
    let scope = letters(scope);
    let scoped = |name: &str| Spelling {
        letters: [&scope, name].concat(),
        has_scope: !scope.is_empty(),
    };
    let bare = |letters| Spelling {
        letters,
        has_scope: false,
    };
    [scoped(&name), bare(name), scoped(&stem), bare(stem)]
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Equal names under two unrelated classes are two tests.
fn may_be_same(a: &Suite, b: &Suite) -> bool {
    let last_word = |suite: &Suite| {
        letters(
            suite
                .scope
                .rsplit(['.', '/', '›'])
                .next()
                .unwrap_or_default(),
        )
    };
    let mentions = |suite: &Suite, word: &str| {
        let mut labels = [&suite.scope, &suite.file]
            .into_iter()
            .chain(&*suite.ancestors);
        labels.any(|text| letters(text).contains(word))
    };
    a.scope == b.scope || mentions(a, &last_word(b)) || mentions(b, &last_word(a))
}

/// Cases by each of their spellings, in the order of their reports.
#[derive(Default)]
struct Index(FxHashMap<String, Vec<Place>>);

impl Index {
    fn add(&mut self, report: &PlacedReport, at: usize) {
        for ((suite, case), place) in report.cases().zip(report.places(at)) {
            for spelling in spellings(suite, case) {
                let places = self.0.entry(spelling.letters).or_default();
                if places.last() != Some(&place) {
                    places.push(place);
                }
            }
        }
    }
}

/// Pairs the reports of one format with the index. No indexed case is paired twice.
struct Pairing<'a> {
    index: &'a Index,
    taken: FxHashSet<Place>,
}

/// By spelling, how many of its places at the start are known to be taken: many cases can share a name.
type Skips<'a> = FxHashMap<&'a str, usize>;

impl<'a> Pairing<'a> {
    /// For each case of `report` its counterpart, if the report is a twin.
    fn counterparts(
        &mut self,
        report: &PlacedReport,
        reports: &[PlacedReport],
    ) -> Option<Vec<Option<Place>>> {
        if self.index.0.is_empty() {
            return None;
        }
        let mut misses_left = report.case_count() / CASES_PER_MISS;
        let mut skips = Skips::default();
        let mut counterparts = Vec::new();
        for (suite, case) in report.cases() {
            let found = spellings(suite, case)
                .iter()
                .find_map(|spelling| self.find(spelling, suite, reports, &mut skips));
            match found {
                Some(place) => {
                    self.taken.insert(place);
                }
                None if misses_left > 0 => misses_left -= 1,
                None => {
                    for place in counterparts.iter().flatten() {
                        self.taken.remove(place);
                    }
                    return None;
                }
            }
            counterparts.push(found);
        }
        Some(counterparts)
    }

    fn find(
        &self,
        spelling: &Spelling,
        suite: &Suite,
        reports: &[PlacedReport],
        skips: &mut Skips<'a>,
    ) -> Option<Place> {
        let (key, places) = self.index.0.get_key_value(&spelling.letters)?;
        let skip = skips.entry(key).or_default();
        *skip += places[*skip..]
            .iter()
            .take_while(|place| self.taken.contains(place))
            .count();
        let mut open = places[*skip..]
            .iter()
            .take(MAX_NAMESAKES)
            .filter(|place| !self.taken.contains(place));
        open.find(|place| spelling.has_scope || may_be_same(suite, place.suite_in(reports)))
            .copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(junit: &[&str], other: &[&str]) -> String {
        let other = PlacedReport {
            format: "ctrf",
            ..PlacedReport::of("b", other)
        };
        let mut reports = [PlacedReport::of("a", junit), other];
        fold(&mut reports);
        PlacedReport::show(&reports)
    }

    #[test]
    fn a_node_id_is_its_module_class_and_name() {
        let ctrf = ["tests/test_a.py: !tests/test_a.py::TestB::c[1] tests/test_a.py::d"];
        assert_eq!(
            folded(&["tests.test_a.TestB: c[1]", "tests.test_a: d"], &ctrf),
            "!c[1] d"
        );
    }

    #[test]
    fn namesakes_are_paired_in_their_order() {
        assert_eq!(folded(&["A: a a"], &["A: a !a"]), "a !a");
    }
}
