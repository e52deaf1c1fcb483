//! A container action runs as root, and later steps must be able to change what it wrote.

use std::path::Path;

/// Gives `path` to the owner of `like`. Only root may, and only root needs to.
#[cfg(unix)]
pub fn give(path: &Path, like: &Path) {
    use std::os::unix::fs::{MetadataExt, lchown};

    if let Ok(like) = like.metadata()
        && like.uid() != 0
    {
        let _ = lchown(path, Some(like.uid()), Some(like.gid()));
    }
}

#[cfg(not(unix))]
pub fn give(_path: &Path, _like: &Path) {}
