//! A licence's text as plain words, so that its spellings compare equal.
//!
//! `GPLv3+`, `gpl-3 or later` and `The GNU GPL, version 3 (or newer)` all become `gpl 3 +`.

use crate::text::leading;

/// Stands for "or any later version".
pub const LATER: &str = "+";
/// Debian's `, and`, which binds more loosely than `or`.
pub const LOOSE_AND: &str = ",and";
pub const REFERENCE: &str = "licenseref-";

const FILLERS: &[&str] = &[
    "gnu", "licence", "licences", "license", "licensed", "licenses", "only", "the", "v", "ver",
    "version",
];

/// Applied in order.
const REWRITES: &[(&str, &str)] = &[
    ("gnu public", "gpl"),
    ("and / or", "or"),
    ("w /", "with"),
    ("|", "or"),
    ("&", "and"),
    (";", "and"),
    ("( at your option )", ""),
    (", at your option ,", ""),
    ("at your option", ""),
    ("any later", "later"),
    ("or later", LATER),
    ("and later", LATER),
    ("or newer", LATER),
    ("or higher", LATER),
    ("or greater", LATER),
    ("or above", LATER),
    (", and", LOOSE_AND),
    ("noncommercial", "non commercial"),
    ("sharealike", "share alike"),
];

pub fn of(text: &str) -> Vec<String> {
    let mut spaced = format!(" {} ", split(&text.to_lowercase()).join(" "));
    for (from, to) in REWRITES {
        let to = format!(" {to} ").replace("  ", " ");
        spaced = spaced.replace(&format!(" {from} "), &to);
    }
    let words = spaced
        .split_whitespace()
        .filter(|word| *word != "," && !FILLERS.contains(word));
    without_asides(words)
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// Runs of letters, numbers such as `2.1`, and the signs that mean something.
fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    // The name of a reference is searched for licences too, but its `or` offers no choice.
    let mut in_reference_until = text.len();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(REFERENCE) && rest.len() <= in_reference_until {
            let reference = leading(rest, |c| c.is_alphanumeric() || "-.".contains(c));
            words.push(reference);
            in_reference_until = rest.len() - reference.len();
        }
        let word = if first.is_alphabetic() {
            leading(rest, char::is_alphabetic)
        } else if first.is_ascii_digit() {
            leading(rest, |c| c.is_ascii_digit() || c == '.').trim_end_matches('.')
        } else {
            &rest[..first.len_utf8()]
        };
        rest = &rest[word.len()..];
        if word == "or" && rest.len() > in_reference_until && !rest.starts_with("-later") {
            continue;
        }
        if first.is_alphabetic() && is_number(rest.strip_prefix('.').unwrap_or(rest)) {
            words.push(word.strip_suffix('v').unwrap_or(word));
        } else if first.is_alphanumeric() || "+(),/|&;".contains(first) {
            words.push(word);
        }
    }
    words
}

/// Drops the brackets of `Mozilla Public License (MPL)`, and keeps those of `MIT and (A or B)`.
fn without_asides<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    let mut open_brackets = Vec::new();
    for word in words {
        let keep = match word {
            "(" => {
                let last = kept.last().map(String::as_str);
                let groups = matches!(last, None | Some("and" | "or" | "(" | LOOSE_AND));
                open_brackets.push(groups);
                groups
            }
            ")" => open_brackets.pop().unwrap_or(false),
            _ => true,
        };
        if keep {
            kept.push(word.into());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn spellings_come_to_the_same_words() {
        for (text, words) in [
            ("GPLv3+", "gpl 3 +"),
            ("The GNU GPL, version 3 (or newer)", "gpl 3 +"),
            ("GPL v3 or (at your option) any later version", "gpl 3 +"),
            ("LGPL-2.1-only.", "lgpl 2.1"),
            ("MIT & (A | B)", "mit and ( a or b )"),
            ("LicenseRef-A-or-B", "licenseref-a-or-b licenseref a b"),
        ] {
            assert_eq!(super::of(text).join(" "), words);
        }
    }
}
