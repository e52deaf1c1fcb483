//! Markup to the text that it stands for.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

/// Resolves references. One that XML does not define stays as written, so no entity ever expands.
pub fn unescape(raw: Option<&str>) -> Cow<'_, str> {
    let raw = raw.unwrap_or_default();
    if memchr::memchr(b'&', raw.as_bytes()).is_none() {
        return raw.into();
    }
    let mut text = String::with_capacity(raw.len());
    push_unescaped(raw, &mut text);
    text.into()
}

fn push_unescaped(raw: &str, text: &mut String) {
    let mut parts = raw.split('&');
    text.extend(parts.next());
    for part in parts {
        match part.split_once(';') {
            Some((name, rest)) => {
                push_reference(name, text);
                text.push_str(rest);
            }
            None => text.extend(["&", part]),
        }
    }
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
pub struct Content<'a>(pub(super) &'a str);

impl Content<'_> {
    pub fn text(self) -> String {
        let mut reader = quick_xml::Reader::from_str(self.0);
        reader.config_mut().allow_dangling_amp = true;
        let mut text = String::with_capacity(self.0.len());
        loop {
            match reader.read_event() {
                Ok(Event::Text(part)) => text.push_str(&part),
                Ok(Event::CData(part)) => text.push_str(&part),
                Ok(Event::GeneralRef(name)) => push_reference(&name, &mut text),
                Ok(Event::Eof) | Err(_) => return text,
                Ok(_) => {}
            }
        }
    }
}
