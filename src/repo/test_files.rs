//! The source file of a suite, from whatever its report says of it.

use super::{Context, File, Repo};
use crate::model::Suite;
use crate::paths;

/// Languages whose classes or modules are named after their files.
const CLASS_EXTENSIONS: &[&str] = &[
    "java", "py", "kt", "cs", "rb", "php", "scala", "groovy", "swift", "fs", "vb",
];

impl Suite {
    /// The path that the report gives, as the file or in place of a class or suite name.
    pub fn stated_file(&self) -> Option<&str> {
        let looks_like_file = |name: &&String| {
            let is_script = matches!(
                paths::extension(name),
                "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "feature" | "bats"
            );
            let is_path = name.contains('/')
                && matches!(
                    paths::extension(name),
                    "py" | "rb" | "php" | "dart" | "t" | "sh" | "exs"
                );
            (is_script || is_path) && (name.contains('/') || !name.contains(' '))
        };
        let named = || {
            [&self.class]
                .into_iter()
                .chain(&*self.ancestors)
                .find(looks_like_file)
        };
        Some(&self.file)
            .filter(|file| !file.is_empty())
            .or_else(named)
            .map(String::as_str)
    }
}

impl Repo {
    pub fn test_file(&self, suite: &Suite, context: &Context) -> Option<File<'_>> {
        let stated = suite
            .stated_file()
            .and_then(|file| self.locate(file, context));
        stated.or_else(|| self.class_file(&suite.class, context))
    }

    /// `com.acme.CartTest$Empty` and `tests.test_cart.CartTest` alike.
    fn class_file(&self, class: &str, context: &Context) -> Option<File<'_>> {
        let class = class
            .split(['$', '+', '(', '[', '`'])
            .next()
            .filter(|class| !class.is_empty() && !class.contains([' ', '/']))?;
        let path = class.replace(['.', '\\'], "/").replace("::", "/");
        let is_class = |path: &&str| paths::split(path).1.starts_with(char::is_uppercase);
        let module = paths::ancestors(&path)
            .take(4)
            .find(|path| !is_class(path))
            .filter(|module| !module.is_empty());
        CLASS_EXTENSIONS.iter().find_map(|extension| {
            let stem = match *extension {
                "py" | "rb" => {
                    module.filter(|module| module.contains("test") || module.contains("spec"))?
                }
                _ => Some(path.as_str()).filter(is_class)?,
            };
            // These languages tie a class to its file's name, and not to its folder.
            let needs_only_name = matches!(*extension, "cs" | "php" | "swift" | "fs" | "vb");
            let path = [stem, ".", extension].concat();
            let found = self
                .has_name_of(&path)
                .then(|| self.resolve(&path, context))??;
            (found.is_sound || needs_only_name).then_some(found.file)
        })
    }
}

/// Whether a file is test code, by the usual names.
pub fn looks_like_test(path: &str) -> bool {
    let (folder, name) = paths::split(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_test_word = |word: &str| {
        matches!(
            word,
            "test" | "tests" | "spec" | "specs" | "Tests" | "cy" | "e2e" | "conftest"
        )
    };
    ["Test", "Tests", "Spec", "IT"]
        .iter()
        .any(|end| stem.ends_with(end))
        || stem
            .split(['.', '_', '-'])
            .chain(folder.split(['/', '.', '_']))
            .any(is_test_word)
}
