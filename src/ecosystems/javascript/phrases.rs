//! What JavaScript's runners always say of one kind of failure.

use crate::grammar::{Sign, Trouble};

pub const SIGNS: &[Sign] = &[
    Sign::of_phrase(Trouble::Snapshot, "snapshot `{_}` mismatched{_}"),
    Sign::of_phrase(Trouble::Snapshot, "expect(received).tomatchsnapshot({_}"),
    Sign::of_phrase(
        Trouble::Snapshot,
        "expect(received).tomatchinlinesnapshot({_}",
    ),
    Sign::of_phrase(Trouble::Snapshot, "expect({_}).tohavescreenshot({_}"),
    Sign::of_phrase(Trouble::Timeout, "thrown: \"exceeded timeout of {_}"),
    Sign::of_phrase(
        Trouble::Timeout,
        "{_}timeout - async callback was not invoked within {_}",
    ),
    Sign::of_phrase(Trouble::Timeout, "test timed out in {_}"),
    Sign::of_phrase(Trouble::Timeout, "test timed out after {_}"),
    Sign::of_phrase(Trouble::Timeout, "test timeout of {_} exceeded{_}"),
    Sign::of_phrase(Trouble::Timeout, "timeout of {_} exceeded. {_}"),
    Sign::of_phrase(
        Trouble::Timeout,
        "timeout - async function did not complete{_}",
    ),
    Sign::new(Trouble::Timeout, "TimeoutError", "test timed out"),
    Sign::of_phrase(Trouble::MissingModule, "cannot find module '{o}'{_}"),
    Sign::of_phrase(Trouble::MissingModule, "cannot find package '{o}'{_}"),
    Sign::of_phrase(
        Trouble::MissingModule,
        "failed to resolve import \"{o}\" from{_}",
    ),
    Sign::of_phrase(
        Trouble::MissingModule,
        "failed to load url {o} (resolved id{_}",
    ),
    Sign::new(Trouble::MissingName, "ReferenceError", "{o} is not defined"),
    Sign::new(Trouble::MissingName, "TypeError", "{o} is not a function"),
    Sign::of_phrase(Trouble::Connection, "{_}connect econnrefused {_}"),
    Sign::of_phrase(Trouble::Connection, "{_}net::err_connection_refused{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}getaddrinfo enotfound {o}"),
    Sign::of_phrase(
        Trouble::Crash,
        "a jest worker process {_} was terminated{_}",
    ),
    Sign::of_phrase(Trouble::Crash, "worker process exited unexpectedly{_}"),
];

pub const STOCK_PHRASES: &[&str] = &[
    "expect(",
    "expected ",
    "Expected element",
    "Expected the element",
    "Expected values to be",
    "should loosely",
    "If it should pass with deep equality",
    "Timeout: ",
    "Call log:",
    "Snapshot name:",
    "Snapshot: ",
    "Number of calls:",
    "Received",
    "Expected precision",
    "Expected difference",
    "Error Context:",
    "attachment #",
    "──",
    "Error: element(s) not found",
    "Comparison failed",
];
