//! What a runner said of a failure, without its wrapping and its stack.

use super::stack;
use super::thrown::Thrown;
use crate::ecosystems;
use crate::grammar::Unwrapped;
use crate::model::Detail;
use crate::text::{self, dedent, first_line};

/// Matching is at worst quadratic, and nobody reads a message past this.
const MAX_MESSAGE_BYTES: usize = 16 << 10;
const EMPTY_WORDS: &[&str] = &[
    "",
    "failed",
    "failure",
    "fail",
    "error",
    "test failed",
    "test failure",
    "assertion failed",
];

pub struct FailureText {
    pub thrown: Thrown,
    pub notes: Vec<String>,
    /// The test's further failures, where the runner wrote them in the same text.
    pub later: Vec<String>,
    /// The failure said nothing, so the test's output stands in.
    pub is_from_output: bool,
}

impl FailureText {
    pub fn new(detail: &Detail) -> Self {
        let mut unwrapped = with_summary(without_wrapping(&detail.text), detail);
        let is_from_output = says_nothing(&unwrapped.message) && !detail.output.trim().is_empty();
        let mut source = &detail.text;
        if is_from_output
            && let Some(printed) = ecosystems::unwrap(&detail.output)
            && !says_nothing(&printed.message)
        {
            unwrapped = printed;
            source = &detail.output;
        }
        let mut message = unwrapped.message;
        message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        let thrown = match unwrapped.exception {
            Some(exception) => Thrown::named(message, exception),
            None => {
                let mut ecosystems = ecosystems::ALL.iter();
                let opens_with_type =
                    ecosystems.any(|ecosystem| (ecosystem.opens_with_type)(source));
                Thrown::new(message, &detail.kind, opens_with_type)
            }
        };
        Self {
            thrown,
            notes: unwrapped.notes,
            later: unwrapped.later,
            is_from_output,
        }
    }

    pub fn says_nothing(&self) -> bool {
        says_nothing(&self.thrown.text)
    }
}

/// Runners flatten, cut or reword the body for their `message`, so that only fills a gap.
fn with_summary(mut body: Unwrapped, detail: &Detail) -> Unwrapped {
    const TELLING_WORDS: usize = 3;
    if says_nothing(&body.message) {
        let summary = without_wrapping(&detail.message);
        return if summary.message.is_empty() {
            body
        } else {
            summary
        };
    }
    let is_repeated = |summary: &str| {
        let mut first_words = summary.split_whitespace().take(TELLING_WORDS);
        // node:test escapes the quotes in its summary twice.
        first_words.all(|word| word.contains("&quot;") || text::contains(&detail.text, word))
    };
    if is_repeated(&detail.message) {
        return body;
    }
    let summary = without_wrapping(&detail.message).message;
    // A body that opens with a type is whole, and the summary only says in which phase it failed.
    let is_whole = ecosystems::ALL
        .iter()
        .any(|ecosystem| (ecosystem.opens_with_type)(&detail.text));
    if !is_whole
        && !says_nothing(&summary)
        && !is_repeated(&summary)
        && !summary.contains(first_line(&body.message))
    {
        body.message = format!("{summary}\n{}", body.message);
    }
    body
}

pub fn without_wrapping(text: &str) -> Unwrapped {
    let text = text.trim_start_matches('\n');
    match ecosystems::unwrap(text) {
        Some(unwrapped) => Unwrapped {
            message: prose(&unwrapped.message),
            ..unwrapped
        },
        None => Unwrapped::new(prose(text)),
    }
}

/// A text without its stack frames.
pub fn prose(text: &str) -> String {
    let lines: Vec<_> = text::lines(text)
        .filter(|line| !stack::is_stack(line))
        .collect();
    dedent(lines.into_iter())
        .trim_end()
        .trim_start_matches(['\n', ' ', '\t'])
        .into()
}

pub fn says_nothing(message: &str) -> bool {
    let message = message.trim().trim_end_matches('.');
    EMPTY_WORDS
        .iter()
        .any(|words| message.eq_ignore_ascii_case(words))
        || message.starts_with("exited with")
        || message.starts_with("Exited with")
}
