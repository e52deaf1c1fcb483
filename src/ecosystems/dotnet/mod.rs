//! .NET: xUnit, NUnit and MSTest, with FluentAssertions and Shouldly.

mod files;
mod phrases;
mod rules;
mod runners;
mod sides;
mod text;

use super::ecosystem::Ecosystem;
pub use files::{CODE, LAYOUT};
use phrases::{SIGNS, STOCK_PHRASES};
use rules::{FLUENT_RULES, RULES};
use runners::{DOTNET_TEST, phase};
use sides::sides;
use text::{frame, is_stack, root_cause, unwrap};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[DOTNET_TEST],
    phase,
    definers: &["class", "record", "struct"],
    frame,
    is_stack,
    unwrap,
    root_cause,
    is_assertion: |message| {
        message
            .exception
            .is_some_and(|name| name.starts_with("Xunit."))
    },
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, FLUENT_RULES],
    ..Ecosystem::EMPTY
};
