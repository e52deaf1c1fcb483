//! The ids under which git may have stored some content.

use gix_hash::{Kind, ObjectId};
use gix_object::bstr::ByteSlice;
use sha2::{Digest, Sha256};

/// As it is; with the line ends that git gives text; and as a pointer of Git LFS.
pub fn ids_of(content: &[u8], hash: Kind) -> Vec<ObjectId> {
    let id = |stored: &[u8]| gix_object::compute_hash(hash, gix_object::Kind::Blob, stored).ok();
    let mut ids = Vec::from_iter(id(content));
    if content.contains_str("\r\n") {
        ids.extend(id(&content.replace("\r\n", "\n")));
    }
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n",
        ObjectId::Sha256(Sha256::digest(content).into()),
        content.len()
    );
    ids.extend(id(pointer.as_bytes()));
    ids
}
