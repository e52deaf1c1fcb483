//! The two sides of a Go test's complaint.

use super::rules::{CUSTOMARY_RULES, TESTIFY_RULES};
use crate::grammar::{Message, Sides, diff, first_match, labelled, sentence};
use crate::text::one_line;

const TESTIFY_CUT_BYTES: usize = 200;

pub fn sides(message: &Message) -> Option<Sides> {
    let is_go = message.is_native || message.raw.contains("--- FAIL");
    if is_go { sides_of(message.body) } else { None }
}

pub fn sides_of(message: &str) -> Option<Sides> {
    // testify cuts a long value in its first lines, and diffs it whole below.
    let stated = labelled::sides(message).filter(|sides| {
        sides.expected.len() < TESTIFY_CUT_BYTES && !sides.expected.contains("\\n")
    });
    let by_words = || {
        let in_line = message.lines().find_map(sentence::keywords);
        let unexpected_error = || {
            first_match(message, CUSTOMARY_RULES)
                .map(|sides| sides.map(|side| side.trim_start_matches([':', ' '])))
        };
        gomega(message)
            .or(in_line)
            .or_else(|| sentence::keywords(&one_line(message)))
            .or_else(unexpected_error)
    };
    stated
        .or_else(|| diff::sides(message))
        .or_else(|| labelled::sides(message))
        .or_else(|| first_match(message, TESTIFY_RULES))
        .or_else(by_words)
}

/// Gomega puts each value's type before it: `<int>: 3`.
fn gomega(message: &str) -> Option<Sides> {
    if !message.starts_with("Expected\n") {
        return None;
    }
    let sides = sentence::expected_to(message)?;
    Some(sides.map(|side| match side.split_once(">: ") {
        Some((_, value)) if side.starts_with('<') => value,
        _ => side,
    }))
}
