//! Dart: the test package.

use super::code::Code;
use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::{Phase, Runner, exactly};
use crate::grammar::frame::{call, leading_number, numbered};
use crate::grammar::{Frame, Sign, Trouble};
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["dart"],
    manifests: &["pubspec.yaml"],
    foreign_folders: &[".pub-cache", ".dart_tool"],
    dependency_folders: &[".pub-cache"],
    suite_paths: &["dart"],
    report_command: Some("dart test --file-reporter json:tests.jsonl"),
    ..Layout::EMPTY
};

pub const CODE: Code = Code {
    extensions: &["dart"],
    declarations: &["import ", "export ", "part ", "library", "typedef ", "@"],
    ..Code::C_LIKE
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    runners: &[DART_TEST],
    phase: |test| {
        (test.name.starts_with("loading ") && test.name.ends_with(".dart"))
            .then_some(Phase::Loading)
    },
    definers: &["class"],
    frame,
    is_stack,
    signs: &[Sign::of_phrase(
        Trouble::Timeout,
        "{_}test timed out after {_}",
    )],
    ..Ecosystem::EMPTY
};

const DART_TEST: Runner = Runner {
    name: "dart test",
    producers: &["dart test"],
    rerun: |test| Some(test.select("dart test", "--name", &exactly(test.name))),
    ..Runner::EMPTY
};

/// `#4  main (package:shop/cart.dart:12:3)`, or tersely `package:shop/cart.dart 12:3  main`.
fn frame(line: &str) -> Option<Frame<'_>> {
    let mut frame = match numbered(line) {
        Some(rest) => call(rest)?,
        None => {
            let (stem, rest) = cut(line, ".dart ").filter(|(stem, _)| !stem.contains(' '))?;
            Frame::new(&line[..stem.len() + ".dart".len()], leading_number(rest)?)
        }
    };
    // `package:shop/cart.dart` is `shop`'s `lib/cart.dart`.
    if let Some((_, inside)) = frame
        .path
        .strip_prefix("package:")
        .and_then(|rest| rest.split_once('/'))
    {
        frame.path = format!("lib/{inside}").into();
    }
    Some(frame)
}

fn is_stack(line: &str) -> bool {
    line == "<asynchronous suspension>"
        || line.starts_with("package:")
        || line.starts_with("dart:")
        || frame(line).is_some()
}
