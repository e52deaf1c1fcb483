//! Numbers as reports write them.

use std::fmt;

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer};

use super::reject::{self, Result};

/// A count. One that is huge or has an exponent saturates.
#[inline]
pub fn count(text: &str) -> Result<u32> {
    match digits(text) {
        Some(count) => Ok(count),
        None => rough_count(text),
    }
}

fn rough_count(text: &str) -> Result<u32> {
    let count = text.trim().parse().ok().and_then(saturated);
    count.ok_or_else(|| reject::impossible("count", text))
}

/// A number as nearly all are written. `str::parse` takes longer, for signs and overflow.
#[inline(always)]
fn digits(text: &str) -> Option<u32> {
    match leading_digits(text.as_bytes())? {
        (number, []) => Some(number),
        _ => None,
    }
}

/// The plain number before a separator, and the text after that.
#[inline(always)]
pub fn before(text: &str, separator: u8) -> Option<(u32, &str)> {
    match leading_digits(text.as_bytes())? {
        (number, [next, rest @ ..]) if *next == separator => {
            Some((number, text.get(text.len() - rest.len()..)?))
        }
        _ => None,
    }
}

/// The number that the first few digits make, and the bytes after those.
#[inline(always)]
fn leading_digits(bytes: &[u8]) -> Option<(u32, &[u8])> {
    /// So many cannot overflow.
    const MAX_DIGITS: usize = 9;
    let mut number = 0;
    let mut length = 0;
    for digit in bytes
        .iter()
        .take(MAX_DIGITS)
        .take_while(|byte| byte.is_ascii_digit())
    {
        number = 10 * number + u32::from(digit - b'0');
        length += 1;
    }
    (length > 0).then(|| (number, &bytes[length..]))
}

/// The sum of a suite's own counts of failures, of which any may be missing or make no sense.
pub fn declared<'a>(counts: impl IntoIterator<Item = Option<&'a str>>) -> u32 {
    let stated = counts.into_iter().flatten().filter(|text| !text.is_empty());
    let counts = stated.filter_map(|text| count(text).ok());
    counts.fold(0, u32::saturating_add)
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
    match digits(text).or_else(|| text.trim().parse().ok()) {
        Some(0) => Ok(None),
        Some(number) => Ok(Some(number)),
        None => Err(reject::impossible("line number", text)),
    }
}

/// A duration decides nothing, so one that makes no sense is merely unknown.
#[inline]
pub fn seconds(text: &str) -> Option<f32> {
    // Nearly all are written as `0.042`.
    if let Some((whole, fraction)) = before(text, b'.')
        && fraction.len() == 3
        && let Some(millis) = digits(fraction)
    {
        return from_millis(f64::from(whole) * 1000.0 + f64::from(millis));
    }
    rough_seconds(text)
}

fn rough_seconds(text: &str) -> Option<f32> {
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
    let seconds = seconds as f32;
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}

pub fn from_millis(millis: f64) -> Option<f32> {
    duration(millis / 1000.0)
}

/// A time in ISO 8601. One with no offset is taken as UTC.
pub fn instant(text: &str) -> Option<Timestamp> {
    let has_offset = text.ends_with('Z') || text.rfind(['+', '-']) > text.find(':');
    if has_offset {
        return text.parse().ok();
    }
    Offset::UTC.to_timestamp(text.parse().ok()?).ok()
}

fn saturated(number: f64) -> Option<u32> {
    (number >= 0.0).then_some(number.ceil() as u32)
}

/// A count in JSON.
#[derive(Clone, Copy)]
pub enum Count {
    Hits(u32),
    /// `null`.
    NotMeasured,
    /// A word, which is SimpleCov's `"ignored"`.
    Ignored,
}

impl Count {
    pub fn hits(self) -> u32 {
        match self {
            Self::Hits(hits) => hits,
            Self::NotMeasured | Self::Ignored => 0,
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_any(ExpectingCount)
    }
}

struct ExpectingCount;

impl Visitor<'_> for ExpectingCount {
    type Value = Count;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a count of 0 or more")
    }

    fn visit_u64<E>(self, count: u64) -> std::result::Result<Count, E> {
        Ok(Count::Hits(count.try_into().unwrap_or(u32::MAX)))
    }

    fn visit_f64<E: de::Error>(self, count: f64) -> std::result::Result<Count, E> {
        let negative = || E::invalid_value(de::Unexpected::Float(count), &self);
        saturated(count).map(Count::Hits).ok_or_else(negative)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Count, E> {
        match text.parse() {
            Ok(count) => self.visit_f64(count),
            Err(_) => Ok(Count::Ignored),
        }
    }

    fn visit_unit<E>(self) -> std::result::Result<Count, E> {
        Ok(Count::NotMeasured)
    }
}

/// A test's line or duration in JSON. It decides nothing, so `7`, `7.0` and `"7"` are alike, and
/// a word is merely unknown.
#[derive(Clone, Copy, Default)]
pub struct Figure(Option<f64>);

impl Figure {
    pub fn whole(self) -> Option<u32> {
        self.0.and_then(saturated)
    }

    pub fn or_zero(self) -> f64 {
        self.0.unwrap_or(0.0)
    }

    pub fn seconds(self) -> Option<f32> {
        self.0.and_then(duration)
    }

    pub fn millis_as_seconds(self) -> Option<f32> {
        self.0.and_then(from_millis)
    }
}

impl<'de> Deserialize<'de> for Figure {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_any(Self(None))
    }
}

impl Visitor<'_> for Figure {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_u64<E>(self, number: u64) -> std::result::Result<Self, E> {
        Ok(Self(Some(number as f64)))
    }

    fn visit_i64<E>(self, number: i64) -> std::result::Result<Self, E> {
        Ok(Self(Some(number as f64)))
    }

    fn visit_f64<E>(self, number: f64) -> std::result::Result<Self, E> {
        Ok(Self(Some(number)))
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Self, E> {
        Ok(Self(text.trim().parse().ok()))
    }

    fn visit_unit<E>(self) -> std::result::Result<Self, E> {
        Ok(Self(None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_count_saturates_and_a_negative_one_is_impossible() {
        assert_eq!(count("1e30"), Ok(u32::MAX));
        assert_eq!(count("4294967294"), Ok(u32::MAX - 1));
        assert_eq!(count(" 0.5"), Ok(1));
        assert_eq!(
            ["12,3", "12", ",3", "1234567890,1"].map(|text| before(text, b',')),
            [Some((12, "3")), None, None, None]
        );
        assert!(count("-1").is_err() && count("NaN").is_err());
        assert_eq!(["-", "-1", "NaN", "2"].map(branch_count), [0, 0, 0, 2]);
    }

    #[test]
    fn a_line_in_json_may_be_spelled_any_way() {
        let figures: [Figure; 6] =
            serde_json::from_str(r#"[7, 7.0, "7", "n/a", -1, null]"#).unwrap();
        assert_eq!(
            figures.map(Figure::whole),
            [Some(7), Some(7), Some(7), None, None, None]
        );
    }

    #[test]
    fn a_time_with_no_offset_is_utc() {
        let noon = instant("2025-01-15T12:00:00Z");
        assert!(noon.is_some());
        assert_eq!(instant("2025-01-15T12:00:00"), noon);
        assert_eq!(instant("2025-01-15T07:00:00.000-05:00"), noon);
        assert_eq!(instant("15 Jan 2025"), None);
    }

    #[test]
    fn a_comma_groups_digits_only_beside_a_point() {
        assert_eq!(seconds("1,234.5"), Some(1234.5));
        assert_eq!(seconds("0,5"), Some(0.5));
        assert_eq!(["12.042", "12.0420"].map(seconds), [Some(12.042); 2]);
        assert_eq!(["-1", "NaN", ""].map(seconds), [None; 3]);
    }
}
