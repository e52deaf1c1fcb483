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
    // A byte for each line first, so that no line has to wait for the one before it.
    let mut states = vec![0; size * LINES_PER_BYTE];
    for line in lines {
        if let Some(state) = states.get_mut((line.number as usize).wrapping_sub(1)) {
            *state = if line.hits > 0 { COVERED } else { UNCOVERED };
        }
    }
    let packed = |states: &[u8; LINES_PER_BYTE]| {
        states
            .iter()
            .rfold(0, |byte, state| byte << BITS_PER_LINE | state)
    };
    let bytes: Vec<u8> = states.as_chunks().0.iter().map(packed).collect();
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
