//! This run's coverage against the baseline's.

use crate::model::{CoverageChanges, Evidence, FileChange};
use crate::stored::Baseline;

pub fn compare(evidence: &Evidence, baseline: &Baseline) -> CoverageChanges {
    let mut changes = CoverageChanges {
        before: baseline.lines,
        ..CoverageChanges::default()
    };
    let Some(coverage) = &evidence.coverage else {
        return changes;
    };
    for before in baseline.files.iter().filter(|file| file.in_repository) {
        let component = before.component.to_string();
        *changes.components_before.entry(component).or_default() += before.lines;
        if let Some(now) = coverage.file(&before.path)
            && now.totals.lines.compare(before.lines).is_ne()
        {
            changes.files.push(FileChange {
                path: before.path.to_string(),
                before: before.lines,
                now: now.totals.lines,
            });
        }
    }
    let points = |file: &FileChange| file.now.points_since(file.before);
    changes
        .files
        .sort_by(|a, b| points(a).total_cmp(&points(b)));
    changes
}
