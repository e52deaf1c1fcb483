//! How a Python project's files are laid out and written.

use crate::ecosystems::code::Code;
use crate::ecosystems::layout::{ClassFile, InstalledCopies, Layout};

pub const LAYOUT: Layout = Layout {
    extensions: &["py"],
    manifests: &["pyproject.toml", "setup.py", "setup.cfg"],
    foreign_folders: &[
        "site-packages",
        "*.dist-info",
        ".uv-cache",
        ".cache/uv",
        ".cache/pip",
        ".cache/pypoetry",
        ".cache/pre-commit",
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
        marker: "-packages/",
        built_from: &["src", "lib", "python"],
    }),
    report_command: Some("pytest --junitxml=junit.xml"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["py"],
    line_comments: &["#"],
    block_comments: &[("\"\"\"", "\"\"\""), ("'''", "'''")],
    declarations: &["import ", "from ", "__all__", "__version__"],
    inert_files: &[
        "setup.py",
        "conf.py",
        "noxfile.py",
        "manage.py",
        "__main__.py",
        "gunicorn.conf.py",
    ],
    ..Code::C_LIKE
};
