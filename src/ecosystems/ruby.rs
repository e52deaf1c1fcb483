//! Ruby.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["Gemfile", "*.gemspec"],
    foreign_folders: &[".bundle"],
    installation_marks: &["vendor/bundle"],
    dependency_folders: &["gems"],
    system_places: &["/lib/ruby/"],
    class_files: &[("rb", ClassFile::Module)],
    suite_paths: &["rb"],
    ..Layout::EMPTY
};
