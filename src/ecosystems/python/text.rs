//! The parts of a Python failure's text: its traceback, its chain of exceptions, and its message.

use crate::grammar::frame::leading_number;
use crate::grammar::nesting::split_outside;
use crate::grammar::{Frame, Unwrapped};
use crate::text::{cut, dedent, find, first_line, indent_of};

pub const TRACEBACK: &str = "Traceback (most recent call last):\n";

/// What stands between two exceptions, after `raise ... from` and after a plain `raise`.
const DIRECT_CAUSE: &str = "\nThe above exception was the direct cause of the following exception:";

const DURING_HANDLING: &str =
    "\nDuring handling of the above exception, another exception occurred:";

/// A traceback has its deepest frame last.
pub fn trace(text: &str) -> Vec<Frame<'_>> {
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

pub fn is_doctest(text: &str) -> bool {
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

pub fn unwrap(text: &str) -> Option<Unwrapped> {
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
pub fn root_cause(text: &str) -> Option<String> {
    find(text, DIRECT_CAUSE)?;
    let chain = text.rsplit(DURING_HANDLING).next()?;
    last_exception(chain.split_once(DIRECT_CAUSE)?.0)
}

/// pytest quotes the test down to the failing line, and so any `with pytest.raises(...)` around that.
pub fn expected_exception(text: &str) -> Option<String> {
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
        if line.starts_with("with ") {
            return None;
        }
        openings.iter().find_map(|opening| cut(line, opening))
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
