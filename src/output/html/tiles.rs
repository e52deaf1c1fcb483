//! The few figures below the verdict. Each leads to its tab.

use serde::Serialize;

use super::address;
use crate::model::{Ratio, Topic};
use crate::text::{counted, grouped};
use crate::view::{View, phrases};

#[derive(Default, Serialize)]
pub struct Tile {
    label: &'static str,
    address: String,
    figure: String,
    aside: Option<String>,
    ratio: Option<Ratio>,
    remark: String,
    has_failures: bool,
    misses_gate: bool,
}

pub fn of(view: &View) -> Vec<Tile> {
    let tiles = [tests(view), coverage(view), patch(view), dependencies(view)];
    tiles.into_iter().flatten().collect()
}

/// A component's own gates are in the table of components.
fn misses(view: &View, topic: Topic) -> bool {
    let mut gates = view.verdict.gates.iter();
    gates.any(|gate| !gate.passed && gate.scope.is_none() && gate.topic == topic)
}

fn tests(view: &View) -> Option<Tile> {
    let summary = view.verdict.summary;
    let total = summary.total - summary.errored;
    let ran = summary.passed + summary.failed;
    (total > 0).then(|| Tile {
        label: "Tests",
        address: "#/tests".into(),
        figure: grouped(total),
        aside: view.seconds().map(phrases::duration),
        ratio: Ratio::new(summary.passed as u64, ran as u64).measured(),
        remark: phrases::counts(&summary).join(", "),
        has_failures: summary.failed > 0,
        misses_gate: misses(view, Topic::Tests),
    })
}

fn coverage(view: &View) -> Option<Tile> {
    let lines = view.line_coverage()?;
    let before = view.changes.as_ref().and_then(|all| all.coverage.before);
    let mut remark = format!(
        "{} of {}",
        grouped(lines.covered),
        counted(lines.total, "line")
    );
    if let Some(branches) = view.coverage.as_ref()?.totals.branches.measured() {
        remark += &format!(", {} of branches", branches.percent());
    }
    Some(Tile {
        label: "Coverage",
        address: "#/coverage".into(),
        figure: lines.percent(),
        aside: phrases::movement(before, lines),
        ratio: Some(lines),
        remark,
        misses_gate: misses(view, Topic::Coverage),
        ..Tile::default()
    })
}

fn patch(view: &View) -> Option<Tile> {
    let lines = view.patch_coverage()?;
    let changed = counted(lines.total, "changed line");
    Some(Tile {
        label: "Patch coverage",
        address: address::of("coverage", "only", "changed"),
        figure: lines.percent(),
        aside: view
            .patch
            .as_ref()?
            .partial
            .as_ref()
            .map(|_| "partial".into()),
        ratio: Some(lines),
        remark: format!("{} of {changed}", grouped(lines.covered)),
        misses_gate: misses(view, Topic::PatchCoverage),
        ..Tile::default()
    })
}

fn dependencies(view: &View) -> Option<Tile> {
    let sbom = view.sbom.as_ref()?;
    Some(Tile {
        label: "Packages",
        address: "#/dependencies".into(),
        figure: grouped(sbom.packages.len()),
        remark: phrases::findings(sbom),
        misses_gate: misses(view, Topic::Packages),
        ..Tile::default()
    })
}
