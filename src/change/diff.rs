//! Unified diffs, read for one thing: which lines of which files they add.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::paths;
use crate::repo::Repo;

pub const MAX_BYTES: usize = 64 << 20;

pub type Added = Vec<RangeInclusive<u32>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    /// Each file that is changed and still there, by its path from the top of the work tree.
    pub files: BTreeMap<String, Added>,
    /// Files whose lines the forge left out.
    pub withheld: Vec<String>,
    /// The forge left out whole files.
    pub is_cut: bool,
}

impl Diff {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut diff = Self::default();
        let (mut old_path, mut path, mut has_header) = (String::new(), None, false);
        let plain = if text.starts_with('\u{1B}') {
            anstream::adapter::strip_str(text).to_string().into()
        } else {
            std::borrow::Cow::from(text)
        };
        let mut lines = (1..).zip(plain.lines());
        while let Some((number, line)) = lines.next() {
            if let Some(name) = line.strip_prefix("--- ") {
                old_path = header_path(name);
            } else if let Some(name) = line.strip_prefix("+++ ") {
                path = Some(without_prefix(&old_path, header_path(name)));
            } else if line.starts_with("@@") {
                let path = path
                    .as_ref()
                    .ok_or_else(|| format!("the hunk at line {number} belongs to no file"))?;
                let added = hunk(line, &mut lines)
                    .map_err(|fault| format!("the hunk at line {number} {fault}"))?;
                if path != "/dev/null" {
                    diff.files.entry(path.clone()).or_default().extend(added);
                }
            } else if line.starts_with("diff ") {
                (path, has_header) = (None, true);
            }
        }
        if has_header || path.is_some() || text.trim().is_empty() {
            Ok(diff)
        } else {
            Err("it is not a unified diff".into())
        }
    }

    /// Adds a file from a forge, which gives its hunks with no header, or nothing if they are large.
    pub fn add_file(&mut self, path: String, hunks: Option<&str>) {
        let mut lines = (1..).zip(hunks.unwrap_or_default().lines());
        let (mut added, mut is_whole) = (Added::new(), hunks.is_some());
        while let Some((_, header)) = lines.find(|(_, line)| line.starts_with("@@")) {
            match hunk(header, &mut lines) {
                Ok(lines) => added.extend(lines),
                Err(_) => is_whole = false,
            }
        }
        self.withheld.extend((!is_whole).then(|| path.clone()));
        self.files.insert(path, added);
    }

    /// With paths from the root, and each file's lines in order.
    pub fn within(&self, repo: &Repo) -> Self {
        let top = repo.path_in_work_tree();
        let place = |path: &String| {
            // `git diff --relative` starts at the root already, and `diff -ru old new` one folder above.
            let others = [
                Some(path.as_str()),
                path.split_once('/')
                    .map(|(_, rest)| rest)
                    .filter(|_| top.is_empty()),
            ];
            let exact = paths::below(&top, path);
            exact
                .into_iter()
                .chain(others.into_iter().flatten())
                .find(|path| repo.file(path).is_some())
                .or(exact)
                .map(str::to_owned)
        };
        let files = self
            .files
            .iter()
            .filter_map(|(path, added)| Some((place(path)?, disjoint(added.clone()))));
        Self {
            files: files.collect(),
            withheld: self.withheld.iter().filter_map(place).collect(),
            is_cut: self.is_cut,
        }
    }
}

fn disjoint(mut ranges: Added) -> Added {
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start() <= kept.end();
        if overlaps {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        overlaps
    });
    ranges
}

/// Reads as many lines as the header counts, so that content is never taken for a header.
fn hunk<'a>(
    header: &str,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<Added, &'static str> {
    let range = |text: Option<&str>, sign| {
        let text = text?.strip_prefix(sign)?;
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let (start, count) = (start.parse::<u32>().ok()?, count.parse::<u32>().ok()?);
        start.checked_add(count).map(|_| (start, count))
    };
    let mut fields = header.split(' ').skip(1);
    let ranges = range(fields.next(), '-').zip(range(fields.next(), '+'));
    let ((_, mut old_left), (mut number, mut new_left)) =
        ranges.ok_or("has no header of the form @@ -1,2 +1,3 @@")?;
    let mut added = Added::new();
    while old_left > 0 || new_left > 0 {
        let (_, line) = lines.next().ok_or("is cut short")?;
        let (old, new) = match line.bytes().next() {
            Some(b'+') => (0, 1),
            Some(b'-') => (1, 0),
            // Editors strip the space from an empty context line.
            Some(b' ') | None => (1, 1),
            Some(b'\\') => continue,
            Some(_) => return Err("is cut short"),
        };
        (old_left, new_left) = old_left
            .checked_sub(old)
            .zip(new_left.checked_sub(new))
            .ok_or("has other lines than its header counts")?;
        match added.last_mut() {
            _ if old == 1 => {}
            Some(last) if *last.end() + 1 == number => *last = *last.start()..=number,
            _ => added.push(number..=number),
        }
        number += new;
    }
    Ok(added)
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
