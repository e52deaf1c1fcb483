//! One `ok` or `not ok` line, and the diagnostics below it.

use crate::model::{Case, Detail, Outcome};
use crate::readers::number;
use crate::text::{dedent, indent_of};

pub struct Point {
    pub case: Case,
    /// node:test lists a `describe` as a point too.
    pub is_suite: bool,
    /// tape puts no dash before a name, and names the test in a comment above its assertions.
    pub has_dash: bool,
    has_yaml: bool,
}

impl Point {
    pub fn new(ok: bool, text: &str) -> Self {
        let text = text
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .trim_start();
        let has_dash = text.starts_with('-');
        let text = &text[has_dash.into()..];
        let opens_directive = |(at, _): &(usize, &str)| {
            let word = crate::text::head(text[at + 1..].trim_start(), 4);
            let is_escaped =
                (text[..*at].len() - text[..*at].trim_end_matches('\\').len()) % 2 == 1;
            !is_escaped
                && ["skip", "todo", "time"]
                    .iter()
                    .any(|known| word.eq_ignore_ascii_case(known))
        };
        let (name, directive) = match text.match_indices('#').find(opens_directive) {
            Some((at, _)) => (&text[..at], text[at + 1..].trim()),
            None => (text, ""),
        };
        let name = if name.contains('\\') {
            name.replace("\\#", "#").replace("\\\\", "\\")
        } else {
            name.into()
        };
        let mut case = Case::new(name.trim(), if ok { Outcome::Pass } else { Outcome::Fail });
        if !directive.is_empty() && !directive.to_ascii_lowercase().starts_with("time") {
            case.outcome = Outcome::Skip;
            case.detail_mut().message = directive.into();
        }
        Self {
            case,
            is_suite: false,
            has_dash,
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
        let (mut detail, mut sides) = (Detail::default(), (None, None));
        for block in lines.chunk_by(|_, next| indent_of(next) > indent) {
            let Some((key, inline)) = block[0].trim().split_once(':') else {
                continue;
            };
            let inline = inline.trim();
            let value = || match block {
                [_] => inline.into(),
                _ => dedent(block[1..].iter().copied()),
            };
            let text = || {
                if block.len() == 1 {
                    unquoted(inline).into()
                } else {
                    value()
                }
            };
            match key {
                "duration_ms" => {
                    self.case.seconds = number::seconds(inline).map(|millis| millis / 1000.0)
                }
                "type" => self.is_suite = unquoted(inline) == "suite",
                _ if !self.case.failed() => {}
                "error" | "message" if detail.message.is_empty() => detail.message = text(),
                "name" => detail.kind = text(),
                "expected" | "wanted" => sides.0 = Some(value()),
                "actual" | "found" | "got" => sides.1 = Some(value()),
                "diff" => detail.text.insert_str(0, &format!("{}\n", value())),
                "stack" | "location" | "at" => {
                    let frames: String = text()
                        .lines()
                        .map(|frame| format!("    at {}\n", frame.trim().trim_start_matches("at ")))
                        .collect();
                    // Where the test is declared matters only if the stack tells nothing.
                    let at = if key == "stack" {
                        detail.text.find("    at ")
                    } else {
                        None
                    };
                    detail
                        .text
                        .insert_str(at.unwrap_or(detail.text.len()), &frames);
                }
                _ => {}
            }
        }
        if self.case.failed() {
            self.case.detail = Some(Box::new(Detail {
                sides: sides.0.zip(sides.1),
                ..detail
            }));
        }
    }
}

fn unquoted(scalar: &str) -> &str {
    let inside = |quote: char| scalar.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(scalar)
}
