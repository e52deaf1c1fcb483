//! Reads a large report in pieces, a few at a time and in parallel.
//!
//! The text is cut at *seams*: places where one of its records seems to start, such as
//! `<testcase `. A cut is a guess, for those bytes may be inside a comment or a test's output:
//!
//! ```text
//! <testcase name="a"/> | <testcase name="b"><![CDATA[ | <testcase ]]></testcase> | <testcase …
//!                      ^ sound                        ^ not
//! ```
//!
//! The piece before a wrong cut ends early. It is then read again together with those after it,
//! until it ends at a sound cut. So each piece that is used starts at a record, a guess never
//! changes a result, and any other fault is the report's own.

use std::ops::Range;

use memchr::memmem;
use rayon::prelude::*;

use super::limits;
use super::reject::Result;
use super::source::Source;
use crate::model::{Rejection, ReportLimit};

const PIECE_BYTES: usize = 256 << 10;
/// How much is read at once, unless one piece is larger. A wave is read while the last is taken.
const WAVE_BYTES: usize = 4 << 20;
/// How far to look for a seam: first nearby, then as far as the next piece.
const SEAM_WINDOWS: [usize; 2] = [4 << 10, PIECE_BYTES];

/// A stretch of a report that starts at a record, or all of it.
pub struct Piece<'a> {
    pub text: &'a str,
    pub is_first: bool,
    pub is_last: bool,
    pub span: Span,
}

/// Where a piece was, for a fault that shows only once its text is gone.
#[derive(Clone)]
pub struct Span(Range<usize>);

impl Span {
    /// Places a fault at a byte of the piece's text.
    pub fn place(&self, fault: Rejection, offset: usize, source: &Source) -> Rejection {
        match source.bytes(self.0.clone()) {
            Ok(bytes) => self.in_file(fault.at(&source.decode(&bytes), offset), source),
            Err(unreadable) => unreadable,
        }
    }

    /// Turns a line of the piece into a line of the file.
    fn in_file(&self, fault: Rejection, source: &Source) -> Rejection {
        let mut lines = 0;
        for start in (0..self.0.start).step_by(PIECE_BYTES) {
            match source.bytes(start..self.0.start.min(start + PIECE_BYTES)) {
                Ok(bytes) => lines += memchr::memchr_iter(b'\n', &bytes).count(),
                Err(unreadable) => return unreadable,
            }
        }
        fault.below(lines)
    }
}

/// Has `read` read the pieces that start at one of `seams`, and gives `take` the results in order.
pub fn each<P: Send>(
    source: &Source,
    seams: &[&str],
    read: impl Fn(&Piece) -> Result<P> + Sync,
    mut take: impl FnMut(P) -> Result<()> + Send,
) -> Result<()> {
    limits::check(ReportLimit::Bytes, source.size())?;
    let read_range = |range: Range<usize>| {
        limits::check(ReportLimit::RecordBytes, range.len())?;
        let bytes = source.bytes(range.clone())?;
        read(&Piece {
            text: &source.decode(&bytes),
            is_first: range.start == 0,
            is_last: range.end == source.size(),
            span: Span(range),
        })
    };
    if !source.encoding.is_ascii_compatible() {
        limits::check(ReportLimit::Utf16Bytes, source.size())?;
        return take(read_range(0..source.size())?);
    }
    if source.size() < 2 * PIECE_BYTES {
        return take(read_range(0..source.size())?);
    }

    let cuts = Cuts::find(source, seams);
    let read_wave = |wave: Range<usize>| -> Vec<_> {
        let pieces = wave.into_par_iter().with_max_len(1);
        pieces
            .map(|nth| (nth, read_range(cuts.range(nth, nth + 1))))
            .collect()
    };
    let mut taken = 0;
    let mut waiting = Vec::new();
    while taken < cuts.last() {
        let start = waiting.last().map_or(0, |(nth, _)| nth + 1).max(taken);
        let mut end = cuts.last_within(start, WAVE_BYTES).min(cuts.last());
        // Taking a wave can mean reading a huge piece, and two must not be in memory at once.
        if !waiting.is_empty() && cuts.range(start, end).len() > WAVE_BYTES {
            end = start;
        }
        let take_waiting = || {
            for (nth, result) in waiting {
                if nth >= taken {
                    let (end, result) = cuts.extend_until_whole(nth, result, read_range);
                    let span = Span(cuts.range(nth, end));
                    take(result.map_err(|fault| span.in_file(fault, source))?)?;
                    taken = end;
                }
            }
            Ok(())
        };
        let (result, wave): (Result<()>, _) = rayon::join(take_waiting, || read_wave(start..end));
        result?;
        waiting = wave;
    }
    Ok(())
}

/// Offsets in the file, from its start to its end. The methods take and give indices into these.
struct Cuts(Vec<usize>);

impl Cuts {
    fn find(source: &Source, seams: &[&str]) -> Self {
        let seam_after = |start: usize| {
            SEAM_WINDOWS.iter().find_map(|length| {
                let window = source.bytes(start..start + length).ok()?;
                let find = |seam: &&str| memmem::find(&window, seam.as_bytes());
                Some(start + seams.iter().find_map(find)?)
            })
        };
        let nominal = (1..source.size() / PIECE_BYTES).into_par_iter();
        let mut cuts = vec![0];
        cuts.par_extend(nominal.filter_map(|nth| seam_after(nth * PIECE_BYTES)));
        cuts.push(source.size());
        Self(cuts)
    }

    fn last(&self) -> usize {
        self.0.len() - 1
    }

    fn range(&self, from: usize, to: usize) -> Range<usize> {
        self.0[from]..self.0[to]
    }

    /// The last cut within `bytes` of the cut `from`, and at least the next one.
    fn last_within(&self, from: usize, bytes: usize) -> usize {
        let past = self.0.partition_point(|cut| *cut <= self.0[from] + bytes);
        (past - 1).max(from + 1)
    }

    /// Doubles a piece for as long as it ends early. Gives the cut at which it ends, and its result.
    fn extend_until_whole<P>(
        &self,
        from: usize,
        mut result: Result<P>,
        read: impl Fn(Range<usize>) -> Result<P>,
    ) -> (usize, Result<P>) {
        let mut to = from + 1;
        while to < self.last() && result.as_ref().is_err_and(Rejection::is_cut_short) {
            let doubled = 2 * self.range(from, to).len();
            let allowed = doubled.min(limits::most(ReportLimit::RecordBytes));
            to = self.last_within(from, allowed).max(to + 1);
            result = read(self.range(from, to));
        }
        (to, result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readers::reject;

    /// Records are in brackets, and `!` is a fault. Gives the pieces' texts.
    fn pieces_of(text: &str) -> Result<Vec<String>> {
        let read = |piece: &Piece| {
            if let Some(at) = piece.text.find('!') {
                return Err(Rejection::NotAReport.at(piece.text, at));
            }
            if piece.text.matches('[').count() > piece.text.matches(']').count() {
                return Err(reject::cut_short("in a record"));
            }
            Ok(piece.text.to_owned())
        };
        let mut texts = Vec::new();
        let bytes = text.as_bytes();
        each(&Source::new(&bytes)?, &["["], read, |text| {
            texts.push(text);
            Ok(())
        })?;
        Ok(texts)
    }

    #[test]
    fn a_wrong_cut_loses_and_repeats_nothing() {
        let records = format!("[{}]\n", "a".repeat(1_000)).repeat(900);
        let text = format!("{records}[{records}]{records}");
        let pieces = pieces_of(&text).unwrap();
        assert!(pieces.len() > 3);
        assert!(pieces.concat() == text);
    }

    #[test]
    fn a_fault_in_a_later_piece_has_its_line_in_the_file() {
        let text = format!("[{}]\n", "a".repeat(1_000)).repeat(900) + "[!]";
        assert_eq!(pieces_of(&text), Err(Rejection::NotAReport.on_line(901)));
    }
}
