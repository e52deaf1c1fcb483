//! Files that no test result depends on.

use crate::paths;

const PROSE_EXTENSIONS: &[&str] = &["md", "markdown", "rst", "adoc"];
/// Alone or with `.txt`, in any letter case.
const PROSE_STEMS: &[&str] = &[
    "readme",
    "license",
    "licence",
    "copying",
    "notice",
    "authors",
    "changelog",
    "codeowners",
];
const DOCS_FOLDERS: &[&str] = &["docs", "doc"];
const DOCS_EXTENSIONS: &[&str] = &[
    "mdx", "txt", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf",
];
/// Files and folders that steer CI and git, and not the code.
const HOUSEKEEPING: &[&str] = &[
    ".github",
    ".gitlab",
    ".gitlab-ci.yml",
    ".gitignore",
    ".editorconfig",
    "debrief.toml",
];

/// Whether a change to this file alone calls for no test run.
pub fn is_documentation(path: &str) -> bool {
    let (folder, name) = paths::split(path);
    let extension = paths::extension(name);
    let is_among =
        |names: &[&str], name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
    let is_in_docs = || folder.split('/').any(|name| is_among(DOCS_FOLDERS, name));
    is_among(PROSE_EXTENSIONS, extension)
        || is_among(PROSE_STEMS, name.strip_suffix(".txt").unwrap_or(name))
        || (is_among(DOCS_EXTENSIONS, extension) && is_in_docs())
        || path.split('/').any(|name| HOUSEKEEPING.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::is_documentation;

    #[test]
    fn prose_and_housekeeping_are_told_from_code_and_data() {
        for path in [
            "README.md",
            "api/LICENSE",
            "docs/img/a.png",
            ".github/workflows/ci.yml",
        ] {
            assert!(is_documentation(path), "{path}");
        }
        for path in [
            "license.py",
            "docs/conf.py",
            "requirements.txt",
            "web/logo.png",
        ] {
            assert!(!is_documentation(path), "{path}");
        }
    }
}
