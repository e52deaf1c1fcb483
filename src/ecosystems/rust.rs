//! Rust.

use super::layout::Layout;

pub const LAYOUT: Layout = Layout {
    manifests: &["Cargo.toml"],
    foreign_folders: &[".cargo", ".rustup"],
    build_state: &[".fingerprint", "build", "deps", "incremental"],
    dependency_folders: &[".cargo", ".rustup"],
    system_places: &["/rustc/"],
    ..Layout::EMPTY
};
