//! What the line-based formats share.

use serde::Deserialize;

use super::json;
use super::pieces::Piece;
use super::reject::Result;

/// Gives `visit` each line that is not blank, without its trailing space, and places its rejections.
pub fn each<'a>(text: &'a str, mut visit: impl FnMut(&'a str) -> Result<()>) -> Result<()> {
    each_and_more(text, |line, rest| visit(line).map(|()| rest))
}

/// The same, where `visit` also gets the text after the line, and gives back what it leaves of that.
/// It can so take the plain lines that follow with no search for their ends.
pub fn each_and_more<'a>(
    text: &'a str,
    mut visit: impl FnMut(&'a str, &'a str) -> Result<&'a str>,
) -> Result<()> {
    let mut rest = text;
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line = rest[..end].trim_ascii_end();
        rest = rest.get(end + 1..).unwrap_or_default();
        if !line.is_empty() {
            rest = visit(line, rest).map_err(|rejection| rejection.at(text, start))?;
        }
    }
    Ok(())
}

/// Gives `visit` each line that is a JSON object with `key`. Others are prints and build output.
pub fn each_event<'a, T: Deserialize<'a>>(
    piece: &Piece<'a>,
    key: &str,
    mut visit: impl FnMut(T),
) -> Result<()> {
    let end_of_text = piece.text.trim_ascii_end().as_bytes().as_ptr_range().end;
    each(piece.text, |line| {
        let object = line.trim_start_matches([' ', '\t', '\u{FEFF}']);
        if !object.starts_with('{') {
            return Ok(());
        }
        match serde_json::from_str(object) {
            Ok(event) => visit(event),
            Err(error) => {
                let ends_file = piece.is_last && line.as_bytes().as_ptr_range().end == end_of_text;
                let is_broken_event = object.contains(key) && !error.is_data();
                if is_broken_event || (ends_file && error.is_eof()) {
                    return Err(json::rejection(&error));
                }
            }
        }
        Ok(())
    })
}

/// `str::split_once` for fields of a few bytes, where a plain loop beats its set-up.
#[inline]
pub fn split(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// The same, at the last separator.
#[inline]
pub fn split_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}
