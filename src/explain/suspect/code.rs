//! A source file as the suspect is sought in it: which lines are code, and what each belongs to.

use std::sync::Arc;

use super::words::words;
use crate::ecosystems::code::Role;
use crate::explain::source::Source;
use crate::text::cut;

pub struct Code {
    pub source: Arc<Source>,
}

impl Code {
    /// The code in a line that stands, or stood, at this number.
    pub fn without_comment<'t>(&self, number: u32, line: &'t str) -> &'t str {
        let source = &self.source;
        let has_text = source
            .line(number)
            .is_some_and(|now| !source.uncommented(now).is_empty());
        let is_in_block_comment = has_text && source.role(number) == Some(Role::Prose);
        if is_in_block_comment {
            ""
        } else {
            source.uncommented(line)
        }
    }

    pub fn line(&self, number: u32) -> &str {
        self.without_comment(number, self.source.line(number).unwrap_or_default())
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.source.lines().map(|(number, _)| self.line(number))
    }

    /// The definitions that a line opens or lies in, the innermost first: each name, and its first line.
    pub fn definitions_at(&self, number: u32) -> Vec<(&str, u32)> {
        let openings = || [number].into_iter().chain(self.source.enclosing(number));
        let is_code = |opening: &u32| !self.line(*opening).is_empty();
        let named = |opening| Some((self.source.defined_name(opening)?, opening));
        let definitions: Vec<_> = openings().filter(is_code).filter_map(named).collect();
        if !definitions.is_empty() {
            return definitions;
        }
        // Outside any function, a constant or a table is known by what it is assigned to.
        let assigned = |opening| {
            let (target, _) = cut(self.line(opening), " = ")?;
            Some((words(target.split(':').next()?).last()?, opening))
        };
        Vec::from_iter(openings().filter_map(assigned).last())
    }
}
