//! A test runner: how to know its reports, and how to have it run one test again.

use std::borrow::Cow;
use std::fmt;

use crate::paths;

pub struct Runner {
    pub name: &'static str,
    /// The names that its reports give themselves, in lower case.
    pub producers: &'static [&'static str],
    /// Whether a test is its own. Gathered reports keep no name, and users can rename them.
    pub recognises: fn(&FailedTest) -> bool,
    pub rerun: fn(&FailedTest) -> Option<Command>,
    /// How to store a new snapshot, such as `rerun with -u`.
    pub snapshot_update: Option<&'static str>,
    /// The command that opens an attachment, given its path.
    pub viewer: fn(&str) -> Option<Command>,
    /// Whether it numbers the line of a test's declaration from 0.
    pub counts_from_zero: bool,
}

impl Runner {
    pub const EMPTY: Self = Self {
        name: "",
        producers: &[],
        recognises: |_| false,
        rerun: |_| None,
        snapshot_update: None,
        viewer: |_| None,
        counts_from_zero: false,
    };
}

/// Where a case failed, if not in a test's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The case stands for a file that did not load.
    Loading,
    /// In a fixture or a hook.
    Setup,
}

#[derive(Clone, Copy)]
pub struct FailedTest<'a> {
    pub name: &'a str,
    pub class: &'a str,
    /// The failure's `message`, `type` and whole text.
    pub summary: &'a str,
    pub kind: &'a str,
    pub text: &'a str,
    /// The test's file as the outputs name it, which may be outside the repository.
    pub source: &'a str,
    /// The test's file, if it is in the repository.
    pub file: Option<&'a str>,
    pub component: &'a str,
    /// Whether the repository has a file at this path.
    pub exists: &'a dyn Fn(&str) -> bool,
}

impl FailedTest<'_> {
    pub fn is_in(&self, extensions: &[&str]) -> bool {
        extensions.contains(&paths::extension(self.source))
    }

    /// Whether the case stands for its whole file, as when that did not load.
    pub fn is_named_after_file(&self) -> bool {
        self.file.is_some_and(|file| file.ends_with(self.name))
    }

    /// The name without the arguments of a parameterised test.
    pub fn method(&self) -> &str {
        self.name
            .split(['(', '['])
            .next()
            .unwrap_or_default()
            .trim()
    }

    /// The test's file as an argument for a command that runs in `folder`.
    pub fn file_from(&self, folder: &str) -> Option<String> {
        paths::below(folder, self.file?).map(not_a_flag)
    }

    /// A command that runs in the test's component.
    pub fn command(&self, program: &str) -> Command {
        Command::new(self.component, program)
    }

    /// `program FILE flag pattern`, as most runners of scripts take it.
    pub fn select(&self, program: &str, flag: &str, pattern: &str) -> Command {
        let whole_file = self.command(program).args(self.file_from(self.component));
        if self.is_named_after_file() {
            whole_file
        } else {
            whole_file.args([flag, pattern])
        }
    }
}

/// Displays as a line for a shell that stands in the root: a POSIX one, or on Windows, PowerShell 7.
pub struct Command {
    folder: String,
    words: Vec<String>,
}

impl Command {
    /// `program` is split at its spaces, so it must not come from a report.
    pub fn new(folder: &str, program: &str) -> Self {
        Self {
            folder: folder.into(),
            words: program.split(' ').map(str::to_owned).collect(),
        }
    }

    pub fn arg(self, word: impl Into<String>) -> Self {
        self.args([word])
    }

    pub fn args(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.folder.is_empty() {
            write!(f, "cd {} && ", quoted(&not_a_flag(&self.folder)))?;
        }
        let words: Vec<_> = self.words.iter().map(|word| quoted(word)).collect();
        f.write_str(&words.join(" "))
    }
}

fn quoted(word: &str) -> Cow<'_, str> {
    if cfg!(windows) {
        quoted_for_powershell(word)
    } else {
        shell_words::quote(word)
    }
}

/// PowerShell takes typographic apostrophes for quotes too, and splits a bare `-Da.b` at the dot.
fn quoted_for_powershell(word: &str) -> Cow<'_, str> {
    const QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201A}', '\u{201B}'];
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:".contains(c);
    let would_split = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !would_split {
        return word.into();
    }
    let mut inside = String::new();
    for character in word.chars() {
        if QUOTES.contains(&character) {
            inside.push(character);
        }
        inside.push(character);
    }
    format!("'{inside}'").into()
}

/// A regular expression that matches just `name`.
pub fn exactly(name: &str) -> String {
    format!("^{}$", escaped(name))
}

/// `name` as a regular expression, in the syntax that all runners share.
pub fn escaped(name: &str) -> String {
    let mut pattern = String::with_capacity(name.len());
    for character in name.chars() {
        if r"\.+*?()|[]{}^$".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

/// A path that starts with a dash would be taken for an option.
pub fn not_a_flag(path: &str) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.into()
    }
}

#[cfg(test)]
mod tests {
    use super::quoted_for_powershell;

    #[test]
    fn no_name_ends_a_string_of_powershell() {
        let words = [
            ("tests/a.py::b", "tests/a.py::b"),
            ("a'; calc; '", "'a''; calc; '''"),
            ("it’s", "'it’’s'"),
            ("-Da.b", "'-Da.b'"),
            ("a,b", "'a,b'"),
        ];
        for (word, quoted) in words {
            assert_eq!(quoted_for_powershell(word), quoted);
        }
    }
}
