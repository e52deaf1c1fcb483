//! What proves that a failure is of a well-known kind.
//!
//! A word proves nothing: `KeyError: 'timeout'` is no timeout. So a sign is an exception's type, or
//! the whole phrase in which a runner or the system reports that trouble.

use super::message::{Message, simple_name};
use super::pattern::holes;
use crate::text::head;

/// Runners state the trouble before the details.
const MAX_PHRASE_BYTES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trouble {
    Snapshot,
    Timeout,
    Connection,
    MissingModule,
    /// A function, a method or a variable that the code uses does not exist.
    MissingName,
    /// The runner could not start the test's program.
    NotStarted,
    Crash,
    Race,
    UndefinedStep,
}

pub struct Sign {
    pub trouble: Trouble,
    /// The simple name of the exception's type; empty for any, or none.
    exception: &'static str,
    /// A pattern for the message. Its `{o}` is the thing concerned, such as the module.
    phrase: &'static str,
}

impl Sign {
    pub const fn new(trouble: Trouble, exception: &'static str, phrase: &'static str) -> Self {
        Self {
            trouble,
            exception,
            phrase,
        }
    }

    pub const fn of_type(trouble: Trouble, exception: &'static str) -> Self {
        Self::new(trouble, exception, "{_}")
    }

    pub const fn of_phrase(trouble: Trouble, phrase: &'static str) -> Self {
        Self::new(trouble, "", phrase)
    }
}

/// The trouble that the first fitting sign proves, and the thing concerned, which may be empty.
pub fn first_sign<'a>(
    message: &Message<'a>,
    signs: impl Iterator<Item = &'static Sign>,
) -> Option<(Trouble, &'a str)> {
    let text = head(message.body, MAX_PHRASE_BYTES).trim();
    let lower = text.to_ascii_lowercase();
    let exception = message.exception.map(simple_name);
    signs
        .filter(|sign| sign.exception.is_empty() || Some(sign.exception) == exception)
        .find_map(|sign| Some((sign.trouble, holes(text, &lower, sign.phrase)?.observed)))
}
