//! All that a verdict rests on.

use crate::model::{Changes, Comparison, Ending, Evidence, Failure};

pub struct Facts<'a> {
    pub evidence: &'a Evidence,
    pub failures: &'a [Failure],
    pub comparison: &'a Comparison,
    /// `None` where nothing but the reports tells how the tests ended.
    pub ending: Option<&'a Ending>,
    pub is_in_ci: bool,
}

impl<'a> Facts<'a> {
    /// `None` with no baseline.
    pub fn changes(&self) -> Option<&'a Changes> {
        self.comparison.changes.found()
    }
}
