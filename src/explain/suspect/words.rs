//! The words of a piece of code or of a message.

use std::collections::BTreeSet;

use crate::grammar::definition::is_word_part;
use crate::text::leading;

/// Shorter parts of a name, such as `is` and `to`, say nothing.
const MIN_PART_BYTES: usize = 3;

pub type Words<'a> = BTreeSet<&'a str>;

/// What a line's quotes hold.
pub fn strings(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.find(['"', '\''])?;
        let (inside, after) = rest[start + 1..].split_once(&rest[start..=start])?;
        rest = after;
        Some(inside)
    })
}

/// The telling parts of names, in lower case and in the singular: `parseHTTPHeaders` has `parse`, `http` and `header`.
pub fn name_parts(text: &str) -> impl Iterator<Item = String> {
    let mut rest = text;
    let parts = std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let capitals = leading(rest, char::is_uppercase);
        let small = leading(&rest[capitals.len()..], |c| {
            c.is_alphabetic() && !c.is_uppercase()
        });
        // The last capital before small letters opens the next part.
        let length = match capitals.char_indices().next_back() {
            Some((last, _)) if last > 0 && !small.is_empty() => last,
            _ => capitals.len() + small.len(),
        };
        let (part, after) = rest.split_at(length);
        rest = after;
        (!part.is_empty()).then_some(part)
    });
    parts
        .filter(|part| part.len() >= MIN_PART_BYTES)
        .map(|part| {
            let singular = part
                .strip_suffix('s')
                .filter(|singular| singular.len() >= MIN_PART_BYTES);
            singular.unwrap_or(part).to_lowercase()
        })
}

/// Whether a text holds a term, and not merely as part of a longer word.
pub fn holds(text: &str, term: &str) -> bool {
    text.match_indices(term).any(|(at, _)| {
        !text[..at].ends_with(is_word_part) && !text[at + term.len()..].starts_with(is_word_part)
    })
}

#[cfg(test)]
mod tests {
    use super::name_parts;

    #[test]
    fn a_name_is_split_in_any_style() {
        let parts = |name| name_parts(name).collect::<Vec<_>>().join(" ");
        assert_eq!(parts("parseHTTPHeaders"), "parse http header");
        assert_eq!(parts("test_is_TLRU[2-größe]"), "test tlru größe");
        assert_eq!(parts("税率 › 1"), "税率");
    }
}
