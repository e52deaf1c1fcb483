//! JavaScript and TypeScript: Jest, Vitest, Bun and Playwright, which share `expect`; Mocha and
//! Cypress, with Chai and supertest; Jasmine; tape; and Node's own runner and `assert`.

mod expect;
mod files;
mod phrases;
mod rules;
mod runners;
mod sides;
mod text;

use super::ecosystem::Ecosystem;
pub use files::{CODE, LAYOUT};
use phrases::{SIGNS, STOCK_PHRASES};
use rules::{CYPRESS_RULES, RULES, SUPERTEST_RULES};
use runners::{BUN, JASMINE, JEST, MOCHA, NODE_TEST, PLAYWRIGHT, TAPE, VITEST, phase};
use sides::{is_assertion, sides};
use text::{frame, is_stack, root_cause, unwrap};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[
        PLAYWRIGHT, NODE_TEST, JEST, VITEST, MOCHA, BUN, JASMINE, TAPE,
    ],
    phase,
    definers: &["function", "function*", "class"],
    frame,
    is_stack,
    unwrap,
    root_cause,
    is_assertion,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, SUPERTEST_RULES, CYPRESS_RULES],
    ..Ecosystem::EMPTY
};
