//! Addresses within the page, as `templates/html/scripts/address.js` reads them.

use crate::paths;

/// Such as `#/tests?change=newly%20skipped`.
pub fn of(tab: &str, name: &str, value: &str) -> String {
    format!("#/{tab}?{name}={}", paths::encoded(value))
}

pub fn of_line(path: &str, line: Option<u32>) -> String {
    let file = of("coverage", "file", path);
    match line {
        Some(line) => format!("{file}&line={line}"),
        None => file,
    }
}
