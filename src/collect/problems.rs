//! What went wrong while finding and reading.

use rustc_hash::FxHashSet;

use super::read::{Findings, Rejected};
use super::search::{self, Search};
use crate::model::{Kind, LeftOut, Problem, Rejection, ReportFile};
use crate::paths;
use crate::readers::Claim;
use crate::settings::Settings;

pub fn of(
    findings: Findings,
    search: Search,
    reports: &[ReportFile],
    settings: &Settings,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Rejected {
        path,
        claim,
        rejection,
    } in findings.rejected
    {
        if claim == Claim::Named || rejection != Rejection::UnsupportedSbom {
            problems.push(Problem::ReportUnread { path, rejection });
        } else if !has_json_twin(reports, &path) {
            problems.push(Problem::UnsupportedSbom { path, rejection });
        }
    }
    let left_out = LeftOut(search.left_out);
    let answered = FxHashSet::from_iter(findings.answered);
    for (nth, report) in settings.reports.iter().enumerate() {
        if !answered.contains(&nth) {
            let pattern = paths::normalise(report);
            let root = settings.root.to_string_lossy();
            problems.push(Problem::PathUnmatched {
                pattern: paths::below(&paths::normalise(&root), &pattern)
                    .unwrap_or(&pattern)
                    .into(),
                is_missing: search::names_missing_path(settings, report),
                left_out: left_out.clone(),
            });
        }
    }
    if reports.is_empty() {
        let folder = paths::relative(&settings.root, &settings.here);
        problems.push(Problem::NoReport {
            folder,
            left_out,
            hint: None,
        });
    }
    let crashes = findings.crashes.into_iter();
    problems.extend(crashes.map(|(path, crash)| Problem::Crashed { path, crash }));
    problems.extend(search.problems);
    problems
}

/// Maven writes `bom.xml` beside `bom.json`.
fn has_json_twin(reports: &[ReportFile], path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let twins = [format!("{stem}.json"), format!("{path}.json")];
    reports
        .iter()
        .any(|report| report.kind == Kind::Sbom && twins.contains(&report.path))
}
