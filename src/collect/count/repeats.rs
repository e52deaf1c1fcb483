//! `--retries` within one report: a test that one suite lists again is another attempt at it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::model::{Case, Outcome, Suite};

/// What two attempts share, and two namesakes do not. jest-junit states no file, and tells two files'
/// tests of one name apart only by their `testsuite` elements.
#[derive(PartialEq, Eq, Hash)]
struct Test<'a> {
    scope: &'a str,
    file: &'a str,
    host: &'a str,
    ancestors: &'a [String],
    /// Only in JUnit: a stream of events, such as Go's, opens a suite anew for a rerun.
    element: usize,
    name: &'a str,
    line: Option<u32>,
}

/// Leaves one case for each test, in the place of its first attempt.
pub fn fold_repeats(mut suites: Vec<Suite>, is_junit: bool) -> Vec<Suite> {
    let mut firsts = FxHashMap::default();
    // For each case in turn, the suite and the case of its first attempt, if it is a later one.
    let mut earlier = Vec::new();
    for (at_suite, suite) in suites.iter().enumerate() {
        let mut kept = 0;
        for case in &suite.cases {
            let test = Test {
                scope: &suite.scope,
                file: &suite.file,
                host: &suite.host,
                ancestors: &suite.ancestors,
                element: if is_junit { suite.element } else { 0 },
                name: &case.name,
                line: case.line,
            };
            match firsts.entry(test) {
                Entry::Occupied(first) if !case.name.is_empty() => earlier.push(Some(*first.get())),
                entry => {
                    entry.or_insert((at_suite, kept));
                    kept += 1;
                    earlier.push(None);
                }
            }
        }
    }
    let mut earlier = earlier.into_iter();
    for at_suite in 0..suites.len() {
        for case in std::mem::take(&mut suites[at_suite].cases) {
            match earlier.next().flatten() {
                Some((suite, first)) => supersede(&mut suites[suite].cases[first], case),
                None => suites[at_suite].cases.push(case),
            }
        }
    }
    suites
}

/// Lets a later attempt count in place of the earlier one. A skip is not an attempt, so it does not
/// undo a failure.
pub fn supersede(standing: &mut Case, later: Case) {
    if later.outcome == Outcome::Skip {
        return;
    }
    let has_failed = standing.failed() || standing.flaky;
    *standing = later;
    standing.flaky |= has_failed && standing.outcome == Outcome::Pass;
}

#[cfg(test)]
mod tests {
    use super::super::report::PlacedReport;
    use super::*;

    fn folded(suites: &[&str], elements: &[usize]) -> Vec<(Outcome, bool)> {
        let suites = PlacedReport::of("", suites)
            .suites
            .into_iter()
            .zip(elements);
        let suites = suites.map(|(placed, element)| Suite {
            element: *element,
            ..placed.suite
        });
        let suites = fold_repeats(suites.collect(), true);
        suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .map(|case| (case.outcome, case.flaky))
            .collect()
    }

    #[test]
    fn the_last_attempt_that_ran_counts() {
        let expected = [
            (Outcome::Pass, true),
            (Outcome::Fail, false),
            (Outcome::Fail, false),
        ];
        assert_eq!(folded(&["A: !a !a b !c", "A: a !b ~c"], &[1, 1]), expected);
    }

    #[test]
    fn a_namesake_in_another_element_is_no_attempt() {
        assert_eq!(
            folded(&["A: !a", "A: a"], &[1, 2]),
            [(Outcome::Fail, false), (Outcome::Pass, false)]
        );
    }
}
