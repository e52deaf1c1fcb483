//! What the line-based formats share.

use serde::Deserialize;

use super::json;
use super::reject::Result;

/// Gives `visit` each line that is not blank, without its trailing space, and places its rejections.
pub fn each<'a>(text: &'a str, mut visit: impl FnMut(&'a str) -> Result<()>) -> Result<()> {
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        let line = text[start..end].trim_ascii_end();
        if !line.is_empty() {
            visit(line).map_err(|rejection| rejection.at(text, start))?;
        }
        start = end + 1;
    }
    Ok(())
}

/// Gives `visit` each line that is a JSON object with `key`. Others are prints and build output.
pub fn each_event<'a, T: Deserialize<'a>>(
    text: &'a str,
    key: &str,
    mut visit: impl FnMut(T),
) -> Result<()> {
    let last_line = text
        .trim_end()
        .rsplit(['\n', '\r'])
        .next()
        .unwrap_or_default();
    each(text, |line| {
        let object = line.trim_start_matches([' ', '\t', '\u{FEFF}']);
        if !object.starts_with('{') {
            return Ok(());
        }
        match serde_json::from_str(object) {
            Ok(event) => visit(event),
            Err(error) => {
                let is_cut = error.is_eof() && line.as_ptr() == last_line.as_ptr();
                if is_cut || (object.contains(key) && !error.is_data()) {
                    return Err(json::rejection(&error));
                }
            }
        }
        Ok(())
    })
}
