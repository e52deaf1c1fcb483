//! Python: pytest, unittest and unittest.mock.

use super::code::Code;
use super::ecosystem::Ecosystem;
use super::layout::{ClassFile, InstalledCopies, Layout};
use super::runner::{Command, FailedTest, Phase, Runner};
use crate::grammar::frame::leading_number;
use crate::grammar::nesting::{split_outside, unwrapped};
use crate::grammar::operands::{Operands, arguments};
use crate::grammar::{
    Frame, Gives, Message, Rule, Sides, Sign, Trouble, Unwrapped, capture, diff, first_match,
};
use crate::paths;
use crate::text::{cut, dedent, find, first_line, indent_of};

pub const LAYOUT: Layout = Layout {
    extensions: &["py"],
    manifests: &["pyproject.toml", "setup.py", "setup.cfg"],
    foreign_folders: &[
        "site-packages",
        "*.dist-info",
        ".uv-cache",
        ".cache/uv",
        ".cache/pip",
        ".cache/pypoetry",
        ".cache/pre-commit",
        "__pycache__",
        ".tox",
        ".nox",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
    ],
    installation_marks: &["pyvenv.cfg", "conda-meta"],
    system_places: &["/lib/python3"],
    class_files: &[("py", ClassFile::Module)],
    suite_paths: &["py"],
    installed_copies: Some(InstalledCopies {
        marker: "-packages/",
        built_from: &["src", "lib", "python"],
    }),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["py"],
    line_comments: &["#"],
    block_comments: &[("\"\"\"", "\"\"\""), ("'''", "'''")],
    declarations: &["import ", "from ", "__all__", "__version__"],
    inert_files: &[
        "setup.py",
        "conf.py",
        "noxfile.py",
        "manage.py",
        "__main__.py",
        "gunicorn.conf.py",
    ],
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[PYTEST, UNITTEST],
    phase,
    definers: &["def", "class"],
    trace,
    unwrap,
    opens_with_type: |text| {
        text.starts_with("E  ") || text.contains("\nE  ") || text.contains(TRACEBACK)
    },
    root_cause,
    expected_exception,
    sides,
    signs: SIGNS,
    stock_phrases: STOCK_PHRASES,
    rules: &[RULES, UNITTEST_RULES],
    ..Ecosystem::EMPTY
};

const COLLECTION_FAILURE: &str = "collection failure";
const TRACEBACK: &str = "Traceback (most recent call last):\n";
/// What stands between two exceptions, after `raise ... from` and after a plain `raise`.
const DIRECT_CAUSE: &str = "\nThe above exception was the direct cause of the following exception:";
const DURING_HANDLING: &str =
    "\nDuring handling of the above exception, another exception occurred:";

const PYTEST: Runner = Runner {
    name: "pytest",
    producers: &["pytest", "pytest tests"],
    recognises: |test| {
        test.summary == COLLECTION_FAILURE || (test.is_in(&["py"]) && test.text.contains("\nE  "))
    },
    rerun: rerun_pytest,
    snapshot_update: Some("rerun with --snapshot-update"),
    counts_from_zero: true,
    ..Runner::EMPTY
};

const UNITTEST: Runner = Runner {
    name: "unittest",
    recognises: |test| test.is_in(&["py"]),
    rerun: |test| {
        let method = test.name.split(' ').next()?;
        let command = Command::new(import_root(test), "python -m unittest");
        Some(command.arg(format!("{}.{method}", test.class)))
    },
    ..Runner::EMPTY
};

fn rerun_pytest(test: &FailedTest) -> Option<Command> {
    let folder = import_root(test);
    let file = test.file_from(folder)?;
    if is_doctest(test.text) && test.is_in(&["py"]) {
        return Some(test.command("pytest --doctest-modules").arg(format!(
            "{}::{}",
            test.file_from(test.component)?,
            test.name
        )));
    }
    if test.summary == COLLECTION_FAILURE || is_doctest(test.text) {
        return Some(test.command("pytest").args(test.file_from(test.component)));
    }
    let module = paths::split(&file).1.trim_end_matches(".py");
    let classes = test
        .class
        .split('.')
        .skip_while(|part| *part != module)
        .skip(1);
    let mut node_id = vec![file.as_str()];
    node_id.extend(classes.chain([test.name]));
    Some(Command::new(folder, "pytest").arg(node_id.join("::")))
}

/// The folder that the test's dotted module name starts from.
fn import_root<'a>(test: &FailedTest<'a>) -> &'a str {
    let module = test.class.replace('.', "/");
    let base = paths::ancestors(&module).find_map(|module| {
        let base = test.file?.strip_suffix(".py")?.strip_suffix(module)?;
        (base.is_empty() || base.ends_with('/')).then_some(base)
    });
    base.map_or(test.component, |base| base.trim_end_matches('/'))
}

fn phase(test: &FailedTest) -> Option<Phase> {
    if test.summary == COLLECTION_FAILURE || test.class.ends_with("loader._FailedTest") {
        return Some(Phase::Loading);
    }
    let is_fixture = test.summary.starts_with("failed on setup with")
        || test.summary.starts_with("failed on teardown with");
    let is_class_hook =
        test.name.starts_with("setUpClass") || test.name.starts_with("tearDownClass");
    (is_fixture || is_class_hook).then_some(Phase::Setup)
}

/// A traceback has its deepest frame last.
fn trace(text: &str) -> Vec<Frame<'_>> {
    if find(text, ".py").is_none() {
        return Vec::new();
    }
    text.lines().rev().filter_map(frame).collect()
}

/// `File "a.py", line 3, in f`, and pytest's `a.py:3: in f`.
fn frame(line: &str) -> Option<Frame<'_>> {
    if let Some(rest) = line
        .trim_start_matches(['E', ' ', '|'])
        .strip_prefix("File \"")
    {
        let (path, rest) = cut(rest, "\", line ")?;
        return Some(Frame::new(path, leading_number(rest)?));
    }
    let is_quoted = line.starts_with([' ', '>']) || line.starts_with("E ");
    if is_quoted {
        return None;
    }
    let (stem, rest) = cut(line, ".py:")?;
    Some(Frame::new(
        &line[..stem.len() + ".py".len()],
        leading_number(rest)?,
    ))
}

const OPERATORS: &[&str] = &[
    " == ", " != ", " not in ", " in ", " is not ", " is ", " <= ", " >= ", " < ", " > ",
];

const LITERAL_WORDS: &[&str] = &[
    "True", "False", "None", "approx", "pytest", "Decimal", "int", "b", "r", "u",
];

const SIGNS: &[Sign] = &[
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

const STOCK_PHRASES: &[&str] = &[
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

const RULES: &[Rule] = &[
    Rule {
        pattern: "did not raise <class '{e}'>",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "DID NOT RAISE <class 'KeyError'>",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "did not raise {e}",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "DID NOT RAISE KeyError",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "did not warn. no warnings of type {e} were emitted{_}",
        gives: Gives::Condition("a warning of type {e}", "no such warning"),
        example: (
            "DID NOT WARN. No warnings of type (<class 'UserWarning'>,) were emitted.",
            "a warning of type (<class 'UserWarning'>,)",
            "no such warning",
        ),
    },
    Rule {
        pattern: "regex pattern did not match. expected regex: {e} actual message: {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "Regex pattern did not match.\n  Expected regex: 'tea'\n  Actual message: 'mug'",
            "a message that matches 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "regex pattern did not match. regex: {e} input: {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "Regex pattern did not match.\n Regex: 'tea'\n Input: 'mug'",
            "a message that matches 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "expected '{_}' to have been called once. called {o} times{_}",
        gives: Gives::Condition("1 call", "{o} calls"),
        example: (
            "Expected 'pay' to have been called once. Called 2 times.",
            "1 call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{_}' to be called once. called {o} times{_}",
        gives: Gives::Condition("1 call", "{o} calls"),
        example: (
            "Expected 'pay' to be called once. Called 2 times.",
            "1 call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{_}' to not have been called. called {o} times{_}",
        gives: Gives::Condition("no call", "{o} calls"),
        example: (
            "Expected 'pay' to not have been called. Called 2 times.",
            "no call",
            "2 calls",
        ),
    },
    Rule {
        pattern: "expected '{e}' to have been called.",
        gives: Gives::Condition("a call of {e}", "no call"),
        example: (
            "Expected 'pay' to have been called.",
            "a call of pay",
            "no call",
        ),
    },
];

/// These hold on the first line, less the test's own message.
const UNITTEST_RULES: &[Rule] = &[
    Rule {
        pattern: "{e} not raised",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "KeyError not raised",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "{e} not raised by {_}",
        gives: Gives::Throws("to raise {e}", "nothing was raised"),
        example: (
            "KeyError not raised by len",
            "to raise KeyError",
            "nothing was raised",
        ),
    },
    Rule {
        pattern: "{e} not triggered{_}",
        gives: Gives::Condition("to trigger {e}", "it was not triggered"),
        example: (
            "UserWarning not triggered",
            "to trigger UserWarning",
            "it was not triggered",
        ),
    },
    Rule {
        pattern: "regex didn't match: {e} not found in {o}",
        gives: Gives::Condition("to match {e}", "{o}"),
        example: (
            "Regex didn't match: 'tea' not found in 'mug'",
            "to match 'tea'",
            "'mug'",
        ),
    },
    Rule {
        pattern: "{e} does not match {o}",
        gives: Gives::Condition("a message that matches {e}", "{o}"),
        example: (
            "\"tea\" does not match \"mug\"",
            "a message that matches \"tea\"",
            "\"mug\"",
        ),
    },
    Rule {
        pattern: "{e} unexpectedly found in {o}",
        gives: Gives::Condition("not to contain {e}", "{o}"),
        example: ("1 unexpectedly found in [1]", "not to contain 1", "[1]"),
    },
    Rule {
        pattern: "{e} not found in {o}",
        gives: Gives::Condition("to contain {e}", "{o}"),
        example: ("'tea' not found in ['mug']", "to contain 'tea'", "['mug']"),
    },
    Rule {
        pattern: "unexpectedly none",
        gives: Gives::Condition("not None", "None"),
        example: ("unexpectedly None", "not None", "None"),
    },
    Rule {
        pattern: "{o} is not an instance of {e}",
        gives: Gives::Condition("an instance of {e}", "{o}"),
        example: (
            "1 is not an instance of <class 'str'>",
            "an instance of <class 'str'>",
            "1",
        ),
    },
    Rule {
        pattern: "{o} is not true",
        gives: Gives::Condition("a true value", "{o}"),
        example: ("0 is not true", "a true value", "0"),
    },
    Rule {
        pattern: "{o} is not false",
        gives: Gives::Condition("a false value", "{o}"),
        example: ("1 is not false", "a false value", "1"),
    },
    Rule {
        pattern: "{o} is not {e}",
        gives: Gives::Values,
        example: ("1 is not None", "None", "1"),
    },
    Rule {
        pattern: "{o} not greater than or equal to {e}",
        gives: Gives::Condition(">= {e}", "{o}"),
        example: ("3 not greater than or equal to 5", ">= 5", "3"),
    },
    Rule {
        pattern: "{o} not greater than {e}",
        gives: Gives::Condition("> {e}", "{o}"),
        example: ("3 not greater than 5", "> 5", "3"),
    },
    Rule {
        pattern: "{o} not less than or equal to {e}",
        gives: Gives::Condition("<= {e}", "{o}"),
        example: ("5 not less than or equal to 3", "<= 3", "5"),
    },
    Rule {
        pattern: "{o} not less than {e}",
        gives: Gives::Condition("< {e}", "{o}"),
        example: ("5 not less than 3", "< 3", "5"),
    },
];

fn is_doctest(text: &str) -> bool {
    text.trim_end().ends_with(": DocTestFailure")
}

/// pytest numbers the lines that lead up to the example that failed.
fn doctest(text: &str) -> Unwrapped {
    let is_context = |line: &&str| line.starts_with(|c: char| c.is_ascii_digit());
    let example = text
        .lines()
        .take_while(is_context)
        .filter_map(|line| cut(line, ">>> "))
        .last();
    let lines = text
        .lines()
        .skip_while(is_context)
        .take_while(|line| !is_doctest(line));
    Unwrapped {
        notes: Vec::from_iter(example.map(|(_, code)| format!(">>> {code}"))),
        ..Unwrapped::new(lines.collect::<Vec<_>>().join("\n"))
    }
}

fn unwrap(text: &str) -> Option<Unwrapped> {
    if is_doctest(text) {
        return Some(doctest(text));
    }
    let mut unwrapped = Unwrapped::new(last_exception(text)?);
    if let Some((earlier, rest)) = text.rsplit_once(DURING_HANDLING)
        && !rest.contains(DIRECT_CAUSE)
        && let Some(handled) = last_exception(earlier)
    {
        unwrapped
            .notes
            .push(format!("while handling {}", first_line(&handled)));
    }
    Some(unwrapped)
}

/// An exception that was merely being handled is no cause, so the chain starts after the last of those.
fn root_cause(text: &str) -> Option<String> {
    find(text, DIRECT_CAUSE)?;
    let chain = text.rsplit(DURING_HANDLING).next()?;
    last_exception(chain.split_once(DIRECT_CAUSE)?.0)
}

/// pytest quotes the test down to the failing line, and so any `with pytest.raises(...)` around that.
fn expected_exception(text: &str) -> Option<String> {
    // The test's own frame is the first of the last exception.
    let last = text
        .rsplit(DIRECT_CAUSE)
        .next()?
        .rsplit(DURING_HANDLING)
        .next()?;
    let (above, failing) = last.split_once("\n>")?;
    let mut indent = indent_of(failing) + ">".len();
    let enclosing = above.lines().rev().filter(|line| {
        let is_parent = !line.trim().is_empty() && indent_of(line) < indent;
        if is_parent {
            indent = indent_of(line);
        }
        is_parent
    });
    let mut statements = [first_line(failing)].into_iter().chain(enclosing);
    let call = statements.find_map(|line| {
        let openings = ["raises(", "assertRaises(", "assertRaisesRegex("];
        // At the `with` itself, it is the check that failed, and not the code in it.
        let is_own_with = line.starts_with("with ");
        openings
            .iter()
            .find_map(|opening| cut(line, opening))
            .filter(|_| !is_own_with)
    });
    let (exception, ..) = split_outside(call?.1, &[",", ")"])?;
    (!exception.is_empty()).then(|| format!("to raise {exception}"))
}

/// pytest marks the exception's lines with `E`; a plain traceback ends with them.
fn last_exception(text: &str) -> Option<String> {
    let is_marked = |line: &&str| line.starts_with("E  ") || line.trim_end() == "E";
    // A tool that indents XML shifts these lines and squeezes their spaces.
    let restored = (text.contains("  > ") && text.contains("  E ") && !text.contains("\nE  "))
        .then(|| {
            let lines = text
                .lines()
                .filter_map(|line| line.trim_start().strip_prefix("E "));
            lines.collect::<Vec<_>>().join("\n")
        });
    if let Some(message) = restored.filter(|message| !message.is_empty()) {
        return Some(message);
    }
    if text.starts_with("E  ") || text.contains("\nE  ") {
        let mut lines: Vec<_> = text
            .lines()
            .rev()
            .skip_while(|line| !is_marked(line))
            .take_while(is_marked)
            .map(|line| &line[1..])
            .collect();
        lines.reverse();
        // A syntax error quotes its place before it names itself.
        let start = lines
            .iter()
            .position(|line| line.contains("SyntaxError: ") || line.contains("IndentationError: "));
        return Some(dedent(lines[start.unwrap_or(0)..].iter().copied()));
    }
    let (_, traceback) = text[find(text, "Traceback ")?..].rsplit_once(TRACEBACK)?;
    Some(
        traceback
            .lines()
            .skip_while(|line| line.starts_with([' ', '\t']))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    let source = message.statement.or_else(|| quoted_statement(message.raw));
    if let Some(assertion) = body
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("assert "))
    {
        let mut sides = rewritten_assert(assertion, body, source).asserted_by(source);
        let own_words = body
            .lines()
            .take_while(|line| !line.trim_start().starts_with("assert "));
        sides = sides.noting(&own_words.collect::<Vec<_>>().join("\n"));
        sides.notes.extend(origins(body, source));
        return Some(sides);
    }
    let is_python = message.is_native || message.raw.contains(".py");
    let may_be_unittest =
        is_python && message.exception == Some("AssertionError") && !body.starts_with("expected ");
    first_match(body, RULES).or_else(|| may_be_unittest.then(|| unittest(body, source))?)
}

/// pytest's `where 2 = Result(error="no branch").code`, if that says more than the source does.
fn origins(body: &str, source: Option<&str>) -> Vec<String> {
    let origins = body.lines().filter_map(|line| {
        let origin = line.trim_start().strip_prefix("+ ")?.trim_start();
        let origin = origin
            .strip_prefix("where ")
            .or_else(|| origin.strip_prefix("and "))?
            .trim_start();
        let (value, expression) = cut(origin, " = ")?;
        let expression = with_plain_functions(expression);
        // Python prints strings in single quotes, whatever the source has.
        let is_in_source =
            source.is_some_and(|source| source.replace('"', "'").contains(&expression));
        // These only say which function or object a name stands for.
        let is_name = value.starts_with('<') || expression.ends_with(&format!(".{value}"));
        (!is_in_source && !is_name).then(|| format!("where {value} = {expression}"))
    });
    origins.collect()
}

/// `<function copies at 0x7f3a>('Atlas')` as `copies('Atlas')`.
fn with_plain_functions(expression: &str) -> String {
    match capture(expression, "<function {e} at 0x{_}>{o}") {
        Some((name, rest)) => [name, rest].concat(),
        None => expression.into(),
    }
}

/// The failing line as pytest quotes it, which serves where the repository is not at hand.
fn quoted_statement(text: &str) -> Option<&str> {
    let lines = text.lines().rev().map(str::trim);
    lines
        .clone()
        .zip(lines.skip(1).chain([""]))
        .find_map(|(line, above)| {
            // A short traceback marks no line; it puts the statement below its frame.
            let is_below_frame = above.contains(".py:") && above.contains(": in ");
            line.strip_prefix("> ")
                .map(str::trim)
                .or(is_below_frame.then_some(line))
        })
}

fn rewritten_assert(assertion: &str, body: &str, source: Option<&str>) -> Sides {
    let Some((left, operator, right)) =
        split_outside(assertion, OPERATORS).filter(|_| !assertion.starts_with("not "))
    else {
        let (expected, value) = assertion
            .strip_prefix("not ")
            .map_or(("a true value", assertion), |value| {
                ("a false value", value)
            });
        return Sides::condition(expected, value);
    };
    let condition = source
        .and_then(|source| source.split_once("assert "))
        .map(|(_, rest)| {
            let condition = split_outside(rest, &[",", " #"])
                .map_or(rest, |(condition, ..)| condition)
                .trim();
            if split_outside(condition, &[operator]).is_some() {
                condition
            } else {
                unwrapped(condition, '(', ')')
            }
        });
    let sources = condition
        .and_then(|condition| split_outside(condition, &[operator]))
        .map(|(left, _, right)| (left, right));
    let is_cut = operator == " == " && [left, right].iter().any(|side| side.contains("..."));
    let whole = is_cut.then(|| differing_parts(body)).flatten();
    let (left, right) = whole
        .as_ref()
        .map_or((left, right), |(left, right)| (left, right));
    Operands {
        left,
        operator,
        right,
        sources,
    }
    .sides(LITERAL_WORDS)
}

/// pytest shortens long operands, and details the difference below. Returns left and right.
fn differing_parts(body: &str) -> Option<(String, String)> {
    let lines: Vec<_> = body
        .lines()
        .skip_while(|line| !line.trim_start().starts_with("assert "))
        .skip(1)
        .collect();
    let first_marked = lines
        .iter()
        .position(|line| line.starts_with("  - ") || line.starts_with("  + "));
    let full = lines
        .iter()
        .position(|line| line.trim_start().starts_with("Full diff:"))
        .map(|at| at + 1);
    // A diff of strings has no heading, only context lines before it.
    let of_strings = first_marked.map(|at| {
        at - lines[..at]
            .iter()
            .rev()
            .take_while(|line| line.starts_with("    "))
            .count()
    });
    let by_diff = || {
        diff::read(&lines[full.or(of_strings)?..], '-')
            .map(|sides| (sides.observed, sides.expected))
    };
    let by_items = || {
        let items = lines.iter().filter_map(|line| {
            split_outside(
                line.trim()
                    .split_once(" diff: ")
                    .map_or(line.trim(), |(_, rest)| rest),
                &[" != "],
            )
        });
        let (left, right): (Vec<_>, Vec<_>) = items.map(|(left, _, right)| (left, right)).unzip();
        (!left.is_empty()).then(|| (left.join(", "), right.join(", ")))
    };
    if body.contains("Full output truncated") {
        let (left, right) = by_items().or_else(by_diff)?;
        Some((format!("{left} …"), format!("{right} …")))
    } else {
        by_diff().or_else(by_items)
    }
}

fn unittest(body: &str, source: Option<&str>) -> Option<Sides> {
    let line = first_line(body);
    // The test's own message follows unittest's, on its first line or on its last.
    let own_words = match split_outside(line, &[" : "]) {
        Some((.., own_words)) => own_words,
        None => body
            .rsplit_once("\n : ")
            .map_or("", |(_, own_words)| own_words),
    };
    let line = split_outside(line, &[" : "]).map_or(line, |(stock, ..)| stock);
    let line = capture(line, "{_} differ: {o}").map_or(line, |(_, operands)| operands);
    let Some((left, operator, right)) = split_outside(line, &[" != ", " == "]) else {
        return Some(first_match(line, UNITTEST_RULES)?.noting(own_words));
    };
    let right = split_outside(right, &[" within "]).map_or(right, |(right, ..)| right);
    // Below a value that it shortened or that has several lines, unittest diffs the first against the second.
    let lines: Vec<_> = body
        .lines()
        .skip(1)
        .skip_while(|line| !line.starts_with(['-', '+', ' ']))
        .collect();
    let whole = (line.contains(" chars]") || line.contains("\\n"))
        .then(|| diff::read(&lines, '+'))
        .flatten();
    let (left, right) = whole
        .as_ref()
        .map_or((left, right), |sides| (&sides.observed, &sides.expected));
    // The message states what was found, which is the opposite of what was asserted.
    let asserted = if operator == " != " { "==" } else { "!=" };
    let operands = Operands {
        left,
        operator: asserted,
        right,
        sources: source.and_then(|source| arguments(source, "assert")),
    };
    Some(
        operands
            .sides(LITERAL_WORDS)
            .asserted_by(source)
            .noting(own_words),
    )
}
