//! What the JSON formats share, on top of serde_json.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::reject::{self, Result};
use crate::model::Rejection;

/// Every document of a text, for they may be written one after another.
pub fn documents<'a, T: Deserialize<'a>>(text: &'a str) -> Result<Vec<T>> {
    let body = after_banner(text);
    let banner_lines = text[..text.len() - body.len()].matches('\n').count();
    let documents = serde_json::Deserializer::from_str(body).into_iter();
    documents
        .collect::<serde_json::Result<_>>()
        .map_err(|error| rejection(&error).on_line(banner_lines + error.line()))
}

pub fn rejection(error: &serde_json::Error) -> Rejection {
    let message = error.to_string();
    let fault = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(fault, _)| fault);
    if error.is_eof() {
        reject::cut_short("inside a JSON value")
    } else if error.is_data() {
        reject::malformed("for its format", fault)
    } else {
        reject::malformed("JSON", fault)
    }
}

/// Skips what npm and the like print before a report that was redirected from standard output.
pub fn after_banner(text: &str) -> &str {
    let opens_document = |line: &str| match line.as_bytes() {
        [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'"' | b'}', ..]),
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b']', ..]),
        _ => false,
    };
    let mut rest = text.trim_start();
    while !opens_document(
        crate::text::head(rest, 80)
            .lines()
            .next()
            .unwrap_or_default(),
    ) {
        match rest.split_once('\n') {
            Some((_, later)) => rest = later,
            None => return text,
        }
    }
    rest
}

/// A string that borrows from the document where it can; `null` is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text<'a>(Cow<'a, str>);

impl Text<'_> {
    pub fn filled(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.to_string())
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Text<'_>> for String {
    fn from(text: Text) -> Self {
        text.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        struct Expecting;

        impl<'de> Visitor<'de> for Expecting {
            type Value = Text<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_borrowed_str<E>(self, text: &'de str) -> std::result::Result<Text<'de>, E> {
                Ok(Text(text.into()))
            }

            fn visit_str<E>(self, text: &str) -> std::result::Result<Text<'de>, E> {
                Ok(Text(text.to_owned().into()))
            }

            fn visit_unit<E>(self) -> std::result::Result<Text<'de>, E> {
                Ok(Text::default())
            }
        }

        parser.deserialize_any(Expecting)
    }
}

/// An object's entries, in the order written.
pub struct Entries<'a, T>(pub Vec<(Text<'a>, T)>);

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        struct Expecting<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Expecting<T> {
            type Value = Entries<'de, T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(
                self,
                mut map: A,
            ) -> std::result::Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<std::result::Result<_, _>>()
                    .map(Entries)
            }
        }

        parser.deserialize_map(Expecting(PhantomData))
    }
}

/// A list that its writer may give as `null`, as Go programs do.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct List<T>(Option<Vec<T>>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}
