//! Python: pytest, unittest and unittest.mock.

mod difference;
mod files;
mod phrases;
mod rules;
mod runners;
mod sides;
mod text;

use super::ecosystem::Ecosystem;
pub use files::{CODE, LAYOUT};
use phrases::{SIGNS, STOCK_PHRASES};
use rules::{RULES, UNITTEST_RULES};
use runners::{PYTEST, UNITTEST, phase};
use sides::sides;
use text::{TRACEBACK, expected_exception, root_cause, trace, unwrap};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[PYTEST, UNITTEST],
    phase,
    definers: &["def", "class"],
    trace,
    unwrap,
    opens_with_type: |text| {
        text.starts_with("E  ") || text.contains("\nE  ") || text.contains(TRACEBACK)
    },
    root_cause,
    expected_exception,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, UNITTEST_RULES],
    ..Ecosystem::EMPTY
};
