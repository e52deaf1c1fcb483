//! The few figures below the verdict. Each leads to its tab.

use serde::Serialize;

use super::address;
use crate::model::{Ratio, Sbom};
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
}

pub fn of(view: &View) -> Vec<Tile> {
    let dependencies = view.sbom.as_ref().map(dependencies);
    let tiles = [tests(view), coverage(view), patch(view), dependencies];
    tiles.into_iter().flatten().collect()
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
        ..Tile::default()
    })
}

fn dependencies(sbom: &Sbom) -> Tile {
    Tile {
        label: "Packages",
        address: "#/dependencies".into(),
        figure: grouped(sbom.packages.len()),
        remark: phrases::findings(sbom),
        ..Tile::default()
    }
}
