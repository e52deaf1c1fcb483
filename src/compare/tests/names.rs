//! The names that an edit takes out of a file, and those that it rewrites.
//!
//! A name is matched by its words, since a report spells it in its own way:
//!
//! ```text
//! -def test_total(prices):          test_total[3]
//! -  it('starts at zero', () => {   cart starts at zero
//! -  {name: "no items"},            TestTotal/no_items
//! ```

use rustc_hash::FxHashSet;

use crate::ecosystems::code::Role;
use crate::ecosystems::code_of;
use crate::model::{ChangedFile, DiffLine, LineKind};

/// What starts a placeholder in a title, as in `adds %i` and `adds ${count}`.
const PLACEHOLDERS: [char; 4] = ['%', '$', '{', '#'];
/// A shorter start of a title with a placeholder could be any test's.
const MIN_TITLE_START_BYTES: usize = 4;
/// A longer run of replaced lines is a new body, not a new name.
const MAX_RENAMING_LINES: usize = 3;
/// Each renaming, and each start of a title, is tried on every test that is gone.
const MAX_TRIED: usize = 200;

/// Of the edits to one file, or to several.
#[derive(Default)]
pub struct Names {
    /// Identifiers and quoted texts that are removed and not added again, as lower-case words.
    identifiers: FxHashSet<String>,
    titles: FxHashSet<String>,
    title_starts: Vec<String>,
    /// Every word of the removed lines.
    words: FxHashSet<String>,
    /// What a line had, and what its replacement has there.
    renamings: Vec<(String, String)>,
}

impl Names {
    pub fn of(path: &str, changed: &ChangedFile) -> Self {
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
            for name in identifiers(line) {
                names.identifiers.remove(&words(name));
            }
            for title in quoted(line) {
                titles.remove(title);
            }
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

    pub fn absorb(&mut self, other: Self) {
        self.identifiers.extend(other.identifiers);
        self.titles.extend(other.titles);
        self.title_starts.extend(other.title_starts);
        self.title_starts.truncate(MAX_TRIED);
        self.words.extend(other.words);
        self.renamings.extend(other.renamings);
        self.renamings.truncate(MAX_TRIED);
    }

    /// What a test of this id may be called now.
    pub fn new_ids(&self, id: &str) -> impl Iterator<Item = String> {
        let fitting = self
            .renamings
            .iter()
            .filter(|(from, _)| id.contains(from.as_str()));
        fitting.map(|(from, to)| id.replacen(from, to, 1))
    }

    /// Whether the name is taken out. A row of parameters is looked for only in a test's own file.
    pub fn hold(&self, name: &str, is_own_file: bool) -> bool {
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
        .take(MAX_TRIED)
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
