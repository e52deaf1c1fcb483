//! The two sides of a Python assertion.

use super::difference::differing_parts;
use super::rules::{RULES, UNITTEST_RULES};
use crate::grammar::definition::is_word_part;
use crate::grammar::nesting::{Nesting, split_outside, unwrapped};
use crate::grammar::operands::{Operands, arguments};
use crate::grammar::{Message, Sides, capture, diff, first_match};
use crate::text::{cut, first_line};

const OPERATORS: &[&str] = &[
    " == ", " != ", " not in ", " in ", " is not ", " is ", " <= ", " >= ", " < ", " > ",
];

const LITERAL_WORDS: &[&str] = &[
    "True", "False", "None", "approx", "pytest", "Decimal", "int",
];

pub fn sides(message: &Message) -> Option<Sides> {
    let body = message.body;
    let source = message.statement.or_else(|| quoted_statement(message.raw));
    // `assert False, "why"` compares nothing.
    if source.is_some_and(|source| {
        source.starts_with("assert False,") || source.starts_with("assert 0,")
    }) {
        return None;
    }
    if let Some(assertion) = body
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("assert "))
    {
        let mut sides = rewritten_assert(assertion, message, source).asserted_by(source);
        let own_words = body
            .lines()
            .take_while(|line| !line.trim_start().starts_with("assert "));
        sides = sides.noting(&own_words.collect::<Vec<_>>().join("\n"));
        sides.notes.extend(origins(body, source));
        return Some(sides);
    }
    if body.is_empty() {
        return helper_assert(source?, message.raw).or_else(|| plain_assert(message.raw));
    }
    let is_python = message.is_native || message.raw.contains(".py");
    let may_be_unittest =
        is_python && message.exception == Some("AssertionError") && !body.starts_with("expected ");
    match first_match(body, RULES) {
        None if may_be_unittest => unittest(body, source),
        sides => sides,
    }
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

fn rewritten_assert(assertion: &str, message: &Message, source: Option<&str>) -> Sides {
    if let Some(value) = assertion.strip_prefix("not ") {
        return Sides::condition("a false value", value);
    }
    let operands = split_outside(assertion, OPERATORS).or_else(|| of_shortened(assertion, source));
    let Some((left, operator, right)) = operands else {
        return Sides::condition("a true value", assertion);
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
    let parts = if is_cut {
        differing_parts(message.body)
    } else {
        None
    };
    let (left, right) = parts
        .as_ref()
        .map_or((left, right), |parts| (&parts.left, &parts.right));
    let operands = Operands {
        left,
        operator,
        right,
        sources,
    };
    let mut sides = operands.sides(&[LITERAL_WORDS, &row_operands(sources, message.raw)].concat());
    let index = parts.and_then(|parts| parts.index);
    sides
        .notes
        .extend(index.map(|index| format!("These are the items at index {index}.")));
    sides
}

/// Shortening a value can take one quote or bracket of a pair, so that the operator seems to be inside it.
fn of_shortened<'a>(
    assertion: &'a str,
    source: Option<&str>,
) -> Option<(&'a str, &'static str, &'a str)> {
    let in_source = source.and_then(|source| split_outside(source, OPERATORS));
    let operator = in_source.map_or(" == ", |(_, operator, _)| operator);
    let (left, right) = assertion.split_once(operator)?;
    (left.contains("...") && !right.contains(operator)).then_some((left, operator, right))
}

/// The operands that are just a column of the test's `parametrize` table, and so as good as literals.
fn row_operands<'a>(sources: Option<(&'a str, &'a str)>, text: &str) -> Vec<&'a str> {
    let is_column = |name: &&str| {
        let tables = text.split("parametrize(").skip(1);
        let mut headings = tables.filter_map(|table| split_outside(table, &[","]));
        headings.any(|(heading, ..)| {
            heading
                .split(|c| !is_word_part(c))
                .any(|column| column == *name)
        })
    };
    let names = sources
        .into_iter()
        .flat_map(|(left, right)| [left.trim(), right.trim()]);
    names
        .filter(|name| name.chars().all(is_word_part))
        .filter(is_column)
        .collect()
}

/// pytest does not rewrite a helper's `assert expected == result`, but it prints the helper's arguments.
fn helper_assert(source: &str, text: &str) -> Option<Sides> {
    let (left_name, operator, right_name) =
        split_outside(source.strip_prefix("assert ")?, OPERATORS)?;
    let (_, last_frame) = text.rsplit_once("_ _ _")?;
    let arguments = last_frame.split_once("\n\n")?.1.split("\n\n").next()?;
    let value = |name: &str| {
        arguments.lines().find_map(|mut rest| {
            loop {
                let (argument, _, after) = split_outside(rest, &[", "]).unwrap_or((rest, "", ""));
                match argument.split_once(" = ")? {
                    (own, value) if own == name => return Some(value),
                    _ => rest = after,
                }
            }
        })
    };
    let operands = Operands {
        left: value(left_name)?,
        operator,
        right: value(right_name)?,
        sources: Some((left_name, right_name)),
    };
    Some(operands.sides(LITERAL_WORDS).asserted_by(Some(source)))
}

/// Outside tests, pytest prints no values. The condition is then all that there is to say.
fn plain_assert(text: &str) -> Option<Sides> {
    let condition = quoted_statement(text)?.strip_prefix("assert ")?;
    let condition = split_outside(condition, &[" #"]).map_or(condition, |(code, ..)| code.trim());
    let mut nesting = Nesting::default();
    nesting.feed(condition);
    let is_whole = nesting.is_closed() && !condition.ends_with('\\');
    (is_whole && !matches!(condition, "False" | "0"))
        .then(|| Sides::condition(format!("{condition} to hold"), "False"))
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
    let whole = if line.contains(" chars]") || line.contains("\\n") {
        diff::read(&lines, '+')
    } else {
        None
    };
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
