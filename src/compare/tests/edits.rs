//! What the diff does to tests: which names it takes out of a file, and which it rewrites.
//!
//! A test that is gone was deleted only if the diff shows it. Otherwise it did not run, and may
//! have failed. A name is matched by its words, since a report spells it in its own way:
//!
//! ```text
//! -def test_total(prices):          test_total[3]
//! -  it('starts at zero', () => {   cart starts at zero
//! -  {name: "no items"},            TestTotal/no_items
//! ```

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::Old;
use crate::ecosystems::code::Role;
use crate::ecosystems::{code_of, looks_like_test};
use crate::model::{ChangedFile, Diff, DiffLine, FileStatus, LineKind};
use crate::paths;
use crate::repo::Repo;

/// What starts a placeholder in a title, as in `adds %i` and `adds ${count}`.
const PLACEHOLDERS: [char; 4] = ['%', '$', '{', '#'];
/// A shorter start of a title with a placeholder could be any test's.
const MIN_TITLE_START_BYTES: usize = 4;
/// A longer run of replaced lines is a new body, not a new name.
const MAX_RENAMING_LINES: usize = 3;
/// Each is tried on each test of its file that is gone.
const MAX_RENAMINGS: usize = 200;

pub struct TestEdits<'a> {
    diff: Option<&'a Diff>,
    repo: &'a Repo,
    /// By the path that the file had.
    files: FxHashMap<&'a str, EditedFile<'a>>,
    /// For tests whose reports name no file: the paths of the edited files that can hold tests.
    by_component: FxHashMap<&'a str, Vec<&'a str>>,
}

struct EditedFile<'a> {
    path: &'a str,
    changed: &'a ChangedFile,
    names: OnceCell<Names>,
}

/// Of one file's edits.
#[derive(Default)]
struct Names {
    /// Identifiers and quoted texts that are removed and not added again, as lower-case words.
    identifiers: FxHashSet<String>,
    titles: FxHashSet<String>,
    title_starts: Vec<String>,
    /// Every word of the removed lines.
    words: FxHashSet<String>,
    /// What a line had, and what its replacement has there.
    renamings: Vec<(String, String)>,
}

impl<'a> TestEdits<'a> {
    pub fn new(diff: Option<&'a Diff>, repo: &'a Repo) -> Self {
        let mut edits = Self {
            diff,
            repo,
            files: FxHashMap::default(),
            by_component: FxHashMap::default(),
        };
        for (path, changed) in diff.iter().flat_map(|diff| &diff.files) {
            let old_path = match &changed.status {
                FileStatus::Renamed { from } => from,
                _ => path,
            };
            edits.files.insert(
                old_path,
                EditedFile {
                    path,
                    changed,
                    names: OnceCell::new(),
                },
            );
            if looks_like_test(old_path)
                || code_of(old_path).is_some_and(|code| code.inline_tests.is_some())
            {
                let component = repo.component_of(paths::split(old_path).0);
                edits
                    .by_component
                    .entry(component)
                    .or_default()
                    .push(old_path);
            }
        }
        edits
    }

    pub fn has_diff(&self) -> bool {
        self.diff.is_some()
    }

    pub fn renamed_file(&self, old_path: &str) -> Option<&str> {
        self.files
            .get(old_path)
            .map(|file| file.path)
            .filter(|path| *path != old_path)
    }

    /// Whether the test is shown to be gone on purpose.
    pub fn deletes(&self, old: &Old) -> bool {
        let (suite, _) = old.source;
        let is_file_gone = old.file.is_some_and(|path| match self.files.get(path) {
            Some(file) => file.changed.status == FileStatus::Deleted,
            None => suite.in_repository && self.repo.file(path).is_none(),
        });
        let is_own_file = old.file.is_some();
        is_file_gone
            || self
                .files_of(old)
                .any(|file| file.names().hold(old.name(), is_own_file))
    }

    /// Whether the diff edits where the test is written.
    pub fn touches(&self, old: &Old) -> bool {
        self.files_of(old).next().is_some()
    }

    pub fn may_have_moved(&self, old: &Old) -> bool {
        let is_renamed =
            |file: &EditedFile| matches!(file.changed.status, FileStatus::Renamed { .. });
        !self.has_diff() || self.deletes(old) || self.files_of(old).any(is_renamed)
    }

    /// What the test may be called now.
    pub fn new_ids(&self, old: &Old) -> impl Iterator<Item = String> {
        let renamings = self.files_of(old).flat_map(|file| &file.names().renamings);
        let fitting = renamings.filter(|(from, _)| old.id.contains(from.as_str()));
        fitting.map(|(from, to)| old.id.replacen(from, to, 1))
    }

    fn files_of(&self, old: &Old) -> impl Iterator<Item = &EditedFile<'a>> + use<'_, 'a> {
        let own = old.file.and_then(|path| self.files.get(path));
        // A path that is not the repository's, such as a compiled file's, tells nothing.
        let is_known = old
            .file
            .is_some_and(|path| own.is_some() || self.repo.file(path).is_some());
        let others = if is_known {
            None
        } else {
            self.by_component.get(old.component)
        };
        own.into_iter()
            .chain(others.into_iter().flatten().map(|path| &self.files[path]))
    }
}

impl EditedFile<'_> {
    fn names(&self) -> &Names {
        self.names
            .get_or_init(|| Names::of(self.path, self.changed))
    }
}

impl Names {
    fn of(path: &str, changed: &ChangedFile) -> Self {
        let lines: Vec<_> = changed.lines().collect();
        let texts = |kind| {
            lines
                .iter()
                .filter(move |line| line.kind == kind)
                .map(|line| line.text)
        };
        let mut names = Self {
            renamings: renamings(&lines),
            ..Self::default()
        };
        for line in texts(LineKind::Removed) {
            names.identifiers.extend(identifiers(line).map(words));
            names
                .words
                .extend(words(line).split(' ').map(str::to_owned));
        }
        let mut titles: FxHashSet<_> = texts(LineKind::Removed).flat_map(quoted).collect();
        // A test that is commented out is deleted.
        let is_comment = |line: &str| {
            code_of(path).is_some_and(|code| code.roles([line].into_iter()).eq([Role::Prose]))
        };
        for line in texts(LineKind::Added).filter(|line| !is_comment(line)) {
            identifiers(line).for_each(|name| _ = names.identifiers.remove(&words(name)));
            quoted(line).for_each(|title| _ = titles.remove(title));
        }
        for title in titles {
            names.titles.insert(words(title));
            let start = title
                .split_once(PLACEHOLDERS)
                .map(|(start, _)| words(start));
            names
                .title_starts
                .extend(start.filter(|start| start.len() >= MIN_TITLE_START_BYTES));
        }
        names
    }

    fn hold(&self, name: &str, is_own_file: bool) -> bool {
        let (stem, parameters) = name.split_once(['[', '(']).unwrap_or((name, ""));
        let is_taken_out = |part: &str| {
            let part = words(part);
            self.identifiers.contains(&part) || self.titles.contains(&part)
        };
        let is_identifier = !stem.trim().contains(' ');
        let own_name = stem.rsplit([':', '.', '#']).next().unwrap_or(stem);
        if is_identifier && own_name.split('/').any(is_taken_out) {
            return true;
        }
        // The titles of its groups come before its own.
        let sentence = words(name);
        let starts = sentence.match_indices(' ').map(|(space, _)| space + 1);
        if [0]
            .into_iter()
            .chain(starts)
            .any(|start| self.titles.contains(&sentence[start..]))
        {
            return true;
        }
        let row = words(parameters);
        self.title_starts
            .iter()
            .any(|start| sentence.contains(start))
            || (is_own_file
                && !row.is_empty()
                && row.split(' ').all(|word| self.words.contains(word)))
    }
}

fn words(text: &str) -> String {
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_in_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| !is_in_identifier(c))
        .filter(|name| name.contains(char::is_alphabetic))
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    let texts = std::iter::from_fn(move || {
        let start = rest.find(['"', '\'', '`'])?;
        let (quote, inside) = rest[start..].split_at(1);
        let mut ends = inside.match_indices(quote).map(|(end, _)| end);
        let end = ends.find(|end| !inside[..*end].ends_with('\\'))?;
        rest = &inside[end + 1..];
        Some(&inside[..end])
    });
    texts.filter(|text| text.contains(char::is_alphanumeric))
}

/// Where a few lines replace as many, what differs between each and its replacement.
fn renamings(lines: &[DiffLine]) -> Vec<(String, String)> {
    let edits = lines.split(|line| line.kind == LineKind::Context);
    let replaced = edits.flat_map(|edit| {
        let (removed, added) =
            edit.split_at(edit.partition_point(|line| line.kind == LineKind::Removed));
        let is_renaming = removed.len() == added.len() && removed.len() <= MAX_RENAMING_LINES;
        removed.iter().zip(if is_renaming { added } else { &[] })
    });
    replaced
        .flat_map(|(old, new)| {
            let titles = quoted(old.text)
                .zip(quoted(new.text))
                .find(|(from, to)| from != to);
            let names = identifiers(old.text)
                .zip(identifiers(new.text))
                .find(|(from, to)| from != to);
            titles.into_iter().chain(names)
        })
        .take(MAX_RENAMINGS)
        .map(|(from, to)| (from.into(), to.into()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Hunk;

    fn names(path: &str, text: &str) -> Names {
        let hunk = Hunk {
            text: text.into(),
            ..Hunk::default()
        };
        Names::of(
            path,
            &ChangedFile {
                hunks: vec![hunk],
                ..ChangedFile::default()
            },
        )
    }

    #[test]
    fn a_name_is_known_however_its_report_spells_it() {
        for (path, edit, name) in [
            ("test_a.py", "-def test_total(prices):", "test_total[3]"),
            ("test_a.py", "-    (\"NO\", 25),", "test_tax[NO-25]"),
            (
                "a.test.js",
                "-it('doesn\\'t round (up)', () => {",
                "cart doesn't round (up)",
            ),
            (
                "a.test.js",
                "-it.each(rows)('adds %i items', () => {",
                "cart adds 3 items",
            ),
            (
                "a.test.js",
                "-it('sums', () => {\n+// it('sums', () => {",
                "cart sums",
            ),
            ("a_test.go", "-{name: \"no items\"},", "TestTotal/no_items"),
            (
                "a_test.go",
                "-func TestTotal(t *testing.T) {",
                "TestTotal/no_items",
            ),
            ("a.rs", "-    fn adds_up() {", "cart::tests::adds_up"),
            ("CartTest.java", "-  void addsUp() {", "addsUp()"),
        ] {
            assert!(names(path, edit).hold(name, true), "{name}");
        }
    }

    #[test]
    fn an_edit_that_keeps_the_name_deletes_nothing() {
        for (edit, name) in [
            ("-def test_total():\n+def test_total(cart):", "test_total"),
            ("-def test_total_of_none():", "test_total"),
            ("-  expect(sums).toBe(1)", "cart sums"),
            (
                "-it('sums', () => {\n+it('sums', async () => {",
                "cart sums",
            ),
        ] {
            assert!(!names("a.py", edit).hold(name, true), "{edit}");
        }
    }
}
