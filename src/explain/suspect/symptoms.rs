//! What a failure offers to go by: its stack, its values, and the code of its test.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::calls::{Calls, Reach};
use super::code::Code;
use super::words::{frequencies, spelled_out, used_names, words};
use crate::explain::location::Spot;
use crate::model::Explanation;
use crate::repo::File;

/// Of a word that the failing tests use no more than all the others.
const COMMON_WORD_WEIGHT: f32 = 0.1;
/// Of a word that is not called: a function can be passed as a value, but so can any variable.
const VARIABLE_WEIGHT: f32 = 0.4;
/// Of the lines above the statement that failed.
const EARLIER_LINE_WEIGHT: f32 = 0.7;
const MAX_BODY_LINES: u32 = 30;

/// The first failure of a cause.
pub struct Lead<'a> {
    pub id: &'a str,
    pub explanation: &'a Explanation,
    /// From the failing line up to the test.
    pub frames: Vec<Spot<'a>>,
}

impl<'a> Lead<'a> {
    /// The outermost frame in test code.
    pub fn test_line(&self) -> Option<(File<'a>, u32)> {
        let spot = self.frames.iter().rev().find(|spot| spot.is_test)?;
        Some((spot.file, spot.line?))
    }
}

pub struct Symptoms<'a> {
    /// The stack's frames outside test code, the deepest first.
    pub frames: Vec<(String, u32)>,
    /// The test's id, spelled out.
    pub title: String,
    pub expected: &'a str,
    /// The observed value, or the error.
    pub observed: &'a str,
    /// The words of the test's own code, each with its weight.
    pub test_words: FxHashMap<&'a str, f32>,
    pub reached: FxHashMap<&'a str, Reach<'a>>,
}

/// The symptoms of each lead. `tests` holds their files, by path.
pub fn of<'a>(
    leads: &[Lead<'a>],
    tests: &'a BTreeMap<String, Code>,
    calls: &Calls<'a>,
) -> Vec<Symptoms<'a>> {
    let bodies: Vec<_> = leads.iter().map(|lead| body(lead, tests)).collect();
    let everywhere = frequencies(tests.values().flat_map(Code::lines));
    let distinct_lines: BTreeMap<_, _> = bodies
        .iter()
        .flatten()
        .map(|line| (line.text.as_ptr(), line.text))
        .collect();
    let in_failing_tests = frequencies(distinct_lines.into_values());
    // A name that the passing tests use just as much says little.
    let weight = |word: &str, line: &TestLine| {
        let share = in_failing_tests[word] as f32 / everywhere[word] as f32;
        line.nearness * (COMMON_WORD_WEIGHT + (1.0 - COMMON_WORD_WEIGHT) * share)
    };
    let symptoms = leads.iter().zip(&bodies).map(|(lead, body)| {
        let test_words = body
            .iter()
            .flat_map(|line| words(line.text).map(|word| (word, weight(word, line))));
        let entries = body.iter().flat_map(|line| {
            let used = used_names(line.text).map(|name| (name, weight(name, line)));
            used.chain(words(line.text).map(|word| (word, VARIABLE_WEIGHT * weight(word, line))))
        });
        let frames = lead.frames.iter().filter(|spot| !spot.is_test);
        let explanation = lead.explanation;
        Symptoms {
            frames: frames
                .filter_map(|spot| Some((spot.file.path(), spot.line?)))
                .collect(),
            title: spelled_out(lead.id),
            expected: if explanation.two_sided {
                &explanation.expectation
            } else {
                ""
            },
            observed: &explanation.observed,
            test_words: test_words.collect(),
            reached: calls.reach(entries),
        }
    });
    symptoms.collect()
}

struct TestLine<'a> {
    text: &'a str,
    /// From 0 to 1: how much it bears on the statement that failed.
    nearness: f32,
}

/// A test's last lines, down to the statement that failed. What follows that did not matter.
fn body<'a>(lead: &Lead, tests: &'a BTreeMap<String, Code>) -> Vec<TestLine<'a>> {
    let Some((code, failing)) = lead
        .test_line()
        .and_then(|(file, line)| Some((tests.get(&file.path())?, line)))
    else {
        return Vec::new();
    };
    let source = &code.source;
    let opening = source
        .enclosing(failing)
        .find(|opening| source.opens_function(*opening));
    let start = opening
        .map_or(failing, |opening| opening + 1)
        .max(failing.saturating_sub(MAX_BODY_LINES));
    let lines = (start..=*source.block(failing).end()).map(|number| TestLine {
        text: code.line(number),
        nearness: if number >= failing {
            1.0
        } else {
            EARLIER_LINE_WEIGHT
        },
    });
    lines.collect()
}
