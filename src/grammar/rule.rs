//! A sentence that a runner builds its messages from, and the two sides in it.

use super::pattern::holes;
use super::sides::{Expected, Sides};

pub struct Rule {
    /// See [`super::pattern`].
    pub pattern: &'static str,
    pub gives: Gives,
    /// A message of the real tool, then the expected and the observed side that it must give.
    #[cfg_attr(not(test), expect(dead_code, reason = "one test runs every example"))]
    pub example: (&'static str, &'static str, &'static str),
}

/// How to word the expected and the observed side. `{e}` and `{o}` stand for the pattern's holes.
pub enum Gives {
    /// The two holes as they are.
    Values,
    Condition(&'static str, &'static str),
    Throws(&'static str, &'static str),
    NoError(&'static str),
}

/// The sides by the first rule that fits the whole of `text`.
pub fn first_match(text: &str, rules: &[Rule]) -> Option<Sides> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    rules.iter().find_map(|rule| {
        let holes = holes(text, &lower, rule.pattern)?;
        let fill = |wording: &str| match (wording.split_once("{e}"), wording.split_once("{o}")) {
            (Some((before, after)), _) => [before, holes.expected, after].concat(),
            (_, Some((before, after))) => [before, holes.observed, after].concat(),
            _ => wording.into(),
        };
        let (kind, expected, observed) = match rule.gives {
            Gives::Values => (Expected::Value, "{e}", "{o}"),
            Gives::Condition(expected, observed) => (Expected::Condition, expected, observed),
            Gives::Throws(expected, observed) => (Expected::Throws, expected, observed),
            Gives::NoError(observed) => (Expected::NoError, "no error", observed),
        };
        let mut sides = Sides::new(kind, fill(expected), fill(observed)).noting(holes.message);
        sides.pattern = Some(rule.pattern);
        Some(sides)
    })
}
