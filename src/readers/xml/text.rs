//! Markup to the text that it stands for.

use std::borrow::Cow;

use memchr::memmem;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

/// Resolves references. One that XML does not define stays as written, so no entity ever expands.
#[inline]
pub fn unescape(raw: Option<&str>) -> Cow<'_, str> {
    match raw {
        Some(raw) if memchr::memchr(b'&', raw.as_bytes()).is_some() => unescaped(raw).into(),
        _ => raw.unwrap_or_default().into(),
    }
}

fn unescaped(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut parts = raw.split('&');
    text.extend(parts.next());
    for part in parts {
        match part.split_once(';') {
            Some((name, rest)) => {
                push_reference(name, &mut text);
                text.push_str(rest);
            }
            None => text.extend(["&", part]),
        }
    }
    text
}

fn push_reference(name: &str, text: &mut String) {
    match (
        resolve_xml_entity(name),
        BytesRef::new(name).resolve_char_ref(),
    ) {
        (Some(known), _) => text.push_str(known),
        (_, Ok(Some(character))) => text.push(character),
        // Such as `&#0;`, which stands for no character.
        (_, Err(_)) => {}
        (_, Ok(None)) => text.extend(["&", name, ";"]),
    }
}

/// The markup inside an element, left unread until its text is wanted.
#[derive(Clone, Copy)]
pub struct Content<'a>(&'a str);

impl<'a> Content<'a> {
    pub fn of(markup: &'a str) -> Self {
        Self(markup)
    }

    /// Output can run to hundreds of megabytes, so it is copied only if it must be.
    pub fn text(self) -> Cow<'a, str> {
        if let Some(data) = self.as_cdata() {
            return data.into();
        }
        if memchr::memchr(b'<', self.0.as_bytes()).is_none() {
            return unescape(Some(self.0));
        }
        let mut reader = quick_xml::Reader::from_str(self.0);
        reader.config_mut().allow_dangling_amp = true;
        let mut text = String::with_capacity(self.0.len());
        loop {
            match reader.read_event() {
                Ok(Event::Text(part)) => text.push_str(&part),
                Ok(Event::CData(part)) => text.push_str(&part),
                Ok(Event::GeneralRef(name)) => push_reference(&name, &mut text),
                Ok(Event::Eof) | Err(_) => return text.into(),
                Ok(_) => {}
            }
        }
    }

    /// The text, if it is all one CDATA section.
    pub fn as_cdata(self) -> Option<&'a str> {
        let data = self.0.strip_prefix("<![CDATA[")?.strip_suffix("]]>")?;
        memmem::find(data.as_bytes(), b"]]>")
            .is_none()
            .then_some(data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_references_that_xml_defines_are_resolved() {
        let raw = "&lt;a&#x3E; &nbsp; & b&#0;";
        assert_eq!(unescape(Some(raw)), "<a> &nbsp; & b");
    }

    #[test]
    fn content_is_its_text_and_data_without_tags() {
        assert_eq!(Content("<![CDATA[a &amp;]]>").text(), "a &amp;");
        assert_eq!(Content("<![CDATA[a]]>&amp;<b/><![CDATA[c]]>").text(), "a&c");
    }
}
