//! One hunk of a unified diff.

use crate::model::{ChangedFile, FileStatus, Hunk};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BadHunk {
    #[error("has no header of the form @@ -1,2 +1,3 @@")]
    Header,
    #[error("is cut short")]
    CutShort,
    #[error("has other lines than its header counts")]
    Miscounted,
}

/// A file from a host, which gives its hunks with no file header, or nothing if they are large.
pub fn changed_file(status: FileStatus, hunks: Option<&str>) -> ChangedFile {
    let mut file = ChangedFile {
        status,
        hunks: Vec::new(),
        is_withheld: hunks.is_none(),
    };
    let mut lines = hunks.unwrap_or_default().lines();
    while let Some(header) = lines.find(|line| line.starts_with("@@")) {
        match read(header, &mut lines) {
            Ok(hunk) => file.hunks.push(hunk),
            Err(_) => file.is_withheld = true,
        }
    }
    file
}

pub fn new_file(text: &str) -> ChangedFile {
    let hunk = Hunk {
        old_start: 1,
        new_start: 1,
        heading: String::new(),
        text: text.lines().flat_map(|line| ["+", line, "\n"]).collect(),
    };
    ChangedFile {
        status: FileStatus::Added,
        hunks: vec![hunk],
        is_withheld: false,
    }
}

/// Takes as many lines as the header counts, so that content is never mistaken for a header.
pub fn read<'a>(header: &str, mut lines: impl Iterator<Item = &'a str>) -> Result<Hunk, BadHunk> {
    let mut fields = header.splitn(5, ' ').skip(1);
    let mut old = Span::parse(fields.next(), '-').ok_or(BadHunk::Header)?;
    let mut new = Span::parse(fields.next(), '+').ok_or(BadHunk::Header)?;
    let mut hunk = Hunk {
        old_start: old.start,
        new_start: new.start,
        heading: fields.nth(1).unwrap_or_default().into(),
        text: String::new(),
    };
    while old.lines_left > 0 || new.lines_left > 0 {
        let line = lines.next().ok_or(BadHunk::CutShort)?;
        match line.bytes().next() {
            Some(b'+') => new.take_line()?,
            Some(b'-') => old.take_line()?,
            // Editors strip the space from an empty context line.
            Some(b' ') | None => {
                old.take_line()?;
                new.take_line()?;
            }
            // "\ No newline at end of file"
            Some(b'\\') => continue,
            Some(_) => return Err(BadHunk::CutShort),
        }
        hunk.text.push_str(line);
        hunk.text.push('\n');
    }
    Ok(hunk)
}

/// One side of a hunk's header.
struct Span {
    start: u32,
    lines_left: u32,
}

impl Span {
    fn parse(field: Option<&str>, sign: char) -> Option<Self> {
        let text = field?.strip_prefix(sign)?;
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        let count: u32 = count.parse().ok()?;
        start.checked_add(count.max(1))?;
        Some(Self {
            // An empty side is numbered by the line before it.
            start: if count == 0 { start + 1 } else { start },
            lines_left: count,
        })
    }

    fn take_line(&mut self) -> Result<(), BadHunk> {
        self.lines_left = self.lines_left.checked_sub(1).ok_or(BadHunk::Miscounted)?;
        Ok(())
    }
}
