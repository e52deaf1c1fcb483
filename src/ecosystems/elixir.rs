//! Elixir.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    manifests: &["mix.exs"],
    suite_paths: &["exs"],
    ..Layout::EMPTY
};
