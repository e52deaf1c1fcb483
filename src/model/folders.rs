//! Folders and components, in a sentence.

use crate::text::a_few;

pub fn folder_name(path: &str) -> &str {
    if path.is_empty() { "the root" } else { path }
}

/// Such as `api, the root, web and 2 more`.
pub fn some_folders<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = paths.into_iter().map(|path| folder_name(path)).collect();
    a_few(&names)
}
