//! Go: the testing package, testify, go-cmp and Gomega.

use super::code::{Code, Listing};
use super::ecosystem::Ecosystem;
use super::layout::{GeneratedNotice, ImportPaths, Layout};
use super::runner::{Command, FailedTest, Phase, Runner, exactly, not_a_flag};
use crate::grammar::frame::{bare, place};
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, diff, first_match, labelled,
    sentence,
};
use crate::text::{cut, dedent, find, indent_of, one_line};

pub const LAYOUT: Layout = Layout {
    extensions: &["go"],
    manifests: &["go.mod"],
    foreign_folders: &["pkg/mod", ".cache/go-build"],
    installation_marks: &["vendor/modules.txt"],
    dependency_folders: &["vendor"],
    system_places: &["/usr/local/go/", "/pkg/mod/"],
    import_paths: Some(ImportPaths {
        extension: "go",
        manifest: "go.mod",
        module_path,
    }),
    generated_notice: Some(GeneratedNotice {
        is_in: has_generated_notice,
        usual_in_names: &[".pb.", "gen", "mock", "_string.", "zz_", "bindata"],
    }),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["go"],
    declarations: &["package ", "import ", "type ", "const ", "var "],
    listing: Listing::Folder,
    marks_blocks: true,
    ..Code::C_LIKE
};

/// As `go help generate` has it: a line of its own, before the code starts.
fn has_generated_notice(start: &str) -> bool {
    let mut comments = start
        .lines()
        .take_while(|line| !line.starts_with("package "));
    comments.any(|line| line.starts_with("// Code generated ") && line.ends_with(" DO NOT EDIT."))
}

fn module_path(go_mod: &str) -> Option<&str> {
    let directive = go_mod
        .lines()
        .find_map(|line| line.trim().strip_prefix("module"))?;
    Some(directive.split_whitespace().next()?.trim_matches('"'))
}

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

const GO_TEST: Runner = Runner {
    name: "go test",
    producers: &["go test"],
    recognises: |test| {
        let starts = ["Test", "Example", "Fuzz"];
        starts.iter().any(|start| test.name.starts_with(start))
            && (test.text.contains("--- FAIL") || test.text.contains("_test.go:"))
    },
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let package = if test.class.is_empty() {
        "./..."
    } else {
        test.class
    };
    let levels: Vec<_> = test.name.split('/').map(exactly).collect();
    Some(
        test.command("go test")
            .arg(not_a_flag(package))
            .arg("-run")
            .arg(levels.join("/")),
    )
}

/// gotestsum reports a package that did not compile as its `TestMain`.
fn phase(test: &FailedTest) -> Option<Phase> {
    let did_not_build =
        test.text.contains("[build failed]") || test.text.contains("[setup failed]");
    (test.name == "TestMain" && did_not_build).then_some(Phase::Loading)
}

/// `/ci/cart.go:17 +0x1d`, in the stack of a panic.
fn frame(line: &str) -> Option<Frame<'_>> {
    bare(cut(line, " +0x")?.0)
}

const SIGNS: &[Sign] = &[
    Sign::new(Trouble::Timeout, "panic", "test timed out after {_}"),
    Sign::of_phrase(Trouble::Race, "race detected during execution of test{_}"),
    Sign::of_phrase(Trouble::Connection, "{_}: connect: connection refused{_}"),
    Sign::of_phrase(
        Trouble::Connection,
        "{_}dial tcp: lookup {o}: no such host{_}",
    ),
];

const STOCK_PHRASES: &[&str] = &[
    "Not equal:",
    "Diff:",
    "Error message not equal",
    "=== ",
    "--- FAIL",
    "elements differ",
    "extra elements in list",
];

const TESTIFY_RULES: &[Rule] = &[
    Rule {
        pattern: "an error is expected but got nil{_}",
        gives: Gives::Throws("an error", "nil"),
        example: ("An error is expected but got nil.", "an error", "nil"),
    },
    Rule {
        pattern: "received unexpected error: {o}",
        gives: Gives::NoError("{o}"),
        example: (
            "Received unexpected error:\nno stock",
            "no error",
            "no stock",
        ),
    },
    Rule {
        pattern: "expected nil, but got: {o}",
        gives: Gives::Condition("nil", "{o}"),
        example: ("Expected nil, but got: 1", "nil", "1"),
    },
    Rule {
        pattern: "expected value not to be nil{_}",
        gives: Gives::Condition("not nil", "nil"),
        example: ("Expected value not to be nil.", "not nil", "nil"),
    },
    Rule {
        pattern: "should be true",
        gives: Gives::Condition("true", "false"),
        example: ("Should be true", "true", "false"),
    },
    Rule {
        pattern: "should be false",
        gives: Gives::Condition("false", "true"),
        example: ("Should be false", "false", "true"),
    },
    Rule {
        pattern: "should be empty, but was {o}",
        gives: Gives::Condition("empty", "{o}"),
        example: ("Should be empty, but was [1]", "empty", "[1]"),
    },
    Rule {
        pattern: "should not be empty, but was {o}",
        gives: Gives::Condition("not empty", "{o}"),
        example: ("Should NOT be empty, but was []", "not empty", "[]"),
    },
    Rule {
        pattern: "should be zero, but was {o}",
        gives: Gives::Condition("zero", "{o}"),
        example: ("Should be zero, but was 1", "zero", "1"),
    },
    Rule {
        pattern: "should not be: {e}",
        gives: Gives::Condition("not {e}", "{e}"),
        example: ("Should not be: 1", "not 1", "1"),
    },
    Rule {
        pattern: "{_} should have {e} item(s), but has {o}",
        gives: Gives::Condition("{e} items", "{o} items"),
        example: (
            "\"[1 2]\" should have 3 item(s), but has 2",
            "3 items",
            "2 items",
        ),
    },
    Rule {
        pattern: "error {o} does not contain {e}",
        gives: Gives::Throws("an error that contains {e}", "{o}"),
        example: (
            "Error \"no\" does not contain \"tea\"",
            "an error that contains \"tea\"",
            "\"no\"",
        ),
    },
    Rule {
        pattern: "{o} does not contain {e}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: (
            "\"mug\" does not contain \"tea\"",
            "to contain \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "{o} should not contain {e}",
        gives: Gives::Condition("not to contain {e}", "{o}"),
        example: (
            "\"teapot\" should not contain \"tea\"",
            "not to contain \"tea\"",
            "\"teapot\"",
        ),
    },
    Rule {
        pattern: "{o} is not greater than or equal to {e}",
        gives: Gives::Condition(">= {e}", "{o}"),
        example: (
            "\"3\" is not greater than or equal to \"5\"",
            ">= \"5\"",
            "\"3\"",
        ),
    },
    Rule {
        pattern: "{o} is not greater than {e}",
        gives: Gives::Condition("> {e}", "{o}"),
        example: ("\"3\" is not greater than \"5\"", "> \"5\"", "\"3\""),
    },
    Rule {
        pattern: "{o} is not less than or equal to {e}",
        gives: Gives::Condition("<= {e}", "{o}"),
        example: (
            "\"5\" is not less than or equal to \"3\"",
            "<= \"3\"",
            "\"5\"",
        ),
    },
    Rule {
        pattern: "{o} is not less than {e}",
        gives: Gives::Condition("< {e}", "{o}"),
        example: ("\"5\" is not less than \"3\"", "< \"3\"", "\"5\""),
    },
    Rule {
        pattern: "max difference between {e} and {o} allowed is {_}",
        gives: Gives::Values,
        example: (
            "Max difference between 42 and 41 allowed is 0.1, but difference was 1",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "target error should be in err chain: expected: {e} in chain: {o}",
        gives: Gives::Values,
        example: (
            "Target error should be in err chain:\nexpected: \"gone\"\nin chain: \"no\"",
            "\"gone\"",
            "\"no\"",
        ),
    },
    Rule {
        pattern: "object expected to be of type {e}, but was {o}",
        gives: Gives::Values,
        example: (
            "Object expected to be of type string, but was int",
            "string",
            "int",
        ),
    },
    Rule {
        pattern: "{_}lista: {e} listb: {o}",
        gives: Gives::Condition("the elements of {e}", "{o}"),
        example: (
            "elements differ\n\nlistA:\n([]int) <nil>\n\n\nlistB:\n([]int) (len=1) {\n (int) 2\n}",
            "the elements of ([]int) <nil>",
            "([]int) (len=1) {\n (int) 2\n}",
        ),
    },
    Rule {
        pattern: "expect {o} to match {e}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "Expect \"mug\" to match \"tea\"",
            "to match \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "func {_} should panic{_}",
        gives: Gives::Throws("a panic", "it did not panic"),
        example: (
            "func (assert.PanicTestFunc)(0x59dfc0) should panic\n\tPanic value:\t<nil>",
            "a panic",
            "it did not panic",
        ),
    },
];

/// What people write in `t.Fatalf`, where it has no `got` and `want`.
const CUSTOMARY_RULES: &[Rule] = &[Rule {
    pattern: "{_}unexpected error{o}",
    gives: Gives::NoError("{o}"),
    example: ("unexpected error: no stock", "no error", "no stock"),
}];

/// A test that logs in a loop has thousands of entries, and the first ones tell enough.
const MAX_ENTRIES: usize = 200;

/// One call of `t.Error` or `t.Log`.
struct Entry<'a> {
    place: &'a str,
    message: String,
}

/// Where the place ends, in a line that opens with one: `    cart_test.go:9: got 1`.
fn opening(line: &str) -> Option<usize> {
    let indent = indent_of(line);
    let (stem, rest) = cut(&line[indent..], ".go:")?;
    let (digits, _) = rest.split_once(':')?;
    let is_place = !stem.contains(' ') && digits.parse::<u32>().is_ok();
    is_place.then(|| indent + stem.len() + ".go:".len() + digits.len())
}

fn entries(text: &str) -> Vec<Entry<'_>> {
    let lines: Vec<_> = text.lines().collect();
    let entries = lines.iter().enumerate().filter_map(|(at, line)| {
        let end = opening(line).filter(|_| indent_of(line) > 0 || at == 0)?;
        let more = lines[at + 1..].iter().take_while(|next| {
            indent_of(next) > indent_of(line) && opening(next).is_none_or(|_| indent_of(next) > 4)
        });
        let message = [line[end + 1..].trim(), &dedent(more.copied())].join("\n");
        Some(Entry {
            place: line[..end].trim_start(),
            message: message.trim().into(),
        })
    });
    entries.take(MAX_ENTRIES).collect()
}

fn compares(entry: &Entry) -> bool {
    entry.message.contains("Error Trace:") || sides_of(&entry.message).is_some()
}

/// Logs and errors look alike. The first that compares two things is an error; else the last is.
/// Gives the entries, and the index of that one.
fn failing_entry(text: &str) -> Option<(Vec<Entry<'_>>, usize)> {
    if find(text, ".go:").is_none() || panic(text).is_some() {
        return None;
    }
    let entries = entries(text);
    let at = entries
        .iter()
        .position(compares)
        .or(entries.len().checked_sub(1))?;
    Some((entries, at))
}

fn panic(text: &str) -> Option<&str> {
    let start = if text.starts_with("panic: ") {
        0
    } else {
        find(text, "\npanic: ")? + 1
    };
    text[start..]
        .split("\n\n")
        .next()
        .filter(|_| text.contains("\ngoroutine "))
}

/// The value of one of testify's labels.
fn testify_field(message: &str, label: &str) -> Option<String> {
    let mut lines = message.lines().skip_while(|line| !line.starts_with(label));
    let first = lines.next()?[label.len()..].trim();
    let more = lines
        .take_while(|line| line.starts_with(' '))
        .map(|line| line.split_once('\t').map_or("", |(_, text)| text));
    Some(
        [first]
            .into_iter()
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn trace(text: &str) -> Vec<Frame<'_>> {
    let Some((entries, at)) = failing_entry(text) else {
        return Vec::new();
    };
    let entry = &entries[at];
    // Without `t.Helper`, the entry's own place is a helper's, and so is the trace's first.
    let traced = text
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("Error Trace:"))
        .take(1)
        .map(str::trim);
    traced
        .filter(|_| entry.message.contains("Error Trace:"))
        .chain([entry.place])
        .filter_map(place)
        .collect()
}

fn unwrap(text: &str) -> Option<Unwrapped> {
    if let Some(panic) = panic(text) {
        return Some(Unwrapped {
            exception: Some("panic"),
            ..Unwrapped::new(panic.lines().next()?.split(" [recovered").next()?)
        });
    }
    if let Some((entries, at)) = failing_entry(text) {
        let words = |entry: &Entry| {
            testify_field(&entry.message, "Error:").unwrap_or_else(|| entry.message.clone())
        };
        let just_before = entries[..at].last().map(words);
        let own_words = testify_field(&entries[at].message, "Messages:");
        return Some(Unwrapped {
            notes: own_words.into_iter().chain(just_before).collect(),
            later: entries[at + 1..].iter().map(words).collect(),
            ..Unwrapped::new(words(&entries[at]))
        });
    }
    let is_framing = |line: &&str| {
        line.trim_start().starts_with("=== ") || line.trim_start().starts_with("--- FAIL")
    };
    text.lines().next().filter(is_framing)?;
    let lines: Vec<_> = text.lines().filter(|line| !is_framing(line)).collect();
    Some(Unwrapped::new(lines.join("\n")))
}

fn sides(message: &Message) -> Option<Sides> {
    let is_go = message.is_native || message.raw.contains("--- FAIL");
    is_go.then(|| sides_of(message.body))?
}

fn sides_of(message: &str) -> Option<Sides> {
    // testify cuts a long value in its first lines, and diffs it whole below.
    let stated = labelled::sides(message)
        .filter(|sides| sides.expected.len() < 200 && !sides.expected.contains("\\n"));
    let by_words = || {
        let in_line = message.lines().find_map(sentence::keywords);
        let unexpected_error = || {
            first_match(message, CUSTOMARY_RULES)
                .map(|sides| sides.map(|side| side.trim_start_matches([':', ' '])))
        };
        gomega(message)
            .or(in_line)
            .or_else(|| sentence::keywords(&one_line(message)))
            .or_else(unexpected_error)
    };
    stated
        .or_else(|| diff::sides(message))
        .or_else(|| labelled::sides(message))
        .or_else(|| first_match(message, TESTIFY_RULES))
        .or_else(by_words)
}

/// Gomega puts each value's type before it: `<int>: 3`.
fn gomega(message: &str) -> Option<Sides> {
    let sides = message
        .starts_with("Expected\n")
        .then(|| sentence::expected_to(message))??;
    Some(sides.map(|side| {
        side.split_once(">: ")
            .filter(|_| side.starts_with('<'))
            .map_or(side, |(_, value)| value)
    }))
}
