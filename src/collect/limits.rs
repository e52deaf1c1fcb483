//! Counts a run against its limits, so that many small reports cannot claim what one may not.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::model::RunLimit;

#[derive(Default)]
pub struct Budget {
    reports: AtomicUsize,
    cases: AtomicUsize,
    lines: AtomicUsize,
    passed: OnceLock<RunLimit>,
}

impl Budget {
    pub fn spend(&self, limit: RunLimit, amount: usize) {
        let spent = match limit {
            RunLimit::Reports => &self.reports,
            RunLimit::Cases => &self.cases,
            RunLimit::Lines => &self.lines,
        };
        if spent.fetch_add(amount, Ordering::Relaxed) + amount > limit.most() {
            self.passed.get_or_init(|| limit);
        }
    }

    /// Once there is one, no further report is started.
    pub fn passed_limit(&self) -> Option<RunLimit> {
        self.passed.get().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_may_be_reached_and_not_passed() {
        for limit in [RunLimit::Reports, RunLimit::Cases, RunLimit::Lines] {
            let budget = Budget::default();
            budget.spend(limit, limit.most());
            assert_eq!(budget.passed_limit(), None);
            budget.spend(limit, 1);
            assert_eq!(budget.passed_limit(), Some(limit));
        }
    }
}
