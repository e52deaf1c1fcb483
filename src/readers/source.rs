//! A report's bytes, and the text that they encode.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

use super::reject::Result;

const HEAD_BYTES: usize = 16 << 10;

/// Where a report's bytes come from.
pub trait Bytes: Sync {
    fn size(&self) -> usize;
    fn get(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>>;
}

impl Bytes for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn get(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>> {
        Ok(self[range].into())
    }
}

pub struct Source<'a> {
    bytes: &'a dyn Bytes,
    head: Cow<'a, [u8]>,
    pub(super) encoding: &'static Encoding,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a dyn Bytes) -> Result<Self> {
        let head = bytes.get(0..bytes.size().min(HEAD_BYTES))?;
        let encoding = match Encoding::for_bom(&head) {
            Some((encoding, _)) => encoding,
            None => declared_encoding(&head).unwrap_or(UTF_8),
        };
        Ok(Self {
            bytes,
            head,
            encoding,
        })
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.size()
    }

    /// The first few kilobytes.
    pub(super) fn head(&self) -> Cow<'_, str> {
        self.decode(&self.head)
    }

    /// The first `bytes` of the head.
    pub(super) fn start(&self, bytes: usize) -> Cow<'_, str> {
        self.decode(&self.head[..bytes.min(self.head.len())])
    }

    pub(super) fn fits_in_head(&self) -> bool {
        self.size() <= HEAD_BYTES
    }

    pub(super) fn bytes(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>> {
        match self.head.get(range.clone()) {
            Some(at_hand) => Ok(at_hand.into()),
            None => Ok(self.bytes.get(range)?),
        }
    }

    pub(super) fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        self.encoding.decode_with_bom_removal(bytes).0
    }
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if !head.starts_with(b"<?xml") {
        return None;
    }
    let mut reader = quick_xml::Reader::from_reader(head);
    let Ok(Event::Decl(declaration)) = reader.read_event() else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // A declaration that reads as ASCII is not UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}
