//! A suite, once its place in the repository is known.

use super::key::{TestId, TestKey};
use super::test::{Case, Suite};

#[derive(Clone, Debug, Default)]
pub struct PlacedSuite {
    pub suite: Suite,
    /// Index into `Evidence::reports`.
    pub report: usize,
    /// The file of its tests, as well as that is known.
    pub source: String,
    pub source_kind: SourceKind,
    /// Empty for the root.
    pub component: String,
}

/// What a suite's `source` is the path of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceKind {
    /// A file of the repository.
    Repository,
    /// A file that the report states, and that the repository lacks.
    Stated,
    /// The report itself, which names no file.
    #[default]
    Report,
}

impl PlacedSuite {
    pub fn in_repository(&self) -> bool {
        self.source_kind == SourceKind::Repository
    }

    /// The file of its tests, unless only the report is known.
    pub fn file(&self) -> Option<&str> {
        (self.source_kind != SourceKind::Report).then_some(&self.source)
    }

    pub fn key<'a>(&'a self, case: &'a Case) -> Option<TestKey<'a>> {
        if case.name.is_empty() {
            return None;
        }
        Some(TestKey {
            component: &self.component,
            file: self.file(),
            id: TestId {
                scope: &self.suite.scope,
                name: &case.name,
            },
        })
    }
}
