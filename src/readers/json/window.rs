//! The stretch of a report's text that is in memory, as it moves from the start to the end.

use encoding_rs::Decoder;

use crate::model::{Rejection, ReportLimit};
use crate::readers::limits;
use crate::readers::reject::Result;
use crate::readers::source::Source;

const CHUNK_BYTES: usize = 128 << 10;

pub struct Window<'a> {
    source: &'a Source<'a>,
    decoder: Decoder,
    /// How many of the source's bytes are decoded.
    decoded: usize,
    text: String,
    /// The part of `text` that [`Self::rest`] gives.
    start: usize,
    end: usize,
    lines_before_text: usize,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        limits::check(ReportLimit::Bytes, source.size())?;
        Ok(Self {
            source,
            decoder: source.encoding.new_decoder_with_bom_removal(),
            decoded: 0,
            text: String::new(),
            start: 0,
            end: 0,
            lines_before_text: 0,
        })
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
        let size = self.source.size();
        if self.decoded == size {
            return Ok(false);
        }
        self.lines_before_text = self.lines_before();
        self.text.drain(..self.start);
        self.start = 0;
        while self.text.len() <= wanted && self.decoded < size {
            self.decode_chunk()?;
        }
        self.end = if self.decoded == size {
            self.text.len()
        } else {
            let may_go_on = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '+' | '-');
            self.text.trim_end_matches(may_go_on).len()
        };
        Ok(true)
    }

    /// Places a fault whose line, if it has one, is counted from the start of [`Self::rest`].
    pub fn place(&self, fault: Rejection) -> Rejection {
        fault.on_line(1).below(self.lines_before())
    }

    fn decode_chunk(&mut self) -> Result<()> {
        let size = self.source.size();
        let end = size.min(self.decoded + CHUNK_BYTES);
        let bytes = self.source.bytes(self.decoded..end)?;
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        self.text.reserve(room.unwrap_or_default());
        // With that much room it takes all the bytes, and it replaces those that are invalid.
        let _ = self
            .decoder
            .decode_to_string(&bytes, &mut self.text, end == size);
        self.decoded = end;
        Ok(())
    }

    fn lines_before(&self) -> usize {
        let consumed = &self.text.as_bytes()[..self.start];
        self.lines_before_text + memchr::memchr_iter(b'\n', consumed).count()
    }
}
