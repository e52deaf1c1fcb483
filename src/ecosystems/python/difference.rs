//! pytest shortens long operands, and details below them where they differ.
//!
//! ```text
//! assert 'select a...from b' == 'select a...from b'
//!   Skipping 40 identical leading characters in diff, use -v to show
//!   - total,
//!   + total, tax,...
//!   ...Full output truncated (6 lines hidden), use '-vv' to show
//! ```

use crate::grammar::nesting::split_outside;
use crate::grammar::{capture, diff};
use crate::text::dedent;

/// Of the two operands. `…` stands for what pytest left out.
pub struct Parts<'a> {
    pub left: String,
    pub right: String,
    /// Where they are one item of each of two sequences.
    pub index: Option<&'a str>,
}

impl Parts<'_> {
    fn new(left: String, right: String) -> Self {
        Self {
            left,
            right,
            index: None,
        }
    }

    fn between(self, before: &str, after: &str) -> Self {
        Self {
            left: [before, &self.left, after].concat(),
            right: [before, &self.right, after].concat(),
            ..self
        }
    }
}

pub fn differing_parts(body: &str) -> Option<Parts<'_>> {
    let lines = body
        .lines()
        .skip_while(|line| !line.trim_start().starts_with("assert "));
    let mut lines: Vec<_> = lines.skip(1).collect();
    let says = |phrase| body.contains(phrase);
    let is_truncated = says("Full output truncated");
    let parts = if is_truncated {
        drop_unfinished_end(&mut lines);
        of_items(&lines).or_else(|| of_diff(&lines))?
    } else {
        of_diff(&lines)
            .or_else(|| of_items(&lines))
            .or_else(|| unchanged(&lines))?
    };
    // A very long line may not have fitted into the report.
    let is_lost = |part: &str| part == "…" || (is_truncated && part.is_empty());
    if is_lost(&parts.left) || is_lost(&parts.right) {
        return None;
    }
    let lacks_start = says("identical leading characters");
    let lacks_end = is_truncated || says("identical trailing characters");
    Some(parts.between(
        if lacks_start { "…" } else { "" },
        if lacks_end { " …" } else { "" },
    ))
}

/// A removed line at the end may have a partner among the hidden ones, so alone it would mislead.
fn drop_unfinished_end(lines: &mut Vec<&str>) {
    let notice = lines
        .iter()
        .position(|line| line.contains("Full output truncated"));
    lines.truncate(notice.unwrap_or(lines.len()));
    lines.retain(|line| !line.starts_with("  ? "));
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    if let Some(last) = lines.last_mut() {
        *last = last.strip_suffix("...").unwrap_or(last);
    }
    if lines.iter().any(|line| line.starts_with("  + ")) {
        while lines.pop_if(|line| line.starts_with("  - ")).is_some() {}
    }
}

fn is_marked(line: &&str) -> bool {
    line.starts_with("  - ") || line.starts_with("  + ")
}

fn is_context(line: &&&str) -> bool {
    line.starts_with("    ")
}

fn full_diff<'l, 'a>(lines: &'l [&'a str]) -> Option<&'l [&'a str]> {
    let heading = lines
        .iter()
        .position(|line| line.trim_start().starts_with("Full diff:"))?;
    Some(&lines[heading + 1..])
}

fn of_diff<'a>(lines: &[&str]) -> Option<Parts<'a>> {
    // A diff of strings has no heading, only context lines before it.
    let of_strings = || {
        let first_marked = lines.iter().position(is_marked)?;
        let context = lines[..first_marked].iter().rev().take_while(is_context);
        Some(&lines[first_marked - context.count()..])
    };
    let sides = diff::read(full_diff(lines).or_else(of_strings)?, '-')?;
    Some(Parts::new(sides.observed, sides.expected))
}

/// `At index 2 diff: 3 != 4`, or a line such as `{'tax': 3} != {'tax': 4}` for each key.
fn of_items<'a>(lines: &[&'a str]) -> Option<Parts<'a>> {
    let mut index = None;
    let items = lines.iter().filter_map(|line| {
        let indexed = capture(line.trim(), "at index {e} diff: {o}");
        index = index.or(indexed.map(|(index, _)| index));
        split_outside(indexed.map_or(line.trim(), |(_, items)| items), &[" != "])
    });
    let (left, right): (Vec<_>, Vec<_>) = items.map(|(left, _, right)| (left, right)).unzip();
    (!left.is_empty()).then(|| Parts {
        index,
        ..Parts::new(left.join(", "), right.join(", "))
    })
}

/// Unequal objects can print alike.
fn unchanged<'a>(lines: &[&str]) -> Option<Parts<'a>> {
    let whole = dedent(full_diff(lines)?.iter().take_while(is_context).copied());
    let is_alike = !whole.is_empty() && !lines.iter().any(is_marked);
    is_alike.then(|| Parts::new(whole.clone(), whole))
}
