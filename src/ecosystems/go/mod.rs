//! Go: the testing package, testify, go-cmp and Gomega.

mod files;
mod phrases;
mod rules;
mod runners;
mod sides;
mod text;

use super::ecosystem::Ecosystem;
pub use files::{CODE, LAYOUT};
use phrases::{SIGNS, STOCK_PHRASES};
use rules::{CUSTOMARY_RULES, TESTIFY_RULES};
use runners::{GO_TEST, phase};
use sides::sides;
use text::{frame, trace, unwrap};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[GO_TEST],
    phase,
    definers: &["func", "type"],
    frame,
    trace,
    is_stack: |line| frame(line).is_some(),
    unwrap,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[TESTIFY_RULES, CUSTOMARY_RULES],
    ..Ecosystem::EMPTY
};
