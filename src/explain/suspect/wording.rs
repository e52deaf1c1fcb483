//! What is shown of a suspect: why it is one, and its hunk.

use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::program::{DefinitionId, WordId};
use super::signals::Signals;
use super::symptoms::{InStack, Symptoms};
use super::ties::Kind;
use crate::model::{DiffLine, Hunk, LineKind};
use crate::secrets::Secrets;
use crate::text::shorten;

const HUNK_CONTEXT_LINES: usize = 3;
const MAX_HUNK_LINES: usize = 20;
const MAX_HUNK_LINE_BYTES: usize = 160;

/// Words the reasons for one suspect.
pub struct Reasons<'a> {
    signals: &'a Signals<'a>,
    definition: Option<DefinitionId>,
    /// The names from which that definition can be reached.
    ways: FxHashMap<WordId, f32>,
}

impl<'a> Reasons<'a> {
    pub fn new(candidate: &Candidate, signals: &'a Signals<'a>) -> Self {
        let definition = signals.program.lines[candidate.line].definition;
        Self {
            signals,
            definition,
            ways: definition
                .map(|id| signals.calls.ways_to(id))
                .unwrap_or_default(),
        }
    }

    /// `kind` is of a tie that this failure has.
    pub fn of(&self, kind: Kind, failure: &Symptoms) -> String {
        let program = self.signals.program;
        let text = |word: WordId| program.words[word].text;
        let name = self.definition.map_or("", |id| program.name_of(id));
        match kind {
            Kind::Stack(line) => match failure.stack[&line] {
                InStack::Failing => "changes the line that fails".into(),
                InStack::Call => "changes a call on the way to the line that fails".into(),
                InStack::Block => {
                    "changes the start of a block that holds the line that fails".into()
                }
                InStack::Function => format!("changes `{name}`, in which the test fails"),
            },
            Kind::FailingCode(word) if text(word) == name => {
                format!("changes `{name}`, a name in the function that fails")
            }
            Kind::FailingCode(word) => format!(
                "changes a line with `{}`, which the function that fails has too",
                text(word)
            ),
            Kind::Reached(_) => match self.entry(failure).map(text) {
                Some(entry) if entry == name && self.has_namesake() => {
                    format!("changes `{name}`, a name that this test uses")
                }
                Some(entry) if entry == name => format!("changes `{name}`, which this test uses"),
                Some(entry) => {
                    format!("changes `{name}`, which this test may reach through `{entry}`")
                }
                None => format!("changes `{name}`, which this test may reach"),
            },
            Kind::Title(word, _) if text(word) == name => {
                format!("changes `{name}`, which shares a word with this test's name")
            }
            Kind::Title(word, _) => {
                format!(
                    "changes code at `{}`, which shares a word with this test's name",
                    text(word)
                )
            }
            Kind::Test(word) => {
                format!("changes code at `{}`, which this test has too", text(word))
            }
            Kind::Message(word) => format!(
                "changes a line with `{}`, which the failure names",
                text(word)
            ),
            Kind::Unbound(name) => format!("removes `{name}`, which the failure names"),
            Kind::Missed(term) if failure.expected.is_empty() => {
                format!("removes `{term}`, which the failure names")
            }
            Kind::Missed(term) => format!("removes `{term}`, which the test expects"),
            Kind::Removed(word) => format!("removes `{}`, which this test uses", text(word)),
            Kind::Brought(term) if failure.expected.is_empty() => {
                format!("brings `{term}`, which the failure names")
            }
            Kind::Brought(term) => format!("brings `{term}`, which the test observed"),
        }
    }

    fn has_namesake(&self) -> bool {
        let program = self.signals.program;
        self.definition
            .is_some_and(|id| program.words[program.definitions[id].name].definitions > 1)
    }

    /// The name in the test's own code by which it gets to the suspect most directly.
    fn entry(&self, failure: &Symptoms) -> Option<WordId> {
        let program = self.signals.program;
        let own_name = failure
            .test
            .and_then(|test| program.defined_at(test))
            .map(|test| test.name);
        let ways = failure
            .uses
            .iter()
            .filter(|(word, _)| Some(**word) != own_name)
            .filter_map(|(word, nearness)| Some((nearness * self.ways.get(word)?, *word)));
        let (_, entry) = ways.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Some(entry)
    }
}

/// A reason quotes words of the source, and one could be part of a secret that only a longer text shows.
pub struct Quotable {
    raw: String,
    /// `None` where it holds no secret.
    blanked: Option<String>,
}

impl Quotable {
    pub fn new(raw: String, secrets: &Secrets) -> Self {
        let blanked = secrets.scrubbed(&raw);
        Self {
            blanked: (blanked != raw).then(|| blanked.into()),
            raw,
        }
    }

    pub fn safe(&self, reason: String) -> String {
        let mut quoted = reason.split('`').skip(1).step_by(2);
        let is_secret = |term| {
            let blanked = self.blanked.as_ref();
            blanked.is_some_and(|blanked| self.raw.contains(term) && !blanked.contains(term))
        };
        if quoted.any(is_secret) {
            "changes code that shares a value with this failure".into()
        } else {
            reason
        }
    }
}

/// The change at a line, and the lines around it. The whole hunk is blanked before any of it is cut.
pub fn excerpt(hunk: &Hunk, first_line: u32, secrets: &Secrets) -> String {
    let hunk = Hunk {
        text: secrets.scrubbed(&hunk.text).into(),
        ..hunk.clone()
    };
    let is_edit = |line: DiffLine| line.kind != LineKind::Context && line.new_number >= first_line;
    let start = hunk
        .lines()
        .position(is_edit)
        .unwrap_or(0)
        .saturating_sub(HUNK_CONTEXT_LINES);
    let mut lines: Vec<_> = hunk
        .text
        .lines()
        .skip(start)
        .map(|line| shorten(line, MAX_HUNK_LINE_BYTES))
        .collect();
    if lines.len() > MAX_HUNK_LINES {
        lines.truncate(MAX_HUNK_LINES);
        lines.push(" …".into());
    }
    lines.join("\n")
}
