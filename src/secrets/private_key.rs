//! The body of a PEM private key, even where a runner cut off its first or last lines.

use std::ops::Range;

use super::look;

/// Ends both the `-----BEGIN` and the `-----END` line.
pub const MARK: &str = "PRIVATE KEY";
const DASHES: &str = "-----";

const MIN_LINE_BYTES: usize = 16;
/// Between two lines of a key there may be quotes, a log's prefix, or an encrypted key's headers.
const MAX_GAP_BYTES: usize = 80;
/// `-----BEGIN ENCRYPTED `, with room to spare.
const MAX_LABEL_BYTES: usize = 32;

/// The body that follows a `BEGIN` line, or comes before an `END` line.
pub fn body(text: &str, mark: Range<usize>) -> Option<Range<usize>> {
    let near = text.ceil_char_boundary(mark.start.saturating_sub(MAX_LABEL_BYTES));
    let line_start = near + text[near..mark.start].rfind(DASHES)?;
    let label = &text[line_start + DASHES.len()..];
    if label.starts_with("END") {
        let before = text[..line_start].rsplit(DASHES).next()?;
        let reach = reach(before.rsplit(is_outside_base64))?;
        return Some(text.floor_char_boundary(line_start - reach)..line_start);
    }
    let rest = &text[mark.end..];
    let rest = rest.strip_prefix(" BLOCK").unwrap_or(rest);
    let rest = rest.strip_prefix(DASHES)?;
    let start = text.len() - rest.len();
    let after = rest.split(DASHES).next()?;
    if rest[after.len()..].starts_with("-----END") {
        return Some(start..start + after.len());
    }
    let reach = reach(after.split(is_outside_base64))?;
    Some(start..text.ceil_char_boundary(start + reach))
}

fn is_outside_base64(c: char) -> bool {
    c.is_ascii() && !c.is_ascii_alphanumeric() && !"+/=".contains(c)
}

/// How many bytes from its marker the last line of a key ends. One byte parts each run from the next.
fn reach<'a>(runs: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut reach = None;
    let mut distance = 0;
    for run in runs {
        if distance > reach.unwrap_or(0) + MAX_GAP_BYTES {
            break;
        }
        if run.len() >= MIN_LINE_BYTES && !look::is_name(run) {
            reach = Some(distance + run.len());
        }
        distance += run.len() + 1;
    }
    reach
}
