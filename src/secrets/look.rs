//! Telling a generated secret from something that a person would write.

/// No word of a name is this long, and nearly every token has a run that is.
const LONG_RUN: usize = 16;
/// Up to this length a word may be anything: `v2`, `i18n`, `2024`.
const SHORT_WORD: usize = 4;

/// Words joined by signs, such as `sk-learn-model-v2` or `NORTHEAST_TOKYO`.
pub fn is_name(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).all(|word| {
        let is_one_case =
            word.chars().skip(1).all(char::is_lowercase) || word.chars().all(char::is_uppercase);
        word.len() <= SHORT_WORD || (word.len() < LONG_RUN && is_one_case && !has_digit(word))
    })
}

/// Letters and digits, mixed, and at least `least` bytes.
pub fn is_generated(text: &str, least: usize) -> bool {
    text.len() >= least
        && has_digit(text)
        && text.contains(|c: char| c.is_ascii_alphabetic())
        && !text.contains(char::is_whitespace)
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether the text ends with an escape whose last letter is not part of a word: `\n`, `%3D`.
pub fn ends_with_escape(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [.., b'\\', _]
            | [.., b'%', _, _]
            | [.., b'\\', b'x', _, _]
            | [.., b'\\', b'u', _, _, _, _]
            | [.., b'%', b'2', b'5', _, _]
            | [.., b'0'..=b'9', b'm']
    )
}

/// Whether a word that is looked for in `before + word` stands at the start of one.
pub fn starts_word(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphabetic()) || ends_with_escape(before)
}
