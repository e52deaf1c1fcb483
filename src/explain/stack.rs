//! The places that a failure's text names, in the syntax of any language.

use crate::ecosystems::{self, looks_like_test};
use crate::grammar::Frame;
use crate::grammar::frame::{bare, place};
use crate::{paths, text};

const CAUSED_BY: &str = "\nCaused by: ";

/// The frames of a failure, the deepest first.
pub fn frames(text: &str, follows_causes: bool) -> impl Iterator<Item = Frame<'_>> {
    let traced = ecosystems::ALL
        .iter()
        .flat_map(move |ecosystem| (ecosystem.trace)(text));
    // Splitting is slow, and most texts have no cause.
    let has_cause = follows_causes && text.contains(CAUSED_BY);
    let sections = text.rsplitn(if has_cause { usize::MAX } else { 1 }, CAUSED_BY);
    traced.chain(sections.flat_map(text::lines).filter_map(frame))
}

fn frame(line: &str) -> Option<Frame<'_>> {
    let line = line.trim();
    // Every syntax has a number, and most lines of a message have none.
    if !line.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mut ecosystems = ecosystems::ALL.iter();
    ecosystems
        .find_map(|ecosystem| (ecosystem.frame)(line))
        .or_else(|| bare(line))
}

/// Places that are named in passing, which count only where no frame is in the repository.
pub fn mentioned(text: &str) -> impl Iterator<Item = Frame<'_>> {
    text.lines()
        .filter(|line| !line.trim_start().starts_with("at "))
        .flat_map(|line| line.split([' ', '\t', '(', ')', '[', ']', '"', '\'', ',']))
        .filter(|word| word.contains('.'))
        .filter_map(|word| place(word.trim_end_matches(['.', ':'])).or_else(|| test_file(word)))
}

/// A runner may name the file of a test that timed out, with no line.
fn test_file(word: &str) -> Option<Frame<'_>> {
    let path = paths::normalise(word);
    let is_source = ecosystems::of_file(&path).is_some();
    (is_source && paths::is_absolute(&path) && looks_like_test(&path))
        .then_some(Frame { path, line: None })
}

/// Whether a line belongs to the stack rather than to the message.
pub fn is_stack(line: &str) -> bool {
    let line = line.trim_start();
    let is_call = |call: &str| {
        memchr::memchr3(b'(', b':', b'<', call.as_bytes()).is_some() && !call.starts_with("index ")
    };
    line.strip_prefix("at ").is_some_and(is_call)
        || ecosystems::ALL
            .iter()
            .any(|ecosystem| (ecosystem.is_stack)(line))
        || bare(line).is_some()
}
