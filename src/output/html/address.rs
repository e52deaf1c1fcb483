//! Addresses within the page, as `templates/html/scripts/address.js` reads them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const IN_VALUE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Such as `#/tests?change=newly%20skipped`.
pub fn of(tab: &str, name: &str, value: &str) -> String {
    format!("#/{tab}?{name}={}", utf8_percent_encode(value, IN_VALUE))
}

pub fn of_line(path: &str, line: Option<u32>) -> String {
    let file = of("coverage", "file", path);
    match line {
        Some(line) => format!("{file}&line={line}"),
        None => file,
    }
}
