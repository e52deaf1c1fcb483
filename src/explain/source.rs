//! A source file, by line: what a line says, and which blocks enclose it.
//!
//! Blocks are told by indentation alone, which holds for formatted code in any language.

use std::fmt::Write;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::ecosystems::code::{Code, Role};
use crate::ecosystems::{self, Ecosystem};
use crate::grammar::definition::defined_name;
use crate::grammar::nesting::Nesting;
use crate::repo::File;
use crate::text::{self, indent_of};

const CONTEXT_LINES: u32 = 2;
const MAX_STATEMENT_LINES: usize = 12;
/// A longer line is minified code. It is left out whole, since a cut could halve a secret.
const MAX_LINE_BYTES: usize = 4_000;
/// When this much source is held, it is all dropped.
const MAX_CACHED_BYTES: usize = 32 << 20;

/// Reads each file once, in whatever order and on whichever thread failures name it.
#[derive(Default)]
pub struct Sources(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    files: FxHashMap<usize, Option<Arc<Source>>>,
    bytes: usize,
}

impl Sources {
    /// `None` for a file that cannot be read.
    pub fn get(&self, file: &File) -> Option<Arc<Source>> {
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = cache().files.get(&file.id()) {
            return source.clone();
        }
        let source = file
            .read()
            .map(|text| Arc::new(Source::new(text, &file.path())));
        let mut cache = cache();
        if cache.bytes > MAX_CACHED_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += source.as_ref().map_or(0, |source| source.text.len());
        cache.files.insert(file.id(), source.clone());
        source
    }
}

pub struct Source {
    text: String,
    line_starts: Vec<usize>,
    ecosystem: Option<&'static Ecosystem>,
    syntax: &'static Code,
    roles: OnceLock<Vec<Role>>,
    /// For each line, the number of the line that opens its block; 0 at the top.
    parents: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(text: String, path: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self {
            line_starts: [0].into_iter().chain(after_breaks).collect(),
            text,
            ecosystem: ecosystems::of_file(path),
            syntax: ecosystems::code_of(path).unwrap_or(&Code::C_LIKE),
            roles: OnceLock::new(),
            parents: OnceLock::new(),
        }
    }

    pub fn line(&self, number: u32) -> Option<&str> {
        let index = number.checked_sub(1)? as usize;
        let start = *self.line_starts.get(index)?;
        let end = self
            .line_starts
            .get(index + 1)
            .copied()
            .unwrap_or(self.text.len());
        match end - start {
            0 => None,
            1..=MAX_LINE_BYTES => Some(self.text[start..end].trim_end()),
            _ => Some("…"),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..).map_while(|number| Some((number, self.line(number)?)))
    }

    pub fn role(&self, number: u32) -> Option<Role> {
        let roles = self.roles.get_or_init(|| {
            self.syntax
                .roles(self.lines().map(|(_, line)| line))
                .collect()
        });
        roles.get(number.checked_sub(1)? as usize).copied()
    }

    /// Whether a line lies in a module of tests, within the file that they test.
    pub fn is_inline_test(&self, number: u32) -> bool {
        self.syntax.inline_tests.is_some() && self.role(number) == Some(Role::Test)
    }

    /// A line of this language without its indentation, and without any comment at its end.
    pub fn uncommented<'t>(&self, line: &'t str) -> &'t str {
        let line = line.trim();
        let marks = self.syntax.line_comments.iter();
        let mut starts = marks
            .filter_map(|mark| text::cut(line, mark))
            .map(|(code, _)| code);
        starts
            .find(|code| code.is_empty() || code.ends_with(' '))
            .unwrap_or(line)
            .trim_end()
    }

    /// The lines around one, numbered, with a mark on that one.
    pub fn snippet(&self, number: u32) -> String {
        let numbers =
            number.saturating_sub(CONTEXT_LINES).max(1)..=number.saturating_add(CONTEXT_LINES);
        let is_spare = |(at, line): &(u32, &str)| line.is_empty() && *at != number;
        let mut lines: Vec<_> = numbers
            .filter_map(|at| Some((at, self.line(at)?)))
            .skip_while(is_spare)
            .collect();
        while lines.last().is_some_and(is_spare) {
            lines.pop();
        }
        let width = lines.last().map_or(1, |(at, _)| at.ilog10() as usize + 1);
        let code = text::dedent(lines.iter().map(|(_, line)| *line));
        let mut snippet = String::new();
        for ((at, _), code) in lines.iter().zip(code.split('\n')) {
            let mark = if *at == number { '>' } else { ' ' };
            let _ = writeln!(snippet, "{mark} {at:width$} │ {code}");
        }
        snippet
    }

    /// The line, and those after it until its brackets close.
    pub fn statement(&self, number: u32) -> String {
        let mut statement = String::new();
        let mut nesting = Nesting::default();
        for line in (number..)
            .take(MAX_STATEMENT_LINES)
            .map_while(|at| self.line(at))
        {
            statement.extend([line.trim(), " "]);
            nesting.feed(line);
            if nesting.is_closed() {
                break;
            }
        }
        statement.pop();
        statement
    }

    /// The lines that open the blocks around a line, the innermost first.
    pub fn enclosing(&self, number: u32) -> impl Iterator<Item = u32> {
        let parents = self.parents.get_or_init(|| self.find_parents());
        let parent = |number: &u32| {
            parents
                .get(*number as usize)
                .copied()
                .filter(|parent| *parent > 0)
        };
        std::iter::successors(parent(&number), parent)
    }

    /// The function or type that a line defines.
    pub fn defined_name(&self, number: u32) -> Option<&str> {
        defined_name(self.line(number)?, self.ecosystem?.definers)
    }

    /// Whether a line opens a function, with a name or as a callback.
    pub fn opens_function(&self, number: u32) -> bool {
        const CALLBACKS: &[&str] = &["=>", "function (", "function(", "func(", " do |"];
        let line = self.line(number).unwrap_or_default();
        self.defined_name(number).is_some()
            || line.ends_with(" do")
            || CALLBACKS.iter().any(|mark| line.contains(mark))
    }

    fn find_parents(&self) -> Vec<u32> {
        let mut parents = vec![0];
        // The lines whose blocks are open, with their indentation.
        let mut open = Vec::<(u32, usize)>::new();
        for (number, line) in self.lines() {
            let code = self.uncommented(line);
            let indent = indent_of(line);
            // These go on with a line above that is indented as they are.
            let continues = code == "{" || code == "where" || code.starts_with(')');
            let is_closed =
                |(_, outer): &mut (u32, usize)| *outer > indent || (*outer == indent && !continues);
            if !code.is_empty() {
                while open.pop_if(is_closed).is_some() {}
            }
            parents.push(open.last().map_or(0, |(number, _)| *number));
            if !code.is_empty() && !continues {
                open.push((number, indent));
            }
        }
        parents
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn blocks_are_told_by_indentation() {
        let text = "class Cart:\n    def total(\n        self,\n    ):\n        a = 1\n\n# why\n        return a\n    def add(self):\n        pass\n";
        let source = Source::new(text.into(), "a.py");
        assert_eq!(source.enclosing(8).collect::<Vec<_>>(), [2, 1]);
        assert_eq!(source.defined_name(2), Some("total"));
    }
}
