//! The members of a long array or object, parsed by serde_json a run at a time and in parallel.
//!
//! Members are alike, so the text that opens one, from its comma on, is likely to open the others:
//!
//! ```text
//! ,{"name":"a"},{"name":"b","parts":[{"name":"c"},{"name":"d"}]},{"name":"e"}
//! ^ a run      ^ another                         ^ a wrong guess
//! ```
//!
//! A run counts only if the one before it ended exactly where it starts, so a wrong guess costs
//! time and never changes a result. A run stops at anything that it cannot parse, and leaves it to
//! the cursor to say what is wrong.

use memchr::memmem;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::values::Text;
use crate::model::Rejection;
use crate::readers::reject::{self, Result};

pub const RUN_BYTES: usize = 64 << 10;
const MAX_SEAM_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Array,
    Object,
}

/// One member, not yet parsed.
pub struct Record<'a> {
    /// Empty in an array.
    pub key: Text<'a>,
    /// From the member's value to the end of what is at hand.
    pub(super) rest: &'a str,
}

impl<'a> Record<'a> {
    /// Comes before any other use of the record: it may find that more text is needed.
    #[inline]
    pub fn parse<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        match values.next() {
            Some(Ok(value)) => {
                self.rest = &self.rest[values.byte_offset()..];
                Ok(value)
            }
            Some(Err(error)) => Err(rejection(&error).on_line(error.line())),
            None => Err(cut_short()),
        }
    }

    /// For a record that decides nothing: `None` if it is sound JSON of another shape.
    pub fn parse_hint<T: Deserialize<'a>>(&mut self) -> Result<Option<T>> {
        match self.parse() {
            Ok(value) => Ok(Some(value)),
            Err(_) => self.parse().map(|IgnoredAny| None),
        }
    }

    pub fn is_array(&self) -> bool {
        self.rest.starts_with('[')
    }
}

pub fn rejection(error: &serde_json::Error) -> Rejection {
    if error.is_eof() {
        return cut_short();
    }
    let message = error.to_string();
    let fault = match message.rsplit_once(" at line ") {
        Some((fault, _)) => fault,
        None => &message,
    };
    if error.is_data() {
        wrong_shape(fault)
    } else {
        reject::malformed("JSON", fault)
    }
}

pub fn cut_short() -> Rejection {
    reject::cut_short("inside a JSON value")
}

pub fn wrong_shape(fault: &str) -> Rejection {
    reject::malformed("for its format", fault)
}

/// What was made of some neighbouring members.
pub struct Run<B> {
    pub batch: B,
    start: usize,
    pub end: usize,
}

/// Reads members from the comma that opens `text`, for about `reach` bytes.
pub fn runs<B: Default + Send>(
    text: &str,
    reach: usize,
    container: Container,
    read: &(impl Fn(&mut Record, &mut B) -> Result<()> + Sync),
) -> Vec<Run<B>> {
    let cuts = cuts(text, reach, container);
    let ranges = cuts.par_windows(2).with_max_len(1);
    let mut runs: Vec<_> = ranges
        .map(|ends| run(text, ends[0], ends[1], container, read))
        .collect();
    let fitting = runs.windows(2).take_while(|two| two[0].end == two[1].start);
    runs.truncate(1 + fitting.count());
    runs
}

fn cuts(text: &str, reach: usize, container: Container) -> Vec<usize> {
    let text = &text.as_bytes()[..reach.min(text.len())];
    let mut cuts = vec![0];
    if let Some(seam) = seam(text, container) {
        let mut nominal = RUN_BYTES;
        while let Some(at) = text
            .get(nominal..)
            .and_then(|rest| memmem::find(rest, seam))
        {
            cuts.push(nominal + at);
            nominal += at + RUN_BYTES;
        }
    }
    cuts.push(text.len());
    cuts
}

/// How the first member opens: in an array, up to its first field's value; in an object, up to the
/// first letter of its key, since keys that are paths share that.
fn seam(text: &[u8], container: Container) -> Option<&[u8]> {
    let start = &text[..text.len().min(MAX_SEAM_BYTES)];
    let last = match container {
        Container::Array => memchr::memchr(b':', start)?,
        Container::Object => memchr::memchr(b'"', start)? + 1,
    };
    start.get(..=last)
}

/// Reads the members whose commas are from `start` and before `stop`.
fn run<B: Default>(
    text: &str,
    start: usize,
    stop: usize,
    container: Container,
    read: &impl Fn(&mut Record, &mut B) -> Result<()>,
) -> Run<B> {
    let mut batch = B::default();
    let mut end = start;
    while end < stop
        && let Some(mut record) = member(&text[end..], container)
        && read(&mut record, &mut batch).is_ok()
    {
        end = text.len() - after_space(record.rest).len();
    }
    Run { batch, start, end }
}

fn member(text: &str, container: Container) -> Option<Record<'_>> {
    let mut record = Record {
        key: Text::default(),
        rest: after_space(text.strip_prefix(',')?),
    };
    if container == Container::Object {
        if !record.rest.starts_with('"') {
            return None;
        }
        record.key = record.parse().ok()?;
        record.rest = after_space(after_space(record.rest).strip_prefix(':')?);
    }
    Some(record)
}

#[inline]
pub fn after_space(text: &str) -> &str {
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
    &text[text.bytes().take_while(is_space).count()..]
}
