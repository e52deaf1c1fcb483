//! Paths as text: segments joined by `/`, whatever system wrote them.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A stated path with `/` for `\`, no `.` or inner `..`, and no `file://`.
pub fn normalise(stated: &str) -> Cow<'_, str> {
    let stated = stated.trim();
    let is_plain = |segment: &[u8]| !matches!(segment, b"" | b"." | b"..");
    let bytes = stated.strip_prefix('/').unwrap_or(stated).as_bytes();
    if memchr::memchr2(b'\\', b':', bytes).is_none()
        && bytes.split(|byte| *byte == b'/').all(is_plain)
    {
        return stated.into();
    }
    let mut path = match stated
        .strip_prefix("file://")
        .or_else(|| stated.strip_prefix("file:"))
    {
        Some(url) => percent_encoding::percent_decode_str(url)
            .decode_utf8_lossy()
            .into_owned(),
        None => stated.into(),
    }
    .replace('\\', "/");
    if path.strip_prefix('/').is_some_and(has_drive) {
        path.remove(0);
    }
    if has_drive(&path) {
        path[..1].make_ascii_uppercase();
    }
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }
    let top = if path.starts_with('/') { "/" } else { "" };
    format!("{top}{}", segments.join("/")).into()
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

pub fn segment_count(path: &str) -> usize {
    let path = path.trim_start_matches('/');
    path.bytes().filter(|byte| *byte == b'/').count() + usize::from(!path.is_empty())
}

/// The folder, empty at the top, and the name.
pub fn split(path: &str) -> (&str, &str) {
    memchr::memrchr(b'/', path.as_bytes())
        .map_or(("", path), |slash| (&path[..slash], &path[slash + 1..]))
}

pub fn extension(path: &str) -> &str {
    match path.bytes().rposition(|byte| byte == b'.' || byte == b'/') {
        Some(dot) if path.as_bytes()[dot] == b'.' => &path[dot + 1..],
        _ => "",
    }
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.is_empty() {
        [folder, path].concat()
    } else {
        [folder, "/", path].concat()
    }
}

/// `path` relative to `folder`, if it is that folder or below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// How many trailing segments two paths share, in any letter case.
pub fn shared_ending(a: &str, b: &str) -> usize {
    let pairs = a.rsplit('/').zip(b.rsplit('/'));
    pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// Whether a name fits a pattern, in which one `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name
            .strip_prefix(start)
            .is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}

/// A folder and each one above it, ending with the empty top.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| split(folder).0)
    })
}

/// As a part of an address. Its slashes stay.
pub fn encoded(path: &str) -> impl std::fmt::Display {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    utf8_percent_encode(path, ESCAPED)
}

/// A place on disk as the outputs show it.
pub fn relative(base: &Path, path: &Path) -> String {
    let relative = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.into());
    with_slashes(&relative.to_string_lossy())
}

/// A path or a glob as this system writes it. Only on Windows does that change anything.
pub fn with_slashes(native: &str) -> String {
    native.replace(std::path::MAIN_SEPARATOR, "/")
}

/// The top of the git work tree that holds `folder`.
pub fn work_tree(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join(".git").exists())
}

/// Where an absolute path leads once its links are followed. It need not exist yet.
pub fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            Component::Normal(name) => {
                real.push(name);
                real = dunce::canonicalize(&real).unwrap_or(real);
            }
            Component::CurDir => {}
            Component::Prefix(_) | Component::RootDir => real.push(part),
        }
    }
    real
}

/// Whether a path that a pull request could choose stays among the repository's own files.
pub fn is_confined(root: &Path, path: &Path) -> bool {
    real(path)
        .strip_prefix(root)
        .is_ok_and(|inside| !inside.iter().any(|name| name == ".git"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_one_spelling_whatever_system_wrote_it() {
        assert_eq!(normalise(r"d:\a\.\shop\cart.js"), "D:/a/shop/cart.js");
        assert_eq!(normalise("file:///c:/my%20shop/a.js"), "C:/my shop/a.js");
        assert_eq!(normalise("../src//x/../a.js"), "../src/a.js");
    }

    #[test]
    fn only_whole_segments_count() {
        assert_eq!(below("web", "web/a.js"), Some("a.js"));
        assert_eq!(below("web", "website/a.js"), None);
        assert_eq!(shared_ending("/app/SRC/a.js", "webapp/src/a.js"), 2);
        assert_eq!(extension("v1.2/Makefile"), "");
    }

    #[test]
    fn the_two_ends_of_a_pattern_do_not_overlap() {
        assert!(fits("a*a", "aa") && !fits("a*a", "a"));
    }
}
