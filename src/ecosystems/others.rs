//! What belongs to no one language: the system's words, and Cucumber's.

use super::ecosystem::Ecosystem;
use super::layout::Layout;
use crate::grammar::{Sign, Trouble};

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
    signs: SIGNS,
    ..Ecosystem::EMPTY
};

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
