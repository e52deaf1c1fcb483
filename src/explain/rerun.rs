//! The shell command that runs just one test again, from the root.

use super::Subject;
use super::runner::Runner;
use crate::model::Suite;
use crate::paths;
use crate::repo::{File, Repo};

/// A longer name is generated data, and no use on a command line.
const MAX_NAME_BYTES: usize = 500;

pub fn command(
    runner: Runner,
    subject: &Subject,
    test_file: Option<File>,
    repo: &Repo,
) -> Option<String> {
    let (suite, name) = (&subject.placed.suite, &*subject.case.name);
    if name.is_empty()
        || name.len() > MAX_NAME_BYTES
        || name.contains(['\n', '\t'])
        || name.contains("***")
    {
        return None;
    }
    let path = test_file.map(|file| file.path());
    let mut folder = test_file.map_or(subject.placed.component.as_str(), |file| file.component());
    if let (Runner::Pytest | Runner::Unittest, Some(path)) = (runner, &path) {
        folder = python_root(path, &suite.class).unwrap_or(folder);
    }
    let file = path
        .as_deref()
        .and_then(|path| paths::below(folder, path))
        .map(not_a_flag);
    let file = file.as_deref();
    // A file that did not load, and a hook, are no test to select.
    let is_whole_file = suite.class == "Test suite failed to run"
        || name.contains("\" hook")
        || path.as_deref().is_some_and(|path| path.ends_with(name));
    let select = |program: &str, flag: &str, pattern: String| {
        let filter = [flag.to_owned(), pattern]
            .into_iter()
            .filter(|_| !is_whole_file);
        program
            .split(' ')
            .chain(file)
            .map(str::to_owned)
            .chain(filter)
            .collect::<Vec<_>>()
    };
    let plain = |program: &str, arguments: &[&str]| {
        program
            .split(' ')
            .chain(arguments.iter().copied())
            .map(str::to_owned)
            .collect()
    };
    let method = name.split(['(', '[']).next()?.trim();
    let words: Vec<String> = match runner {
        Runner::Pytest => plain("pytest", &[&pytest_id(file?, &suite.class, name)]),
        Runner::Unittest => plain(
            "python -m unittest",
            &[&format!("{}.{}", suite.class, name.split(' ').next()?)],
        ),
        Runner::Jest => select("npx jest", "-t", exactly(name)),
        // Vitest reports `a > b`; some versions match it as `a b`.
        Runner::Vitest => select(
            "npx vitest run",
            "-t",
            format!("^ ?{}$", escaped(name).replace(" > ", " (> )?")),
        ),
        Runner::Mocha => select("npx mocha", "--grep", exactly(name)),
        Runner::Bun => select("bun test", "-t", format!("{}$", escaped(name))),
        Runner::Playwright => select(
            "npx playwright test",
            "-g",
            escaped(&name.replace(" › ", " ")),
        ),
        Runner::NodeTest => plain(
            "node --test",
            &[&format!("--test-name-pattern={}", exactly(name)), file?],
        ),
        Runner::Nextest => plain(
            "cargo nextest run -E",
            &[&format!("binary_id(={}) & test(={name})", suite.class)],
        ),
        Runner::Cargo => plain("cargo test -- --exact", &[name]),
        Runner::Go => {
            let levels: Vec<_> = name.split('/').map(exactly).collect();
            plain(
                "go test",
                &[
                    &not_a_flag(if suite.class.is_empty() {
                        "./..."
                    } else {
                        &suite.class
                    }),
                    "-run",
                    &levels.join("/"),
                ],
            )
        }
        Runner::Jvm => {
            let (tool, words) = jvm(suite, method, repo, folder)?;
            folder = tool;
            words
        }
        Runner::Dotnet if suite.class.is_empty() || method.contains(' ') => return None,
        Runner::Dotnet => plain(
            "dotnet test --filter",
            &[&format!(
                "FullyQualifiedName{}{}.{method}",
                if method == name { "=" } else { "~" },
                suite.class
            )],
        ),
        Runner::PhpUnit => select(
            "vendor/bin/phpunit",
            "--filter",
            format!("/::{}$/", escaped(name).replace('/', "\\/")),
        ),
        Runner::RSpec => select("bundle exec rspec", "-E", exactly(name)),
        Runner::Minitest => select("ruby -Itest", "-n", name.into()),
        Runner::GoogleTest => plain(
            "ctest --output-on-failure -R",
            &[&exactly(&format!("{}.{name}", suite.class))],
        ),
        Runner::Dart => select("dart test", "--name", exactly(name)),
        Runner::Unknown => return None,
    };
    let command = words
        .iter()
        .map(|word| quoted(word))
        .collect::<Vec<_>>()
        .join(" ");
    Some(if folder.is_empty() {
        command
    } else {
        format!("cd {} && {command}", quoted(&not_a_flag(folder)))
    })
}

/// The folder that a dotted module name starts from.
fn python_root<'a>(path: &'a str, class: &str) -> Option<&'a str> {
    let module = class.replace('.', "/");
    let stem = path.strip_suffix(".py")?;
    let base = paths::ancestors(&module).find_map(|module| {
        stem.strip_suffix(module)
            .filter(|base| base.is_empty() || base.ends_with('/'))
    });
    base.map(|base| base.trim_end_matches('/'))
}

fn pytest_id(file: &str, class: &str, name: &str) -> String {
    let module = paths::split(file).1.trim_end_matches(".py");
    let classes = class.split('.').skip_while(|part| *part != module).skip(1);
    [file]
        .into_iter()
        .chain(classes)
        .chain([name])
        .collect::<Vec<_>>()
        .join("::")
}

/// The folder to run in, and the command, by the module's build tool.
fn jvm<'a>(
    suite: &Suite,
    method: &str,
    repo: &Repo,
    module: &'a str,
) -> Option<(&'a str, Vec<String>)> {
    let has = |folder: &str, name: &str| repo.file(&paths::join(folder, name)).is_some();
    let (class, is_method) = (&suite.class, !method.is_empty() && !method.contains(' '));
    if has(module, "pom.xml") {
        let test = if is_method {
            format!("-Dtest={class}#{method}")
        } else {
            format!("-Dtest={class}")
        };
        return Some((module, vec!["mvn".into(), "test".into(), test]));
    }
    let top = paths::ancestors(module).find(|folder| has(folder, "gradlew"))?;
    let task = paths::join(paths::below(top, module)?, "test").replace('/', ":");
    let test = if is_method {
        format!("{class}.{method}")
    } else {
        class.clone()
    };
    Some((
        top,
        vec![
            "./gradlew".into(),
            format!(":{task}"),
            "--tests".into(),
            test,
        ],
    ))
}

fn exactly(name: &str) -> String {
    format!("^{}$", escaped(name))
}

/// For the regular expressions of JavaScript, Go, Ruby and PHP alike.
fn escaped(name: &str) -> String {
    name.chars()
        .flat_map(|c| {
            r"\.+*?()|[]{}^$"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

fn not_a_flag(path: &str) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.into()
    }
}

/// For a POSIX shell, in one readable piece.
fn quoted(word: &str) -> String {
    let needs_none = |c: char| c.is_ascii_alphanumeric() || "_-./:=@,+".contains(c);
    if word.chars().all(needs_none) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
