//! A short cut past quick-xml, for the tags that nearly all of a report is made of.
//!
//! quick-xml searches anew from each quote of a tag, and then checks its UTF-8 once more. But if no
//! apostrophe and an even number of quotes stand before a tag's first `>`, the tag ends there:
//!
//! ```text
//! <line number="7" hits="0"/>     plain
//! <testcase name="a > b">         not plain, nor is text, a comment or CDATA
//! ```
//!
//! Whatever is not plain is left to quick-xml.

use super::attributes::is_space;

#[derive(Debug, PartialEq)]
pub enum Plain<'a> {
    /// With what stands between `<` and `>`.
    Start(&'a str),
    /// The same, up to `/>`.
    Empty(&'a str),
    /// With its name.
    End(&'a str),
}

/// The plain tag that follows any white space at the start of `text`, and where it ends.
#[inline(always)]
pub fn tag(text: &str) -> Option<(Plain<'_>, usize)> {
    let space = text.bytes().position(|byte| !is_space(byte))?;
    let rest = text[space..].strip_prefix('<')?;
    if rest.starts_with(['!', '?']) {
        return None;
    }
    let length = memchr::memchr2(b'>', b'\'', rest.as_bytes())?;
    let (content, after) = rest.split_at(length);
    let after = after.strip_prefix('>')?;
    if memchr::memchr_iter(b'"', content.as_bytes()).count() % 2 == 1 {
        return None;
    }
    let tag = match content.as_bytes() {
        [b'/', .., last] if is_space(*last) => return None,
        [b'/', ..] => Plain::End(&content[1..]),
        [.., b'/'] => Plain::Empty(&content[..length - 1]),
        _ => Plain::Start(content),
    };
    Some((tag, text.len() - after.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use quick_xml::events::Event;

    use super::*;

    #[test]
    fn an_ordinary_tag_is_plain() {
        assert_eq!(
            tag("\n <a b=\"1\"/>c"),
            Some((Plain::Empty("a b=\"1\""), 12))
        );
        assert_eq!(tag("<a b=\">\">"), None);
    }

    proptest! {
        #![proptest_config(Config { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_plain_tag_is_what_quick_xml_reads(
            parts in prop::collection::vec(prop::sample::select(vec!["a", "é", " b=\"1\"", "=", " ", "\n", "\"", "'", "/", "<", ">", "!", "?", "&"]), 0..7),
        ) {
            let text = format!(" <{}>", parts.concat());
            let mut reader = quick_xml::Reader::from_str(&text);
            let config = reader.config_mut();
            config.trim_text_start = true;
            config.allow_unmatched_ends = true;
            if let Some((ours, end)) = tag(&text) {
                let event = reader.read_event();
                let theirs = match &event {
                    Ok(Event::Start(tag)) => Some(Plain::Start(tag)),
                    Ok(Event::Empty(tag)) => Some(Plain::Empty(tag)),
                    Ok(Event::End(tag)) => Some(Plain::End(tag)),
                    _ => None,
                };
                prop_assert_eq!((Some(ours), end as u64), (theirs, reader.buffer_position()), "{}", text);
            }
        }
    }
}
