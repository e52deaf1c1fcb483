//! What tools print around a report that was redirected from standard output.

use crate::text::head;

/// How much of a line is needed to tell whether it opens a document.
pub const OPENING_BYTES: usize = 80;

/// Skips what npm and the like print first. A text in which no line opens a document stays whole.
pub fn after_banner(text: &str) -> &str {
    let mut rest = text.trim_start();
    while !opens_document(rest) {
        match rest.split_once('\n') {
            Some((_, later)) => rest = later,
            None => return text,
        }
    }
    rest
}

/// Whether a text starts as a report does, and not as a log's `[info]`.
pub fn opens_document(text: &str) -> bool {
    let line = head(text, OPENING_BYTES).lines().next().unwrap_or_default();
    match line.as_bytes() {
        [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'"' | b'}', ..]),
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b']', ..]),
        _ => false,
    }
}

/// Whether a line after a whole document is a tool's words, and not what is left of another
/// document. That one may have held a failure.
pub fn is_summary(line: &str) -> bool {
    !line.starts_with([',', ':', '"', ']', '}']) && !line.contains("\":")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_banner_ends_at_the_first_document() {
        assert_eq!(after_banner("> test\n[info] go\n{\"a\":1}"), "{\"a\":1}");
        assert_eq!(after_banner("[1, 2]"), "[1, 2]");
    }

    #[test]
    fn the_rest_of_a_document_is_no_summary() {
        assert!(is_summary("Line Coverage: 100.0% (4 / 4)"));
        assert!(!is_summary(r#"ed","status":"failed"}]}"#));
        assert!(!is_summary("]}"));
    }
}
