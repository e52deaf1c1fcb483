//! A short stand-in for a text that is too long, or too secret, to store.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// 32 bits of a text's SHA-256: the same in every release, so it can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(pub u32);

impl Digest {
    pub fn of(text: &str) -> Self {
        let hash = Sha256::digest(text);
        Self(u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_never_changes() {
        assert_eq!(Digest::of("abc"), Digest(0xba78_16bf));
    }
}
