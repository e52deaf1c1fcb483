//! What Python and its runners always say of one kind of failure.

use crate::grammar::{Sign, Trouble};

pub const SIGNS: &[Sign] = &[
    Sign::new(Trouble::Timeout, "Failed", "timeout >{_}"),
    Sign::new(Trouble::Timeout, "Failed", "timeout (>{_}"),
    Sign::new(
        Trouble::MissingModule,
        "ModuleNotFoundError",
        "no module named {o}",
    ),
    Sign::of_type(Trouble::Connection, "ConnectionRefusedError"),
    Sign::of_phrase(Trouble::Connection, "{_}[errno 111] connection refused{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}[errno 61] connection refused{_}"),
    Sign::new(
        Trouble::MissingName,
        "NameError",
        "name {o} is not defined{_}",
    ),
    Sign::new(Trouble::MissingName, "AttributeError", "module {o}"),
    Sign::new(
        Trouble::MissingName,
        "ImportError",
        "cannot import name {o} from {_}",
    ),
    Sign::new(
        Trouble::MissingName,
        "TypeError",
        "{_}() got an unexpected keyword argument {o}",
    ),
    Sign::of_phrase(Trouble::Crash, "worker {_} crashed while running {_}"),
    Sign::of_phrase(Trouble::Snapshot, "assert [+ received] == [- snapshot]{_}"),
];

pub const STOCK_PHRASES: &[&str] = &[
    "assert ",
    "At index ",
    "Extra items in",
    "Differences (",
    "Full diff:",
    "Use -v",
    "Omitting ",
    "Differing items:",
    "Common items:",
    "Skipping ",
    "...Full output truncated",
    "comparison failed",
    "First differing element",
    "Diff is ",
    "Lists differ",
    "Tuples differ",
    "expected call not found",
    "Regex pattern did not match",
    "Regex: ",
    "Input: ",
    "pytest introspection follows",
    "Args:",
    "Kwargs:",
];
