//! Swift.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    extensions: &["swift"],
    manifests: &["Package.swift"],
    class_files: &[("swift", ClassFile::Name)],
    foreign_folders: &[".build/checkouts", "Carthage/Checkouts"],
    installation_marks: &["Pods/Manifest.lock"],
    ..Layout::EMPTY
};
