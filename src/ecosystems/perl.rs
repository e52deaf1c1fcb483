//! Perl.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    suite_paths: &["t"],
    ..Layout::EMPTY
};
