//! How the two sides of an assertion are shown.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::grammar::Sides;
use crate::text::{one_line, shorten};

/// A side longer than this shows only the part that differs.
const WHOLE_SIDE_BYTES: usize = 200;
const MAX_SIDE_BYTES: usize = 400;
const MAX_DIFF_LINES: usize = 40;

pub struct Shown {
    pub expected: String,
    pub observed: String,
    pub diff: Option<String>,
    pub assertion: Option<String>,
}

impl Shown {
    pub fn of(sides: &Sides) -> Self {
        let (mut expected, mut observed) = (one_line(&sides.expected), one_line(&sides.observed));
        if expected == observed && sides.expected != sides.observed {
            // They differ only in the white space that one line loses.
            [expected, observed] =
                [&sides.expected, &sides.observed].map(|side| format!("{side:?}"));
        }
        let longest = expected.len().max(observed.len());
        let mut diff = None;
        if sides.is_equality()
            && sides.expected != sides.observed
            && [&sides.expected, &sides.observed]
                .iter()
                .any(|side| side.contains('\n'))
        {
            let texts = [&sides.expected, &sides.observed].map(|side| format!("{side}\n"));
            let changes = TextDiff::configure()
                .timeout(Duration::from_secs(1))
                .diff_lines(&texts[0], &texts[1]);
            // The diff has the context, so the one-line fields can do with less.
            if longest > WHOLE_SIDE_BYTES / 2 {
                let only = |tag| {
                    one_line(
                        &changes
                            .iter_all_changes()
                            .filter(|change| change.tag() == tag)
                            .map(|change| change.value())
                            .collect::<String>(),
                    )
                };
                [expected, observed] =
                    [ChangeTag::Delete, ChangeTag::Insert].map(|tag| match only(tag) {
                        lines if lines.is_empty() => "(no such line)".into(),
                        lines => format!("… {lines} …"),
                    });
            }
            diff = Some(drawn(&changes));
        } else if sides.is_equality() && longest > WHOLE_SIDE_BYTES {
            (expected, observed) = from_first_difference(&expected, &observed);
        }
        let bounded = |side: &str| {
            if side.is_empty() {
                "(empty)".into()
            } else {
                shorten(side, MAX_SIDE_BYTES).into_owned()
            }
        };
        Shown {
            expected: bounded(&expected),
            observed: bounded(&observed),
            diff,
            assertion: sides
                .assertion
                .as_deref()
                .map(|text| bounded(&one_line(text))),
        }
    }
}

fn drawn(changes: &TextDiff<str>) -> String {
    let mut lines = vec!["- expected".to_owned(), "+ observed".into(), String::new()];
    for (nth, hunk) in changes.grouped_ops(3).iter().enumerate() {
        lines.extend((nth > 0).then(|| "  …".into()));
        for change in hunk.iter().flat_map(|op| changes.iter_changes(op)) {
            lines.push(format!(
                "{} {}",
                change.tag(),
                shorten(change.value().trim_end_matches('\n'), WHOLE_SIDE_BYTES)
            ));
        }
    }
    if lines.len() > MAX_DIFF_LINES {
        let more = lines.drain(MAX_DIFF_LINES - 1..).count();
        lines.push(format!("  … {more} more lines"));
    }
    lines.join("\n")
}

pub fn shared_prefix(a: &str, b: &str) -> usize {
    a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())
}

fn from_first_difference(a: &str, b: &str) -> (String, String) {
    match a.floor_char_boundary(shared_prefix(a, b).saturating_sub(60)) {
        0 => (a.into(), b.into()),
        start => (format!("…{}", &a[start..]), format!("…{}", &b[start..])),
    }
}
