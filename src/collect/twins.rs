//! One run that a tool wrote in several formats counts once, at its worst.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tests::Read;
use crate::model::{Case, Suite};

/// Keeps the search linear where thousands of classes have a test of one name.
const MAX_NAMESAKES: usize = 200;

/// Indices of a report, a suite and a case.
type Place = (usize, usize, usize);

/// Folds each report whose tests another format lists too into that one. Returns how many it folded.
pub fn fold(reports: &mut [Read]) -> usize {
    if reports.iter().all(|read| read.format == reports[0].format) {
        return 0;
    }
    let mut components = BTreeMap::<String, BTreeMap<&str, Vec<usize>>>::new();
    for (at, read) in reports
        .iter()
        .enumerate()
        .filter(|(_, read)| !read.suites.is_empty())
    {
        components
            .entry(read.component.clone())
            .or_default()
            .entry(read.format)
            .or_default()
            .push(at);
    }
    let mut folded = 0;
    for formats in components.into_values().filter(|formats| formats.len() > 1) {
        // The format that lists the most stands, and the others are looked up in it.
        let mut formats: Vec<_> = formats.into_iter().collect();
        let size = |at: &usize| {
            reports[*at]
                .suites
                .iter()
                .map(|placed| placed.suite.cases.len())
                .sum::<usize>()
        };
        formats.sort_by_cached_key(|(format, members)| {
            (
                std::cmp::Reverse(members.iter().map(size).sum::<usize>()),
                *format != "junit",
            )
        });
        let mut standing = Index::default();
        let mut formats = formats.into_iter().peekable();
        while let Some((_, members)) = formats.next() {
            let (mut taken, mut own) = (FxHashSet::default(), Vec::new());
            for at in members {
                match standing.pair(reports, at, &mut taken) {
                    Some(pairs) => {
                        merge(reports, at, pairs);
                        folded += 1;
                    }
                    None => own.push(at),
                }
            }
            if formats.peek().is_some() {
                own.into_iter()
                    .for_each(|at| standing.add(&reports[at], at));
            }
        }
    }
    folded
}

/// A case with no counterpart stays where it is.
fn merge(reports: &mut [Read], twin: usize, places: Vec<Option<Place>>) {
    let (mut suites, mut places) = (
        std::mem::take(&mut reports[twin].suites),
        places.into_iter(),
    );
    suites.retain_mut(|placed| {
        placed.suite.cases.retain_mut(|case| {
            let Some((report, suite, at)) = places.next().flatten() else {
                return true;
            };
            let kept = &mut reports[report].suites[suite].suite.cases[at];
            kept.flaky |= case.flaky;
            let says = |case: &Case| {
                case.detail
                    .as_ref()
                    .map_or(0, |detail| detail.message.len() + detail.text.len())
            };
            if (case.outcome, says(case)) > (kept.outcome, says(kept)) {
                (kept.outcome, kept.detail) = (case.outcome, case.detail.take());
            }
            false
        });
        !placed.suite.cases.is_empty()
    });
    reports[twin].suites = suites;
}

/// Cases by each of their spellings.
#[derive(Default)]
struct Index(FxHashMap<String, Vec<Place>>);

/// Formats split and punctuate one test's name differently. These run from exact to loose.
fn spellings(suite: &Suite, case: &Case) -> [String; 4] {
    // Where a format appends a test's arguments, or the number of its example.
    let cuts = ["(", "[", " - Example", " - #", " #", " with data set"];
    let end = cuts
        .iter()
        .filter_map(|cut| case.name.find(cut))
        .filter(|at| *at > 0)
        .min()
        .unwrap_or(case.name.len());
    let (scope, name, stem) = (
        letters(&suite.scope),
        letters(&case.name),
        letters(&case.name[..end]),
    );
    [
        format!("{scope}{name}"),
        name,
        format!("{scope}{stem}"),
        stem,
    ]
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
        [&suite.scope, &suite.file]
            .into_iter()
            .chain(&*suite.ancestors)
            .any(|text| letters(text).contains(word))
    };
    a.scope == b.scope || mentions(a, &last_word(b)) || mentions(b, &last_word(a))
}

impl Index {
    fn add(&mut self, read: &Read, report: usize) {
        // Last to first, so that `pair` takes them from the end in their own order.
        for (s, placed) in read.suites.iter().enumerate().rev() {
            for (c, case) in placed.suite.cases.iter().enumerate().rev() {
                for spelling in spellings(&placed.suite, case) {
                    let places = self.0.entry(spelling).or_default();
                    places
                        .extend((places.last() != Some(&(report, s, c))).then_some((report, s, c)));
                }
            }
        }
    }

    /// A distinct standing case for each case of a report, if there is one for nine in ten: some
    /// reporter always mangles a name.
    fn pair(
        &self,
        reports: &[Read],
        at: usize,
        taken: &mut FxHashSet<Place>,
    ) -> Option<Vec<Option<Place>>> {
        let suites = reports[at].suites.iter().map(|placed| &placed.suite);
        let mut spare_misses = suites.clone().map(|suite| suite.cases.len()).sum::<usize>() / 10;
        let (mut pairs, mut open) = (Vec::new(), FxHashMap::default());
        for (suite, case) in
            suites.flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
        {
            let place = spellings(suite, case)
                .iter()
                .enumerate()
                .find_map(|(nth, spelling)| {
                    let (key, places) = self.0.get_key_value(spelling)?;
                    // How much of the list is not known to be taken: many cases can share a name.
                    let end = open.entry(key).or_insert(places.len());
                    *end = places[..*end]
                        .iter()
                        .rposition(|place| !taken.contains(place))
                        .map_or(0, |at| at + 1);
                    let has_scope = nth % 2 == 0 && !suite.scope.is_empty();
                    let fits = |place: &&Place| {
                        !taken.contains(*place)
                            && (has_scope
                                || may_be_same(suite, &reports[place.0].suites[place.1].suite))
                    };
                    places[..*end]
                        .iter()
                        .rev()
                        .take(MAX_NAMESAKES)
                        .find(fits)
                        .copied()
                });
            taken.extend(place);
            pairs.push(place);
            if place.is_none() && spare_misses == 0 {
                pairs
                    .iter()
                    .flatten()
                    .for_each(|place| _ = taken.remove(place));
                return None;
            }
            spare_misses -= usize::from(place.is_none());
        }
        Some(pairs)
    }
}
