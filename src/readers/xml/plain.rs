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
    if has_open_quote(content.as_bytes()) {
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

/// Whether the number of quotes is odd. It takes eight bytes at a time, as one word: memchr's count
/// spends five times as long on a tag of the usual length.
#[inline(always)]
fn has_open_quote(bytes: &[u8]) -> bool {
    const QUOTES: u64 = u64::from_ne_bytes([b'"'; 8]);
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7F; 8]);
    // Gives the top bit of each byte that is a quote. Any other differs from one, and carries into that bit.
    let quotes_in = |word: u64| {
        let difference = word ^ QUOTES;
        !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
    };
    let (words, rest) = bytes.as_chunks::<8>();
    let rest = match bytes.last_chunk() {
        Some(last) => {
            u64::from_le_bytes(*last).unbounded_shr(u64::BITS - u8::BITS * rest.len() as u32)
        }
        None => rest
            .iter()
            .fold(0, |word, byte| word << u8::BITS | u64::from(*byte)),
    };
    let words = words.iter().map(|word| u64::from_le_bytes(*word));
    let unpaired = words.fold(quotes_in(rest), |unpaired, word| unpaired ^ quotes_in(word));
    unpaired.count_ones() % 2 == 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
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
        #![proptest_config(crate::seeded::cases(5_000))]

        #[test]
        fn quotes_are_counted_right_beside_any_byte(
            bytes in prop::collection::vec(prop_oneof![Just(b'"'), Just(b'"' | 0x80), any::<u8>()], 0..30),
        ) {
            let quotes = bytes.iter().filter(|byte| **byte == b'"').count();
            prop_assert_eq!(has_open_quote(&bytes), quotes % 2 == 1);
        }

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
