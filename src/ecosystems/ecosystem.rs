//! All that debrief knows of one language.

use super::runner::Runner;
use crate::grammar::{Frame, Message, Rule, Sides};

/// A language fills in what it has, and takes the rest from [`Ecosystem::EMPTY`].
pub struct Ecosystem {
    /// Of the files in which its tests fail.
    pub extensions: &'static [&'static str],
    pub runners: &'static [Runner],
    /// The place that one trimmed line of a stack names.
    pub frame: fn(&str) -> Option<Frame<'_>>,
    /// A failure's frames, the deepest first, where its lines do not simply list them in that order.
    pub trace: fn(&str) -> Vec<Frame<'_>>,
    /// Whether a trimmed line belongs to the stack, and not to the message.
    pub is_stack: fn(&str) -> bool,
    /// The message alone, if a failure's text has one of its runners' wrappings around it.
    pub unwrap: fn(&str) -> Option<String>,
    /// Whether an exception, by its type and its message, is a failed assertion, though its name does not say so.
    pub is_assertion: fn(&str, &str) -> bool,
    /// The two sides of a failed assertion.
    pub sides: fn(&Message) -> Option<Sides>,
    /// Each table of rules that `sides` uses.
    #[cfg_attr(not(test), expect(dead_code, reason = "one test runs every example"))]
    pub rules: &'static [&'static [Rule]],
}

impl Ecosystem {
    pub const EMPTY: Self = Self {
        extensions: &[],
        runners: &[],
        frame: |_| None,
        trace: |_| Vec::new(),
        is_stack: |_| false,
        unwrap: |_| None,
        is_assertion: |_, _| false,
        sides: |_| None,
        rules: &[],
    };
}
