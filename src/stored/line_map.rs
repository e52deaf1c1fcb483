//! Which lines of a file were covered, in two bits a line.
//!
//! Line 1 is the lowest two bits of the first byte: 0 for a line that is not measured, 1 for an
//! uncovered one, 2 for a covered one. The bytes are stored as Base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::model::Line;

const LINES_PER_BYTE: usize = 4;
const BITS_PER_LINE: usize = 2;
const UNCOVERED: u8 = 0b01;
const COVERED: u8 = 0b10;
// A report can state one line with a huge number, and its map must not be huge too.
const FREE_BYTES: usize = 512;
const MAX_BYTES_PER_LINE: usize = 16;

/// Empty for a file whose lines are too far apart to be real.
pub fn encode(lines: &[Line]) -> String {
    let last = lines.last().map_or(0, |line| line.number as usize);
    let size = last.div_ceil(LINES_PER_BYTE);
    if size > FREE_BYTES + MAX_BYTES_PER_LINE * lines.len() {
        return String::new();
    }
    let mut bytes = vec![0; size];
    // The byte that is being filled stays in a register: reading it back for each line is slow.
    let mut filled = 0;
    let mut byte = 0;
    for line in &lines[lines.partition_point(|line| line.number == 0)..] {
        let at = line.number as usize - 1;
        let state = if line.hits > 0 { COVERED } else { UNCOVERED };
        byte *= u8::from(at / LINES_PER_BYTE == filled);
        byte |= state << (at % LINES_PER_BYTE * BITS_PER_LINE);
        filled = at / LINES_PER_BYTE;
        bytes[filled] = byte;
    }
    STANDARD_NO_PAD.encode(bytes)
}

/// A covered line has one hit.
pub fn decode(map: &str) -> Vec<Line> {
    let bytes = STANDARD_NO_PAD.decode(map).unwrap_or_default();
    let mut lines = Vec::with_capacity(bytes.len() * LINES_PER_BYTE);
    let mut number = 0;
    for byte in bytes {
        for at in 0..LINES_PER_BYTE {
            number += 1;
            let state = byte >> (at * BITS_PER_LINE) & (COVERED | UNCOVERED);
            if state != 0 {
                let hits = (state == COVERED).into();
                lines.push(Line { number, hits });
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_back_as_they_were() {
        let lines = [(1, 1), (4, 0), (5, 1), (900, 0)].map(|(number, hits)| Line { number, hits });
        assert_eq!(decode(&encode(&lines)), lines);
        assert_eq!(encode(&lines[..3]), "QgI");
        assert_eq!(
            encode(&[Line {
                number: u32::MAX,
                hits: 1
            }]),
            ""
        );
    }
}
