//! Coverage, as the templates see it.

use std::cmp::Reverse;

use serde::Serialize;

use super::Few;
use crate::model::{CoveredFile, Gap, Ratio};
use crate::report::{Subject, headline};

/// The lists of least covered and of moved files are a hint, not an inventory.
const MAX_FILES: usize = 10;
const MAX_RANGES: usize = 8;

#[derive(Serialize)]
pub struct CoverageView<'a> {
    lines: Option<Row<'a>>,
    /// Lines, functions and branches.
    totals: Vec<Row<'a>>,
    trend: Option<String>,
    patch: Option<PatchView<'a>>,
    /// Empty where there is only one.
    components: Few<Row<'a>>,
    least_covered: Few<Row<'a>>,
    moved: Few<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    link: Option<String>,
    percent: String,
    covered: u64,
    total: u64,
    bar: String,
    /// Since the baseline, in points. Safe, because a leading sign would be escaped.
    change: Option<minijinja::Value>,
}

impl<'a> Row<'a> {
    fn new(name: &'a str, now: Ratio, before: Option<Ratio>) -> Self {
        let filled = (now.covered.min(now.total) as u128 * 10 / now.total.max(1) as u128) as usize;
        Self {
            name,
            link: None,
            percent: now.percent(),
            covered: now.covered,
            total: now.total,
            bar: "█".repeat(filled) + &"░".repeat(10 - filled),
            change: headline::movement(before, now).map(minijinja::Value::from_safe_string),
        }
    }
}

#[derive(Serialize)]
struct PatchView<'a> {
    lines: Option<Row<'a>>,
    partial: Option<&'a str>,
    gaps: Few<GapView<'a>>,
    unmeasured: Few<&'a String>,
}

#[derive(Serialize)]
struct GapView<'a> {
    file: Row<'a>,
    ranges: Few<RangeView>,
}

#[derive(Serialize)]
struct RangeView {
    lines: String,
    link: Option<String>,
}

impl<'a> CoverageView<'a> {
    pub fn of(subject: &Subject<'a>, rows: usize) -> Option<Self> {
        let (run, coverage) = (subject.run, subject.run.coverage.as_ref()?);
        let comparison = run.comparison.as_ref();
        let before = comparison.and_then(|comparison| comparison.coverage);
        let totals = [
            ("Lines", coverage.totals.lines, before),
            ("Functions", coverage.totals.functions, None),
            ("Branches", coverage.totals.branches, None),
        ];

        let mut components: Vec<_> = coverage
            .by_component()
            .into_iter()
            .filter(|(_, lines)| lines.total > 0)
            .collect();
        components.sort_by(|a, b| a.1.compare(b.1));
        components.truncate(if components.len() > 1 { usize::MAX } else { 0 });
        let components = components.into_iter().map(|(name, lines)| {
            let before =
                comparison.and_then(|comparison| comparison.component_coverage.get(name).copied());
            Row::new(if name.is_empty() { "." } else { name }, lines, before)
        });

        let mut weakest: Vec<_> = coverage
            .files
            .iter()
            .filter(|file| file.totals.lines.missed() > 0)
            .collect();
        let by_weakness = |a: &&CoveredFile, b: &&CoveredFile| {
            let tie = |file: &CoveredFile| Reverse(file.totals.lines.total);
            a.totals
                .lines
                .compare(b.totals.lines)
                .then(tie(a).cmp(&tie(b)))
                .then_with(|| a.detail.path.cmp(&b.detail.path))
        };
        if weakest.len() > MAX_FILES {
            weakest.select_nth_unstable_by(MAX_FILES, by_weakness);
        }
        let shown = weakest.len().min(MAX_FILES);
        weakest[..shown].sort_by(by_weakness);
        let weakest = weakest.into_iter().map(|file| Row {
            link: subject
                .link(&file.detail.path, None)
                .filter(|_| file.in_repository),
            ..Row::new(&file.detail.path, file.totals.lines, None)
        });

        let moved = comparison
            .map_or(&[][..], |comparison| &comparison.moved_files)
            .iter();
        let moved = moved.map(|(path, before, now)| Row {
            link: subject.link(path, None),
            ..Row::new(path, *now, Some(*before))
        });
        Some(Self {
            lines: run
                .line_coverage()
                .map(|lines| Row::new("Lines", lines, before)),
            totals: totals
                .into_iter()
                .filter_map(|(name, now, before)| Some(Row::new(name, now.measured()?, before)))
                .collect(),
            trend: trend(&run.history.coverage),
            patch: run.patch.as_ref().map(|patch| PatchView {
                lines: patch
                    .lines
                    .measured()
                    .map(|lines| Row::new("Changed lines", lines, None)),
                partial: patch.partial.as_deref(),
                gaps: Few::of(patch.gaps.iter().map(|gap| GapView::of(subject, gap)), rows),
                unmeasured: Few::of(patch.unmeasured.iter(), rows),
            }),
            components: Few::of(components, 2 * rows),
            least_covered: Few::of(weakest, rows.min(MAX_FILES)),
            moved: Few::of(moved, rows),
        })
    }
}

impl<'a> GapView<'a> {
    fn of(subject: &Subject, gap: &'a Gap) -> Self {
        let ranges = gap.uncovered.iter().map(|range| {
            let (lines, fragment) = match (range.start(), range.end()) {
                (start, end) if start == end => (start.to_string(), format!("L{start}")),
                (start, end) => (format!("{start}–{end}"), format!("L{start}-L{end}")),
            };
            RangeView {
                lines,
                link: subject.link(&gap.path, Some(fragment)),
            }
        });
        Self {
            file: Row::new(&gap.path, gap.lines, None),
            ranges: Few::of(ranges, MAX_RANGES),
        }
    }
}

/// A bar per run. The scale spans at least one point, so that noise does not look like a cliff.
fn trend(runs: &[Ratio]) -> Option<String> {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let fractions = runs.iter().map(|lines| lines.fraction());
    let (low, high) = (
        fractions.clone().reduce(f64::min)?,
        fractions.clone().reduce(f64::max)?,
    );
    let height = |fraction: f64| 0.5 + (fraction - low.midpoint(high)) / (high - low).max(0.01);
    (runs.len() >= 3).then(|| {
        fractions
            .map(|fraction| BARS[((height(fraction) * 7.0).round() as usize).min(7)])
            .collect()
    })
}
