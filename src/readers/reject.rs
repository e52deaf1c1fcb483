//! Rejections that quote a report, which they do only in short.

use std::fmt::Display;

use crate::model::{Rejection, ReportLimit};
use crate::text::shorten;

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
    Rejection::UnfinishedRecord(shorten(path, MAX_FAULT_BYTES).into())
}

#[cold]
pub fn malformed(syntax: &'static str, fault: impl Display) -> Rejection {
    let fault = shorten(&fault.to_string(), MAX_FAULT_BYTES).into();
    Rejection::Malformed { syntax, fault }
}

#[cold]
pub fn impossible(what: &'static str, value: &str) -> Rejection {
    let value = shorten(value, MAX_VALUE_BYTES).into();
    Rejection::Impossible { what, value }
}

#[cold]
pub fn too_deep() -> Rejection {
    Rejection::TooLarge(ReportLimit::Nesting)
}
