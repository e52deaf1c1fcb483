//! Dart and Flutter.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    manifests: &["pubspec.yaml"],
    foreign_folders: &[".pub-cache", ".dart_tool"],
    dependency_folders: &[".pub-cache"],
    suite_paths: &["dart"],
    ..Layout::EMPTY
};
