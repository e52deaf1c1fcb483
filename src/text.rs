//! Small helpers for text that came from outside.

use std::borrow::Cow;

/// Drops colour codes and control characters, and ends every line with `\n`.
pub fn clean(text: &str) -> Cow<'_, str> {
    // 0xC2 opens the C1 controls and 0xEF the non-characters that XML forbids. Unlike `any`,
    // `fold` has no early exit, so the compiler can test many bytes at once.
    let suspect = |byte: u8| matches!(byte, 0..=8 | 11..=31 | 0x7F | 0xC2 | 0xEF);
    if !text
        .bytes()
        .fold(false, |found, byte| found | suspect(byte))
    {
        return text.into();
    }
    let plain = anstream::adapter::strip_str(text).to_string();
    let plain = plain.replace("\r\n", "\n").replace('\r', "\n");
    let keep = |c: &char| match c {
        '\n' | '\t' => true,
        '\u{FFFE}' | '\u{FFFF}' => false,
        _ => !c.is_control(),
    };
    plain.chars().filter(keep).collect::<String>().into()
}

/// Turns each line break, and the space around it, into one space.
pub fn one_line(text: &str) -> String {
    if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
        return text.trim().into();
    }
    let lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// At most about `limit` bytes from the start, with an ellipsis if that is not all.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        text.into()
    } else {
        format!("{}…", head(text, limit)).into()
    }
}

pub fn head(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// The last whole lines that fit in `limit` bytes, or the end of the last line.
pub fn tail(text: &str, limit: usize) -> &str {
    let text = text.trim_end();
    if text.len() <= limit {
        return text;
    }
    let end = &text[text.ceil_char_boundary(text.len() - limit)..];
    end.split_once('\n')
        .map_or(end, |(_, whole_lines)| whole_lines)
}

/// The start of `text`, as far as its characters belong.
pub fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    text.split(|c| !belongs(c)).next().unwrap_or(text)
}

pub fn first_line(text: &str) -> &str {
    text.lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .unwrap_or_default()
}

/// `str::split_once` without its set-up, which costs more than searching one line does.
pub fn cut<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let wanted = separator.as_bytes();
    let at =
        memchr::memchr_iter(*wanted.first()?, bytes).find(|at| bytes[*at..].starts_with(wanted))?;
    Some((&text[..at], &text[at + wanted.len()..]))
}

/// `str::find` at many times its speed, for a whole stack trace.
pub fn find(text: &str, wanted: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), wanted.as_bytes())
}

/// `str::contains` is vectorised only for a short needle, so the start of a long one is tried first.
pub fn contains(text: &str, wanted: &str) -> bool {
    const SHORT_BYTES: usize = 32;
    text.contains(head(wanted, SHORT_BYTES))
        && (wanted.len() <= SHORT_BYTES || text.contains(wanted))
}

/// `str::lines` at several times its speed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else {
            return Some(std::mem::take(&mut rest)).filter(|last| !last.is_empty());
        };
        let line = &rest[..end];
        rest = &rest[end + 1..];
        Some(line.strip_suffix('\r').unwrap_or(line))
    })
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Removes the indentation that all lines share.
pub fn dedent<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> String {
    let filled = lines.clone().filter(|line| !line.trim().is_empty());
    let shared = filled.map(indent_of).min().unwrap_or(0);
    lines
        .map(|line| &line[shared.min(indent_of(line))..])
        .collect::<Vec<_>>()
        .join("\n")
}

/// `1,234`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    let mut group_start = digits.len();
    while group_start > 3 {
        group_start -= 3;
        digits.insert(group_start, ',');
    }
    digits
}

/// `1 test`, `2 tests`, `3 vulnerabilities`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    if count == "1" {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) => format!("{count} {stem}ies"),
        None if noun.ends_with("ch") => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<T: AsRef<str>>(items: &[T], limit: usize) -> String {
    let shown: Vec<_> = items.iter().take(limit).map(T::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// For a list within a sentence.
pub fn a_few<T: AsRef<str>>(items: &[T]) -> String {
    const NAMED: usize = 3;
    some_of(items, NAMED)
}

/// Keeps a line from being obeyed by a CI runner that meets it in a log.
///
/// GitHub runs `::name` at the start of a line. Anywhere in one, GitHub runs `##[name`, Azure
/// `##vso[name` and TeamCity `##teamcity[name`. A zero-width space breaks them all, and changes
/// nothing for a reader.
pub fn inert(line: &str) -> Cow<'_, str> {
    let mut line = Cow::from(line);
    if line.contains("##") {
        let pieces = line.split_inclusive('[').map(with_hashes_parted);
        line = pieces.collect::<String>().into();
    }
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", ":\u{200B}:", 1).into();
    }
    line
}

/// Breaks the `##name[` that a piece of a line may end with.
fn with_hashes_parted(piece: &str) -> Cow<'_, str> {
    let before_name = piece
        .strip_suffix('[')
        .map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_alphabetic()));
    match before_name {
        Some(start) if start.ends_with("##") => {
            format!("{start}\u{200B}{}", &piece[start.len()..]).into()
        }
        _ => piece.into(),
    }
}

/// A quick hash for telling things apart within one run. Never stored.
pub fn hash(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_leaves_only_printable_text() {
        assert_eq!(clean("\x1b[31ma\x1b[0m\r\nb\rc\0\u{FFFF}\t©"), "a\nb\nc\t©");
        assert!(matches!(clean("plain\n"), Cow::Borrowed(_)));
    }

    #[test]
    fn lines_are_those_of_the_standard_library() {
        for text in ["", "\n", "a", "a\r\n\nb\r", "a\rb\n\r\r\n"] {
            assert!(lines(text).eq(text.lines()), "{text:?}");
        }
    }

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(shorten("ééé", 3), "é…");
        assert_eq!(tail("ééé", 3), "é");
        assert_eq!(tail("one\ntwo\nthree\n", 8), "three");
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "test"), "1 test");
        assert_eq!(counted(100, "vulnerability"), "100 vulnerabilities");
        assert_eq!(counted(1_234_567, "line"), "1,234,567 lines");
        assert_eq!(some_of(&["a", "b", "c"], 2), "a, b and 1 more");
    }

    #[test]
    fn dedent_ignores_blank_lines() {
        assert_eq!(dedent("    a\n\n      b".lines()), "a\n\n  b");
    }

    #[test]
    fn only_commands_are_made_inert() {
        assert_eq!(inert(" ::error::a"), " :\u{200B}:error::a");
        assert_eq!(inert("a ##[error]"), "a ##\u{200B}[error]");
        assert_eq!(
            inert("###vso[task.complete] ##teamcity[a]"),
            "###\u{200B}vso[task.complete] ##\u{200B}teamcity[a]"
        );
        assert_eq!(inert("cart::total ## [a]"), "cart::total ## [a]");
    }
}
