//! Elixir.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    extensions: &["ex", "exs", "erl"],
    manifests: &["mix.exs"],
    suite_paths: &["exs"],
    installation_marks: &["hex_metadata.config"],
    ..Layout::EMPTY
};
