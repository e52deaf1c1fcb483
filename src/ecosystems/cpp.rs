//! C and C++.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    dependency_folders: &["_deps"],
    system_places: &[
        "/usr/include/",
        "/usr/lib/",
        "/usr/local/include/",
        "/usr/local/lib/",
    ],
    ..Layout::EMPTY
};
