//! What kind of trouble a failure is, and the next step that fits it.

use super::case::FailedCase;
use super::failure_text::FailureText;
use super::shown::shared_prefix;
use crate::ecosystems::{Runner, looks_like_test};
use crate::grammar::{Expected, Sides, capture};
use crate::model::Location;
use crate::text::{self, first_line};

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Mismatch,
    NotThrown,
    Snapshot,
    Timeout,
    /// With the address, where the message has one.
    Connection(Option<String>),
    MissingModule(Option<String>),
    MissingFile,
    Permission,
    Syntax,
    NotStarted,
    Crash,
    Race,
    UndefinedStep,
    Setup,
    Null,
    Exception,
    /// An assertion that gives only a message.
    Check,
    Silent,
}

/// What a message holds, in lower case, for each kind. The first that fits wins.
const SIGNS: &[(Trouble, &[&str])] = &[
    (
        Trouble::Connection(None),
        &[
            "econnrefused",
            "connection refused",
            "connectionrefused",
            "actively refused",
            "err_connection_refused",
            " enotfound",
            "unknownhostexception",
            "no such host",
            "name or service not known",
            "could not connect",
            "failed to connect",
        ],
    ),
    (
        Trouble::MissingModule(None),
        &[
            "no module named",
            "cannot find module",
            "cannot find package",
            "failed to resolve import",
            "failed to load url",
            "classnotfoundexception",
            "noclassdeffounderror",
            "cannot load such file",
            "could not load file or assembly",
        ],
    ),
    (
        Trouble::NotStarted,
        &[
            "unable to find executable",
            "required files missing",
            "fixture dependency failed",
        ],
    ),
    (Trouble::Race, &["data race", "race detected"]),
    (
        Trouble::Crash,
        &[
            "sigsegv",
            "segfault",
            "segmentation fault",
            "sigabrt",
            "sigkill",
            "sigbus",
            "test abort",
            "subprocess aborted",
            "stack overflow",
            "stackoverflow",
            "out of memory",
            "outofmemory",
            "crashed",
        ],
    ),
    (
        Trouble::Timeout,
        &["timed out", "timeout", "deadline exceeded"],
    ),
    (
        Trouble::UndefinedStep,
        &["step is undefined", "step is pending", "step is ambiguous"],
    ),
    (
        Trouble::Syntax,
        &[
            "syntaxerror",
            "indentationerror",
            "error ts",
            "[build failed]",
            "compilation failed",
        ],
    ),
    (
        Trouble::MissingFile,
        &[
            "enoent",
            "no such file",
            "filenotfound",
            "nosuchfileexception",
            "could not find file",
        ],
    ),
    (
        Trouble::Permission,
        &[
            "eacces",
            "permission denied",
            "accessdenied",
            "unauthorizedaccess",
        ],
    ),
];
const NULL_SIGNS: &[&str] = &[
    "nullpointerexception",
    "nullreferenceexception",
    "of undefined",
    "of null",
    "'nonetype' object",
    "nil pointer",
    "for nil",
    "on null",
    "on a `none` value",
];

impl Trouble {
    pub(super) fn of(failed: &FailedCase, text: &FailureText, sides: Option<&Sides>) -> Self {
        let FailedCase { detail, case, .. } = failed;
        let lower = format!("{}\n{}", text::head(&text.message, 2_000), detail.kind).to_lowercase();
        let holds = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        if first_line(&lower).contains("snapshot")
            && (text.is_assertion() || text.exception() == Some("Error"))
        {
            return Self::Snapshot;
        }
        // An assertion's values can hold any word, unless what it found is an error.
        match sides.map(|sides| sides.kind) {
            Some(Expected::Value | Expected::Condition) => return Self::Mismatch,
            Some(Expected::Throws) => return Self::NotThrown,
            Some(Expected::NoError) | None => {}
        }
        let in_setup = [
            "failed on setup",
            "failed on teardown",
            "OneTimeSetUp",
            "SetUp :",
        ]
        .iter()
        .any(|sign| detail.message.contains(sign))
            || detail.kind == "hookFailed"
            || case.name.contains("\" hook");
        let is_plain_panic = || {
            text.raw.contains(" panicked at ")
                && !text
                    .statement
                    .as_ref()
                    .is_some_and(|code| code.contains("assert"))
        };
        match SIGNS
            .iter()
            .find(|(_, signs)| holds(signs))
            .map(|(trouble, _)| trouble.clone())
        {
            Some(Self::Connection(_)) => Self::Connection(address(&text.message)),
            Some(Self::MissingModule(_)) => Self::MissingModule(module(&text.message)),
            Some(trouble) => trouble,
            None if in_setup => Self::Setup,
            None if holds(NULL_SIGNS) => Self::Null,
            None if text.is_from_output || text.message.len() < "failure.".len() => Self::Silent,
            None if text.is_assertion()
                && sides.is_none()
                && !holds(&["panic", "exception"])
                && !is_plain_panic() =>
            {
                Self::Check
            }
            None => Self::Exception,
        }
    }

    /// For a failure with no two sides.
    pub fn expectation(&self) -> &'static str {
        match self {
            Self::Timeout => "The test finishes within its time limit.",
            Self::Setup => "The test's setup and teardown finish without an error.",
            Self::Snapshot => "The output matches its stored snapshot.",
            Self::Silent | Self::Check => "The test finishes without a failure.",
            _ => "The test finishes without this error.",
        }
    }

    pub fn advice(
        &self,
        runner: Option<&Runner>,
        text: &FailureText,
        sides: Option<&Sides>,
        location: Option<&Location>,
    ) -> String {
        match self {
            Self::Mismatch => return sides.map(mismatch).unwrap_or_default(),
            Self::NotThrown => "The call did not fail the way the test requires. Check the guard that should reject this input.",
            Self::Snapshot => {
                let update = runner.and_then(|runner| runner.snapshot_update).unwrap_or("update it");
                return format!("If the new output is right, {update} and commit the snapshot.");
            }
            Self::Timeout => "Find what it waits for: a call that never returns, or a callback that never fires. Raise the limit only if the work is really that slow.",
            Self::Connection(address) => {
                let address = address.as_deref().unwrap_or("that address");
                return format!("Nothing answered at {address}. Start the service before the tests and wait until it is ready, or correct its address.");
            }
            Self::MissingModule(name) => {
                let name = name.as_deref().unwrap_or("A module");
                return format!("{name} could not be loaded. Declare and install it as a dependency, or correct the import's path and letter case.");
            }
            Self::MissingFile => "Check that the file is committed or built before the tests, and that its path does not depend on the working folder.",
            Self::Permission => "Check the file's mode and owner as the CI user sees them; git keeps only the executable bit.",
            Self::Syntax => "The code did not compile or parse, so the test never ran. Fix the error named here.",
            Self::NotStarted => "The test never started. Check that its program and its fixtures were built.",
            Self::Crash => "The process died rather than failed. Rerun it under a debugger or a sanitizer, and check the job's memory limit.",
            Self::Race => "Two goroutines use one variable without a lock; the log has both stacks. Rerun with -race.",
            Self::UndefinedStep => "Give this step exactly one finished step definition.",
            Self::Setup => "A fixture or hook failed, not the test's body. Fix it first: every test that shares it fails too.",
            Self::Null => "A value that this line uses is missing. Trace where it should have been set.",
            Self::Check => "The test's own check failed, with this message and no values. Read its condition.",
            Self::Silent if text.is_from_output => "The runner gives no reason, so the end of the test's output stands in; the job's log has the rest.",
            Self::Silent => "The report holds no message and no output. Look for this test in the job's log.",
            Self::Exception => {
                let name = text.exception().and_then(|name| name.rsplit(['.', '\\', ':']).next()).filter(|name| *name != "Error").unwrap_or("error");
                return match location {
                    Some(location) if !looks_like_test(&location.path) => format!("The {name} comes from the code under test, before any assertion. Handle this input there, or correct the caller."),
                    _ => format!("The {name} escaped before any assertion. Check the arguments and state of the call that raised it."),
                };
            }
        }
        .into()
    }
}

/// Says how the two sides differ, which is often the clue.
fn mismatch(
    Sides {
        expected,
        observed,
        kind,
        ..
    }: &Sides,
) -> String {
    const CHOICE: &str = "Fix the code, or the expected value if the change is meant.";
    let without = |text: &str, dropped: fn(&char) -> bool| {
        text.chars().filter(|c| !dropped(c)).collect::<String>()
    };
    let differs_only_in = |dropped| without(expected, dropped) == without(observed, dropped);
    let words = |text: &str| {
        let mut words: Vec<_> = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        words.sort_unstable();
        words
    };
    let numbers = expected
        .parse::<f64>()
        .ok()
        .zip(observed.parse::<f64>().ok())
        .filter(|(e, o)| (e - o).is_finite() && e != o);
    match numbers {
        _ if *kind != Expected::Value => "The value does not meet this condition. Fix the code, or the condition if the change is meant.".into(),
        _ if expected == observed => "Both sides print alike, so they differ in type or identity. Compare by value.".into(),
        Some((e, o)) if expected.len().max(observed.len()) > 8 && (e.fract() != 0.0 || o.fract() != 0.0) && (e - o).abs() <= 1e-6 * e.abs() => {
            "The difference is floating-point rounding. Compare with a tolerance.".into()
        }
        Some((e, o)) => {
            let decimals = [expected, observed].iter().filter_map(|side| Some(side.split_once('.')?.1.len())).max().unwrap_or(0).min(9);
            format!("The value is {:.decimals$} too {}. {CHOICE}", (e - o).abs(), if o < e { "low" } else { "high" })
        }
        None if differs_only_in(|c| c.is_whitespace()) => "The two differ only in white space. Check padding and line endings.".into(),
        None if differs_only_in(|c| "\"'".contains(*c)) => "The two differ only in type: one is a string. Convert it before comparing.".into(),
        None if expected.eq_ignore_ascii_case(observed) => format!("The two differ only in letter case. {CHOICE}"),
        None if words(expected).len() > 1 && words(expected) == words(observed) && !differs_only_in(|c| !c.is_alphanumeric()) => {
            "The same items come in another order. Sort them, or compare without regard to order.".into()
        }
        None => match differing_words(expected, observed) {
            Some((wanted, found)) => format!("It has {found} where {wanted} should be. {CHOICE}"),
            None => CHOICE.into(),
        },
    }
}

/// The first word on each side that differs, where much else is the same.
fn differing_words<'a>(a: &'a str, b: &'a str) -> Option<(&'a str, &'a str)> {
    let start = a[..shared_prefix(a, b)]
        .trim_end_matches(char::is_alphanumeric)
        .len();
    let word = |text: &'a str| {
        text[start..]
            .split(|c: char| !c.is_alphanumeric())
            .next()
            .filter(|word| (1..40).contains(&word.len()))
    };
    word(a).zip(word(b)).filter(|_| start > 3)
}

/// The first `host:port`.
fn address(message: &str) -> Option<String> {
    let message = text::head(message, 2_000);
    let of_python = capture(message, "{_}host='{e}', port={o}){_}")
        .map(|(host, port)| format!("{host}:{port}"));
    let mut words = message
        .split(|c: char| c.is_whitespace() || "\"'(),/".contains(c))
        .map(|word| word.trim_end_matches([':', '.']));
    let has_port = |word: &&str| {
        word.rsplit_once(':')
            .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
    };
    of_python
        .or_else(|| words.find(has_port).map(str::to_owned))
        .filter(|address| address.len() < 100)
}

fn module(message: &str) -> Option<String> {
    let line = text::head(first_line(message), 300);
    let name = line
        .split(['\'', '"'])
        .nth(1)
        .or_else(|| line.rsplit(' ').next());
    name.filter(|name| !name.is_empty())
        .map(|name| format!("\"{name}\""))
}
