//! What the search did not take, and why.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::text::a_few;

/// Folders and likely reports that were left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LeftOut(BTreeMap<Omission, BTreeSet<String>>);

/// Why something is not this job's report. Those that most often surprise come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Stale,
    OlderThanCommand,
    Tracked,
    CopyOfTracked,
    TestData,
    UnreadFormat,
    Excluded,
    Dependency,
    OwnOutput,
}

impl LeftOut {
    pub fn add(&mut self, omission: Omission, path: String) {
        self.0.entry(omission).or_default().insert(path);
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "older than the tested commit",
            Self::OlderThanCommand => "older than the command, which failed",
            Self::Tracked => "tracked by git",
            Self::CopyOfTracked => "a copy of a tracked file",
            Self::TestData => "test data",
            Self::UnreadFormat => "in a format that is not read",
            Self::Excluded => "excluded",
            Self::Dependency => "dependencies and caches",
            Self::OwnOutput => "debrief's own output",
        })
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str(
                "The search leaves out dependencies, caches and files that git tracks.",
            );
        }
        let lists = self
            .0
            .iter()
            .map(|(omission, paths)| format!("{} ({omission})", a_few(&Vec::from_iter(paths))));
        write!(
            f,
            "The search left out {}.",
            lists.collect::<Vec<_>>().join("; ")
        )?;
        if self.0.keys().any(|omission| {
            !matches!(
                omission,
                Omission::OlderThanCommand | Omission::UnreadFormat
            )
        }) {
            f.write_str(" A file that is named is always read.")?;
        }
        Ok(())
    }
}
