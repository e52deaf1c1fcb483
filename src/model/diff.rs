//! The change under test, file by file and hunk by hunk.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    /// By the path after the change; a deleted file, by the path that it had.
    pub files: BTreeMap<String, ChangedFile>,
    /// The host left out whole files.
    pub is_cut: bool,
}

impl Diff {
    /// Whether the change adds or edits this file.
    pub fn edits(&self, path: &str) -> bool {
        self.files
            .get(path)
            .is_some_and(|file| file.status != FileStatus::Deleted)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedFile {
    pub status: FileStatus,
    /// In order of line.
    pub hunks: Vec<Hunk>,
    /// The host listed the file, and left out some or all of its text.
    pub is_withheld: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileStatus {
    Added,
    #[default]
    Modified,
    Renamed {
        from: String,
    },
    Deleted,
}

impl ChangedFile {
    pub fn lines(&self) -> impl Iterator<Item = DiffLine<'_>> {
        self.hunks.iter().flat_map(Hunk::lines)
    }

    /// The number that a line has after the change, if it is still there.
    pub fn renumbering(&self) -> impl Fn(u32) -> Option<u32> + use<> {
        let edits = self.lines().filter(|line| line.kind != LineKind::Context);
        let edits: Vec<_> = edits
            .map(|line| (line.kind, line.old_number, line.new_number))
            .collect();
        move |old| {
            let before = edits.partition_point(|(_, old_number, _)| *old_number <= old);
            match edits[..before].last() {
                None => Some(old),
                Some((LineKind::Removed, removed, _)) if *removed == old => None,
                Some((LineKind::Removed, removed, next)) => next.checked_add(old - removed - 1),
                Some((_, next, added)) => added.checked_add(old - next + 1),
            }
        }
    }

    /// The numbers of the lines that the change adds, in order.
    pub fn added(&self) -> Vec<RangeInclusive<u32>> {
        let added = self.lines().filter(|line| line.kind == LineKind::Added);
        ranges(added.map(|line| line.new_number))
    }
}

/// Joins ascending numbers that follow one another.
pub fn ranges(numbers: impl Iterator<Item = u32>) -> Vec<RangeInclusive<u32>> {
    let mut ranges = Vec::<RangeInclusive<u32>>::new();
    for number in numbers {
        match ranges.last_mut() {
            Some(last) if number <= last.end().saturating_add(1) => {
                *last = *last.start()..=number.max(*last.end());
            }
            _ => ranges.push(number..=number),
        }
    }
    ranges
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk {
    /// The number of its first line before the change. Where it has none there, of the line that follows it.
    pub old_start: u32,
    /// The same, after the change.
    pub new_start: u32,
    /// What follows the second `@@`: git's guess at the enclosing function.
    pub heading: String,
    /// Its lines, each behind a `+`, a `-` or a space.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DiffLine<'a> {
    pub kind: LineKind,
    /// For an added line, the number of the next line that was there before.
    pub old_number: u32,
    /// For a removed line, the number of the next line that is there now.
    pub new_number: u32,
    pub text: &'a str,
}

impl Hunk {
    pub fn lines(&self) -> impl Iterator<Item = DiffLine<'_>> {
        let mut old_number = self.old_start;
        let mut new_number = self.new_start;
        text::lines(&self.text).map(move |line| {
            let kind = match line.bytes().next() {
                Some(b'+') => LineKind::Added,
                Some(b'-') => LineKind::Removed,
                _ => LineKind::Context,
            };
            let line = DiffLine {
                kind,
                old_number,
                new_number,
                text: line.get(1..).unwrap_or_default(),
            };
            old_number = old_number.saturating_add((kind != LineKind::Added).into());
            new_number = new_number.saturating_add((kind != LineKind::Removed).into());
            line
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_lines_are_numbered_like_the_new_file() {
        let hunk = Hunk {
            old_start: 3,
            new_start: 5,
            heading: String::new(),
            text: " a\n-b\n+c\n+d\n e\n+f\n".into(),
        };
        let file = ChangedFile {
            hunks: vec![hunk],
            ..ChangedFile::default()
        };
        assert_eq!(file.added(), [6..=7, 9..=9]);
        assert_eq!([4, 5, 6].map(file.renumbering()), [None, Some(8), Some(10)]);
    }
}
