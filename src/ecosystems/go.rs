//! Go.

use super::layout::{ImportPaths, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["go.mod"],
    foreign_folders: &["pkg/mod"],
    installation_marks: &["vendor/modules.txt"],
    dependency_folders: &["vendor"],
    system_places: &["/usr/local/go/", "/pkg/mod/"],
    import_paths: Some(ImportPaths {
        extension: "go",
        manifest: "go.mod",
        module_path,
    }),
    ..Layout::EMPTY
};

fn module_path(go_mod: &str) -> Option<&str> {
    let directive = go_mod
        .lines()
        .find_map(|line| line.trim().strip_prefix("module"))?;
    Some(directive.split_whitespace().next()?.trim_matches('"'))
}
