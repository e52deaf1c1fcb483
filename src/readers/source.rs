//! A report's text, whole or in pieces.
//!
//! A large report is cut where one of its records seems to start, and the pieces are read in
//! parallel, a few at a time. A cut is a guess: it may fall inside a comment or a record. Then a
//! piece fails, and the report is read again as one piece by the same code. So a guess never
//! changes a result, and each rejection comes from the whole text, with its true line.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;
use quick_xml::events::Event;
use rayon::prelude::*;

use super::reject::Result;
use crate::model::{Rejection, ReportLimit};

const MAX_BYTES: usize = 256 << 20;
pub const MAX_MARKED_LINES: u64 = 4_000_000;
const HEAD_BYTES: usize = 16 << 10;
const PIECE_BYTES: usize = 256 << 10;
/// How far past a piece's nominal end to look for a seam.
const SEAM_WINDOWS: [usize; 2] = [4 << 10, 64 << 10];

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
    encoding: &'static Encoding,
}

/// A stretch of a report that starts at a record, or all of it.
pub struct Piece<'a> {
    pub text: &'a str,
    pub is_first: bool,
    pub is_last: bool,
    marked: &'a AtomicU64,
}

impl Piece<'_> {
    /// Counts instrumented lines against the limit for the whole report.
    pub fn mark(&self, lines: impl TryInto<u64>) -> Result<()> {
        let lines = lines
            .try_into()
            .unwrap_or(u64::MAX)
            .min(MAX_MARKED_LINES + 1);
        check_marked_lines(self.marked.fetch_add(lines, Ordering::Relaxed) + lines)
    }
}

pub fn check_marked_lines(count: u64) -> Result<()> {
    if count > MAX_MARKED_LINES {
        Err(Rejection::TooLarge(ReportLimit::MarkedLines))
    } else {
        Ok(())
    }
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a dyn Bytes) -> Result<Self> {
        let head = bytes.get(0..bytes.size().min(HEAD_BYTES))?;
        let encoding = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
        let encoding = encoding
            .or_else(|| declared_encoding(&head))
            .unwrap_or(UTF_8);
        Ok(Self {
            bytes,
            head,
            encoding,
        })
    }

    pub fn head(&self) -> Cow<'_, str> {
        self.encoding.decode_with_bom_removal(&self.head).0
    }

    pub fn fits_in_head(&self) -> bool {
        self.bytes.size() <= HEAD_BYTES
    }

    pub fn whole<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.decoded(0..self.checked_size()?, read)
    }

    /// Reads the pieces that start at one of `seams`, and joins their results in order.
    pub fn in_pieces<P: Send, T>(
        &self,
        seams: &[&str],
        read: impl Fn(&Piece) -> Result<P> + Sync,
        join: impl Fn(Vec<P>) -> Result<T>,
    ) -> Result<T> {
        let size = self.checked_size()?;
        let read_between = |cuts: &[usize]| {
            let marked = &AtomicU64::new(0);
            let pieces = cuts.par_windows(2).with_max_len(1).map(|ends| {
                let (is_first, is_last) = (ends[0] == 0, ends[1] == size);
                self.decoded(ends[0]..ends[1], |text| {
                    read(&Piece {
                        text,
                        is_first,
                        is_last,
                        marked,
                    })
                })
            });
            join(pieces.collect::<Result<_>>()?)
        };
        let inner =
            (1..size / PIECE_BYTES).filter_map(|nth| self.seam_after(nth * PIECE_BYTES, seams));
        let cuts: Vec<_> = [0].into_iter().chain(inner).chain([size]).collect();
        match read_between(&cuts) {
            Err(_) if cuts.len() > 2 => read_between(&[0, size]),
            result => result,
        }
    }

    fn seam_after(&self, start: usize, seams: &[&str]) -> Option<usize> {
        if seams.is_empty() || !self.encoding.is_ascii_compatible() {
            return None;
        }
        SEAM_WINDOWS.iter().find_map(|length| {
            let window = self.bytes.get(start..start + length).ok()?;
            let found = seams
                .iter()
                .find_map(|seam| memmem::find(&window, seam.as_bytes()));
            found.map(|at| start + at)
        })
    }

    fn decoded<T>(&self, range: Range<usize>, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let bytes = if range.end <= self.head.len() {
            self.head[range].into()
        } else {
            self.bytes.get(range)?
        };
        read(&self.encoding.decode_with_bom_removal(&bytes).0)
    }

    fn checked_size(&self) -> Result<usize> {
        let size = self.bytes.size();
        if size > MAX_BYTES {
            Err(Rejection::TooLarge(ReportLimit::Bytes))
        } else {
            Ok(size)
        }
    }
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if !head.starts_with(b"<?xml") {
        return None;
    }
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(head)
        .read_event_into(&mut Vec::new())
        .map(Event::into_owned)
    else {
        return None;
    };
    // A declaration that reads as ASCII is not UTF-16, whatever it says.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}
