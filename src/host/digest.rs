//! Hashes that are stored on a forge, and so are the same in every release.

use sha2::{Digest, Sha256};

const FINGERPRINT_DIGITS: usize = 12;

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Stands for a text where only letters and digits are safe.
pub fn fingerprint(text: &str) -> String {
    sha256(text.as_bytes())[..FINGERPRINT_DIGITS].into()
}
