//! Rejections that quote a report, which they do only in short.

use std::fmt::Display;

use super::excerpt;
use crate::model::Rejection;

pub type Result<T> = std::result::Result<T, Rejection>;

const MAX_FAULT_BYTES: usize = 200;
const MAX_VALUE_BYTES: usize = 60;

/// `place` is such as "inside <testcase>".
#[cold]
pub fn cut_short(place: impl Display) -> Rejection {
    Rejection::CutShort(place.to_string())
}

#[cold]
pub fn unfinished_record(path: &str) -> Rejection {
    Rejection::UnfinishedRecord(excerpt::start(path, MAX_FAULT_BYTES).into())
}

#[cold]
pub fn malformed(syntax: &'static str, fault: impl Display) -> Rejection {
    let fault = excerpt::start(&fault.to_string(), MAX_FAULT_BYTES).into();
    Rejection::Malformed { syntax, fault }
}

#[cold]
pub fn impossible(what: &'static str, value: &str) -> Rejection {
    let value = excerpt::start(value, MAX_VALUE_BYTES).into();
    Rejection::Impossible { what, value }
}
