//! The two sides of an assertion, and how they are shown.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::shape::split_outside;
use crate::text::{one_line, shorten};

/// A side longer than this shows only the part that differs.
const WHOLE_SIDE_BYTES: usize = 200;
const MAX_SIDE_BYTES: usize = 400;
const MAX_DIFF_LINES: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sides {
    pub expected: String,
    pub observed: String,
    /// Both are values that should have been equal; else `expected` is a description.
    pub is_equality: bool,
    /// Where the runner said only left and right.
    pub assertion: Option<String>,
}

pub struct Shown {
    pub expected: String,
    pub observed: String,
    pub diff: Option<String>,
    pub assertion: Option<String>,
}

impl Sides {
    pub fn new(expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self {
            expected: expected.into(),
            observed: observed.into(),
            is_equality: true,
            assertion: None,
        }
    }

    pub fn described(expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self {
            is_equality: false,
            ..Self::new(expected, observed)
        }
    }

    /// The first operand is the observed one, unless its source text shows that it is not.
    pub fn of_operands(
        left: &str,
        operator: &str,
        right: &str,
        sources: Option<(&str, &str)>,
    ) -> Self {
        let is_reversed = sources
            .is_some_and(|(left, right)| states_expectation(left) && !states_expectation(right));
        let (observed, expected) = if is_reversed {
            (right, left)
        } else {
            (left, right)
        };
        let relation = match (operator.trim(), is_reversed) {
            ("==" | "is", _) => return Self::new(expected, observed),
            ("!=" | "is not", _) => "not",
            ("in", false) => "to be in",
            ("in", true) => "to contain",
            ("not in", false) => "not to be in",
            ("not in", true) => "not to contain",
            ("<", true) => ">",
            ("<=", true) => ">=",
            (">", true) => "<",
            (">=", true) => "<=",
            (operator, _) => operator,
        };
        Self::described(format!("{relation} {expected}"), observed)
    }

    pub fn asserted_by(self, assertion: Option<&str>) -> Self {
        Self {
            assertion: assertion.map(str::to_owned),
            ..self
        }
    }

    pub fn map(self, change: impl Fn(&str) -> &str) -> Self {
        Self {
            expected: change(&self.expected).into(),
            observed: change(&self.observed).into(),
            ..self
        }
    }

    pub fn shown(&self) -> Shown {
        let (mut expected, mut observed) = (one_line(&self.expected), one_line(&self.observed));
        if expected == observed && self.expected != self.observed {
            // They differ only in the white space that one line loses.
            [expected, observed] = [&self.expected, &self.observed].map(|side| format!("{side:?}"));
        }
        let longest = expected.len().max(observed.len());
        let mut diff = None;
        if self.is_equality
            && self.expected != self.observed
            && [&self.expected, &self.observed]
                .iter()
                .any(|side| side.contains('\n'))
        {
            let sides = [&self.expected, &self.observed].map(|side| format!("{side}\n"));
            let changes = TextDiff::configure()
                .timeout(Duration::from_secs(1))
                .diff_lines(&sides[0], &sides[1]);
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
        } else if self.is_equality && longest > WHOLE_SIDE_BYTES {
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
            assertion: self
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

/// Whether an operand's source text is a literal, or a name such as `expected`.
fn states_expectation(source: &str) -> bool {
    let source = source.trim().trim_start_matches(['&', '*']);
    ["expected", "want"].iter().any(|name| {
        source
            .to_lowercase()
            .trim_start_matches("self.")
            .starts_with(name)
    }) || is_literal(source)
}

fn is_literal(source: &str) -> bool {
    const WORDS: &[&str] = &[
        "true",
        "false",
        "True",
        "False",
        "None",
        "nullptr",
        "NULL",
        "Some",
        "Ok",
        "Err",
        "vec",
        "String",
        "from",
        "to_string",
        "to_owned",
        "into",
        "approx",
        "pytest",
        "std",
        "string",
        "vector",
        "int",
        "Decimal",
        "b",
        "r",
        "u",
        "L",
    ];
    let mut rest = source;
    let mut code = String::new();
    // What is left without the strings must be numbers, punctuation and constructors.
    while let Some(at) = rest.find(['"', '\'']) {
        code.extend([&rest[..at], " "]);
        rest = split_outside(&rest[at..], &[",", ")", "]", "}", ":", ".", " "])
            .map_or("", |(string, ..)| &rest[at + string.len()..]);
    }
    code.push_str(rest);
    let mut words = code
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    !source.is_empty()
        && words.all(|word| word.starts_with(|c: char| c.is_ascii_digit()) || WORDS.contains(&word))
}

/// The first two arguments of the first call in `statement` that follows `name`.
pub fn arguments<'a>(statement: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let inside = statement[statement.find(name)?..].split_once('(')?.1;
    let (first, _, rest) = split_outside(inside, &[","])?;
    Some((
        first.trim(),
        split_outside(rest, &[",", ")"])
            .map_or(rest, |(second, ..)| second)
            .trim(),
    ))
}
