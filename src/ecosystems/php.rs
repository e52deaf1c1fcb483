//! PHP.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["composer.json"],
    installation_marks: &["vendor/autoload.php"],
    dependency_folders: &["vendor"],
    class_files: &[("php", ClassFile::Name)],
    suite_paths: &["php"],
    ..Layout::EMPTY
};
