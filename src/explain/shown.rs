//! How the two sides of an assertion are shown: each on one line, and long ones where they differ.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::grammar::Sides;
use crate::text::{one_line, shorten};

/// In a side longer than this, the eye does not find the difference by itself.
const SHORT_SIDE_BYTES: usize = 80;
/// A side longer than this shows only the part that differs.
const WHOLE_SIDE_BYTES: usize = 200;
const MAX_SIDE_BYTES: usize = 400;
/// How much of what both sides share is shown around a difference.
const CONTEXT_BYTES: usize = 24;
const CONTEXT_LINES: usize = 3;
const MAX_DIFF_LINES: usize = 40;
const LEGEND: &str = "- expected\n+ observed\n";

pub struct Shown {
    pub expected: String,
    pub observed: String,
    pub diff: Option<String>,
}

impl Shown {
    pub fn of(sides: &Sides) -> Self {
        let differ = sides.is_equality() && sides.expected != sides.observed;
        let longest = sides.expected.len().max(sides.observed.len());
        let has_lines = sides.expected.contains('\n') || sides.observed.contains('\n');
        let mut shown = Self::on_one_line(&sides.expected, &sides.observed);
        if differ && has_lines {
            shown = Self::of_lines(sides, shown);
        } else if differ && longest > WHOLE_SIDE_BYTES {
            shown = Self::where_they_differ(sides);
        } else if differ && longest > SHORT_SIDE_BYTES {
            let part = Self::where_they_differ(sides);
            if part.expected.len() < sides.expected.len() {
                shown.diff = Some(format!(
                    "{LEGEND}\n- {}\n+ {}",
                    part.expected, part.observed
                ));
            }
        }
        shown.expected = bounded(shown.expected);
        shown.observed = bounded(shown.observed);
        shown
    }

    fn on_one_line(expected: &str, observed: &str) -> Self {
        let mut shown = Self {
            expected: one_line(expected),
            observed: one_line(observed),
            diff: None,
        };
        if shown.expected == shown.observed && expected != observed {
            // They differ only in the white space that one line loses.
            shown.expected = format!("{expected:?}");
            shown.observed = format!("{observed:?}");
        }
        shown
    }

    fn of_lines(sides: &Sides, mut whole: Self) -> Self {
        let expected = format!("{}\n", sides.expected);
        let observed = format!("{}\n", sides.observed);
        let changes = TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(&expected, &observed);
        // The diff has the context, so the one-line fields can do with less.
        if whole.expected.len().max(whole.observed.len()) > WHOLE_SIDE_BYTES / 2 {
            let only = |tag| {
                let lines = changes
                    .iter_all_changes()
                    .filter(|change| change.tag() == tag);
                lines.map(|change| change.value()).collect::<String>()
            };
            let deleted = only(ChangeTag::Delete);
            let inserted = only(ChangeTag::Insert);
            // Lines that only moved say nothing without those around them.
            if deleted != inserted {
                whole = Self::on_one_line(&deleted, &inserted);
                for side in [&mut whole.expected, &mut whole.observed] {
                    *side = if side.is_empty() {
                        "(no such line)".into()
                    } else {
                        format!("… {side} …")
                    };
                }
            }
        }
        Self {
            diff: Some(drawn(&changes)),
            ..whole
        }
    }

    fn where_they_differ(sides: &Sides) -> Self {
        let start = sides.shared_prefix().saturating_sub(CONTEXT_BYTES);
        let left_out_after = sides.shared_suffix().saturating_sub(CONTEXT_BYTES);
        let part = |side: &str| {
            let start = side.floor_char_boundary(start);
            let end = side.ceil_char_boundary(side.len() - left_out_after);
            let before = if start > 0 { "…" } else { "" };
            let after = if end < side.len() { "…" } else { "" };
            [before, &side[start..end], after].concat()
        };
        Self::on_one_line(&part(&sides.expected), &part(&sides.observed))
    }
}

fn bounded(side: String) -> String {
    match side.len() {
        0 => "(empty)".into(),
        1..=MAX_SIDE_BYTES => side,
        _ => shorten(&side, MAX_SIDE_BYTES).into(),
    }
}

fn drawn(changes: &TextDiff<str>) -> String {
    let mut lines = vec![LEGEND.to_owned()];
    for (nth, hunk) in changes.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if nth > 0 {
            lines.push("  …".into());
        }
        for change in hunk.iter().flat_map(|op| changes.iter_changes(op)) {
            let line = shorten(change.value().trim_end_matches('\n'), WHOLE_SIDE_BYTES);
            lines.push(format!("{} {line}", change.tag()));
        }
    }
    if lines.len() > MAX_DIFF_LINES {
        let more = lines.drain(MAX_DIFF_LINES - 1..).count();
        lines.push(format!("  … {more} more lines"));
    }
    lines.join("\n")
}
