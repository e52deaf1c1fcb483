//! What the JVM and its runners always say of one kind of failure.

use crate::grammar::{Sign, Trouble};

pub const SIGNS: &[Sign] = &[
    Sign::of_type(Trouble::Timeout, "TestTimedOutException"),
    Sign::of_type(Trouble::Timeout, "ThreadTimeoutException"),
    Sign::new(
        Trouble::Timeout,
        "TimeoutException",
        "{_}) timed out after {_}",
    ),
    Sign::new(
        Trouble::Timeout,
        "AssertionFailedError",
        "execution timed out after {_}",
    ),
    Sign::new(Trouble::MissingModule, "ClassNotFoundException", "{o}"),
    Sign::new(Trouble::MissingName, "NoSuchMethodError", "{o}"),
    Sign::new(
        Trouble::Connection,
        "ConnectException",
        "connection refused{_}",
    ),
    Sign::new(Trouble::Connection, "UnknownHostException", "{o}"),
];

pub const STOCK_PHRASES: &[&str] = &[
    "Expecting",
    "to ",
    "not to ",
    "but was not",
    "Wanted but not invoked",
    "Argument(s) are different",
    "Actual invocation",
    "-> at ",
    "Condition not satisfied",
    "unique-id: ",
    "display-name: ",
    "Suppressed: ",
    "Caused by: ",
];
