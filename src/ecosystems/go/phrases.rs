//! What Go and testify always say of one kind of failure.

use crate::grammar::{Sign, Trouble};

pub const SIGNS: &[Sign] = &[
    Sign::new(Trouble::Timeout, "panic", "test timed out after {_}"),
    Sign::of_phrase(Trouble::Race, "race detected during execution of test{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}: connect: connection refused{_}"),
    Sign::of_phrase(
        Trouble::Connection,
        "{_}dial tcp: lookup {o}: no such host{_}",
    ),
];

pub const STOCK_PHRASES: &[&str] = &[
    "Not equal:",
    "Diff:",
    "Error message not equal",
    "=== ",
    "--- FAIL",
    "elements differ",
    "extra elements in list",
];
