//! The text of a unified diff, as git and diff write it.

use std::borrow::Cow;

use super::hunk::{self, BadHunk};
use crate::model::{Diff, FileStatus};
use crate::paths;

const NO_FILE: &str = "/dev/null";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadDiff {
    #[error("it is not a unified diff")]
    NotUnified,
    #[error("the hunk at line {0} belongs to no file")]
    StrayHunk(usize),
    #[error("the hunk at line {0} {1}")]
    Hunk(usize, BadHunk),
}

pub fn parse(text: &str) -> Result<Diff, BadDiff> {
    let plain = if text.starts_with('\u{1B}') {
        anstream::adapter::strip_str(text).to_string().into()
    } else {
        Cow::from(text)
    };
    let mut diff = Diff::default();
    let mut old_path = String::new();
    let mut current = None;
    let mut has_header = false;
    let mut lines = (1..).zip(plain.lines());
    while let Some((number, line)) = lines.next() {
        if let Some(name) = line.strip_prefix("--- ") {
            old_path = header_path(name);
        } else if let Some(name) = line.strip_prefix("+++ ") {
            current = Some(without_prefix(&old_path, header_path(name)));
            has_header = true;
        } else if line.starts_with("@@") {
            let path = current.as_ref().ok_or(BadDiff::StrayHunk(number))?;
            let hunk = hunk::read(line, lines.by_ref().map(|(_, line)| line))
                .map_err(|fault| BadDiff::Hunk(number, fault))?;
            if path != NO_FILE {
                let file = diff.files.entry(path.clone()).or_default();
                if old_path == NO_FILE {
                    file.status = FileStatus::Added;
                }
                file.hunks.push(hunk);
            }
        } else if line.starts_with("diff ") {
            current = None;
            has_header = true;
        }
    }
    for file in diff.files.values_mut() {
        file.hunks.sort_by_key(|hunk| hunk.new_start);
    }
    if has_header || text.trim().is_empty() {
        Ok(diff)
    } else {
        Err(BadDiff::NotUnified)
    }
}

/// git quotes an unusual path as C would, and ends one that has spaces with a tab.
fn header_path(name: &str) -> String {
    let name = name.split('\t').next().unwrap_or_default();
    match gix_quote::ansi_c::undo(name.as_bytes().into()) {
        Ok((path, _)) => path.to_string(),
        Err(_) => name.into(),
    }
}

/// `b/`, or another one-letter prefix of git's, unless both sides have it: then it is a folder.
fn without_prefix(old: &str, new: String) -> String {
    match new.split_once('/') {
        Some((prefix @ ("b" | "i" | "w" | "c" | "2"), path))
            if paths::below(prefix, old).is_none() =>
        {
            path.into()
        }
        _ => new.trim_start_matches("./").into(),
    }
}
