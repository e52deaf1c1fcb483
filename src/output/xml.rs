//! Text for the XML outputs.

use std::borrow::Cow;

pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

pub fn text(raw: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(crate::text::clean(raw))
}

/// A parser would turn a bare line break or tab in an attribute into a space.
pub fn attribute(raw: &str) -> Cow<'_, str> {
    let text = text(raw);
    if memchr::memchr2(b'\n', b'\t', text.as_bytes()).is_some() {
        text.replace('\n', "&#10;").replace('\t', "&#9;").into()
    } else {
        text
    }
}
