//! Short phrases that several outputs share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::model::{Ratio, Sbom, Skip, Summary};
use crate::text::{counted, grouped, head};

/// `73.33% (11 of 15 lines)`.
pub fn share(ratio: Ratio, noun: &str) -> String {
    format!(
        "{} ({} of {})",
        ratio.percent(),
        grouped(ratio.covered),
        counted(ratio.total, noun)
    )
}

/// `10 passed`, `2 failed`, and the other counts above zero.
pub fn counts(summary: &Summary) -> Vec<String> {
    let counts = [
        (summary.passed, "passed"),
        (summary.failed, "failed"),
        (summary.skipped, "skipped"),
        (summary.invalid, "invalid"),
        (summary.flaky, "flaky"),
    ];
    counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .collect()
}

/// `+0.25`, `−1.50`, or nothing where the ratio is the same.
pub fn movement(before: Option<Ratio>, now: Ratio) -> Option<String> {
    const SMALLEST_SHOWN: f64 = 0.01;
    let before = before?
        .measured()
        .filter(|before| before.compare(now).is_ne())?;
    let sign = if before.compare(now).is_lt() {
        '+'
    } else {
        '−'
    };
    Some(format!(
        "{sign}{:.2}",
        now.points_since(before).abs().max(SMALLEST_SHOWN)
    ))
}

/// `3 vulnerabilities (1 critical, 2 low)`. With no scan, never "none".
pub fn findings(sbom: &Sbom) -> String {
    let counts: Vec<_> = sbom
        .by_severity()
        .iter()
        .map(|(severity, count)| format!("{} {}", grouped(count), severity.name()))
        .collect();
    match sbom.vulnerabilities.len() {
        0 if sbom.scanned => "no known vulnerability".into(),
        0 => "not scanned for vulnerabilities".into(),
        count => format!(
            "{} ({})",
            counted(count, "vulnerability"),
            counts.join(", ")
        ),
    }
}

/// The most common first.
pub fn skip_reasons(skips: &[Skip]) -> Vec<&str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for skip in skips.iter().filter(|skip| !skip.reason.is_empty()) {
        *counts.entry(&skip.reason).or_default() += 1;
    }
    let mut reasons: Vec<_> = counts.keys().copied().collect();
    reasons.sort_by_key(|reason| Reverse(counts[reason]));
    reasons
}

/// `40 ms`, `7.2 s`, `3 min 20 s`.
pub fn duration(seconds: f64) -> String {
    const SECONDS_PER_MINUTE: u64 = 60;
    let whole = seconds.round() as u64;
    if seconds < 1.0 {
        format!("{:.0} ms", seconds * 1000.0)
    } else if whole < SECONDS_PER_MINUTE {
        format!("{seconds:.1} s")
    } else {
        format!(
            "{} min {} s",
            grouped(whole / SECONDS_PER_MINUTE),
            whole % SECONDS_PER_MINUTE
        )
    }
}

pub fn short_commit(commit: &str) -> &str {
    const BYTES: usize = 7;
    head(commit, BYTES)
}

/// `3`, or `3–5`.
pub fn line_range(lines: &RangeInclusive<u32>) -> String {
    match (lines.start(), lines.end()) {
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start}–{end}"),
    }
}

/// The root's path is empty, which a table or an address cannot show.
pub fn component_name(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_takes_the_unit_that_suits_it() {
        assert_eq!(
            [0.04, 7.21, 59.7, 200.0].map(duration),
            ["40 ms", "7.2 s", "1 min 0 s", "3 min 20 s"]
        );
    }

    #[test]
    fn a_tiny_movement_keeps_its_sign_and_is_never_zero() {
        let before = Some(Ratio::new(500_000u32, 1_000_000u32));
        let moved = |covered: u32| movement(before, Ratio::new(covered, 1_000_000u32));
        assert_eq!(moved(499_999).as_deref(), Some("−0.01"));
        assert_eq!(moved(510_000).as_deref(), Some("+1.00"));
        assert_eq!(moved(500_000), None);
    }
}
