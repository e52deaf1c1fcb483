//! Follows quotes and brackets through a printed value, so that it is never split inside them.

#[derive(Default)]
pub struct Nesting {
    depth: usize,
    quote: Option<u8>,
    previous: u8,
    /// How many letters and digits came last.
    word_bytes: usize,
}

impl Nesting {
    pub fn feed(&mut self, text: &str) {
        for byte in text.bytes() {
            let is_escaped = self.previous == b'\\';
            match (self.quote, byte) {
                (Some(quote), _) if byte == quote && !is_escaped => self.quote = None,
                (Some(_), _) => {}
                (None, b'\'') if self.is_in_word() => {}
                (None, b'"' | b'\'') => self.quote = Some(byte),
                (None, b'(' | b'[' | b'{') => self.depth += 1,
                (None, b')' | b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.previous = if is_escaped { 0 } else { byte };
            self.word_bytes = if byte.is_ascii_alphanumeric() {
                self.word_bytes + 1
            } else {
                0
            };
        }
    }

    /// An apostrophe there opens nothing. A string's prefix, as in `b'tea'` or `rf'{tea}'`, is no word.
    fn is_in_word(&self) -> bool {
        let is_prefix = self.word_bytes <= 2 && b"bfru".contains(&self.previous);
        self.word_bytes > 0 && !is_prefix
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
