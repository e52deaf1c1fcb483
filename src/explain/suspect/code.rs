//! A source file as the suspect is sought in it: which lines are code, and what each belongs to.

use std::sync::Arc;

use super::words::words;
use crate::explain::source::Source;
use crate::text::cut;

/// What opens and closes a comment or a docstring of several lines.
const PROSE_MARKS: &[(&str, &str)] = &[("\"\"\"", "\"\"\""), ("r\"\"\"", "\"\"\""), ("/*", "*/")];

pub struct Code {
    pub source: Arc<Source>,
    /// By line number: whether the line is a comment, or lies inside one.
    is_prose: Vec<bool>,
}

impl Code {
    pub fn new(source: Arc<Source>) -> Self {
        let mut is_prose = vec![false];
        let mut closing = None;
        for (_, line) in source.lines() {
            let mut rest = line.trim_start();
            if closing.is_none()
                && let Some((open, close)) = PROSE_MARKS.iter().find(|(open, _)| rest.starts_with(open))
                // Alone on a line, three quotes more often close a string than open a docstring.
                && (rest.len() > open.len() || open != close || opens_docstring(&source, is_prose.len()))
            {
                rest = &rest[open.len()..];
                closing = Some(*close);
            }
            is_prose.push(closing.is_some());
            closing = closing.filter(|close| !rest.contains(close));
        }
        Self { source, is_prose }
    }

    /// The code in a line that stands, or stood, at this number.
    pub fn without_comment<'t>(&self, number: u32, line: &'t str) -> &'t str {
        let comment = self
            .source
            .ecosystem
            .map_or("//", |ecosystem| ecosystem.comment);
        let line = line.trim();
        if line.starts_with(comment) || self.is_prose.get(number as usize) == Some(&true) {
            return "";
        }
        match cut(line, comment) {
            Some((code, _)) if code.ends_with(' ') => code,
            _ => line,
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

fn opens_docstring(source: &Source, number: usize) -> bool {
    source
        .line(number as u32 - 1)
        .is_none_or(|above| above.ends_with(':'))
}
