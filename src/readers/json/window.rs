//! The stretch of a report's text that is in memory, as it moves from the start to the end.

use encoding_rs::Decoder;

use crate::model::{Rejection, ReportLimit};
use crate::readers::limits;
use crate::readers::reject::Result;
use crate::readers::source::Source;

const CHUNK_BYTES: usize = 128 << 10;

pub struct Window<'a> {
    supply: Supply<'a>,
    text: String,
    /// The part of `text` that [`Self::rest`] gives.
    start: usize,
    end: usize,
}

/// The text that follows the window's.
struct Supply<'a> {
    source: &'a Source<'a>,
    decoder: Decoder,
    /// How many of the source's bytes are decoded, and how many line breaks those had.
    decoded: usize,
    line_breaks: usize,
    /// Decoded, and not yet in the window but for its first `overlap` bytes. Those repeat the window's
    /// end, so that this can take the window's place with no copying.
    ready: String,
    overlap: usize,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        limits::check(ReportLimit::Bytes, source.size())?;
        let supply = Supply {
            source,
            decoder: source.encoding.new_decoder_with_bom_removal(),
            decoded: 0,
            line_breaks: 0,
            ready: String::new(),
            overlap: 0,
        };
        Ok(Self {
            supply,
            text: String::new(),
            start: 0,
            end: 0,
        })
    }

    /// Gives `work` what is at hand, of which it will likely use `bytes`. Meanwhile another thread does
    /// `aside`, and then reads on until `wanted` bytes follow those.
    pub fn while_reading_ahead<T: Send>(
        &mut self,
        bytes: usize,
        wanted: usize,
        work: impl FnOnce(&str) -> T + Send,
        aside: impl FnOnce() -> Result<()> + Send,
    ) -> Result<T> {
        let rest = &self.text[self.start..self.end];
        let read_ahead = || {
            aside()?;
            if self.supply.ready.is_empty() {
                let likely_left = &self.text[self.text.floor_char_boundary(self.start + bytes)..];
                self.supply.ready.push_str(likely_left);
                self.supply.overlap = likely_left.len();
            }
            while self.supply.ready.len() < wanted && !self.supply.is_all_decoded() {
                self.supply.decode_chunk()?;
            }
            Ok(())
        };
        let (read, result): (Result<()>, T) = rayon::join(read_ahead, || work(rest));
        read.map(|()| result)
    }

    /// What is at hand and not yet consumed. It never ends inside a number or a word, where half
    /// a value could pass for a whole one.
    pub fn rest(&self) -> &str {
        &self.text[self.start..self.end]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Reads on until `bytes` are at hand, or all that there is.
    pub fn fill(&mut self, bytes: usize) -> Result<()> {
        if self.rest().len() < bytes {
            self.read_past(bytes)?;
        }
        while self.rest().len() < bytes && self.grow()? {}
        Ok(())
    }

    /// Doubles what is at hand, or says that there is no more.
    pub fn grow(&mut self) -> Result<bool> {
        let unconsumed = self.text.len() - self.start;
        limits::check(ReportLimit::RecordBytes, unconsumed)?;
        self.read_past(limits::most(ReportLimit::RecordBytes).min(2 * unconsumed))
    }

    fn read_past(&mut self, wanted: usize) -> Result<bool> {
        if self.supply.is_spent() {
            return Ok(false);
        }
        loop {
            self.take_ready();
            if self.text.len() - self.start > wanted || self.supply.is_all_decoded() {
                break;
            }
            self.supply.decode_chunk()?;
        }
        self.end = if self.supply.is_spent() {
            self.text.len()
        } else {
            let may_go_on = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '+' | '-');
            self.start + self.text[self.start..].trim_end_matches(may_go_on).len()
        };
        Ok(true)
    }

    fn take_ready(&mut self) {
        let Supply { ready, overlap, .. } = &mut self.supply;
        if let Some(consumed) = overlap.checked_sub(self.text.len() - self.start) {
            std::mem::swap(&mut self.text, ready);
            self.start = consumed;
        } else {
            self.text.drain(..self.start);
            self.start = 0;
            self.text.push_str(&ready[*overlap..]);
        }
        ready.clear();
        *overlap = 0;
    }

    /// Places a fault whose line, if it has one, is counted from the start of [`Self::rest`].
    pub fn place(&self, fault: Rejection) -> Rejection {
        let later = line_breaks(&self.text[self.start..]) + line_breaks(self.supply.news());
        fault.on_line(1).below(self.supply.line_breaks - later)
    }
}

impl Supply<'_> {
    fn is_all_decoded(&self) -> bool {
        self.decoded == self.source.size()
    }

    fn is_spent(&self) -> bool {
        self.is_all_decoded() && self.news().is_empty()
    }

    /// What is decoded and not yet in the window.
    fn news(&self) -> &str {
        &self.ready[self.overlap..]
    }

    fn decode_chunk(&mut self) -> Result<()> {
        let size = self.source.size();
        let end = size.min(self.decoded + CHUNK_BYTES);
        let bytes = self.source.bytes(self.decoded..end)?;
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        self.ready.reserve(room.unwrap_or_default());
        let before = self.ready.len();
        // With that much room it takes all the bytes, and it replaces those that are invalid.
        let _ = self
            .decoder
            .decode_to_string(&bytes, &mut self.ready, end == size);
        self.line_breaks += line_breaks(&self.ready[before..]);
        self.decoded = end;
        Ok(())
    }
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
