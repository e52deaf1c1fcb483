//! The text of a unified diff, as git and diff write it.
//!
//! A diff that is misread adds no line, and so meets any patch gate. Whatever is not surely one
//! change in the unified format is therefore refused. Text around the patches, such as a commit
//! message or `--stat`, is passed over.

use std::borrow::Cow;

use super::hunk::{self, BadHunk};
use crate::model::{ChangedFile, Diff, FileStatus};
use crate::{paths, text};

const NO_FILE: &str = "/dev/null";
const GIT_HEADER: &str = "diff --git ";
/// The folders that git puts before a path, with `diff.mnemonicPrefix` and `--no-index` too.
const PREFIXES: [&str; 8] = ["a", "b", "c", "i", "o", "w", "1", "2"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadDiff {
    #[error("it is not a unified diff; write one with git diff, or diff -ruN")]
    NotUnified,
    #[error(
        "it changes {0} more than once, as the patches of several commits do; write one diff with git diff BASE...HEAD"
    )]
    SeveralCommits(String),
    #[error("line {0} names a file and leaves out its text; run diff with -N")]
    OnlyOnOneSide(usize),
    #[error("the hunk at line {0} belongs to no file")]
    StrayHunk(usize),
    #[error("the hunk at line {0} {1}")]
    Hunk(usize, BadHunk),
}

/// One file's part of the diff.
#[derive(Default)]
struct Section {
    /// From the `diff --git` line, which is all that names an empty or a binary file.
    header_path: Option<String>,
    /// From the `---` and `+++` lines, with their prefixes.
    old: Option<String>,
    new: Option<String>,
    renamed_to: Option<String>,
    /// It started with the line that `diff -r` prints, and so a hunk must follow.
    is_announced: bool,
    file: ChangedFile,
}

pub fn parse(text: &str) -> Result<Diff, BadDiff> {
    let sections = sections(&without_colour(text))?;
    if sections.is_empty() && !text.trim().is_empty() {
        return Err(BadDiff::NotUnified);
    }
    let mut diff = Diff::default();
    for section in sections {
        let Some((path, file)) = section.finish()? else {
            continue;
        };
        // git writes a file that became a link, or the reverse, as a deletion and an addition.
        if let Some(earlier) = diff.files.insert(path.clone(), file)
            && earlier.status != FileStatus::Deleted
        {
            return Err(BadDiff::SeveralCommits(path));
        }
    }
    Ok(diff)
}

/// An escape code within a line may be the file's own; only git starts a hunk's header with one.
fn without_colour(text: &str) -> Cow<'_, str> {
    if text.starts_with('\u{1B}') || text.contains("\n\u{1B}") {
        anstream::adapter::strip_str(text).to_string().into()
    } else {
        text.into()
    }
}

fn sections(text: &str) -> Result<Vec<Section>, BadDiff> {
    let mut sections = Vec::<Section>::new();
    let mut lines = (1..).zip(text::lines(text)).peekable();
    while let Some((number, line)) = lines.next() {
        if let Some(names) = line.strip_prefix(GIT_HEADER) {
            sections.push(Section {
                header_path: git_header_path(names),
                ..Section::default()
            });
        } else if line.starts_with("diff -") {
            sections.push(Section {
                is_announced: true,
                ..Section::default()
            });
        } else if line.starts_with("Only in ") && line.contains(": ") {
            return Err(BadDiff::OnlyOnOneSide(number));
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with("+++ "))
        {
            let announced = sections.pop_if(|section| section.new.is_none());
            let old = Some(unquoted(old));
            let new = Some(unquoted(&new["+++ ".len()..]));
            sections.push(Section {
                old,
                new,
                ..announced.unwrap_or_default()
            });
        } else if line.starts_with("@@@") {
            return Err(BadDiff::NotUnified);
        } else if line.starts_with("@@") {
            let section = sections.last_mut().filter(|section| section.new.is_some());
            let section = section.ok_or(BadDiff::StrayHunk(number))?;
            let hunk = hunk::read(line, lines.by_ref().map(|(_, line)| line));
            section
                .file
                .hunks
                .push(hunk.map_err(|fault| BadDiff::Hunk(number, fault))?);
        } else if let Some(section) = sections.last_mut().filter(|section| section.new.is_none()) {
            section.read_extended_header(line);
        }
    }
    Ok(sections)
}

impl Section {
    fn read_extended_header(&mut self, line: &str) {
        if line.starts_with("new file mode ") {
            self.file.status = FileStatus::Added;
        } else if line.starts_with("deleted file mode ") {
            self.file.status = FileStatus::Deleted;
        } else if let Some(from) = line.strip_prefix("rename from ") {
            self.file.status = FileStatus::Renamed {
                from: unquoted(from),
            };
        } else if let Some(to) = line.strip_prefix("rename to ") {
            self.renamed_to = Some(unquoted(to));
        }
    }

    /// `None` for a section that names no file in a way that can be read, and has no lines.
    fn finish(self) -> Result<Option<(String, ChangedFile)>, BadDiff> {
        let mut file = self.file;
        if self.is_announced && file.hunks.is_empty() {
            return Err(BadDiff::NotUnified);
        }
        file.hunks.sort_by_key(|hunk| hunk.new_start);
        let stated = match (self.old.as_deref(), self.new.as_deref()) {
            (Some(old), Some(NO_FILE)) => {
                file.status = FileStatus::Deleted;
                Some(without_prefix(old, NO_FILE))
            }
            (Some(old), Some(new)) => {
                if old == NO_FILE {
                    file.status = FileStatus::Added;
                }
                Some(without_prefix(new, old))
            }
            _ => None,
        };
        let path = self.renamed_to.or(self.header_path).or(stated);
        Ok(path.map(|path| (path, file)))
    }
}

/// The path in `a/PATH b/PATH`. It may hold spaces, so only the two halves' being alike tells where it ends.
fn git_header_path(names: &str) -> Option<String> {
    let (old, new) = names.split_at_checked(names.len() / 2)?;
    let old = unquoted(old);
    let new = unquoted(new.strip_prefix(' ')?);
    let path = without_prefix(&new, &old);
    (path == without_prefix(&old, &new)).then_some(path)
}

/// git quotes an unusual path as C would, and ends one that has spaces with a tab.
fn unquoted(name: &str) -> String {
    let name = name.split('\t').next().unwrap_or_default();
    match gix_quote::ansi_c::undo(name.as_bytes().into()) {
        Ok((path, _)) => path.to_string(),
        Err(_) => name.into(),
    }
}

/// If the other side starts with the same letter, that is a folder and no prefix.
fn without_prefix(path: &str, other_side: &str) -> String {
    match path.split_once('/') {
        Some((prefix, rest))
            if PREFIXES.contains(&prefix) && paths::below(prefix, other_side).is_none() =>
        {
            rest.into()
        }
        _ => path.trim_start_matches("./").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_with_no_hunk_are_named_too() {
        let diff = parse(
            "diff --git a/old name.py b/new.py\nsimilarity index 100%\nrename from old name.py\nrename to new.py\n\
             diff --git a/b c.png b/b c.png\ndeleted file mode 100644\nBinary files a/b c.png and /dev/null differ\n\
             diff --git a/empty b/empty\nnew file mode 100644\n",
        );
        let files = diff.unwrap().files.into_iter();
        let statuses: Vec<_> = files.map(|(path, file)| (path, file.status)).collect();
        let renamed = FileStatus::Renamed {
            from: "old name.py".into(),
        };
        assert_eq!(
            statuses,
            [
                ("b c.png".into(), FileStatus::Deleted),
                ("empty".into(), FileStatus::Added),
                ("new.py".into(), renamed)
            ]
        );
    }

    #[test]
    fn other_formats_are_refused() {
        for text in [
            "diff -r old/a.py new/a.py\n1c1\n< a\n---\n> b\n",
            "diff -rc old/a.py new/a.py\n*** old/a.py\n--- new/a.py\n***************\n",
            "diff --cc a.py\n--- a/a.py\n+++ b/a.py\n@@@ -1,1 -1,1 +1,1 @@@\n",
            " a.py | 2 +-\n 1 file changed\n",
        ] {
            assert_eq!(parse(text), Err(BadDiff::NotUnified), "{text}");
        }
    }
}
