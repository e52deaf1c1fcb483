//! A source file as the suspect is sought in it: which lines are code, and what they define.

use std::sync::Arc;

use crate::ecosystems::code::Role;
use crate::ecosystems::looks_like_test;
use crate::explain::source::Source;

pub struct Code {
    pub path: String,
    pub source: Arc<Source>,
    is_test_file: bool,
}

impl Code {
    pub fn new(path: String, source: Arc<Source>) -> Self {
        Self {
            is_test_file: looks_like_test(&path),
            path,
            source,
        }
    }

    pub fn is_test(&self, number: u32) -> bool {
        self.is_test_file || self.source.is_inline_test(number)
    }

    /// The code in a line that stands, or stood, at this number.
    pub fn without_comment<'t>(&self, number: u32, line: &'t str) -> &'t str {
        let source = &self.source;
        let has_text = || {
            source
                .line(number)
                .is_some_and(|now| !source.uncommented(now).is_empty())
        };
        let is_in_block_comment = source.role(number) == Some(Role::Prose) && has_text();
        if is_in_block_comment {
            ""
        } else {
            source.uncommented(line)
        }
    }

    pub fn line(&self, number: u32) -> &str {
        self.without_comment(number, self.source.line(number).unwrap_or_default())
    }

    /// Those that hold code, each with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        let lines = self.source.lines();
        lines
            .map(|(number, line)| (number, self.without_comment(number, line)))
            .filter(|(_, code)| !code.is_empty())
    }
}
