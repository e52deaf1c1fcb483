//! What belongs to no one language.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    extensions: &["feature", "bats", "sh", "robot", "lua"],
    foreign_folders: &[".git", ".hg", ".svn", ".terraform"],
    dependency_folders: &["hostedtoolcache"],
    source_roots: &["src", "lib"],
    suite_files: &["feature", "bats"],
    suite_paths: &["sh"],
    ..Layout::EMPTY
};
