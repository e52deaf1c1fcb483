//! What kind of failure a text describes: its root exception, its two sides, and any well-known trouble.

use super::failure_text::{FailureText, prose};
use super::thrown::{Thrown, is_assertion};
use crate::ecosystems::{self, Ecosystem};
use crate::grammar::{
    Expected, Message, Sides, Trouble, diff, first_sign, is_shortened, labelled, sentence,
};
use crate::model::{Detail, FailureKind};
use crate::text::{self, one_line, shorten};

const MAX_HEADLINE_BYTES: usize = 300;
/// Of the exception that wraps the root cause.
const MAX_OUTER_BYTES: usize = 90;
/// A test that only prints its failure does so at the end.
const LAST_OUTPUT_LINES: usize = 15;

pub struct Diagnosis<'a> {
    pub detail: &'a Detail,
    pub text: FailureText,
    /// Of the file in which it failed.
    pub ecosystem: Option<&'static Ecosystem>,
    /// The first exception of a chain.
    pub root: Option<Thrown>,
    pub is_assertion: bool,
    pub sides: Option<Sides>,
    pub trouble: Option<Trouble>,
    /// What the trouble concerns, such as the missing module. May be empty.
    pub concerned: String,
}

impl<'a> Diagnosis<'a> {
    /// `statement` is the source of the statement that failed.
    pub fn new(
        detail: &'a Detail,
        text: FailureText,
        ecosystem: Option<&'static Ecosystem>,
        statement: Option<&str>,
    ) -> Self {
        let candidates = ecosystems::candidates(ecosystem);
        let message = Message {
            exception: text.thrown.exception(),
            body: text.thrown.body(),
            raw: &detail.text,
            output: &detail.output,
            statement,
            is_native: ecosystem.is_some(),
        };
        let root = candidates
            .clone()
            .find_map(|ecosystem| (ecosystem.root_cause)(&detail.text));
        let root = root.map(|root| {
            let is_typed = text.thrown.is_labelled();
            Thrown::new(prose(&root), "", is_typed)
        });
        let in_fields = sides_in_fields(detail);
        let is_assertion = in_fields.is_some() || is_assertion(&message);
        let sides = if is_assertion {
            sides(&message, ecosystem, in_fields).or_else(|| printed_sides(&text, detail))
        } else {
            None
        };
        let sign_of = |thrown: &Thrown| {
            let message = Message {
                exception: thrown.exception().or(Some(&detail.kind)),
                body: thrown.body(),
                ..message
            };
            // An assertion's values can hold any phrase, unless what it found is an error.
            let has_values = sides
                .as_ref()
                .is_some_and(|sides| sides.kind != Expected::NoError);
            let signs = candidates.clone().flat_map(|ecosystem| ecosystem.signs);
            let signs = signs.filter(|sign| !has_values || sign.trouble == Trouble::Snapshot);
            first_sign(&message, signs).map(|(trouble, concerned)| (trouble, concerned.to_owned()))
        };
        let (trouble, concerned) = root.iter().chain([&text.thrown]).find_map(sign_of).unzip();
        let mut diagnosis = Self {
            detail,
            text,
            ecosystem,
            root,
            is_assertion,
            sides,
            trouble,
            concerned: concerned.unwrap_or_default(),
        };
        if !is_assertion {
            let expected = candidates
                .clone()
                .find_map(|ecosystem| (ecosystem.expected_exception)(&detail.text));
            diagnosis.sides = expected
                .map(|expected| Sides::new(Expected::Throws, expected, diagnosis.headline()));
        }
        diagnosis
    }

    pub fn kind(&self) -> FailureKind {
        let root_type = self.root.as_ref().and_then(Thrown::exception);
        match (self.trouble, root_type.or(self.text.thrown.exception())) {
            (Some(Trouble::Timeout), _) => FailureKind::Timeout,
            (Some(Trouble::Crash), _) => FailureKind::Crash,
            (_, Some(exception)) if !self.is_assertion => FailureKind::Exception(exception.into()),
            _ if self.text.says_nothing() && self.sides.is_none() => FailureKind::Unstated,
            _ => FailureKind::Assertion,
        }
    }

    /// What happened, on one line.
    pub fn headline(&self) -> String {
        let thrown = &self.text.thrown;
        let mut own = first_paragraph(&thrown.text);
        let stated_type = &self.detail.kind;
        if own.is_empty() {
            own = if stated_type.is_empty() {
                "The report gives no reason."
            } else {
                stated_type
            }
            .into();
        } else if !self.is_assertion
            && !thrown.is_labelled()
            && thrown.exception() == Some(stated_type)
            && !own.contains(stated_type)
        {
            own = format!("{stated_type}: {own}");
        }
        if self.text.is_from_output && self.text.says_nothing() {
            let last_words = one_line(text::tail(&self.detail.output, MAX_HEADLINE_BYTES / 2));
            own = format!(
                "{}; its output ends: {last_words}",
                own.trim_end_matches('.')
            );
        }
        match &self.root {
            Some(root) if !self.is_assertion => {
                let root_words = first_paragraph(&root.text);
                // A wrapper often just repeats what it wraps.
                let outer = text::first_line(&thrown.text);
                let repeats_root =
                    !root.body().is_empty() && outer.contains(text::first_line(root.body()));
                let outer = match thrown.exception() {
                    Some(exception) if repeats_root => exception,
                    _ => outer,
                };
                format!(
                    "{} (the cause of {})",
                    shorten(&root_words, MAX_HEADLINE_BYTES),
                    shorten(outer, MAX_OUTER_BYTES)
                )
            }
            _ => shorten(&own, MAX_HEADLINE_BYTES).into(),
        }
    }
}

/// On one line, with what follows a closing colon.
fn first_paragraph(message: &str) -> String {
    let paragraph = text::cut(message, "\n\n").map_or(message, |(paragraph, _)| paragraph);
    let paragraph = if paragraph.trim_end().ends_with(':') {
        message
    } else {
        paragraph
    };
    one_line(text::head(paragraph, 2 * MAX_HEADLINE_BYTES))
}

fn sides_in_fields(detail: &Detail) -> Option<Sides> {
    let (expected, actual) = detail.sides.as_ref()?;
    let has_both = !expected.is_empty() && !actual.is_empty();
    // Fields do not say how they were compared, and whole ones that are equal were not compared for equality.
    let is_same = expected == actual && !is_shortened(expected);
    has_both.then(|| Sides::values(expected, actual).condition_if(is_same))
}

fn sides(
    message: &Message,
    ecosystem: Option<&'static Ecosystem>,
    in_fields: Option<Sides>,
) -> Option<Sides> {
    let by_rules =
        ecosystems::candidates(ecosystem).find_map(|ecosystem| (ecosystem.sides)(message));
    match (by_rules, in_fields) {
        // Fields hold whole values, but only the words tell "above 5" from "5".
        (Some(sides), Some(whole)) if sides.is_equality() => Some(Sides {
            notes: sides.notes,
            ..whole
        }),
        (Some(sides), _) | (None, Some(sides)) => Some(sides),
        (None, None) => diff::sides(message.body)
            .or_else(|| labelled::sides(message.body))
            .or_else(|| sentence::sides(message.body)),
    }
}

fn printed_sides(text: &FailureText, detail: &Detail) -> Option<Sides> {
    if !text.is_from_output {
        return None;
    }
    detail
        .output
        .lines()
        .rev()
        .take(LAST_OUTPUT_LINES)
        .find_map(sentence::keywords)
}
