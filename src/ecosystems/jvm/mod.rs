//! Java, Kotlin, Scala and Groovy: JUnit 4 and 5, TestNG, AssertJ, Hamcrest, kotlin.test, Mockito
//! ScalaTest and Spock, under Maven or Gradle.

mod files;
mod phrases;
mod rules;
mod runners;
mod sides;
mod text;

use super::ecosystem::Ecosystem;
use super::runner::Phase;
use crate::text::find;
pub use files::{CODE, LAYOUT};
use phrases::{SIGNS, STOCK_PHRASES};
use rules::RULES;
use runners::BUILD_TOOL;
use sides::{is_assertion, sides};
use text::{frame, root_cause, unwrap};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[BUILD_TOOL],
    phase: |test| (test.name == "initializationError").then_some(Phase::Loading),
    definers: &[
        "class",
        "interface",
        "object",
        "enum",
        "record",
        "fun",
        "def",
    ],
    frame,
    is_stack: |line| {
        line.starts_with("... ") && (line.ends_with(" more") || line.ends_with(" omitted"))
    },
    unwrap,
    opens_with_type: |text| {
        let name = text
            .trim_start()
            .split([':', '\n', ' '])
            .next()
            .unwrap_or_default();
        name.contains('.') && find(text, "\tat ").is_some()
    },
    root_cause,
    is_assertion,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};
