//! What a runner said of a failure, without its wrapping and its stack.

use super::stack;
use crate::ecosystems::{self, Ecosystem};
use crate::grammar::{Message, Sides, diff, labelled, sentence};
use crate::model::Detail;
use crate::text::{self, dedent, first_line, one_line, shorten};

/// Matching is at worst quadratic, and nobody reads a message past this.
const MAX_MESSAGE_BYTES: usize = 16 << 10;
const MAX_HEADLINE_BYTES: usize = 300;
const MAX_EXCERPT_LINES: usize = 15;

pub struct FailureText<'a> {
    /// With the exception's type, where the runner put it first.
    pub message: String,
    /// The body as the report has it.
    pub raw: &'a str,
    kind: &'a str,
    output: &'a str,
    /// The failure said nothing, so the test's output stands in.
    pub is_from_output: bool,
    /// The failing statement, from the repository.
    pub statement: Option<String>,
    /// Of the file in which it failed.
    pub ecosystem: Option<&'static Ecosystem>,
}

impl<'a> FailureText<'a> {
    pub fn new(detail: &'a Detail) -> Self {
        let mut message = without_wrapping(&detail.text);
        let summary = without_wrapping(&detail.message);
        // Runners flatten, cut or reword the body for their `message`, so it only fills a gap.
        let first_words = || {
            summary
                .split_whitespace()
                .take(3)
                .all(|word| detail.text.contains(word))
        };
        if says_nothing(&message) && !summary.is_empty() {
            message = summary;
        } else if !says_nothing(&summary)
            && !first_words()
            && !summary.contains(first_line(&message))
        {
            message = format!("{summary}\n{message}");
        }
        let is_from_output = says_nothing(&message) && !detail.output.trim().is_empty();
        let unwrapped_output = is_from_output
            .then(|| ecosystems::unwrap(&detail.output))
            .flatten();
        message = unwrapped_output
            .filter(|output| !says_nothing(output))
            .unwrap_or(message);
        message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        Self {
            message,
            raw: &detail.text,
            kind: &detail.kind,
            output: &detail.output,
            is_from_output,
            statement: None,
            ecosystem: None,
        }
    }

    /// The exception's type, if the message opens with one, and the rest.
    fn parts(&self) -> (Option<&str>, &str) {
        let is_type = |name: &str| {
            let name = name.split(" [").next().unwrap_or_default().trim_end();
            let ends = [
                "Error",
                "Exception",
                "Failure",
                "Failed",
                "Throwable",
                "Invoked",
                "Different",
            ];
            ends.iter().any(|end| name.ends_with(end))
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "._$\\:".contains(c))
        };
        let line = self.message.lines().next().unwrap_or_default();
        match line
            .split_once(": ")
            .map(|(name, _)| name)
            .or(line.strip_suffix(':'))
            .filter(|name| is_type(name))
        {
            Some(name) => (
                Some(name.trim_end()),
                self.message[name.len() + 1..]
                    .trim_start_matches(' ')
                    .trim_matches('\n'),
            ),
            None => (None, &self.message),
        }
    }

    pub fn body(&self) -> &str {
        self.parts().1
    }

    pub fn exception(&self) -> Option<&str> {
        let is_type = |kind: &&str| kind.ends_with("Error") || kind.ends_with("Exception");
        self.parts().0.or(Some(self.kind).filter(is_type))
    }

    /// False for an exception from the code under test, even one that says "expected".
    pub fn is_assertion(&self) -> bool {
        let words = ["Assert", "Expectation", "Comparison", "Fail"];
        self.exception().is_none_or(|name| {
            let is_known = |ecosystem: &&Ecosystem| (ecosystem.is_assertion)(name, self.body());
            words.iter().any(|word| name.contains(word)) || ecosystems::ALL.iter().any(is_known)
        })
    }

    pub fn sides(&self, detail: &Detail) -> Option<Sides> {
        let in_fields = || {
            detail
                .sides
                .clone()
                .filter(|(expected, actual)| !expected.is_empty() && !actual.is_empty())
                .map(|(expected, actual)| Sides::values(expected, actual))
        };
        if !self.is_assertion() {
            return in_fields();
        }
        let message = Message {
            exception: self.exception(),
            body: self.body(),
            raw: self.raw,
            output: self.output,
            statement: self.statement.as_deref(),
            is_native: self.ecosystem.is_some(),
        };
        let by_rules = match self.ecosystem {
            Some(ecosystem) => (ecosystem.sides)(&message),
            None => ecosystems::ALL
                .iter()
                .find_map(|ecosystem| (ecosystem.sides)(&message)),
        };
        // Fields hold whole values, but only the words tell "above 5" from "5".
        let (equality, described) = match by_rules {
            Some(sides) if sides.is_equality() => (Some(sides), None),
            other => (None, other),
        };
        let body = self.body();
        let shared = || {
            diff::sides(body)
                .or_else(|| labelled::sides(body))
                .or_else(|| sentence::sides(body))
        };
        let printed = || {
            self.is_from_output
                .then(|| {
                    self.output
                        .lines()
                        .rev()
                        .take(MAX_EXCERPT_LINES)
                        .find_map(sentence::keywords)
                })
                .flatten()
        };
        described
            .or_else(in_fields)
            .or(equality)
            .or_else(shared)
            .or_else(printed)
    }

    /// The message on one line.
    pub fn headline(&self) -> String {
        let paragraph = self.message.split("\n\n").next().unwrap_or_default();
        let paragraph = if paragraph.trim_end().ends_with(':') {
            &self.message
        } else {
            paragraph
        };
        let mut headline = one_line(text::head(paragraph, 2 * MAX_HEADLINE_BYTES));
        if headline.is_empty() {
            headline = if self.kind.is_empty() {
                "The report gives no reason."
            } else {
                self.kind
            }
            .into();
        } else if self.parts().0.is_none() && !self.is_assertion() && !headline.contains(self.kind)
        {
            headline = format!("{}: {headline}", self.kind);
        }
        if self.is_from_output && says_nothing(&self.message) {
            let last_words = one_line(text::tail(self.output, MAX_HEADLINE_BYTES / 2));
            headline = format!(
                "{}; its output ends: {last_words}",
                headline.trim_end_matches('.')
            );
        }
        shorten(&headline, MAX_HEADLINE_BYTES).into()
    }

    /// The runner's words or the test's output, where the one-line fields leave some out.
    pub fn excerpt(&self, has_sides: bool) -> Option<String> {
        let lines: Vec<_> = if self.is_from_output {
            let lines: Vec<_> = self.output.trim_end().lines().collect();
            lines[lines.len().saturating_sub(MAX_EXCERPT_LINES)..].into()
        } else if !has_sides && one_line(&self.message).len() > self.headline().len() {
            self.message.lines().take(MAX_EXCERPT_LINES).collect()
        } else {
            return None;
        };
        let lines: Vec<_> = lines
            .iter()
            .map(|line| shorten(line.trim_end(), 200))
            .collect();
        Some(
            dedent(lines.iter().map(|line| &**line))
                .trim_matches('\n')
                .into(),
        )
    }
}

fn without_wrapping(text: &str) -> String {
    let text = text.trim_start_matches('\n');
    let unwrapped = ecosystems::unwrap(text);
    prose(unwrapped.as_deref().unwrap_or(text))
}

/// A text without its stack frames.
fn prose(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !stack::is_stack(line)).collect();
    dedent(lines.into_iter())
        .trim_end()
        .trim_start_matches(['\n', ' ', '\t'])
        .into()
}

fn says_nothing(message: &str) -> bool {
    let message = text::head(message.trim(), 60)
        .trim_end_matches('.')
        .to_ascii_lowercase();
    matches!(
        &*message,
        "" | "failed"
            | "failure"
            | "fail"
            | "error"
            | "test failed"
            | "test failure"
            | "assertion failed"
    ) || message.starts_with("exited with")
}
