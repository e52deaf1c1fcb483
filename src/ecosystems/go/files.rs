//! How a Go module's files are laid out and written.

use crate::ecosystems::code::{Code, Listing};
use crate::ecosystems::layout::{GeneratedNotice, ImportPaths, Layout};

pub const LAYOUT: Layout = Layout {
    extensions: &["go"],
    manifests: &["go.mod"],
    foreign_folders: &["pkg/mod", ".cache/go-build"],
    installation_marks: &["vendor/modules.txt"],
    dependency_folders: &["vendor"],
    system_places: &["/usr/local/go/", "/pkg/mod/"],
    import_paths: Some(ImportPaths {
        extension: "go",
        manifest: "go.mod",
        module_path,
    }),
    generated_notice: Some(GeneratedNotice {
        is_in: has_generated_notice,
        usual_in_names: &[".pb.", "gen", "mock", "_string.", "zz_", "bindata"],
    }),
    report_command: Some("go test -json ./... > tests.jsonl"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["go"],
    declarations: &["package ", "import ", "type ", "const ", "var "],
    listing: Listing::Folder,
    marks_blocks: true,
    ..Code::C_LIKE
};

/// As `go help generate` has it: a line of its own, before the code starts.
fn has_generated_notice(start: &str) -> bool {
    let mut comments = start
        .lines()
        .take_while(|line| !line.starts_with("package "));
    comments.any(|line| line.starts_with("// Code generated ") && line.ends_with(" DO NOT EDIT."))
}

fn module_path(go_mod: &str) -> Option<&str> {
    let directive = go_mod
        .lines()
        .find_map(|line| line.trim().strip_prefix("module"))?;
    Some(directive.split_whitespace().next()?.trim_matches('"'))
}
