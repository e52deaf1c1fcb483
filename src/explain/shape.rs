//! Matches a message against the sentence that a runner builds it from.
//!
//! In a pattern, `{e}` is the expected side, `{o}` the observed one and `{_}` anything. A space
//! stands for any white space, and letter case is ignored. Unlike a regular expression, a pattern
//! costs nothing to compile, and prefers to end a side where its quotes and brackets are closed.

use super::sides::Sides;

/// A pattern, and the expected and observed sides in terms of its holes.
pub type Rule = (&'static str, &'static str, &'static str);

/// For a pattern whose holes are the two sides.
pub const fn both(pattern: &'static str) -> Rule {
    (pattern, "{e}", "{o}")
}

/// The sides by the first rule that fits the whole of `text`.
pub fn first_fit(text: &str, rules: &[Rule]) -> Option<Sides> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    rules.iter().find_map(|&(pattern, expected, observed)| {
        let (e, o) = holes(text, &lower, pattern)?;
        let fill = |template: &str| match (template.split_once("{e}"), template.split_once("{o}")) {
            (Some((before, after)), _) => [before, e, after].concat(),
            (_, Some((before, after))) => [before, o, after].concat(),
            _ => template.into(),
        };
        Some(Sides {
            is_equality: expected == "{e}",
            ..Sides::new(fill(expected), fill(observed))
        })
    })
}

/// What `{e}` and `{o}` hold, if the pattern fits.
pub fn capture<'a>(text: &'a str, pattern: &str) -> Option<(&'a str, &'a str)> {
    let text = text.trim();
    holes(text, &text.to_ascii_lowercase(), pattern)
}

fn holes<'a>(text: &'a str, lower: &str, pattern: &str) -> Option<(&'a str, &'a str)> {
    let mut parts = pattern.split('{').peekable();
    let mut at = literal_end(lower, 0, parts.next()?)?;
    let (mut expected, mut observed) = ("", "");
    while let Some(part) = parts.next() {
        let (hole, literal) = part.split_once('}')?;
        let is_last = parts.peek().is_none();
        let (start, end) = if literal.is_empty() {
            (text.len(), text.len())
        } else {
            find_literal(lower, at, literal, is_last, hole != "_")?
        };
        match hole {
            "e" => expected = text[at..start].trim(),
            "o" => observed = text[at..start].trim(),
            _ => {}
        }
        at = end;
    }
    (at == text.len()).then_some((expected, observed))
}

/// Start and end of the literal's first fitting place at or after `from`.
fn find_literal(
    text: &str,
    from: usize,
    literal: &str,
    must_end_text: bool,
    prefers_closed: bool,
) -> Option<(usize, usize)> {
    let (mut nesting, mut scanned, mut first) = (Nesting::default(), from, None);
    let word = literal.split(' ').find(|word| !word.is_empty())?;
    let starts =
        memchr::memchr_iter(word.as_bytes()[0], &text.as_bytes()[from..]).map(|at| from + at);
    for found in starts.filter(|at| text[*at..].starts_with(word)) {
        let start = if literal.starts_with(' ') {
            from + text[from..found].trim_end().len()
        } else {
            found
        };
        let Some(end) =
            literal_end(text, start, literal).filter(|end| !must_end_text || *end == text.len())
        else {
            continue;
        };
        nesting.feed(text.get(scanned..start).unwrap_or_default());
        scanned = scanned.max(start);
        if nesting.is_closed() || !prefers_closed {
            return Some((start, end));
        }
        first.get_or_insert((start, end));
    }
    first
}

fn literal_end(text: &str, mut at: usize, literal: &str) -> Option<usize> {
    for (nth, word) in literal.split(' ').enumerate() {
        if nth > 0 {
            let space = text[at..].len() - text[at..].trim_start().len();
            at += Some(space).filter(|space| *space > 0)?;
        }
        at += text[at..].starts_with(word).then_some(word.len())?;
    }
    Some(at)
}

/// Follows quotes and brackets through a printed value.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    quote: Option<u8>,
    previous: u8,
}

impl Nesting {
    pub fn feed(&mut self, text: &str) {
        for byte in text.bytes() {
            let is_escaped = self.previous == b'\\';
            match (self.quote, byte) {
                (Some(quote), _) if byte == quote && !is_escaped => self.quote = None,
                (Some(_), _) => {}
                // An apostrophe within a word opens nothing, unless the word is Python's `b`.
                (None, b'\'') if self.previous.is_ascii_alphanumeric() && self.previous != b'b' => {
                }
                (None, b'"' | b'\'') => self.quote = Some(byte),
                (None, b'(' | b'[' | b'{') => self.depth += 1,
                (None, b')' | b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.previous = if is_escaped { 0 } else { byte };
        }
    }

    pub fn is_closed(&self) -> bool {
        self.depth == 0 && self.quote.is_none()
    }
}

/// Splits at the first of `separators` that is outside all quotes and brackets.
pub fn split_outside<'a, 's>(
    text: &'a str,
    separators: &[&'s str],
) -> Option<(&'a str, &'s str, &'a str)> {
    let mut nesting = Nesting::default();
    text.char_indices().find_map(|(at, character)| {
        let found = separators
            .iter()
            .find(|separator| nesting.is_closed() && text[at..].starts_with(**separator));
        nesting.feed(&text[at..at + character.len_utf8()]);
        found.map(|separator| (&text[..at], *separator, &text[at + separator.len()..]))
    })
}

/// `<3>` as `3`.
pub fn unwrapped(text: &str, open: char, close: char) -> &str {
    text.strip_prefix(open)
        .and_then(|text| text.strip_suffix(close))
        .unwrap_or(text)
}
