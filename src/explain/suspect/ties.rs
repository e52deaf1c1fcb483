//! What can tie a line of code to a run's failures, and how much each kind of tie counts.

use super::program::{DefinitionId, LineId, WordId};
use super::symptoms::InStack;

// The most points that each kind of tie can give. A point makes a line e times as suspicious. They
// were fitted to bugs at known lines, by conditional logistic regression.
const LINE_IN_STACK: f32 = 4.1;
const BLOCK_OF_FAILING_LINE: f32 = 3.6;
const FUNCTION_OF_FAILING_LINE: f32 = 1.8;
pub const WORD_OF_FAILING_CODE: f32 = 1.7;
pub const NAMED_BY_FAILING_CODE: f32 = 1.5;
pub const REACHED: f32 = 4.8;
pub const CALLED_FROM_SUSPICIOUS_LINE: f32 = 1.7;
pub const WORD_OF_TITLE: f32 = 1.8;
pub const WORD_OF_TEST: f32 = 1.4;
pub const WORD_OF_MESSAGE: f32 = 1.2;
// These are of an edit, and no line alone has them. They are set by how seldom harmless edits do.
pub const UNBOUND_NAME: f32 = 8.0;
pub const REMOVED_VALUE: f32 = 6.0;
pub const REMOVED_TERM: f32 = 3.6;
pub const BROUGHT_STRING: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Tie<'a> {
    pub points: f32,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Stack(LineId),
    /// The function that fails has the word, at or before the line that fails.
    FailingCode(WordId),
    /// The failing tests may call this, and the passing ones less so.
    Reached(DefinitionId),
    /// The word has a part that the failing tests' names have too.
    Title(WordId, &'a str),
    /// The failing tests use the word.
    Test(WordId),
    /// Their messages turn on the word.
    Message(WordId),
    /// The edit takes away the definition of a name that their errors cite.
    Unbound(&'a str),
    /// It takes away a string that they expected, or that their errors have.
    Missed(&'a str),
    /// It takes away a word that the failing tests use.
    Removed(WordId),
    /// It brings a string that they observed.
    Brought(&'a str),
}

impl Tie<'_> {
    pub fn times(self, factor: f32) -> Self {
        Self {
            points: self.points * factor,
            ..self
        }
    }
}

pub fn of_stack(role: InStack) -> f32 {
    match role {
        InStack::Failing | InStack::Call => LINE_IN_STACK,
        InStack::Block => BLOCK_OF_FAILING_LINE,
        InStack::Function => FUNCTION_OF_FAILING_LINE,
    }
}

/// The one to give as the reason. What a stack or the edit itself shows tells a reader more than
/// what names suggest, and so counts twice.
pub fn most_telling<'a>(ties: &[Tie<'a>]) -> Option<Tie<'a>> {
    strongest(ties.iter().map(|tie| match tie.kind {
        Kind::Stack(_)
        | Kind::Unbound(_)
        | Kind::Missed(_)
        | Kind::Removed(_)
        | Kind::Brought(_) => tie.times(2.0),
        _ => *tie,
    }))
}

/// The first of those with the most points, if it has any.
pub fn strongest<'a>(ties: impl IntoIterator<Item = Tie<'a>>) -> Option<Tie<'a>> {
    let ties = ties.into_iter().filter(|tie| tie.points > 0.0);
    ties.reduce(|best, tie| if tie.points > best.points { tie } else { best })
}
