//! Splits a tag into its attributes.
//!
//! quick-xml has this too, but took more time over it than over all the rest of a report. It has
//! already found the tag's end, so the quotes are known to pair up.

/// Each `name="value"` of what follows a tag's name, the value still escaped.
pub struct Attributes<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Attributes<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// The error says what is wrong.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<(&'a [u8], &'a str)>, &'static str> {
        let bytes = self.text.as_bytes();
        let name_start = skip(bytes, self.position, is_space);
        if name_start == bytes.len() {
            return Ok(None);
        }
        let name_end = skip(bytes, name_start, |byte| byte != b'=' && !is_space(byte));
        if name_end == name_start {
            return Err("an attribute has no name");
        }
        let (quote, value_start) = match bytes.get(name_end..name_end + 2) {
            Some(b"=\"") => (b'"', name_end + 2),
            _ => open_value(bytes, name_end)?,
        };
        let value_end = find(bytes, value_start, quote).ok_or("a value has no closing quote")?;
        self.position = value_end + 1;
        let value = &self.text[value_start..value_end];
        Ok(Some((&bytes[name_start..name_end], value)))
    }
}

/// The quote that opens a value, and the position after it, however it is spaced.
fn open_value(bytes: &[u8], name_end: usize) -> Result<(u8, usize), &'static str> {
    let equals = skip(bytes, name_end, is_space);
    if bytes.get(equals) != Some(&b'=') {
        return Err("an attribute has no `=`");
    }
    let opening = skip(bytes, equals + 1, is_space);
    match bytes.get(opening) {
        Some(&quote @ (b'"' | b'\'')) => Ok((quote, opening + 1)),
        _ => Err("a value is not in quotes"),
    }
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

#[inline(always)]
fn skip(bytes: &[u8], mut position: usize, passes: impl Fn(u8) -> bool) -> usize {
    while position < bytes.len() && passes(bytes[position]) {
        position += 1;
    }
    position
}

/// Most values are a few digits, which a loop gets through before `memchr` has started.
#[inline(always)]
fn find(bytes: &[u8], start: usize, wanted: u8) -> Option<usize> {
    const SHORT_BYTES: usize = 4;
    let rest = bytes.get(start..)?;
    let near = rest
        .iter()
        .take(SHORT_BYTES)
        .position(|byte| *byte == wanted);
    Some(start + near.or_else(|| memchr::memchr(wanted, rest))?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `None` for a text with a fault.
    fn ours(text: &str) -> Option<Vec<(Vec<u8>, String)>> {
        let mut attributes = Attributes::new(text);
        let mut pairs = Vec::new();
        while let Some((name, value)) = attributes.next().ok()? {
            pairs.push((name.into(), value.into()));
        }
        Some(pairs)
    }

    fn quick_xmls(text: &str) -> Option<Vec<(Vec<u8>, String)>> {
        let mut attributes = quick_xml::events::attributes::Attributes::new(text, 0);
        let pairs = attributes.with_checks(false).map(|attribute| {
            // It lets a name start with `=`, which XML does not.
            let attribute = attribute
                .ok()
                .filter(|found| !found.key.0.starts_with('='))?;
            Some((attribute.key.0.into(), attribute.value.into()))
        });
        pairs.collect()
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(2_000))]

        #[test]
        fn it_takes_and_refuses_what_quick_xml_does(
            parts in prop::collection::vec(prop::sample::select(vec![" a=\"1\"", "é='a long \"value\"'", "b", "=", " ", "\n", "\"", "'", "\"\""]), 0..8),
        ) {
            let text = parts.concat();
            prop_assert_eq!(ours(&text), quick_xmls(&text), "{}", text);
        }
    }
}
