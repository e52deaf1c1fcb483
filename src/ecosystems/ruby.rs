//! Ruby: RSpec and Minitest.

use super::code::Code;
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, Layout};
use super::runner::{Phase, Runner, exactly};
use crate::grammar::frame::bare;
use crate::grammar::nesting::Nesting;
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, diff, first_match, labelled,
};
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["rb"],
    manifests: &["Gemfile", "*.gemspec"],
    foreign_folders: &[".bundle"],
    installation_marks: &["vendor/bundle"],
    dependency_folders: &["gems"],
    system_places: &["/lib/ruby/"],
    class_files: &[("rb", ClassFile::Module)],
    suite_paths: &["rb"],
    report_command: Some("rspec --format json --out rspec.json"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["rb"],
    line_comments: &["#"],
    block_comments: &[("=begin", "=end")],
    declarations: &["require"],
    inert_files: &["schema.rb", "seeds.rb", "version.rb"],
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[RSPEC, MINITEST],
    phase: |test| {
        test.summary
            .starts_with("An error occurred while loading")
            .then_some(Phase::Loading)
    },
    definers: &["def", "class", "module"],
    frame,
    is_stack,
    unwrap,
    opens_with_type: |text| text.starts_with("Failure/Error:") || text.starts_with("Error:\n"),
    root_cause,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES],
    ..Ecosystem::EMPTY
};

const RSPEC: Runner = Runner {
    name: "RSpec",
    producers: &["rspec"],
    recognises: |test| test.is_in(&["rb"]) && test.text.contains("Failure/Error"),
    rerun: |test| Some(test.select("bundle exec rspec", "-E", &exactly(test.name))),
    ..Runner::EMPTY
};

const MINITEST: Runner = Runner {
    name: "Minitest",
    recognises: |test| test.is_in(&["rb"]),
    rerun: |test| Some(test.select("ruby -Itest", "-n", test.name)),
    ..Runner::EMPTY
};

/// `./lib/cart.rb:9:in 'Cart#total'`, perhaps after `#` or `from`.
fn frame(line: &str) -> Option<Frame<'_>> {
    let line = line.trim_start_matches("# ").trim_start_matches("from ");
    bare(cut(line, ":in ").map_or(line, |(place, _)| place))
}

/// A program such as `/usr/bin/rspec` has no extension, and so is no frame.
fn is_stack(line: &str) -> bool {
    let is_call = cut(line, ":in ")
        .is_some_and(|(place, method)| !place.contains(' ') && method.starts_with(['`', '\'']));
    is_call || frame(line).is_some()
}

const SIGNS: &[Sign] = &[
    Sign::new(
        Trouble::MissingModule,
        "LoadError",
        "cannot load such file -- {o}",
    ),
    Sign::of_type(Trouble::Connection, "ECONNREFUSED"),
    Sign::new(
        Trouble::MissingName,
        "NameError",
        "uninitialized constant {o}",
    ),
];

const STOCK_PHRASES: &[&str] = &[
    "(compared using",
    "Diff:",
    "Compared using equal?",
    "but expected and actual are",
    "`expect(actual)",
    "object identity in",
];

const RULES: &[Rule] = &[
    Rule {
        pattern: "expected {e} but nothing was raised",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "expected KeyError but nothing was raised",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "expected {e}, got {o} with backtrace:{_}",
        gives: Gives::Throws("to raise {e}", "{o}"),
        example: (
            "expected KeyError, got #<RuntimeError: no> with backtrace:",
            "to raise KeyError",
            "#<RuntimeError: no>",
        ),
    },
    Rule {
        pattern: "{e} expected but nothing was raised{_}",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "KeyError expected but nothing was raised.",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "{e} exception expected, not class: <{o}>{_}",
        gives: Gives::Throws("to raise {e}", "{o}"),
        example: (
            "[KeyError] exception expected, not\nClass: <RuntimeError>\nMessage: <\"no\">",
            "to raise [KeyError]",
            "RuntimeError",
        ),
    },
    Rule {
        pattern: "expected #<{_}> => {e} got #<{_}> => {o} compared using {_}",
        gives: Gives::Values,
        example: (
            "expected #<Integer:85> => 42\n     got #<Integer:83> => 41\n\nCompared using equal?, which compares object identity,",
            "42",
            "41",
        ),
    },
    Rule {
        pattern: "{_} received {_} with unexpected arguments expected: {e} got: {o} diff:{_}",
        gives: Gives::Values,
        example: (
            "#<Double \"till\"> received :pay with unexpected arguments\n  expected: ({:sum=>2})\n       got: ({:sum=>1})\nDiff:\n@@ -1 +1 @@",
            "({:sum=>2})",
            "({:sum=>1})",
        ),
    },
    Rule {
        pattern: "expected {_} to have changed {e}, but {o}",
        gives: Gives::Condition("to change {e}", "{o}"),
        example: (
            "expected `count` to have changed by 1, but was changed by 0",
            "to change by 1",
            "was changed by 0",
        ),
    },
    // Minitest's own order, unlike the rest of its sentences.
    Rule {
        pattern: "expected |{e} - {o}| {_}",
        gives: Gives::Values,
        example: ("Expected |42 - 40| (2) to be <= 0.001.", "42", "40"),
    },
    Rule {
        pattern: "expected /{e}/ to match {o}.",
        gives: Gives::Condition("to match /{e}/", "{o}"),
        example: (
            "Expected /tea/ to match \"mug\".",
            "to match /tea/",
            "\"mug\"",
        ),
    },
];

/// RSpec lists an exception's causes as comments in its stack, each type above its message.
fn root_cause(text: &str) -> Option<String> {
    let (_, root) = text.rsplit_once("--- Caused by: ---\n")?;
    let lines = root
        .lines()
        .take(2)
        .map(|line| line.trim_start_matches(['#', ' ']));
    Some(lines.collect::<Vec<_>>().join(" "))
}

fn unwrap(text: &str) -> Option<Unwrapped> {
    let mut lines = text.trim_start().lines();
    match lines.next()?.trim_end() {
        // Minitest: a heading, then the test's name and place.
        "Failure:" | "Error:" => {
            let title = lines.next().filter(|title| {
                title.ends_with(':') && (title.contains('#') || title.contains(".rb:"))
            })?;
            Some(Unwrapped::new(text.split_once(title)?.1))
        }
        // RSpec quotes the failing statement, perhaps over several lines.
        quoted if quoted.starts_with("Failure/Error:") => {
            let mut nesting = Nesting::default();
            nesting.feed(quoted);
            let is_below = quoted == "Failure/Error:";
            let rest = lines.skip_while(|line| {
                let is_quoted = !line.trim().is_empty() && (is_below || !nesting.is_closed());
                nesting.feed(line);
                is_quoted
            });
            let message = rest.take_while(|line| !line.ends_with("------------------"));
            Some(Unwrapped::new(message.collect::<Vec<_>>().join("\n")))
        }
        _ => None,
    }
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    let on_two_lines = || {
        let (expected, observed) = body.strip_prefix("expected ")?.split_once('\n')?;
        Some(Sides::values(
            expected,
            observed.trim_start().strip_prefix("got ")?.lines().next()?,
        ))
    };
    // RSpec's diff has no legend; `-` is the expected side.
    let whole = |sides: Sides| {
        let is_cut = sides.is_equality()
            && (sides.expected.contains("...") || sides.expected.contains("\\n"));
        let lines: Vec<_> = body
            .lines()
            .skip_while(|line| !line.trim_start().starts_with("Diff:"))
            .skip(1)
            .collect();
        if is_cut {
            diff::read(&lines, '-').unwrap_or(sides)
        } else {
            sides
        }
    };
    let is_ruby = message.is_native || message.raw.contains(".rb:");
    if !is_ruby {
        return None;
    }
    first_match(body, RULES)
        .or_else(|| labelled::sides(body).map(whole))
        .or_else(on_two_lines)
}
