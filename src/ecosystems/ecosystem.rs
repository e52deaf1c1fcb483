//! All that debrief knows of one language.

use super::runner::{FailedTest, Phase, Runner};
use crate::grammar::{Frame, Message, Rule, Sides, Sign, Unwrapped};

/// A language fills in what it has, and takes the rest from [`Ecosystem::EMPTY`].
pub struct Ecosystem {
    /// Of the files in which its tests fail.
    pub extensions: &'static [&'static str],
    pub runners: &'static [Runner],
    /// Where a case failed outside any test's body.
    pub phase: fn(&FailedTest) -> Option<Phase>,
    /// The words that open a definition in its source.
    pub definers: &'static [&'static str],
    /// The place that one trimmed line of a stack names.
    pub frame: fn(&str) -> Option<Frame<'_>>,
    /// A failure's frames, the deepest first, where its lines do not simply list them in that order.
    pub trace: fn(&str) -> Vec<Frame<'_>>,
    /// Whether a trimmed line belongs to the stack, and not to the message.
    pub is_stack: fn(&str) -> bool,
    /// The message alone, if a failure's text has one of its runners' wrappings around it.
    pub unwrap: fn(&str) -> Option<Unwrapped>,
    /// Whether a failure's text has a form in which the message opens with the exception's type, whatever that is called.
    pub opens_with_type: fn(&str) -> bool,
    /// The message of the first exception in a chain, if a failure's text has one.
    pub root_cause: fn(&str) -> Option<String>,
    /// What the test asked to be thrown, as in `to raise KeyError`, if a failure's text shows that.
    pub expected_exception: fn(&str) -> Option<String>,
    /// Whether an exception is a failed assertion, though its name does not say so.
    pub is_assertion: fn(&Message) -> bool,
    /// The two sides of a failed assertion.
    pub sides: fn(&Message) -> Option<Sides>,
    pub signs: &'static [Sign],
    /// How the lines start that its runners put in every message or output of a kind, and so are no clue.
    pub stock_phrases: &'static [&'static str],
    /// Each table of rules that `sides` uses.
    #[cfg_attr(not(test), expect(dead_code, reason = "one test runs every example"))]
    pub rules: &'static [&'static [Rule]],
}

impl Ecosystem {
    pub const EMPTY: Self = Self {
        extensions: &[],
        runners: &[],
        phase: |_| None,
        definers: &[],
        frame: |_| None,
        trace: |_| Vec::new(),
        is_stack: |_| false,
        unwrap: |_| None,
        opens_with_type: |_| false,
        root_cause: |_| None,
        expected_exception: |_| None,
        is_assertion: |_| false,
        sides: |_| None,
        signs: &[],
        stock_phrases: &[],
        rules: &[],
    };
}
