//! The part of a long text that is worth keeping.
//!
//! Secrets are blanked later, and half a token no longer looks like one. Nor does a token whose
//! label is gone, as in `Bearer abc`. So an excerpt starts only where a line does, and ends only
//! between words. A long log becomes:
//!
//! ```text
//! …
//! ERROR could not save the order
//! Traceback (most recent call last):
//! …
//! its last lines
//! ```

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

const GAP: &str = "…\n";
/// Output up to this size is kept whole, and an excerpt is no longer.
pub const OUTPUT_BYTES: usize = 16 << 10;
const OUTPUT_END_BYTES: usize = 6 << 10;
const PASSAGE_BYTES: usize = 3 << 10;
/// The first passage, which is often the cause of the others, and the last two.
const MAX_PASSAGES: usize = 3;
const EXCEPTION_SIGNS: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception:",
    "Exception\n",
    "Exception\r",
    "Error:",
    "panic:",
    "panicked at",
    "FATAL",
];
/// Worth a passage only in a log that has no exception.
const ERROR_SIGNS: &[&str] = &["ERROR", "error:"];

/// The whole words within `limit` bytes of the start, with an ellipsis if that is not all.
pub fn start(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let within = &text.as_bytes()[..=limit];
    let end = within.iter().rposition(u8::is_ascii_whitespace);
    format!("{}…", text[..end.unwrap_or(0)].trim_end()).into()
}

/// The last whole lines within `limit` bytes, or the start of a last line that is longer.
pub fn end(text: &str, limit: usize) -> Cow<'_, str> {
    let text = text.trim_end();
    start(&text[start_of_end(text, limit)..], limit)
}

/// The start and the end of a text, in about `limit` bytes.
pub fn both_ends(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let half = limit / 2;
    let (first, last) = text.split_at(start_of_end(text, half));
    let ends = [start(first, half), start(last, half)];
    ends.join("\n").trim().to_owned().into()
}

/// What a test printed: its end, and the exceptions that it logged before that.
pub fn output(text: &str) -> Cow<'_, str> {
    static SIGNS: LazyLock<Vec<AhoCorasick>> = LazyLock::new(|| {
        let searchers = [EXCEPTION_SIGNS, ERROR_SIGNS].map(AhoCorasick::new);
        searchers.into_iter().flatten().collect()
    });
    let text = text.trim_end();
    if text.len() <= OUTPUT_BYTES {
        return text.into();
    }
    let (earlier, last) = text.split_at(start_of_end(text, OUTPUT_END_BYTES));
    let mut found = SIGNS.iter().map(|signs| passages(earlier, signs));
    let found = found.find(|passages| !passages.is_empty());

    let mut kept = String::new();
    let mut kept_until = 0;
    let ending = earlier.len()..earlier.len() + last.len();
    for passage in found.unwrap_or_default().into_iter().chain([ending]) {
        if passage.start > kept_until {
            kept.push_str(GAP);
        }
        kept_until = passage.end;
        let limit = if passage.start == earlier.len() {
            OUTPUT_END_BYTES
        } else {
            PASSAGE_BYTES
        };
        kept.extend([&start(text[passage].trim_end(), limit), "\n"]);
    }
    kept.pop();
    kept.into()
}

/// Stretches of whole lines, each from the line before a sign: loggers say there what was going on.
fn passages(text: &str, signs: &AhoCorasick) -> Vec<Range<usize>> {
    let mut passages = Vec::new();
    let mut searched = 0;
    while let Some(sign) = signs.find(&text[searched..]) {
        let sign = searched + sign.start();
        let own_line = start_of_line(text, sign);
        let line_before = start_of_line(text, own_line.saturating_sub(1));
        let is_short = own_line - line_before < PASSAGE_BYTES / 4;
        let from = searched.max(if is_short { line_before } else { own_line });
        searched = start_of_line(text, from + PASSAGE_BYTES).max(end_of_line(text, sign));
        if passages.len() == MAX_PASSAGES {
            passages.remove(1);
        }
        passages.push(from..searched);
    }
    passages
}

/// Where the last lines that fit in `limit` bytes start; failing that, the last line.
fn start_of_end(text: &str, limit: usize) -> usize {
    if text.len() <= limit {
        return 0;
    }
    let last_line = start_of_line(text, text.trim_end().len());
    let from = end_of_line(text, text.len() - limit - 1).min(last_line);
    // The lines of a private key are told only by the one that opens it.
    let kept = &text[from..];
    match kept.find("-----END ") {
        Some(at) if !kept[..at].contains("-----BEGIN ") && from < last_line => {
            start_of_line(text, from + at)
        }
        _ => from,
    }
}

fn start_of_line(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)
}

/// Just past the line break.
fn end_of_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_start_ends_between_words() {
        assert_eq!(start("token abcdef", 12), "token abcdef");
        assert_eq!(start("token abcdef more", 12), "token abcdef…");
        assert_eq!(start("token abcdef", 11), "token…");
        assert_eq!(start("abcdef", 5), "…");
    }

    #[test]
    fn an_end_never_parts_a_token_from_its_label() {
        assert_eq!(end("Bearer abc\nlast", 9), "last");
        assert_eq!(end("first\nsent Bearer abcdef", 12), "sent Bearer…");
    }

    #[test]
    fn an_end_does_not_start_inside_a_private_key() {
        let text = "-----BEGIN KEY-----\nAAAA\nBBBB\n-----END KEY-----\ndone";
        assert_eq!(end(text, 30), "-----END KEY-----\ndone");
    }

    #[test]
    fn output_keeps_an_exception_far_from_its_end() {
        let noise = "ERROR retrying\n".repeat(5_000);
        let log = format!("{noise}saving order 7\nKeyError: 'vat'\n{noise}done");
        let kept = output(&log);
        assert!(kept.starts_with("…\nsaving order 7\nKeyError: 'vat'\n"));
        assert!(kept.ends_with("\ndone"));
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(32))]

        #[test]
        fn any_excerpt_is_bounded_and_has_only_whole_words(
            runs in prop::collection::vec((prop::sample::select(vec!["café ", "Error: ", "café\n", "Error:\n"]), 1..2_000_usize), 1..20),
        ) {
            let text: String = runs.iter().map(|(word, times)| word.repeat(*times)).collect();
            for kept in [output(&text), end(&text, 100), both_ends(&text, 1_000)] {
                prop_assert!(kept.len() <= OUTPUT_BYTES);
                let mut words = kept.split_whitespace().map(|word| word.trim_end_matches('…'));
                prop_assert!(words.all(|word| ["café", "Error:", ""].contains(&word)));
            }
        }
    }
}
