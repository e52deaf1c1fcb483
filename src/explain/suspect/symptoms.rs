//! What a failure offers to go by: its stack, its message, its test's name and its test's code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{LineId, Program, WordId};
use super::words::{holds, name_parts};
use crate::explain::location::Spot;
use crate::grammar::definition::{is_word_part, words};
use crate::model::{Explanation, ID_SEPARATOR, Location};

/// How many lines above the statement that failed are taken to prepare it.
const PREPARING_LINES: usize = 5;
const PREPARING_LINE_WEIGHT: f32 = 0.8;
const EARLIER_LINE_WEIGHT: f32 = 0.5;
/// Of a test or a function, only so many lines on either side of a frame count.
const MAX_BODY_LINES: usize = 200;
/// A longer block is a body, and not the rest of one statement.
const MAX_STATEMENT_LINES: usize = 7;
/// The deepest frames tell enough.
const MAX_FRAMES: usize = 20;

/// The first failure of a cause.
pub struct Lead<'a> {
    pub id: &'a str,
    pub explanation: &'a Explanation,
    /// From the failing line up to the test.
    pub frames: Vec<Spot<'a>>,
}

/// How a line bears on a failure's stack, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InStack {
    /// It comes before the failing line in that line's function.
    Function,
    /// It also opens a block around that line.
    Block,
    Call,
    Failing,
}

pub struct Symptoms<'a> {
    /// The causes in one test share a weight of 1.
    pub weight: f32,
    /// The line that opens its test.
    pub test: Option<LineId>,
    /// The words of its test, each from 0 to 1 by how near the statement that failed it stands.
    pub uses: FxHashMap<WordId, f32>,
    /// The words that only one of its sides has, or those of its error.
    pub message: FxHashSet<WordId>,
    pub title: FxHashSet<String>,
    pub stack: FxHashMap<LineId, InStack>,
    /// The words of the product's function in which it fails, up to the line that fails.
    pub failing_code: FxHashSet<WordId>,
    /// Empty where it has no two sides.
    pub expected: &'a str,
    /// The observed value, or the error.
    pub observed: &'a str,
}

impl Symptoms<'_> {
    /// Whether it expected a term in vain, or its error names it.
    pub fn misses(&self, term: &str) -> bool {
        if self.expected.is_empty() {
            holds(self.observed, term)
        } else {
            holds(self.expected, term) && !holds(self.observed, term)
        }
    }

    /// Whether its error has a word as a name, and not as prose: `no attribute 'tax'`, `tax is not defined`.
    pub fn cites(&self, name: &str) -> bool {
        let is_cited = |(at, _)| {
            let (before, rest) = self.observed.split_at(at);
            let after = &rest[name.len()..];
            !before.ends_with(is_word_part)
                && (after.starts_with(['\'', '"', '`', '('])
                    || after.starts_with(" is not defined")
                    || after.starts_with(" is not a "))
        };
        self.expected.is_empty() && self.observed.match_indices(name).any(is_cited)
    }

    /// Whether it observed a term that it did not expect.
    pub fn found(&self, term: &str) -> bool {
        holds(self.observed, term) && !holds(self.expected, term)
    }
}

pub fn of<'a>(leads: &[Lead<'a>], program: &Program) -> Vec<Symptoms<'a>> {
    let mut all: Vec<_> = leads.iter().map(|lead| of_one(lead, program)).collect();
    let mut causes_in_test = FxHashMap::<LineId, f32>::default();
    for test in all.iter().filter_map(|symptoms| symptoms.test) {
        *causes_in_test.entry(test).or_default() += 1.0;
    }
    for symptoms in &mut all {
        if let Some(test) = symptoms.test {
            symptoms.weight /= causes_in_test[&test];
        }
    }
    all
}

fn of_one<'a>(lead: &Lead<'a>, program: &Program) -> Symptoms<'a> {
    let known_words = |text: &str| -> FxHashSet<WordId> {
        words(text).filter_map(|word| program.word(word)).collect()
    };
    let Explanation {
        expectation,
        observed,
        two_sided,
        ..
    } = lead.explanation;
    let expected = if *two_sided { &**expectation } else { "" };
    let name = lead.id.rsplit(ID_SEPARATOR).next().unwrap_or_default();
    let statement = in_stack(lead, program).or_else(|| declaration(lead, name, program));
    let mut uses = statement.map_or_else(FxHashMap::default, |line| uses(line, program));
    uses.extend(known_words(name).into_iter().map(|word| (word, 1.0)));
    let stack = stack(lead, program);
    let failing_lines = stack.iter().filter(|(_, role)| **role != InStack::Call);
    let failing_code = failing_lines.flat_map(|(line, _)| program.words_of(*line));
    Symptoms {
        failing_code: failing_code.copied().collect(),
        weight: 1.0,
        test: statement.and_then(|line| program.lines[line].routine),
        uses,
        message: &known_words(expected) ^ &known_words(observed),
        title: name_parts(lead.id).collect(),
        stack,
        expected,
        observed,
    }
}

/// The statement of the test that failed: the outermost frame in test code.
fn in_stack(lead: &Lead, program: &Program) -> Option<LineId> {
    line_of(lead.frames.iter().rfind(|spot| spot.is_test)?, program)
}

/// With no stack, the whole test stands for the statement.
fn declaration(lead: &Lead, name: &str, program: &Program) -> Option<LineId> {
    let line = match &lead.explanation.location {
        Some(Location {
            path,
            line: Some(number),
            ..
        }) => program.lines_in(path, *number, *number).next()?,
        _ => {
            let name = program.word(words(name).next()?)?;
            program
                .definitions
                .iter()
                .find(|test| test.name == name)?
                .line
        }
    };
    program.lines[line].is_test.then_some(line)
}

fn line_of(spot: &Spot, program: &Program) -> Option<LineId> {
    let number = spot.line?;
    program.lines_in(&spot.file.path(), number, number).next()
}

/// What follows the statement that failed did not matter.
fn uses(statement: LineId, program: &Program) -> FxHashMap<WordId, f32> {
    let test = program.lines[statement].routine;
    let start = test.unwrap_or(statement);
    let earlier = start.max(statement.saturating_sub(MAX_BODY_LINES))..statement;
    let earlier = earlier.filter(|line| program.lines[*line].routine == test);
    let mut uses = FxHashMap::default();
    for line in earlier.chain(program.block(statement).take(MAX_BODY_LINES)) {
        let nearness = match statement.saturating_sub(line) {
            0 => 1.0,
            1..=PREPARING_LINES => PREPARING_LINE_WEIGHT,
            _ => EARLIER_LINE_WEIGHT,
        };
        uses.extend(program.words_of(line).iter().map(|word| (*word, nearness)));
    }
    uses
}

fn stack(lead: &Lead, program: &Program) -> FxHashMap<LineId, InStack> {
    let mut stack = FxHashMap::default();
    let mut mark = |line, role: InStack| {
        let known = stack.entry(line).or_insert(role);
        *known = role.max(*known);
    };
    let frames = lead.frames.iter().enumerate().take(MAX_FRAMES);
    for (depth, spot) in frames.filter(|(_, spot)| !spot.is_test) {
        let Some(frame) = line_of(spot, program) else {
            continue;
        };
        let role = if depth == 0 {
            InStack::Failing
        } else {
            InStack::Call
        };
        mark(frame, role);
        if program.block(frame).nth(MAX_STATEMENT_LINES).is_none() && !opens_body(frame, program) {
            program.block(frame).for_each(|line| mark(line, role));
        }
        if let (InStack::Failing, Some(function)) = (role, program.lines[frame].definition) {
            let opening = program.definitions[function].line;
            for line in opening.max(frame.saturating_sub(MAX_BODY_LINES))..frame {
                mark(line, InStack::Function);
            }
            for line in program.enclosing(frame).take_while(|line| *line > opening) {
                mark(line, InStack::Block);
            }
        }
    }
    stack
}

fn opens_body(line: LineId, program: &Program) -> bool {
    program.lines[line].text.ends_with([':', '{'])
}
