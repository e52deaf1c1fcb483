//! A runner's own diff. Runners disagree on which side `-` is, so only its legend decides.

use super::sides::Sides;
use crate::text::indent_of;

const EXPECTED: &[&str] = &["expected", "want", "wanted", "snapshot", "exp"];
const OBSERVED: &[&str] = &["received", "actual", "got", "have", "found"];

/// The sign of lines that the runner left out.
const SKIPPED: char = '.';

pub fn sides(text: &str) -> Option<Sides> {
    // go-cmp pads with no-break spaces at random, to keep people from parsing it.
    let text = text.replace('\u{A0}', " ");
    let lines: Vec<_> = text.lines().collect();
    (0..lines.len()).find_map(|at| {
        let (length, expected_sign) = legend(&lines[at..])?;
        // Mocha adds its own diff to Node's.
        let end = (at + length..lines.len())
            .find(|next| legend(&lines[*next..]).is_some())
            .unwrap_or(lines.len());
        // Bun puts the legend below the diff.
        read(&lines[at + length..end], expected_sign)
            .or_else(|| read(lines.get(1..at)?, expected_sign))
    })
}

/// Whether a line is part of a diff or of its legend.
pub fn is_part(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['+', '-', '?', '^', '|', '↑', '↓', '<', '>', '\\']) || line.starts_with("@@")
}

/// How many lines the legend takes, and the sign of the expected side.
fn legend(lines: &[&str]) -> Option<(usize, char)> {
    let sign_of = |line: &str, words: &[&str]| {
        line.match_indices(['+', '-']).find_map(|(at, sign)| {
            let word = line[at + 1..]
                .trim_start()
                .split(|c: char| !c.is_alphabetic())
                .next()?;
            words
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
                .then(|| sign.chars().next())
                .flatten()
        })
    };
    // Lines of the diff itself may open with these words too, but in lower case or with more after them.
    let is_caption = |line: &&str| {
        let line = line.trim_start();
        let word = line.trim_matches(|c: char| !c.is_alphabetic());
        let is_file_header = line.starts_with("--- ") || line.starts_with("+++ ");
        is_file_header
            || (line.starts_with(['+', '-'])
                && word.starts_with(char::is_uppercase)
                && !word.contains(' '))
    };
    let two_lines = lines
        .get(..2)
        .filter(|pair| pair.iter().all(is_caption))
        .map(|pair| pair.join(" "));
    [(1, Some(lines[0])), (2, two_lines.as_deref())]
        .into_iter()
        .find_map(|(length, legend)| {
            let expected = sign_of(legend?, EXPECTED)?;
            let observed = sign_of(legend?, OBSERVED)?;
            (expected != observed).then_some((length, expected))
        })
}

/// Rebuilds both sides from marked lines.
pub fn read(lines: &[&str], expected_sign: char) -> Option<Sides> {
    let is_marked = |line: &&&str| line.trim_start().starts_with(['+', '-']);
    let column = lines
        .iter()
        .filter(is_marked)
        .map(|line| indent_of(line))
        .min()?;
    let mut marked = Vec::new();
    for line in lines.iter().skip_while(|line| line.trim().is_empty()) {
        let trimmed = line.trim();
        let is_guide =
            trimmed.starts_with("@@") || trimmed.starts_with("\\ No newline") || trimmed == "^";
        match line.get(column..).unwrap_or_default().chars().next() {
            _ if is_guide => {}
            Some('?') => {}
            _ if trimmed == "..." => marked.push((SKIPPED, "")),
            _ if trimmed.is_empty() => marked.push((' ', "")),
            Some(sign @ ('+' | '-' | ' ' | '\t')) if indent_of(line) >= column => {
                marked.push((sign, &line[column + 1..]))
            }
            _ => break,
        }
    }
    let shared_indent = marked
        .iter()
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(_, text)| indent_of(text))
        .min()?;
    let without = |other: char| {
        let lines =
            marked
                .iter()
                .filter(|(sign, _)| *sign != other)
                .map(|(sign, text)| match *sign {
                    SKIPPED => "…",
                    _ => text.get(shared_indent..).unwrap_or_default(),
                });
        lines
            .collect::<Vec<_>>()
            .join("\n")
            .trim_matches('\n')
            .to_owned()
    };
    let observed_sign = if expected_sign == '-' { '+' } else { '-' };
    Some(Sides::values(
        without(observed_sign),
        without(expected_sign),
    ))
    .filter(|sides| sides.expected != sides.observed)
}
