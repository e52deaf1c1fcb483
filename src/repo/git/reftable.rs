//! Looks up one reference in git's reftable storage, which the `gix` crates do not read.
//!
//! `tables.list` names the tables, oldest first, and the newest that mentions a reference decides.
//! A table is a header and then blocks, those of references first. Such a block is `r`, its length,
//! records in order of name, and a table of offsets for searching, which this reader has no use
//! for. A record keeps only the end of its name: after `refs/heads/main`, `refs/heads/next` is
//! written as 11 shared bytes and `next`. See <https://git-scm.com/docs/reftable>.

use std::path::Path;

use gix_hash::{Kind, ObjectId};
use gix_ref::{FullName, Target};

use crate::files;

const MAX_TABLE_BYTES: usize = 64 << 20;
const HEADER_BYTES_V1: usize = 24;
const HEADER_BYTES_V2: usize = 28;
/// Of a block's length, and of each offset.
const OFFSET_BYTES: usize = 3;
const OFFSET_COUNT_BYTES: usize = 2;

pub fn find(folder: &Path, name: &str, hash: Kind) -> Option<Target> {
    let list = files::read_text(&folder.join("tables.list"), MAX_TABLE_BYTES).ok()?;
    let value = list.lines().rev().find_map(|table| {
        let table = files::read(&folder.join(table), MAX_TABLE_BYTES).ok()?;
        find_in_table(&table, name.as_bytes(), hash)
    });
    match value? {
        Value::Deleted => None,
        Value::Points(target) => Some(target),
    }
}

enum Value {
    Deleted,
    Points(Target),
}

fn find_in_table(table: &[u8], wanted: &[u8], hash: Kind) -> Option<Value> {
    let header = match table.strip_prefix(b"REFT")?.first()? {
        1 => HEADER_BYTES_V1,
        2 => HEADER_BYTES_V2,
        _ => return None,
    };
    // The first block's length counts the table's header too.
    let mut start = 0;
    let mut kind_at = header;
    while table.get(kind_at) == Some(&b'r') {
        let records_at = kind_at + 1 + OFFSET_BYTES;
        let end = start + big_endian(table.get(kind_at + 1..records_at)?);
        let (block, offsets) = table
            .get(records_at..end)?
            .split_last_chunk::<OFFSET_COUNT_BYTES>()?;
        let records = &block[..block
            .len()
            .checked_sub(big_endian(offsets) * OFFSET_BYTES)?];
        if let Some(value) = Records(records).find(wanted, hash) {
            return Some(value);
        }
        let padding = table[end..].iter().position(|byte| *byte != 0)?;
        start = end + padding;
        kind_at = start;
    }
    None
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .fold(0, |number, byte| number << 8 | usize::from(*byte))
}

/// What is left to read of a block's records.
struct Records<'a>(&'a [u8]);

impl<'a> Records<'a> {
    fn find(mut self, wanted: &[u8], hash: Kind) -> Option<Value> {
        /// The low bits of a record's second number; the rest is the length of its name's end.
        const TYPE_BITS: u32 = 3;
        let mut name = Vec::<u8>::new();
        loop {
            name.truncate(self.number()?);
            let length_and_type = self.number()?;
            name.extend(self.take(length_and_type >> TYPE_BITS)?);
            let _update_index = self.number()?;
            let value = self.value(length_and_type % (1 << TYPE_BITS), hash)?;
            if name == wanted {
                return Some(value);
            }
        }
    }

    fn value(&mut self, value_type: usize, hash: Kind) -> Option<Value> {
        const DELETION: usize = 0;
        const OBJECT: usize = 1;
        const TAG: usize = 2;
        const SYMBOLIC: usize = 3;
        let target = match value_type {
            DELETION => return Some(Value::Deleted),
            OBJECT => Target::Object(self.id(hash)?),
            TAG => {
                let _tag = self.id(hash)?;
                Target::Object(self.id(hash)?)
            }
            SYMBOLIC => {
                let length = self.number()?;
                let name = String::from_utf8_lossy(self.take(length)?);
                Target::Symbolic(FullName::try_from(&*name).ok()?)
            }
            _ => return None,
        };
        Some(Value::Points(target))
    }

    fn id(&mut self, hash: Kind) -> Option<ObjectId> {
        ObjectId::try_from(self.take(hash.len_in_bytes())?).ok()
    }

    /// Git's variable-length number: seven bits to a byte, and one added for each byte that follows.
    fn number(&mut self) -> Option<usize> {
        const MORE: u8 = 0x80;
        let mut number = 0_usize;
        loop {
            let byte = *self.0.split_off_first()?;
            number |= usize::from(byte & !MORE);
            if byte & MORE == 0 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(MORE.into())?;
        }
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_are_read_as_git_writes_them() {
        assert_eq!(Records(&[0x7f]).number(), Some(127));
        assert_eq!(Records(&[0x80, 0x00]).number(), Some(128));
        assert_eq!(Records(&[0xff; 12]).number(), None);
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(256))]

        #[test]
        fn a_damaged_table_names_no_commit(length in 0_u8..90, rest in prop::collection::vec(0_u8..40, 0..60)) {
            let table = [&b"REFT\x01"[..], &[0; 19], &[b'r', 0, 0, length], &rest].concat();
            prop_assert!(find_in_table(&table, b"HEAD", Kind::Sha1).is_none());
        }
    }
}
