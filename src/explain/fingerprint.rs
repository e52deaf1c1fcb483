//! Which failures have one cause, whatever values their messages hold.
//!
//! Two bugs must never read as one. So failures are joined only by a place, or by the name of
//! something that is missing, and never because their words are alike: two tests that each say
//! "expected 1 to equal 2" stay apart.

use super::advice::address;
use super::case::FailedCase;
use super::diagnosis::Diagnosis;
use super::location::Place;
use crate::grammar::Trouble;
use crate::model::FailureKind;
use crate::text::hash;

const DISTINCT_MESSAGE_WORDS: usize = 5;

#[derive(Hash)]
enum Cause<'a> {
    /// A service, a module or a name is missing, wherever that shows.
    Missing(Trouble, &'a str),
    /// One root exception at one place.
    Exception(&'a FailureKind, &'a [(usize, Option<u32>)]),
    /// The rows of one assertion. The frames lead from it to the test.
    Assertion(&'a [(usize, Option<u32>)]),
    Words(&'a str),
    /// The test's file, class and name. Its rows share the name, and the assertion's place.
    Test(&'a str, &'a str, &'a str, &'a [(usize, Option<u32>)]),
}

pub fn of(
    failed: &FailedCase,
    diagnosis: &Diagnosis,
    kind: &FailureKind,
    place: &Place,
    headline: &str,
) -> u64 {
    let frames: Vec<_> = place
        .frames
        .iter()
        .map(|spot| (spot.file.id(), spot.line))
        .collect();
    let test = |name| {
        hash(Cause::Test(
            &failed.placed.source,
            &failed.placed.suite.scope,
            name,
            &frames,
        ))
    };
    let words = || hash(Cause::Words(&without_addresses(headline)));
    let is_in_product = |nth: usize| place.frames.get(nth).is_some_and(|spot| !spot.is_test);
    match (diagnosis.trouble, kind) {
        (Some(Trouble::Connection), _) => address(diagnosis).map_or_else(words, |address| {
            hash(Cause::Missing(Trouble::Connection, &address))
        }),
        (Some(trouble @ Trouble::MissingModule), _) => {
            hash(Cause::Missing(trouble, &diagnosis.concerned))
        }
        (Some(Trouble::MissingName), _) if frames.is_empty() || !is_in_product(0) => words(),
        (_, FailureKind::Unstated | FailureKind::Timeout | FailureKind::Crash)
            if !is_in_product(0) =>
        {
            test(&failed.case.name)
        }
        (_, FailureKind::Assertion) if frames.is_empty() => {
            if diagnosis.sides.is_none() && is_distinct(headline) {
                words()
            } else {
                test(&failed.case.name)
            }
        }
        _ if frames.is_empty() => words(),
        (_, FailureKind::Assertion) if !is_in_product(0) => {
            if place.ends_in_helper {
                // Any test could have called the helper.
                test(
                    failed
                        .case
                        .name
                        .split(['/', '[', '('])
                        .next()
                        .unwrap_or_default(),
                )
            } else {
                hash(Cause::Assertion(&frames))
            }
        }
        _ => {
            // A function that throws what it is handed, such as `fail(message)`, stands for its caller.
            let depth = if place.relays && is_in_product(1) {
                2
            } else {
                1
            };
            hash(Cause::Exception(kind, &frames[..depth]))
        }
    }
}

/// Whether a message is long enough that two failures do not have it by chance.
pub fn is_distinct(headline: &str) -> bool {
    headline.split(' ').count() >= DISTINCT_MESSAGE_WORDS
}

/// An object's address differs from test to test.
pub fn without_addresses(text: &str) -> String {
    let mut parts = text.split("0x");
    let start = parts.next();
    let rest = parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    start.into_iter().chain(rest).collect()
}
