//! Which lines of a source file a test can run, as far as that shows without parsing it.

use crate::paths;

/// How a language is written, and how its coverage tools treat it.
pub struct Code {
    pub extensions: &'static [&'static str],
    pub line_comments: &'static [&'static str],
    /// What opens and what closes each.
    pub block_comments: &'static [(&'static str, &'static str)],
    /// How a line starts that runs nothing. It lasts until its brackets close.
    pub declarations: &'static [&'static str],
    /// Names of its configuration and declaration files, in which one `*` stands for any text.
    pub inert_files: &'static [&'static str],
    pub listing: Listing,
    /// Its coverage marks whole blocks, with the blank lines and comments in them.
    pub marks_blocks: bool,
    /// The line above a module of tests that lives in the file that it tests.
    pub inline_tests: Option<&'static str>,
}

/// Which files a language's coverage tools list.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// Only those that a test loaded.
    Loaded,
    /// All with code, in each folder that was compiled.
    Folder,
    /// All with code, in each component that was compiled.
    Component,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Blank, or a comment.
    Prose,
    /// A declaration, or brackets alone.
    Structure,
    Test,
    Statement,
}

/// What a line leaves open for the next.
#[derive(Clone, Copy)]
enum Open {
    Nothing,
    /// A comment or a string, and what closes it.
    Text(&'static str),
    /// How many of its brackets.
    Declaration(isize),
    TestAttribute,
    TestModule,
}

impl Code {
    /// Comments as in C, and files that are listed only once they are loaded.
    pub const C_LIKE: Self = Self {
        extensions: &[],
        line_comments: &["//"],
        block_comments: &[("/*", "*/")],
        declarations: &[],
        inert_files: &[],
        listing: Listing::Loaded,
        marks_blocks: false,
        inline_tests: None,
    };

    pub fn is_inert(&self, path: &str) -> bool {
        let name = paths::split(path).1;
        self.inert_files
            .iter()
            .any(|pattern| paths::fits(pattern, name))
    }

    pub fn roles<'a>(&self, lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Role> {
        lines.scan(Open::Nothing, |open, line| {
            let (role, left_open) = self.role(line, *open);
            *open = left_open;
            Some(role)
        })
    }

    fn role(&self, whole_line: &str, open: Open) -> (Role, Open) {
        let line = whole_line.trim();
        match open {
            // Not trimmed: only at the top level does the first `}` in the margin end it.
            Open::Nothing if self.inline_tests == Some(whole_line) => {
                (Role::Test, Open::TestAttribute)
            }
            Open::Nothing => self.role_at_top(line),
            Open::Text(close) if line.contains(close) => (Role::Prose, Open::Nothing),
            Open::Text(_) => (Role::Prose, open),
            Open::Declaration(depth) => declaration(depth, line),
            Open::TestAttribute if line.ends_with('{') => (Role::Test, Open::TestModule),
            Open::TestAttribute if line.starts_with('#') => (Role::Test, open),
            Open::TestAttribute => (Role::Test, Open::Nothing),
            Open::TestModule if whole_line.starts_with('}') => (Role::Test, Open::Nothing),
            Open::TestModule => (Role::Test, open),
        }
    }

    fn role_at_top(&self, line: &str) -> (Role, Open) {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if line.is_empty() || starts_with_any(self.line_comments) {
            return (Role::Prose, Open::Nothing);
        }
        for (opening, close) in self.block_comments {
            match line.strip_prefix(opening) {
                Some(rest) if rest.contains(close) => return (Role::Prose, Open::Nothing),
                Some(_) => return (Role::Prose, Open::Text(close)),
                // Python's docstrings are strings, and a statement can open one too.
                None if opening == close && opens_string(line, opening) => {
                    return (Role::Statement, Open::Text(close));
                }
                None => {}
            }
        }
        if starts_with_any(self.declarations) {
            declaration(0, line)
        } else if line.contains(char::is_alphanumeric) {
            (Role::Statement, Open::Nothing)
        } else {
            (Role::Structure, Open::Nothing)
        }
    }
}

/// Whether a line leaves these quotes open. Within a string of the other kind, they are text.
fn opens_string(line: &str, quotes: &str) -> bool {
    let Some((before, after)) = line.split_once(quotes) else {
        return false;
    };
    let other = if quotes.starts_with('"') { '\'' } else { '"' };
    !after.contains(quotes) && before.matches(other).count() % 2 == 0
}

fn declaration(depth_before: isize, line: &str) -> (Role, Open) {
    let opened = line.matches(['{', '(', '[']).count().cast_signed();
    let closed = line.matches(['}', ')', ']']).count().cast_signed();
    match depth_before + opened - closed {
        ..=0 => (Role::Structure, Open::Nothing),
        depth => (Role::Structure, Open::Declaration(depth)),
    }
}

#[cfg(test)]
mod tests {
    use super::Role;

    /// A letter per line.
    fn roles(path: &str, source: &str) -> String {
        let roles = crate::ecosystems::code_of(path)
            .unwrap()
            .roles(source.lines());
        let letters = roles.map(|role| match role {
            Role::Prose => 'p',
            Role::Structure => 'd',
            Role::Test => 't',
            Role::Statement => 's',
        });
        letters.collect()
    }

    #[test]
    fn types_and_imports_run_nothing() {
        let source = "import {\n  a,\n} from 'a';\n\n/**\n * Adds.\n */\nexport interface B {\n  b: number;\n}\nexport const c = () => {\n  return a;\n};";
        assert_eq!(roles("a.ts", source), "dddppppdddssd");
    }

    #[test]
    fn a_docstring_is_prose_and_a_string_hides_no_code() {
        let source = "\"\"\"Tax.\n\nMore.\"\"\"\nfrom a import b\nQUERY = \"\"\"\nselect\n\"\"\"\nrun(QUERY)";
        assert_eq!(roles("a.py", source), "pppdspps");
    }

    #[test]
    fn three_quotes_within_a_string_open_nothing() {
        assert_eq!(roles("a.py", "BOLD = \"'''\"\nrun(BOLD)"), "ss");
    }

    #[test]
    fn a_module_of_tests_ends_at_its_own_brace() {
        let source = "#[cfg(test)]\nuse a::b;\nfn a() {}\n#[cfg(test)]\nmod tests {\n    fn t() {\n    }\n}\nfn b() {}";
        assert_eq!(roles("a.rs", source), "ttsttttts");
    }
}
