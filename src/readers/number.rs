//! Numbers as reports write them.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer};

use super::reject::{self, Result};

/// A count. One that is huge or has an exponent saturates.
#[inline]
pub fn count(text: &str) -> Result<u32> {
    let exact = text.parse().ok();
    exact
        .or_else(|| saturated(text.trim().parse().ok()?))
        .ok_or_else(|| reject::impossible("count", text))
}

/// How often a branch was taken. Tools write `-`, negative numbers and NaN for never.
#[inline]
pub fn branch_count(text: &str) -> u32 {
    if text == "-" {
        0
    } else {
        count(text).unwrap_or(0)
    }
}

#[inline]
pub fn line(text: &str) -> Result<u32> {
    line_or_zero(text)?.ok_or_else(|| reject::impossible("line number", text))
}

/// For tools that write line 0 for code that has no line.
#[inline]
pub fn line_or_zero(text: &str) -> Result<Option<u32>> {
    match text.parse().or_else(|_| text.trim().parse()) {
        Ok(0) => Ok(None),
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(reject::impossible("line number", text)),
    }
}

/// A duration decides nothing, so one that makes no sense is merely unknown.
pub fn seconds(text: &str) -> Option<f32> {
    let spelled_otherwise = || {
        let comma_means = if text.contains('.') { "" } else { "." };
        text.trim().replace(',', comma_means).parse().ok()
    };
    text.parse()
        .ok()
        .or_else(spelled_otherwise)
        .and_then(duration)
}

pub fn duration(seconds: f64) -> Option<f32> {
    Some(seconds as f32).filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
}

fn saturated(number: f64) -> Option<u32> {
    (number >= 0.0).then_some(number.ceil() as u32)
}

/// A count in JSON. `null`, and a word such as SimpleCov's `"ignored"`, mean not measured.
#[derive(Clone, Copy)]
pub struct Count(pub Option<u32>);

impl<'de> Deserialize<'de> for Count {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_any(Count(None))
    }
}

impl Visitor<'_> for Count {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a count of 0 or more")
    }

    fn visit_u64<E>(self, count: u64) -> std::result::Result<Self, E> {
        Ok(Self(Some(count.try_into().unwrap_or(u32::MAX))))
    }

    fn visit_f64<E: de::Error>(self, count: f64) -> std::result::Result<Self, E> {
        let negative = || E::invalid_value(de::Unexpected::Float(count), &self);
        saturated(count)
            .map(|count| Self(Some(count)))
            .ok_or_else(negative)
    }

    fn visit_str<E>(self, _: &str) -> std::result::Result<Self, E> {
        Ok(Self(None))
    }

    fn visit_unit<E>(self) -> std::result::Result<Self, E> {
        Ok(Self(None))
    }
}
