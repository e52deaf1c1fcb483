//! The base branch's last runs, oldest first. Each baseline hands them to the next.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::ratio::Ratio;
use super::suite::PlacedSuite;
use super::test::ID_SEPARATOR;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Line coverage of each run that measured it.
    pub coverage: Vec<Ratio>,
    /// A baseline of the first release has none.
    pub runs: Vec<RunRecord>,
    /// Only tests that failed in one of those runs.
    pub tests: Vec<TestRecord>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Seconds since 1970.
    pub time: i64,
    pub tests: usize,
    pub failed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Ratio>,
}

impl RunRecord {
    /// With no results yet.
    pub fn at(commit: Option<String>, time: jiff::Timestamp) -> Self {
        Self {
            commit,
            time: time.as_second(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestRecord {
    pub component: String,
    /// `None` where the report does not tell, and in a baseline of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub id: String,
    /// A letter per run: [`PASSED`], [`FAILED`] or [`RETRIED`].
    pub record: String,
}

pub const PASSED: char = 'P';
pub const FAILED: char = 'F';
/// It failed and then passed, on one commit.
pub const RETRIED: char = 'R';

/// How often a test failed in the base branch's last runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flakiness {
    pub failed: usize,
    pub runs: usize,
}

impl TestRecord {
    /// Only where there is evidence. One break and its fix is none.
    pub fn flakiness(&self) -> Option<Flakiness> {
        let spells = self.record.split(PASSED).filter(|spell| !spell.is_empty());
        (self.record.contains(RETRIED) || spells.count() >= 2).then(|| Flakiness {
            failed: self.record.matches([FAILED, RETRIED]).count(),
            runs: self.record.len(),
        })
    }
}

/// The tests that have a record, by component and id. There may be several, in different files.
pub struct Records<'a> {
    by_id: FxHashMap<(&'a str, &'a str), Vec<&'a TestRecord>>,
    /// Each way in which an id can end with a test's name.
    names: FxHashSet<&'a str>,
}

impl<'a> Records<'a> {
    pub fn new(history: Option<&'a History>) -> Self {
        let mut records = FxHashMap::<_, Vec<_>>::default();
        for test in history.iter().flat_map(|history| &history.tests) {
            records
                .entry((test.component.as_str(), test.id.as_str()))
                .or_default()
                .push(test);
        }
        let names = records.keys().flat_map(|(_, id)| {
            let starts = id
                .match_indices(ID_SEPARATOR)
                .map(|(at, _)| at + ID_SEPARATOR.len());
            starts.chain([0]).map(|start| &id[start..])
        });
        Self {
            names: names.collect(),
            by_id: records,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// A cheap test before [`Self::of`], which needs the whole id.
    pub fn may_be_of(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn of(&self, placed: &PlacedSuite, id: &str) -> Option<&'a TestRecord> {
        let namesakes = self.by_id.get(&(placed.component.as_str(), id))?;
        let is_its_own =
            |test: &&TestRecord| test.file.is_none() || test.file.as_deref() == placed.file();
        namesakes.iter().copied().find(is_its_own)
    }
}

#[cfg(test)]
mod tests {
    use super::TestRecord;

    #[test]
    fn a_flake_needs_a_retry_or_two_spells_of_failure() {
        for (record, is_flaky) in [
            ("PFFP", false),
            ("FFP", false),
            ("PFPF", true),
            ("PRP", true),
        ] {
            let test = TestRecord {
                component: String::new(),
                file: None,
                id: "a".into(),
                record: record.into(),
            };
            assert_eq!(test.flakiness().is_some(), is_flaky, "{record}");
        }
    }
}
