//! The words of a piece of code or of a message.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::definition::is_word_part;

pub type Words<'a> = FxHashSet<&'a str>;

/// Names and numbers, inside strings too.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_part(c))
        .filter(|word| !word.is_empty())
}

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

/// The words of a text that name a type, or that it calls or takes a member by. The rest are variables.
pub fn used_names(line: &str) -> impl Iterator<Item = &str> {
    words(line).filter(move |word| {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        word.starts_with(char::is_uppercase)
            || line[..start].ends_with(['.', '@'])
            || line[start + word.len()..].starts_with('(')
    })
}

/// A name's parts in lower case, between spaces: `parseBytes` and `parse_bytes` are ` parse bytes `.
pub fn spelled_out(name: &str) -> String {
    let mut spelled = String::from(" ");
    let mut previous = ' ';
    for character in name.chars() {
        let starts_part = character.is_uppercase() && previous.is_lowercase();
        if (starts_part || !character.is_alphanumeric()) && !spelled.ends_with(' ') {
            spelled.push(' ');
        }
        if character.is_alphanumeric() {
            spelled.extend(character.to_lowercase());
        }
        previous = character;
    }
    format!("{} ", spelled.trim_end())
}

/// Whether a text holds a term, and not merely as part of a longer word.
pub fn holds(text: &str, term: &str) -> bool {
    text.match_indices(term).any(|(at, _)| {
        !text[..at].ends_with(is_word_part) && !text[at + term.len()..].starts_with(is_word_part)
    })
}

/// For each word, how often these lines hold it.
pub fn frequencies<'a>(lines: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, u32> {
    let mut frequencies = FxHashMap::default();
    for word in lines.flat_map(words) {
        *frequencies.entry(word).or_default() += 1;
    }
    frequencies
}
