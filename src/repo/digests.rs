//! One digest for each component, which changes whenever one of its own files does.
//!
//! It is taken from the paths and blob ids in git's index, so no file is opened, and it is the same
//! in every clone of a commit. A file of `web/admin`, where that has a manifest, is not `web`'s own.
//! Documentation is left out, since no test depends on it.

use gix_hash::ObjectId;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::documentation::is_documentation;
use super::tree::Tree;
use crate::paths;

/// Digests are stored in every baseline, and this many tell any two states apart.
const HEX_DIGITS: usize = 32;

pub fn of_components(tree: &Tree) -> FxHashMap<String, String> {
    let mut hashers = FxHashMap::<&str, Sha256>::default();
    for top in &tree.folders {
        // The root's checkout, and each submodule's.
        let Some(in_git) = top
            .in_git
            .as_ref()
            .filter(|in_git| top.path.is_empty() || in_git.path.is_empty())
        else {
            continue;
        };
        for file in in_git.tracked_below() {
            let path = paths::join(&top.path, &String::from_utf8_lossy(file.path));
            let hasher = hashers
                .entry(tree.component_of(paths::split(&path).0))
                .or_default();
            if is_documentation(&path) {
                continue;
            }
            hasher.update(path);
            hasher.update([0]);
            hasher.update(file.entry.id.as_bytes());
        }
    }
    let digests = hashers.into_iter().map(|(component, hasher)| {
        let digest = ObjectId::Sha256(hasher.finalize().into());
        (
            component.into(),
            digest.to_hex_with_len(HEX_DIGITS).to_string(),
        )
    });
    digests.collect()
}
