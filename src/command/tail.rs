//! The last lines of a command's two streams, in bounded memory.
//!
//! Secrets are blanked later, and half a secret would not be known for one. So a line is kept
//! whole or not at all, and the two streams are joined only between lines.

use std::collections::VecDeque;

use crate::files;

const MAX_BYTES: usize = 256 << 10;
const MAX_LINE_BYTES: usize = 16 << 10;
const LONG_LINE: &[u8] = b"(a very long line)";

#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Out,
    Error,
}

#[derive(Default)]
pub struct Tail {
    /// Finished lines, each with its `\n`.
    lines: VecDeque<u8>,
    out: Unfinished,
    error: Unfinished,
}

/// A line whose end has not come yet.
#[derive(Default)]
struct Unfinished {
    bytes: Vec<u8>,
    is_too_long: bool,
}

impl Tail {
    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        let line = match stream {
            Stream::Out => &mut self.out,
            Stream::Error => &mut self.error,
        };
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            line.is_too_long |= line.bytes.len() + piece.len() > MAX_LINE_BYTES;
            if !line.is_too_long {
                line.bytes.extend(piece);
            }
            if !piece.ends_with(b"\n") {
                continue;
            }
            if line.is_too_long {
                self.lines.extend(LONG_LINE);
                self.lines.push_back(b'\n');
            } else {
                self.lines.extend(&line.bytes);
            }
            line.bytes.clear();
            line.is_too_long = false;
        }
        if let Some(excess) = self.lines.len().checked_sub(MAX_BYTES) {
            let rest_of_line = self.lines.range(excess..).take_while(|it| **it != b'\n');
            self.lines.drain(..=excess + rest_of_line.count());
        }
    }

    pub fn is_mid_line(&self, stream: Stream) -> bool {
        let line = match stream {
            Stream::Out => &self.out,
            Stream::Error => &self.error,
        };
        line.is_too_long || !line.bytes.is_empty()
    }

    pub fn into_text(self) -> String {
        files::decode(&Vec::from(self.lines)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_streams_meet_only_between_lines() {
        let mut tail = Tail::default();
        tail.push(Stream::Out, b"one\ntw");
        tail.push(Stream::Error, b"warning\n");
        assert!(tail.is_mid_line(Stream::Out) && !tail.is_mid_line(Stream::Error));
        tail.push(Stream::Out, b"o\n");
        assert_eq!(tail.into_text(), "one\nwarning\ntwo\n");
    }

    #[test]
    fn no_line_is_kept_in_part() {
        let mut tail = Tail::default();
        for _ in 0..MAX_BYTES / 4 {
            tail.push(Stream::Out, b"seven..\n");
        }
        for _ in 0..MAX_LINE_BYTES {
            tail.push(Stream::Out, b"long");
        }
        tail.push(Stream::Out, b"\n");
        let text = tail.into_text();
        assert!(text.len() <= MAX_BYTES);
        assert!(text.starts_with("seven..\n") && text.ends_with("seven..\n(a very long line)\n"));
    }
}
