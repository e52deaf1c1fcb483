//! Finds the checkout in a CI workspace that is not one itself, as after `path:` on actions/checkout.

use std::path::{Path, PathBuf};

use super::conventions;
use super::git::Checkout;

/// Enough for `go/src/github.com/owner/name`.
const MAX_DEPTH: usize = 5;

/// The nearest folder below `workspace` in which one of `commits` is checked out.
pub fn checkout_below(workspace: &Path, commits: &[&str]) -> Option<PathBuf> {
    let mut level = vec![workspace.to_path_buf()];
    for _ in 0..MAX_DEPTH {
        let mut folders: Vec<_> = level.iter().flat_map(|folder| subfolders(folder)).collect();
        folders.sort_unstable();
        level.clear();
        for folder in folders {
            if !folder.join(".git").exists() {
                level.push(folder);
            } else if Checkout::new(&folder)
                .head()
                .is_some_and(|head| commits.contains(&&*head.to_string()))
            {
                log::debug!("the tested commit is checked out in {}", folder.display());
                return Some(folder);
            }
        }
    }
    None
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let parent = folder.file_name().unwrap_or_default().to_string_lossy();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter(move |entry| {
            !conventions::is_foreign_folder(&parent, &entry.file_name().to_string_lossy())
        })
        .map(|entry| entry.path())
}
