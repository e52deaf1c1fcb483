//! Python.

use super::layout::{ClassFile, InstalledCopies, Layout};

pub const LAYOUT: Layout = Layout {
    manifests: &["pyproject.toml", "setup.py", "setup.cfg"],
    foreign_folders: &[
        "site-packages",
        "__pycache__",
        ".tox",
        ".nox",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
    ],
    installation_marks: &["pyvenv.cfg", "conda-meta"],
    system_places: &["/lib/python3"],
    class_files: &[("py", ClassFile::Module)],
    suite_paths: &["py"],
    installed_copies: Some(InstalledCopies {
        extension: "py",
        marker: "-packages/",
        built_from: &["src", "lib", "python"],
    }),
    ..Layout::EMPTY
};
