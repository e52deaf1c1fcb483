//! Coverage, as the templates see it.

use std::cmp::Ordering;

use serde::Serialize;

use super::lists::Few;
use crate::model::{Coverage, CoverageChanges, CoveredFile, Lines, PatchFile, Ratio};
use crate::view::{About, View, phrases};

/// The list of least covered files is a hint, not an inventory.
const MAX_WEAKEST_FILES: usize = 10;
const MAX_RANGES: usize = 8;
const BAR_WIDTH: usize = 10;

#[derive(Serialize)]
pub struct CoverageValues<'a> {
    lines: Option<Row<'a>>,
    /// Lines, functions and branches.
    totals: Vec<Row<'a>>,
    trend: Option<String>,
    patch: Option<PatchValues<'a>>,
    /// Empty where there is only one.
    components: Few<Row<'a>>,
    least_covered: Few<Row<'a>>,
    moved: Few<Row<'a>>,
    lost: Few<LostValues<'a>>,
    /// How many measured files count nowhere.
    generated: usize,
    ignored: usize,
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
        let filled = ((now.fraction() * BAR_WIDTH as f64) as usize).min(BAR_WIDTH);
        Self {
            name,
            link: None,
            percent: now.percent(),
            covered: now.covered,
            total: now.total,
            bar: "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled),
            change: phrases::movement(before, now).map(minijinja::Value::from_safe_string),
        }
    }

    fn linked(self, about: &About) -> Self {
        Self {
            link: about.link(self.name, None),
            ..self
        }
    }
}

#[derive(Serialize)]
struct PatchValues<'a> {
    lines: Option<Row<'a>>,
    partial: Option<String>,
    gaps: Few<GapValues<'a>>,
    unmeasured: Few<&'a String>,
}

#[derive(Serialize)]
struct GapValues<'a> {
    file: Row<'a>,
    ranges: Few<RangeValues>,
}

#[derive(Serialize)]
struct LostValues<'a> {
    name: &'a str,
    count: usize,
    ranges: Few<RangeValues>,
}

#[derive(Serialize)]
struct RangeValues {
    lines: String,
    link: Option<String>,
}

impl<'a> CoverageValues<'a> {
    pub fn of(view: &'a View, rows: usize) -> Option<Self> {
        let coverage = view.coverage.as_ref()?;
        let about = &view.about;
        let changes = view.changes.as_ref().map(|changes| &changes.coverage);
        let before = changes.and_then(|changes| changes.before);
        let totals = [
            Row::new("Lines", coverage.totals.lines, before),
            Row::new("Functions", coverage.totals.functions, None),
            Row::new("Branches", coverage.totals.branches, None),
        ];
        let weakest = weakest_first(coverage).into_iter().map(|file| {
            let row = Row::new(&file.detail.path, file.totals.lines, None);
            if file.in_repository {
                row.linked(about)
            } else {
                row
            }
        });
        let moved = changes.map_or(&[][..], |changes| &changes.files).iter();
        let moved =
            moved.map(|file| Row::new(&file.path, file.now, Some(file.before)).linked(about));
        let lost = changes.map_or(&[][..], |changes| &changes.lost).iter();
        let lost = lost.map(|file| LostValues {
            name: &file.path,
            count: file.count,
            ranges: ranges(&file.path, &file.lines, about),
        });
        Some(Self {
            lines: view
                .line_coverage()
                .map(|lines| Row::new("Lines", lines, before)),
            totals: totals.into_iter().filter(|row| row.total > 0).collect(),
            trend: trend(&view.handover.history.coverage),
            patch: view.patch.as_ref().map(|patch| PatchValues {
                lines: view
                    .patch_coverage()
                    .map(|lines| Row::new("Changed lines", lines, None)),
                partial: patch.partial.as_ref().map(ToString::to_string),
                gaps: Few::of(
                    patch.gaps().iter().map(|gap| GapValues::of(gap, about)),
                    rows,
                ),
                unmeasured: Few::of(never_loaded(&patch.files), rows),
            }),
            components: Few::of(components(coverage, changes), 2 * rows),
            least_covered: Few::of(weakest, rows.min(MAX_WEAKEST_FILES)),
            moved: Few::of(moved, rows),
            lost: Few::of(lost, rows),
            generated: coverage.generated,
            ignored: coverage.ignored,
        })
    }
}

/// The least covered first.
fn components<'a>(coverage: &'a Coverage, changes: Option<&CoverageChanges>) -> Vec<Row<'a>> {
    let mut components = Vec::from_iter(coverage.by_component());
    components.retain(|(_, lines)| lines.total > 0);
    if components.len() < 2 {
        return Vec::new();
    }
    components.sort_by(|(_, a), (_, b)| a.compare(*b));
    let rows = components.into_iter().map(|(name, lines)| {
        let before = changes.and_then(|changes| changes.components_before.get(name).copied());
        Row::new(phrases::component_name(name), lines, before)
    });
    rows.collect()
}

/// The files with an uncovered line. Only those that are shown are put in order.
fn weakest_first(coverage: &Coverage) -> Vec<&CoveredFile> {
    fn by_weakness(a: &&CoveredFile, b: &&CoveredFile) -> Ordering {
        let by_ratio = a.totals.lines.compare(b.totals.lines);
        let larger_first = b.totals.lines.total.cmp(&a.totals.lines.total);
        by_ratio
            .then(larger_first)
            .then_with(|| a.detail.path.cmp(&b.detail.path))
    }
    let files = coverage.files.iter();
    let mut files: Vec<_> = files
        .filter(|file| file.totals.lines.missed() > 0)
        .collect();
    if files.len() > MAX_WEAKEST_FILES {
        files.select_nth_unstable_by(MAX_WEAKEST_FILES, by_weakness);
    }
    let shown = files.len().min(MAX_WEAKEST_FILES);
    files[..shown].sort_by(by_weakness);
    files
}

impl<'a> GapValues<'a> {
    fn of(gap: &'a PatchFile, about: &About) -> Self {
        Self {
            file: Row::new(&gap.path, gap.lines, None),
            ranges: ranges(&gap.path, &gap.uncovered, about),
        }
    }
}

fn never_loaded(files: &[PatchFile]) -> Vec<&String> {
    files
        .iter()
        .filter(|file| !file.is_loaded)
        .map(|file| &file.path)
        .collect()
}

fn ranges(path: &str, lines: &Lines, about: &About) -> Few<RangeValues> {
    let ranges = lines.iter().map(|range| RangeValues {
        lines: phrases::line_range(range),
        link: about.link(path, Some(range.clone())),
    });
    Few::of(ranges, MAX_RANGES)
}

/// A bar per run.
fn trend(runs: &[Ratio]) -> Option<String> {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    const TALLEST: usize = BARS.len() - 1;
    const MIN_RUNS: usize = 3;
    /// One point, so that noise does not look like a cliff.
    const MIN_SPAN: f64 = 0.01;
    if runs.len() < MIN_RUNS {
        return None;
    }
    let fractions = runs.iter().map(|lines| lines.fraction());
    let low = fractions.clone().reduce(f64::min)?;
    let high = fractions.clone().reduce(f64::max)?;
    let bar = |fraction: f64| {
        let height = 0.5 + (fraction - low.midpoint(high)) / (high - low).max(MIN_SPAN);
        BARS[((height * TALLEST as f64).round() as usize).min(TALLEST)]
    };
    Some(fractions.map(bar).collect())
}
