//! One `ok` or `not ok` line, and the diagnostics below it.

use crate::model::{Case, Detail, Outcome};
use crate::readers::lines::split;
use crate::readers::number;
use crate::text::{dedent, indent_of};

const FRAME: &str = "    at ";

pub struct Point {
    pub case: Case,
    /// node:test lists a `describe` as a point too.
    pub is_suite: bool,
    /// tape puts no dash before a name, and names the test in a comment above its assertions.
    pub has_dash: bool,
    has_yaml: bool,
}

impl Point {
    /// `text` is what follows `ok`, such as ` 2 - adds # SKIP no database`.
    pub fn new(is_ok: bool, text: &str) -> Self {
        let text = text
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let text = text.trim_start();
        let after_dash = text.strip_prefix('-');
        let (name, directive) = split_directive(after_dash.unwrap_or(text), is_ok);
        let outcome = if is_ok { Outcome::Pass } else { Outcome::Fail };
        let mut case = Case::new(unescaped(name.trim()), outcome);
        match directive {
            Some((Directive::Skip, words)) => {
                case.outcome = Outcome::Skip;
                case.detail_mut().message = words.into();
            }
            Some((Directive::Timeout, words)) if !is_ok => case.detail_mut().message = words.into(),
            _ => {}
        }
        Self {
            case,
            is_suite: false,
            has_dash: after_dash.is_some(),
            has_yaml: false,
        }
    }

    /// Producers that write no YAML explain a failure in comments.
    pub fn read_comment(&mut self, comment: &str) {
        if self.case.failed() && !self.has_yaml {
            self.case.detail_mut().text.extend([comment, "\n"]);
        }
    }

    /// Reads the top-level keys of a diagnostic block. Nested values stay text.
    pub fn read_yaml(&mut self, lines: &[&str]) {
        self.has_yaml = true;
        let indent = lines.first().map_or(0, |line| indent_of(line));
        let mut diagnosis = Diagnosis::default();
        for lines in lines.chunk_by(|_, next| indent_of(next) > indent) {
            let Some((key, inline)) = split(lines[0].trim_ascii(), b':') else {
                continue;
            };
            let value = Value {
                inline: inline.trim_ascii(),
                block: &lines[1..],
            };
            match key {
                "duration_ms" => {
                    self.case.seconds = value.inline.parse().ok().and_then(number::from_millis);
                }
                "type" => self.is_suite = value.text() == "suite",
                _ if self.case.failed() => diagnosis.add(key, &value),
                _ => {}
            }
        }
        if self.case.failed() {
            diagnosis.detail.sides = diagnosis.sides();
            // tape's `t.fail(error)` and `t.ifError(error)` make the error the point's name.
            let is_named_by_error = matches!(diagnosis.operator.as_str(), "fail" | "error");
            if is_named_by_error && diagnosis.detail.message.is_empty() {
                diagnosis.detail.message = self.case.name.to_string();
            }
            self.case.detail = Some(Box::new(diagnosis.detail));
        }
    }
}

enum Directive {
    /// `SKIP` or `TODO`.
    Skip,
    /// node-tap's `time=12ms`.
    Time,
    /// Bats' `timeout after 5s`.
    Timeout,
}

/// A name, and any directive after it with its words.
fn split_directive(text: &str, is_ok: bool) -> (&str, Option<(Directive, &str)>) {
    for (at, _) in text.match_indices('#') {
        let name = &text[..at];
        let words = text[at + 1..].trim();
        // In `Reader#skip_blank` and `\# SKIP`, the sign is part of the name.
        let stands_apart = name.is_empty() || name.ends_with(char::is_whitespace);
        // Bats escapes no name, and its own skips are all `ok`. Runners that skip a failed test
        // write the word in capitals.
        let is_bats_name = !is_ok && words.starts_with("skip");
        if stands_apart
            && !is_bats_name
            && let Some(directive) = directive(words)
        {
            return (name, Some((directive, words)));
        }
    }
    (text, None)
}

fn directive(words: &str) -> Option<Directive> {
    let first = words
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    let skips = ["skip", "skipped", "skipping", "todo"];
    if skips.iter().any(|known| first.eq_ignore_ascii_case(known)) {
        Some(Directive::Skip)
    } else if words.starts_with("time=") {
        Some(Directive::Time)
    } else if words.starts_with("timeout after ") {
        Some(Directive::Timeout)
    } else {
        None
    }
}

fn unescaped(name: &str) -> Box<str> {
    if name.contains('\\') {
        name.replace("\\#", "#").replace("\\\\", "\\").into()
    } else {
        name.into()
    }
}

/// A YAML value: on its key's line, or on the lines below.
struct Value<'a> {
    inline: &'a str,
    block: &'a [&'a str],
}

impl Value<'_> {
    /// As written, with any quotes, which tell a string from a number.
    fn literal(&self) -> String {
        if self.block.is_empty() {
            self.inline.into()
        } else {
            dedent(self.block.iter().copied())
        }
    }

    fn text(&self) -> String {
        let inside = |quote: char| self.inline.strip_prefix(quote)?.strip_suffix(quote);
        match inside('\'').or_else(|| inside('"')) {
            Some(unquoted) if self.block.is_empty() => unquoted.into(),
            _ => self.literal(),
        }
    }

    /// As the frames of a JavaScript stack.
    fn frames(&self) -> String {
        let frame = |line: &str| format!("{FRAME}{}\n", line.trim().trim_start_matches("at "));
        self.text().lines().map(frame).collect()
    }
}

#[derive(Default)]
struct Diagnosis {
    detail: Detail,
    expected: Option<String>,
    actual: Option<String>,
    operator: String,
}

impl Diagnosis {
    /// tape gives `expected` whatever it compared, and only its operator says how.
    fn sides(&self) -> Option<(String, String)> {
        const NOTHING: &str = "undefined";
        let expected = self.expected.as_deref()?;
        let mut actual = self.actual.as_deref()?;
        let expected = match (self.operator.as_str(), expected) {
            ("throws", NOTHING) if actual == NOTHING => "to throw".into(),
            ("throws" | "error", NOTHING) => "no error".into(),
            ("throws", _) => format!("to throw {expected}"),
            ("match", _) => format!("to match {expected}"),
            ("doesNotMatch", _) => format!("not to match {expected}"),
            (operator, _) if operator.starts_with("not") && operator.ends_with("Equal") => {
                format!("not {expected}")
            }
            _ => expected.into(),
        };
        if self.operator == "throws" && actual == NOTHING {
            actual = "nothing was thrown";
        }
        Some((expected, actual.into()))
    }

    fn add(&mut self, key: &str, value: &Value) {
        let detail = &mut self.detail;
        match key {
            "error" | "message" if detail.message.is_empty() => detail.message = value.text(),
            "name" => detail.kind = value.text(),
            "expected" | "wanted" => self.expected = Some(value.literal()),
            "actual" | "found" | "got" => self.actual = Some(value.literal()),
            "operator" => self.operator = value.text(),
            "diff" => detail.text.insert_str(0, &(value.literal() + "\n")),
            // Where the test is declared matters only if the stack tells nothing, so it comes last.
            "location" | "at" => detail.text.push_str(&value.frames()),
            "stack" => {
                let first_frame = detail.text.find(FRAME).unwrap_or(detail.text.len());
                detail.text.insert_str(first_frame, &value.frames());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_is_a_whole_word_after_a_sign_that_stands_apart() {
        let points = [
            (" 1 - a # SKIP why", "a", Outcome::Skip),
            (" 1 # todo", "", Outcome::Skip),
            (" 1 a #Skipped: why", "a", Outcome::Skip),
            (" 1 a # time=3ms", "a", Outcome::Fail),
            (" 1 a # timeout after 1s", "a", Outcome::Fail),
            (
                " 2 Reader#skip drops lines",
                "Reader#skip drops lines",
                Outcome::Fail,
            ),
            (" 2 Reader #skip_blank", "Reader #skip_blank", Outcome::Fail),
            (" 2 reads # skip lines", "reads # skip lines", Outcome::Fail),
            (" 2 lists # todos", "lists # todos", Outcome::Fail),
            (r" 2 - a \# SKIP", "a # SKIP", Outcome::Fail),
        ];
        for (text, name, outcome) in points {
            let case = Point::new(false, text).case;
            assert_eq!((&*case.name, case.outcome), (name, outcome), "{text}");
        }
    }
}
