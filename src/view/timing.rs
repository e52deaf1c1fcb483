//! How long the tests took.

use super::report::View;

/// A quicker test is not worth naming, even as the slowest.
const MIN_SLOW_SECONDS: f32 = 0.5;

impl View {
    /// The sum of the tests' own times; `None` where no report states any.
    pub fn seconds(&self) -> Option<f64> {
        let times = self.tallied_suites().map(|(_, tally)| tally.seconds);
        Some(times.sum()).filter(|seconds| *seconds > 0.0)
    }

    /// Each with its id, the slowest first.
    pub fn slowest(&self, count: usize) -> Vec<(String, f64)> {
        let suites = self
            .tallied_suites()
            .filter(|(_, tally)| tally.longest_seconds >= MIN_SLOW_SECONDS);
        let timed = suites.flat_map(|(placed, _)| {
            let cases = placed.suite.cases.iter();
            cases.filter_map(move |case| Some((case.seconds?, placed, case)))
        });
        let mut slow: Vec<_> = timed
            .filter(|(seconds, ..)| *seconds >= MIN_SLOW_SECONDS)
            .collect();
        slow.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut slowest = Vec::<(String, f64)>::new();
        for (seconds, placed, case) in slow {
            if slowest.len() == count {
                break;
            }
            // A test on several legs is named once.
            let id = placed.suite.id(case);
            if slowest.iter().all(|(named, _)| *named != id) {
                slowest.push((id, seconds.into()));
            }
        }
        slowest
    }
}
