//! Matches a message against the sentence that a runner builds it from.
//!
//! In a pattern, `{e}` is the expected side, `{o}` the observed one, `{m}` the test's own message
//! and `{_}` anything. A space stands for any white space. Patterns are in lower case, and match either case. Unlike a regular
//! expression, a pattern costs nothing to compile, and prefers to end a side where its quotes and
//! brackets are closed: `expected {o} to equal {e}` finds `'a to equal b'` and `'c'` in
//! `Expected 'a to equal b' to equal 'c'`.

use super::nesting::Nesting;

#[derive(Default)]
pub(super) struct Holes<'a> {
    pub expected: &'a str,
    pub observed: &'a str,
    pub message: &'a str,
}

/// What `{e}` and `{o}` hold, if the pattern fits.
pub fn capture<'a>(text: &'a str, pattern: &str) -> Option<(&'a str, &'a str)> {
    let text = text.trim();
    let holes = holes(text, &text.to_ascii_lowercase(), pattern)?;
    Some((holes.expected, holes.observed))
}

/// `lower` is `text` in lower case, which many patterns can share.
pub(super) fn holes<'a>(text: &'a str, lower: &str, pattern: &str) -> Option<Holes<'a>> {
    let mut parts = pattern.split('{').peekable();
    let mut at = literal_end(lower, 0, parts.next()?)?;
    let mut holes = Holes::default();
    while let Some(part) = parts.next() {
        let (hole, literal) = part.split_once('}')?;
        let is_last = parts.peek().is_none();
        let (start, end) = if literal.is_empty() {
            (text.len(), text.len())
        } else {
            find_literal(lower, at, literal, is_last, matches!(hole, "e" | "o"))?
        };
        match hole {
            "e" => holes.expected = text[at..start].trim(),
            "o" => holes.observed = text[at..start].trim(),
            "m" => holes.message = text[at..start].trim(),
            _ => {}
        }
        at = end;
    }
    (at == text.len()).then_some(holes)
}

/// Start and end of the literal's first fitting place at or after `from`.
fn find_literal(
    text: &str,
    from: usize,
    literal: &str,
    must_end_text: bool,
    prefers_closed: bool,
) -> Option<(usize, usize)> {
    let mut nesting = Nesting::default();
    let mut scanned = from;
    let mut first = None;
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

#[cfg(test)]
mod tests {
    use super::capture;

    #[test]
    fn a_side_ends_where_its_quotes_are_closed() {
        let text = "Expected 'a to equal b'\n  to equal 'c'";
        let found = capture(text, "expected {o} to equal {e}");
        assert_eq!(found, Some(("'c'", "'a to equal b'")));
    }

    #[test]
    fn a_pattern_must_fit_the_whole_text() {
        assert_eq!(capture("it should be true", "should be true"), None);
        assert_eq!(capture("should be true, too", "should be true"), None);
    }
}
