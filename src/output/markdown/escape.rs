//! Keeps foreign text text: it opens no tag, link, cell or fence, and mentions nobody.

use crate::text::{self, inert, one_line};

/// For a line of prose, a heading or a table cell.
///
/// Forges look for mentions and references after parsing, so no escape stops those. Only a code span does.
pub fn prose(raw: &str) -> String {
    let clean = text::clean(raw);
    let mut escaped = String::with_capacity(clean.len() + 8);
    for word in clean.split_whitespace() {
        let is_first = escaped.is_empty();
        if !is_first {
            escaped.push(' ');
        }
        if would_link(word) {
            escaped.push_str(&cell(word));
        } else {
            push_escaped(word, is_first, &mut escaped);
        }
    }
    escaped
}

/// The bytes that are neither letters nor digits, each with its place.
fn signs(bytes: &[u8]) -> impl Iterator<Item = (usize, &u8)> {
    bytes
        .iter()
        .enumerate()
        .filter(|(_, byte)| !byte.is_ascii_alphanumeric())
}

fn would_link(word: &str) -> bool {
    let bytes = word.as_bytes();
    signs(bytes).any(|(at, byte)| {
        let before = &bytes[..at];
        let rest = &bytes[at + 1..];
        let next = rest.first().copied().unwrap_or(b' ');
        let follows = |start: &[u8]| {
            before.len() >= start.len() && before[at - start.len()..].eq_ignore_ascii_case(start)
        };
        match byte {
            b'@' | b'$' | b'~' => true,
            b'#' | b'!' | b'&' => next.is_ascii_digit(),
            b'%' => next.is_ascii_alphanumeric() || next == b'"',
            b'.' => follows(b"www"),
            b'-' => follows(b"gh") && next.is_ascii_digit(),
            b':' => next == b'/' || closes_emoji(rest),
            _ => false,
        }
    })
}

/// Whether what follows a colon is an emoji's name and another colon, as in `:tada:`.
fn closes_emoji(rest: &[u8]) -> bool {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_+-".contains(byte);
    let length = rest.iter().take_while(is_in_name).count();
    length > 0 && rest.get(length) == Some(&b':')
}

fn push_escaped(word: &str, opens_line: bool, escaped: &mut String) {
    let bytes = word.as_bytes();
    let is_alphanumeric = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let mut written = 0;
    for (at, byte) in signs(bytes) {
        let is_markup = match byte {
            b'\\' | b'`' | b'*' | b'[' | b']' | b'<' | b'>' | b'|' | b'&' | b'#' => true,
            b'_' => !(at > 0 && is_alphanumeric(at - 1) && is_alphanumeric(at + 1)),
            // These open a list, a heading's underline, a quick action or a workflow command.
            b'-' | b'+' | b'=' | b'/' | b':' => opens_line && at == 0,
            b'.' | b')' => {
                opens_line
                    && at > 0
                    && at + 1 == bytes.len()
                    && bytes[..at].iter().all(u8::is_ascii_digit)
            }
            _ => false,
        };
        if is_markup {
            escaped.extend([&word[written..at], "\\"]);
            written = at;
        }
    }
    escaped.push_str(&word[written..]);
}

/// A code span, outside tables.
pub fn code(raw: &str) -> String {
    let line = one_line(&text::clean(raw));
    if line.is_empty() {
        return line;
    }
    let ticks = "`".repeat(longest_ticks(&line) + 1);
    let padding = if line.starts_with('`') || line.ends_with('`') {
        " "
    } else {
        ""
    };
    [&ticks, padding, &inert(&line), padding, &ticks].concat()
}

/// A code span in a table, where a bare pipe would end the cell even so.
pub fn cell(raw: &str) -> String {
    raw.split('|').map(code).collect::<Vec<_>>().join("\\|")
}

/// For use within HTML, such as a `summary`. Prose too becomes code where a word of it would link.
pub fn html(raw: &str, as_code: bool) -> String {
    let line = one_line(&text::clean(raw));
    let escaped = quick_xml::escape::partial_escape(inert(&line));
    if as_code || line.split(' ').any(would_link) {
        format!("<code>{escaped}</code>")
    } else {
        escaped.into()
    }
}

/// A fenced block. No line starts with a slash, which GitLab would run even there.
pub fn fence(raw: &str, language: &str) -> String {
    let clean = text::clean(raw);
    let ticks = "`".repeat((longest_ticks(&clean) + 1).max(3));
    let indent = if clean.lines().any(|line| line.starts_with('/')) {
        " "
    } else {
        ""
    };
    let mut block = [&ticks, language, "\n"].concat();
    block.reserve(clean.len() + "\n".len() + ticks.len());
    for line in clean.lines() {
        block.extend([indent, &inert(line), "\n"]);
    }
    block + &ticks
}

fn longest_ticks(text: &str) -> usize {
    if text.contains('`') {
        text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
    } else {
        0
    }
}

/// A link's target.
pub fn url(raw: &str) -> String {
    const ENDS_LINK: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
        .add(b' ')
        .add(b'(')
        .add(b')')
        .add(b'<')
        .add(b'>')
        .add(b'"')
        .add(b'|')
        .add(b'\\')
        .add(b'`')
        .add(b'[');
    percent_encoding::utf8_percent_encode(raw, ENDS_LINK).to_string()
}
