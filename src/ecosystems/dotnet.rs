//! C#, F# and Visual Basic.

use super::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["*.csproj", "*.fsproj", "*.vbproj"],
    foreign_folders: &[".nuget"],
    dependency_folders: &[".nuget"],
    class_files: &[
        ("cs", ClassFile::Name),
        ("fs", ClassFile::Name),
        ("vb", ClassFile::Name),
    ],
    ..Layout::EMPTY
};
