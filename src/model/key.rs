//! What makes two records the same test, within a run and from run to run.

use std::fmt;

use super::digest::Digest;
use super::test::ID_SEPARATOR;

/// A test's identity. Its records on several legs, and its attempts, share it. A case with no name has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestKey<'a> {
    /// Empty for the root.
    pub component: &'a str,
    /// `None` where the report does not tell.
    pub file: Option<&'a str>,
    pub id: TestId<'a>,
}

impl TestKey<'_> {
    /// Stands for the key where there is no room for it.
    pub fn digest(&self) -> Digest {
        let file = self.file.unwrap_or_default();
        Digest::of(&format!("{}\n{file}\n{}", self.component, self.id))
    }
}

/// A test's id in its two parts, which are joined only when it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId<'a> {
    /// Empty where the name stands alone.
    pub scope: &'a str,
    pub name: &'a str,
}

impl fmt::Display for TestId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.scope.is_empty() {
            f.write_str(self.scope)?;
            f.write_str(ID_SEPARATOR)?;
        }
        f.write_str(self.name)
    }
}

/// One record of this run: indices into its suites, and into that suite's cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CaseId {
    pub suite: usize,
    pub case: usize,
}
