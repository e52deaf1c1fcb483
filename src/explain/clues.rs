//! What a report knows of a failure beyond its two sides: often the very line that gives the reason.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::diagnosis::Diagnosis;
use super::failure_text::{prose, says_nothing, without_wrapping};
use super::stack;
use crate::ecosystems;
use crate::grammar::{Sides, diff, labelled};
use crate::model::Clues;
use crate::text::{self, dedent, first_line, one_line, shorten};

const MAX_NOTES: usize = 3;
const MAX_LATER_FAILURES: usize = 5;
const MAX_LINE_BYTES: usize = 300;
const MAX_EXCERPT_LINES: usize = 15;
/// Output this short is shown whole. Of a longer one, only this many telling lines are.
const MAX_OUTPUT_LINES: usize = 8;
/// How logs and programs say that something went wrong.
const TELLING_WORDS: &[&str] = &[
    "ERROR",
    "Error",
    "error",
    "Exception",
    "WARN",
    "Warn",
    "warn",
    "FATAL",
    "fatal",
    "SEVERE",
    "CRITICAL",
    "panic",
    "failed",
    "Failed",
];

/// All but the diff and the attachments. `headline` is what the fields show of the message.
pub fn of(diagnosis: &Diagnosis, headline: &str) -> Clues {
    let message = &diagnosis.text.thrown.text;
    let mut notes: Vec<&str> = diagnosis.text.notes.iter().map(String::as_str).collect();
    let mut is_all_shown = true;
    let caused_by;
    if let Some(sides) = &diagnosis.sides {
        notes.extend(sides.notes.iter().map(String::as_str));
    }
    match (&diagnosis.sides, &diagnosis.root) {
        (Some(sides), _) if diagnosis.is_assertion => {
            let unused = unused_lines(diagnosis, sides);
            is_all_shown = unused.len() <= MAX_NOTES;
            if is_all_shown {
                notes.extend(unused);
            }
        }
        (_, Some(_)) if !diagnosis.is_assertion => {}
        _ => {
            is_all_shown = !message.contains('\n') && message.len() <= headline.len()
                || one_line(message).len() <= headline.len()
        }
    }
    if diagnosis.is_assertion
        && let Some(root) = &diagnosis.root
    {
        caused_by = format!("caused by {}", first_line(&root.text));
        notes.push(&caused_by);
    }
    let mut excerpt = (!is_all_shown).then(|| as_block(message.lines().take(MAX_EXCERPT_LINES)));
    if diagnosis.text.is_from_output {
        let lines: Vec<_> = diagnosis.detail.output.trim_end().lines().collect();
        excerpt = Some(as_block(
            lines[lines.len().saturating_sub(MAX_EXCERPT_LINES)..]
                .iter()
                .copied(),
        ));
    }
    Clues {
        notes: notes
            .into_iter()
            .filter(|note| !note.is_empty() && *note != message)
            .take(MAX_NOTES)
            .map(as_line)
            .collect(),
        excerpt,
        later: later(diagnosis),
        output: output(diagnosis),
        ..Clues::default()
    }
}

/// The lines of an assertion's message that are no part of either side, nor the runner's stock phrases.
fn unused_lines<'a>(diagnosis: &'a Diagnosis, sides: &Sides) -> Vec<&'a str> {
    let body = diagnosis.text.thrown.body();
    let is_used = |line: &str| {
        let bare = line.trim_matches(['<', '>', ',', '.', ';']);
        let holds = |side: &str| line.contains(side.rsplit(' ').next().unwrap_or(side));
        sides.expected.contains(bare)
            || sides.observed.contains(bare)
            || (holds(&sides.expected) && holds(&sides.observed))
            || sides
                .assertion
                .as_ref()
                .is_some_and(|assertion| assertion.contains(bare))
            || sides
                .notes
                .iter()
                .any(|note| note.contains(line) || line.contains(note))
    };
    // The sides came from it, though the rule may have reworded them.
    let is_one_sentence = !body.contains('\n') && diagnosis.detail.sides.is_none();
    if is_one_sentence {
        return Vec::new();
    }
    let lines = body.lines().map(str::trim).enumerate();
    // What follows a diff's first mark is the diff, or comments on it.
    let lines = lines
        .take_while(|(nth, line)| !diff::is_part(line) || (*nth == 0 && !line.starts_with("--- ")));
    let lines = lines
        .filter(|(nth, _)| *nth > 0 || sides.pattern.is_none())
        .map(|(_, line)| line);
    let mut unused: Vec<_> = lines
        .filter(|line| line.contains(char::is_alphabetic) && !is_used(line))
        .filter(|line| !labelled::is_side(line) && !is_stock(diagnosis, line))
        .take(MAX_NOTES + 1)
        .collect();
    // A label alone, such as `Caught error:`, says nothing.
    if unused.len() <= MAX_NOTES {
        unused.pop_if(|line| line.ends_with(':') && !body.starts_with(*line));
    }
    unused
}

fn is_stock(diagnosis: &Diagnosis, line: &str) -> bool {
    let mut phrases =
        ecosystems::candidates(diagnosis.ecosystem).flat_map(|ecosystem| ecosystem.stock_phrases);
    phrases.any(|phrase| line.starts_with(phrase))
}

fn later(diagnosis: &Diagnosis) -> Vec<String> {
    let in_text = diagnosis.text.later.iter().map(|text| prose(text));
    let apart = diagnosis.detail.later.iter().map(|later| {
        let body = without_wrapping(&later.text).message;
        if says_nothing(&body) {
            prose(&later.message)
        } else {
            body
        }
    });
    let mut later: Vec<_> = in_text
        .chain(apart)
        .take(MAX_LATER_FAILURES)
        .map(|text| as_line(&text))
        .collect();
    let more = diagnosis.text.later.len() + diagnosis.detail.later.len() - later.len();
    later.retain(|line| !line.is_empty());
    if more > 0 {
        later.push(format!("… and {} more", text::grouped(more)));
    }
    later
}

fn output(diagnosis: &Diagnosis) -> Option<String> {
    let detail = diagnosis.detail;
    if diagnosis.text.is_from_output {
        return None;
    }
    let is_news = |line: &&str| {
        let line = line.trim();
        let is_banner = line.starts_with("-----") && line.ends_with("-----");
        let is_status = line.ends_with(" ... FAILED");
        line.contains(char::is_alphanumeric)
            && !is_banner
            && !is_stock(diagnosis, line)
            && !stack::is_stack(line)
            && !is_status
            && !text::contains(&detail.text, line)
    };
    static TELLING: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let quick_to_build = Some(AhoCorasickKind::ContiguousNFA);
        AhoCorasick::builder()
            .kind(quick_to_build)
            .build(TELLING_WORDS)
            .ok()
    });
    let is_telling = |line: &&str| TELLING.as_ref().is_some_and(|words| words.is_match(line));
    let lines = detail.output.lines().rev();
    let mut shown: Vec<_> = lines
        .clone()
        .filter(is_news)
        .take(MAX_OUTPUT_LINES + 1)
        .collect();
    if shown.len() > MAX_OUTPUT_LINES {
        shown = lines
            .filter(is_telling)
            .filter(is_news)
            .take(MAX_OUTPUT_LINES)
            .collect();
    }
    (!shown.is_empty()).then(|| as_block(shown.into_iter().rev()))
}

fn as_line(text: &str) -> String {
    shorten(
        &one_line(text::head(text, 2 * MAX_LINE_BYTES)),
        MAX_LINE_BYTES,
    )
    .into()
}

fn as_block<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines
        .map(|line| shorten(line.trim_end(), MAX_LINE_BYTES))
        .collect();
    dedent(lines.iter().map(|line| &**line))
        .trim_matches('\n')
        .into()
}
