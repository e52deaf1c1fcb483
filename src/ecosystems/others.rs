//! What belongs to no one language: the system's words, Cucumber's, and those of Bats.

use super::ecosystem::Ecosystem;
use super::layout::Layout;
use super::runner::{Runner, exactly};
use crate::grammar::frame::leading_number;
use crate::grammar::{Frame, Sign, Trouble};
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["feature", "bats", "sh", "robot", "lua"],
    foreign_folders: &[".git", ".hg", ".svn", ".terraform"],
    dependency_folders: &["hostedtoolcache"],
    source_roots: &["src", "lib"],
    suite_files: &["feature", "bats"],
    suite_paths: &["sh"],
    ..Layout::EMPTY
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    runners: &[BATS],
    frame: bats_frame,
    is_stack: |line| bats_frame(line).is_some(),
    signs: SIGNS,
    ..Ecosystem::EMPTY
};

const BATS: Runner = Runner {
    name: "Bats",
    recognises: |test| {
        test.text.contains("in test file ") || test.summary.contains("in test file ")
    },
    rerun: |test| {
        test.file
            .map(|_| test.select("bats", "-f", &exactly(test.name)))
    },
    ..Runner::EMPTY
};

/// `(in test file test/cart.bats, line 2)`
fn bats_frame(line: &str) -> Option<Frame<'_>> {
    let place = line.trim_start_matches('(').strip_prefix("in test file ")?;
    let (path, rest) = cut(place, ", line ")?;
    Some(Frame::new(path, leading_number(rest)?))
}

const SIGNS: &[Sign] = &[
    Sign::of_phrase(Trouble::Crash, "segmentation fault{_}"),
    Sign::of_phrase(Trouble::Crash, "{_}addresssanitizer: {_}"),
    Sign::of_phrase(Trouble::Connection, "{_} failed: connection refused{_}"),
    Sign::of_phrase(
        Trouble::Connection,
        "{_}no connection could be made because {_}",
    ),
    Sign::of_phrase(Trouble::UndefinedStep, "{_}step is undefined{_}"),
    Sign::of_phrase(Trouble::UndefinedStep, "{_}step is pending{_}"),
    Sign::of_phrase(Trouble::UndefinedStep, "{_}step is ambiguous{_}"),
];
