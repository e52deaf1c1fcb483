//! What debrief knows of each language. A language is one module, and one row of each table here.

pub mod code;
mod cpp;
mod dart;
mod dotnet;
mod ecosystem;
mod elixir;
mod go;
mod javascript;
mod jvm;
pub mod layout;
mod others;
mod perl;
mod php;
mod python;
mod robot;
mod ruby;
mod runner;
mod rust;
mod swift;
mod test_names;

use code::Code;
pub use ecosystem::Ecosystem;
use layout::Layout;
pub use runner::{FailedTest, Phase, Runner};
pub use test_names::looks_like_test;

use crate::grammar::Unwrapped;
use crate::paths;

/// Where a class name fits files of several languages, the first wins.
pub static LAYOUTS: &[Layout] = &[
    jvm::LAYOUT,
    python::LAYOUT,
    dotnet::LAYOUT,
    ruby::LAYOUT,
    php::LAYOUT,
    swift::LAYOUT,
    cpp::LAYOUT,
    dart::LAYOUT,
    elixir::LAYOUT,
    go::LAYOUT,
    javascript::LAYOUT,
    perl::LAYOUT,
    rust::LAYOUT,
    others::LAYOUT,
];

/// Where a failure's language is not known, the first that can read it wins. So those whose
/// messages are the most distinct come first.
pub const ALL: &[&Ecosystem] = &[
    &swift::ECOSYSTEM,
    &elixir::ECOSYSTEM,
    &python::ECOSYSTEM,
    &rust::ECOSYSTEM,
    &go::ECOSYSTEM,
    &cpp::ECOSYSTEM,
    &php::ECOSYSTEM,
    &javascript::ECOSYSTEM,
    &dotnet::ECOSYSTEM,
    &jvm::ECOSYSTEM,
    &ruby::ECOSYSTEM,
    &dart::ECOSYSTEM,
    &perl::ECOSYSTEM,
    &robot::ECOSYSTEM,
    &others::ECOSYSTEM,
];

/// The languages whose coverage debrief can weigh.
static CODES: &[Code] = &[
    cpp::CODE,
    dart::CODE,
    dotnet::CODE,
    elixir::CODE,
    go::CODE,
    javascript::CODE,
    jvm::CODE,
    php::CODE,
    python::CODE,
    ruby::CODE,
    rust::CODE,
    swift::CODE,
];

/// How a source file is written.
pub fn code_of(path: &str) -> Option<&'static Code> {
    let extension = paths::extension(path);
    CODES
        .iter()
        .find(|code| code.extensions.contains(&extension))
}

/// The language of a source file.
pub fn of_file(path: &str) -> Option<&'static Ecosystem> {
    let extension = paths::extension(path);
    ALL.iter()
        .copied()
        .find(|ecosystem| ecosystem.extensions.contains(&extension))
}

/// The languages whose words a failure can hold: its own and the system's, or all where its own is not known.
pub fn candidates(
    native: Option<&'static Ecosystem>,
) -> impl Iterator<Item = &'static Ecosystem> + Clone {
    ALL.iter().copied().filter(move |ecosystem| {
        native.is_none_or(|native| {
            ecosystem.extensions == native.extensions || ecosystem.extensions.is_empty()
        })
    })
}

/// The runner that a report names, else the one that knows the test, in the test's own language first.
pub fn runner(producer: &str, test: &FailedTest) -> Option<&'static Runner> {
    let is_named = |runner: &&Runner| {
        runner
            .producers
            .iter()
            .any(|name| name.eq_ignore_ascii_case(producer))
    };
    runners().find(is_named).or_else(|| {
        let native = of_file(test.source)
            .into_iter()
            .flat_map(|ecosystem| ecosystem.runners);
        native
            .chain(runners())
            .find(|runner| (runner.recognises)(test))
    })
}

pub fn runners() -> impl Iterator<Item = &'static Runner> {
    ALL.iter().flat_map(|ecosystem| ecosystem.runners)
}

/// A failure's message alone, if some runner's wrapping is around it.
pub fn unwrap(text: &str) -> Option<Unwrapped> {
    ALL.iter().find_map(|ecosystem| (ecosystem.unwrap)(text))
}

#[cfg(test)]
mod tests {
    use super::ALL;
    use crate::grammar::Message;

    #[test]
    fn every_rule_reads_its_own_example() {
        let mut wrong = Vec::new();
        let mut count = 0;
        for ecosystem in ALL {
            for rule in ecosystem.rules.iter().copied().flatten() {
                let (body, expected, observed) = rule.example;
                let message = Message {
                    exception: Some("AssertionError"),
                    body,
                    // supertest's sentences are its own only with its name in the stack.
                    raw: "at supertest",
                    is_native: true,
                    ..Message::default()
                };
                let sides = (ecosystem.sides)(&message);
                let found = sides
                    .as_ref()
                    .map(|sides| (sides.pattern, &*sides.expected, &*sides.observed));
                if found != Some((Some(rule.pattern), expected, observed)) {
                    wrong.push(format!("{:?} gives {found:?}", rule.pattern));
                }
                count += 1;
            }
        }
        assert!(count > 0 && wrong.is_empty(), "{wrong:#?}");
    }
}
