//! Swift.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["Package.swift"],
    class_files: &[("swift", ClassFile::Name)],
    ..Layout::EMPTY
};
