//! A message, and the type of the exception that carried it.
//!
//! The type decides whether a failure is an assertion or an error. It is taken from the runner's
//! structure: `KeyError: 'x'` names it first, and JUnit's `type` attribute holds it.

use crate::ecosystems;
use crate::grammar::{Message, simple_name};
use crate::text::cut;

const TYPE_ENDINGS: &[&str] = &["Error", "Exception", "Failure", "Failed", "Throwable"];

#[derive(Default)]
pub struct Thrown {
    /// With the type, where the runner put it first.
    pub text: String,
    exception: Option<String>,
    body_start: usize,
}

impl Thrown {
    /// `stated_type` is the report's field for it. With `opens_with_type`, any name will do.
    pub fn new(text: String, stated_type: &str, opens_with_type: bool) -> Self {
        let line = text.lines().next().unwrap_or_default();
        let opening = cut(line, ": ")
            .map_or(line.trim_end().trim_end_matches(':'), |(opening, _)| {
                opening
            });
        // Node adds a code: `AssertionError [ERR_ASSERTION]`.
        let name = cut(opening, " [")
            .map_or(opening, |(name, _)| name)
            .trim_end();
        let is_type =
            is_type_name(name) && (opens_with_type || has_type_ending(name) || name == stated_type);
        if is_type {
            return Self {
                exception: Some(name.into()),
                body_start: text.ceil_char_boundary(opening.len() + ":".len()),
                text,
            };
        }
        let is_qualified = simple_name(stated_type) != stated_type;
        let is_stated = is_type_name(stated_type) && (is_qualified || has_type_ending(stated_type));
        Self {
            exception: is_stated.then(|| stated_type.into()),
            body_start: 0,
            text,
        }
    }

    /// For what is thrown with no type of its own, such as a panic.
    pub fn named(text: String, exception: &str) -> Self {
        let body = text
            .strip_prefix(exception)
            .and_then(|rest| rest.strip_prefix(':'));
        Self {
            exception: Some(exception.into()),
            body_start: text.len() - body.unwrap_or(&text).len(),
            text,
        }
    }

    pub fn exception(&self) -> Option<&str> {
        self.exception.as_deref()
    }

    /// Whether `text` shows the type.
    pub fn is_labelled(&self) -> bool {
        self.body_start > 0
    }

    /// The message without the type.
    pub fn body(&self) -> &str {
        self.text[self.body_start..]
            .trim_start_matches(' ')
            .trim_matches('\n')
    }
}

fn is_type_name(name: &str) -> bool {
    // Python puts a class that is local to a function in `<locals>`.
    name.chars()
        .all(|c| c.is_alphanumeric() || "._$\\:<>".contains(c))
        && simple_name(name)
            .trim_start_matches('_')
            .starts_with(char::is_uppercase)
}

fn has_type_ending(name: &str) -> bool {
    TYPE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// False for an exception from the code under test, even one that says "expected".
pub fn is_assertion(message: &Message) -> bool {
    let Some(exception) = message.exception else {
        return true;
    };
    let name = simple_name(exception);
    name.contains("Assert")
        || name.contains("Expectation")
        || matches!(name, "Failed" | "Failure" | "TestFailed" | "TestFailure")
        || ecosystems::ALL
            .iter()
            .any(|ecosystem| (ecosystem.is_assertion)(message))
}

#[cfg(test)]
mod tests {
    use super::Thrown;

    #[test]
    fn a_name_is_a_type_only_where_something_shows_it() {
        let cases = [
            ("KeyError: 'a'", "", false, Some("KeyError"), "'a'"),
            ("OSError", "", false, Some("OSError"), ""),
            (
                "Shop.TaxException : no rate",
                "",
                false,
                Some("Shop.TaxException"),
                "no rate",
            ),
            (
                "AssertionError [ERR_ASSERTION]: no",
                "",
                false,
                Some("AssertionError"),
                "no",
            ),
            ("shop.Declined: no", "", true, Some("shop.Declined"), "no"),
            ("no", "shop.Declined", false, Some("shop.Declined"), "no"),
            ("cart.Total: no", "", false, None, "cart.Total: no"),
            ("no", "expect.toBe", false, None, "no"),
        ];
        for (text, stated_type, opens_with_type, exception, body) in cases {
            let thrown = Thrown::new(text.into(), stated_type, opens_with_type);
            assert_eq!((thrown.exception(), thrown.body()), (exception, body));
        }
    }
}
