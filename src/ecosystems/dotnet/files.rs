//! How a .NET project's files are laid out and written.

use crate::ecosystems::code::{Code, Listing};
use crate::ecosystems::layout::{ClassFile, Layout};

pub const LAYOUT: Layout = Layout {
    extensions: &["cs", "fs", "vb"],
    manifests: &["*.csproj", "*.fsproj", "*.vbproj"],
    foreign_folders: &[".nuget"],
    dependency_folders: &[".nuget"],
    class_files: &[
        ("cs", ClassFile::Name),
        ("fs", ClassFile::Name),
        ("vb", ClassFile::Name),
    ],
    report_command: Some("dotnet test --logger trx"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["cs", "fs"],
    declarations: &[
        "using ",
        "global using ",
        "[",
        "#",
        "interface ",
        "public interface ",
    ],
    listing: Listing::Component,
    ..Code::C_LIKE
};
