//! A failing test's source: whether a line exists, and what it says.

use std::fmt::Write;

use crate::grammar::nesting::Nesting;
use crate::repo::File;
use crate::text;

const CONTEXT_LINES: u32 = 2;

/// The last file read: failures come suite by suite.
#[derive(Default)]
pub struct SourceCache {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

impl SourceCache {
    /// False for a file that cannot be read.
    pub fn load(&mut self, file: &File) -> bool {
        let path = file.path();
        if path != self.path {
            let text = file.read();
            self.line_starts = text
                .iter()
                .flat_map(|text| {
                    [0].into_iter()
                        .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
                })
                .collect();
            (self.path, self.text) = (path, text.unwrap_or_default());
        }
        !self.line_starts.is_empty()
    }

    pub fn line(&self, number: u32) -> Option<&str> {
        self.text[*self.line_starts.get(number.checked_sub(1)? as usize)?..]
            .lines()
            .next()
    }

    pub fn snippet(&self, number: u32) -> String {
        let numbers =
            number.saturating_sub(CONTEXT_LINES).max(1)..=number.saturating_add(CONTEXT_LINES);
        let mut lines: Vec<_> = numbers
            .filter_map(|n| Some((n, self.line(n)?.trim_end())))
            .skip_while(|(n, line)| line.is_empty() && *n != number)
            .collect();
        while lines
            .pop_if(|(n, line)| line.is_empty() && *n != number)
            .is_some()
        {}
        let width = lines.last().map_or(1, |(n, _)| n.to_string().len());
        let code = text::dedent(lines.iter().map(|(_, line)| *line));
        let mut snippet = String::new();
        for ((n, _), code) in lines.iter().zip(code.split('\n')) {
            let _ = writeln!(
                snippet,
                "{} {n:width$} │ {code}",
                if *n == number { '>' } else { ' ' }
            );
        }
        snippet
    }

    /// The line, and those after it until its brackets close.
    pub fn statement(&self, number: u32) -> String {
        let (mut statement, mut nesting) = (String::new(), Nesting::default());
        for line in (number..).take(12).map_while(|n| self.line(n)) {
            statement.extend([text::head(line.trim(), 2_000), " "]);
            nesting.feed(line);
            if nesting.is_closed() {
                break;
            }
        }
        statement.trim_end().into()
    }
}
