//! What .NET and its runners always say of one kind of failure.

use crate::grammar::{Sign, Trouble};

pub const SIGNS: &[Sign] = &[
    Sign::new(
        Trouble::MissingModule,
        "FileNotFoundException",
        "could not load file or assembly '{o},{_}",
    ),
    Sign::new(
        Trouble::MissingName,
        "MissingMethodException",
        "method not found: {o}",
    ),
    Sign::of_phrase(
        Trouble::Connection,
        "{_}because the target machine actively refused it{_}",
    ),
    Sign::new(
        Trouble::Connection,
        "SocketException",
        "connection refused{_}",
    ),
    Sign::new(
        Trouble::Connection,
        "HttpRequestException",
        "connection refused{_}",
    ),
    Sign::of_phrase(
        Trouble::Timeout,
        "test {_} exceeded execution timeout period{_}",
    ),
    Sign::of_phrase(Trouble::Timeout, "test {_} timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test execution timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test exceeded timeout value of {_}"),
    Sign::of_type(Trouble::Snapshot, "VerifyException"),
];

pub const STOCK_PHRASES: &[&str] = &[
    "Assert.",
    "String lengths are",
    "Expected string length",
    "Expected and actual are",
    "Expected is <",
    "Values differ at",
    "String: ",
    "Not found: ",
    "Collection: ",
    "should ",
    "but was",
    "difference",
    "Difference ",
    "Index ",
    "Expected Value",
    "Actual Value",
    "Expected Code",
    "Actual Code",
];
