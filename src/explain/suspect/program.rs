//! The code that was read, as tables of lines, words and definitions that refer to each other by index.
//!
//! Nothing is parsed. Blocks are told by indentation, and a name stands for every definition that
//! has it, which serves in any language.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use crate::grammar::definition::{assigned_name, defines_type, receiver, words};
use crate::paths;

pub type LineId = usize;
pub type WordId = usize;
pub type DefinitionId = usize;

/// A word that the product has on more lines than this says less of any one of them.
const RARE_LINES: f32 = 3.0;
/// How fast it loses weight.
const RARITY_EXPONENT: f32 = 0.35;

#[derive(Default)]
pub struct Program<'a> {
    pub lines: Vec<Line<'a>>,
    pub words: Vec<Word<'a>>,
    pub definitions: Vec<Definition>,
    word_ids: FxHashMap<&'a str, WordId>,
    /// The words of all lines, end to end.
    tokens: Vec<WordId>,
    /// The lines of each file, by its path.
    files: FxHashMap<&'a str, Range<LineId>>,
}

/// A line that holds code.
pub struct Line<'a> {
    pub text: &'a str,
    pub number: u32,
    pub is_test: bool,
    /// The line that opens its block.
    pub parent: Option<LineId>,
    /// The innermost that it opens or lies in.
    pub definition: Option<DefinitionId>,
    /// In test code, the line that opens its test or its helper.
    pub routine: Option<LineId>,
    tokens: Range<usize>,
}

#[derive(Default)]
pub struct Word<'a> {
    pub text: &'a str,
    pub product_lines: u32,
    /// Whether any line has it other than to define it.
    pub is_used: bool,
    /// How many definitions have it for their name.
    pub definitions: u32,
    /// So that a line counts once.
    last_line: Option<LineId>,
}

/// A function, a type, or a value outside any function.
pub struct Definition {
    pub name: WordId,
    pub line: LineId,
    pub is_type: bool,
    /// The type that it is a member of.
    pub owner: Option<WordId>,
    /// The function that it is local to.
    pub host: Option<DefinitionId>,
}

impl Word<'_> {
    /// From 0 to 1.
    pub fn rarity(&self) -> f32 {
        let lines = (self.product_lines as f32).max(RARE_LINES);
        (RARE_LINES / lines).powf(RARITY_EXPONENT)
    }
}

impl<'a> Program<'a> {
    pub fn new(files: &'a [Code]) -> Self {
        let mut program = Self::default();
        for code in files {
            let start = program.lines.len();
            for (number, text) in code.lines() {
                program.add_line(code, start, number, text);
            }
            program.files.insert(&code.path, start..program.lines.len());
        }
        program
    }

    pub fn word(&self, text: &str) -> Option<WordId> {
        self.word_ids.get(text).copied()
    }

    pub fn words_of(&self, line: LineId) -> &[WordId] {
        &self.tokens[self.lines[line].tokens.clone()]
    }

    /// The lines of a file whose numbers lie from `first` to `last`.
    pub fn lines_in(&self, path: &str, first: u32, last: u32) -> Range<LineId> {
        let file = self.files.get(path).cloned().unwrap_or_default();
        let lines = &self.lines[file.clone()];
        let start = lines.partition_point(|line| line.number < first);
        let end = lines.partition_point(|line| line.number <= last);
        file.start + start..file.start + end
    }

    /// The lines that open the blocks around a line, the innermost first.
    pub fn enclosing(&self, line: LineId) -> impl Iterator<Item = LineId> {
        std::iter::successors(self.lines[line].parent, |line| self.lines[*line].parent)
    }

    /// A line, and those in the block that it opens.
    pub fn block(&self, opening: LineId) -> impl Iterator<Item = LineId> {
        let is_inside = move |line: &LineId| self.lines[*line].parent >= Some(opening);
        let inside = (opening + 1..self.lines.len()).take_while(is_inside);
        std::iter::once(opening).chain(inside)
    }

    /// The definition that a line opens.
    pub fn defined_at(&self, line: LineId) -> Option<&Definition> {
        let definition = &self.definitions[self.lines[line].definition?];
        (definition.line == line).then_some(definition)
    }

    pub fn name_of(&self, definition: DefinitionId) -> &'a str {
        self.words[self.definitions[definition].name].text
    }

    /// The words of each test, in the order of the lines that open them. A helper is no test: something calls it.
    pub fn tests(&self) -> Vec<(LineId, FxHashSet<WordId>)> {
        let mut tests = FxHashMap::<LineId, FxHashSet<WordId>>::default();
        for (id, line) in self.lines.iter().enumerate() {
            let Some(routine) = line.routine else {
                continue;
            };
            let definition = self.defined_at(routine);
            if !definition.is_some_and(|definition| self.words[definition.name].is_used) {
                tests.entry(routine).or_default().extend(self.words_of(id));
            }
        }
        let mut tests = Vec::from_iter(tests);
        tests.sort_unstable_by_key(|(routine, _)| *routine);
        tests
    }

    fn intern(&mut self, text: &'a str) -> WordId {
        *self.word_ids.entry(text).or_insert_with(|| {
            self.words.push(Word {
                text,
                ..Word::default()
            });
            self.words.len() - 1
        })
    }

    fn add_line(&mut self, code: &'a Code, file_start: LineId, number: u32, text: &'a str) {
        let id = self.lines.len();
        let parent = code.source.enclosing(number).find_map(|opening| {
            let earlier = &self.lines[file_start..];
            let at = earlier.binary_search_by_key(&opening, |line| line.number);
            Some(file_start + at.ok()?)
        });
        let outer = parent.and_then(|parent| self.lines[parent].definition);
        let own = self.add_definition(code, number, text, outer);
        let is_test = code.is_test(number);
        let tokens = self.add_words(text, is_test, own);
        self.lines.push(Line {
            text,
            number,
            is_test,
            parent,
            definition: own.or(outer),
            routine: parent.and_then(|parent| self.lines[parent].routine),
            tokens,
        });
        if !is_test {
            return;
        }
        let opens_routine = match own {
            Some(own) => !self.definitions[own].is_type && self.lines[id].routine.is_none(),
            // `it("adds", () => {`
            None => text.contains(['"', '\'', '`']) && code.source.opens_function(number),
        };
        if opens_routine {
            let start = self.start_of_decorators(file_start, id);
            for line in &mut self.lines[start..] {
                line.routine = Some(id);
            }
        }
    }

    /// A test's decorators hold its rows.
    fn start_of_decorators(&self, file_start: LineId, opening: LineId) -> LineId {
        let parent = self.lines[opening].parent;
        let above = (file_start..opening)
            .rev()
            .take_while(|line| Some(*line) != parent && self.lines[*line].routine.is_none());
        above
            .filter(|line| self.lines[*line].parent == parent)
            .take_while(|line| self.lines[*line].text.starts_with('@'))
            .last()
            .unwrap_or(opening)
    }

    fn add_words(
        &mut self,
        text: &'a str,
        is_test: bool,
        own: Option<DefinitionId>,
    ) -> Range<usize> {
        let start = self.tokens.len();
        let defined = own.map(|own| self.definitions[own].name);
        for word in words(text) {
            let id = self.intern(word);
            let line = Some(self.lines.len());
            if self.words[id].last_line != line {
                self.words[id].last_line = line;
                self.tokens.push(id);
                self.words[id].product_lines += u32::from(!is_test);
                self.words[id].is_used |= Some(id) != defined;
            }
        }
        start..self.tokens.len()
    }

    fn add_definition(
        &mut self,
        code: &'a Code,
        number: u32,
        text: &'a str,
        outer: Option<DefinitionId>,
    ) -> Option<DefinitionId> {
        let host = outer.filter(|outer| !self.definitions[*outer].is_type);
        // Many tests are callbacks, which have no name.
        let is_in_function = || {
            let mut openings = code.source.enclosing(number);
            host.is_some() || (code.is_test(number) && openings.next().is_some())
        };
        let name = match code.source.defined_name(number) {
            // What a module exports as a whole goes by the module's name.
            Some("exports") => words(paths::split(&code.path).1).next()?,
            Some(name) => name,
            None if is_in_function() => return None,
            None => assigned_name(text)?,
        };
        let name = self.intern(name);
        let owner = match outer {
            Some(outer) if host.is_none() => Some(self.definitions[outer].name),
            Some(outer) => self.definitions[outer].owner,
            None => receiver(text).map(|receiver| self.intern(receiver)),
        };
        self.words[name].definitions += 1;
        self.definitions.push(Definition {
            name,
            line: self.lines.len(),
            is_type: defines_type(text),
            owner,
            host,
        });
        Some(self.definitions.len() - 1)
    }
}
