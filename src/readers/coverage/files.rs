//! The files of one coverage report, held to its limits as they arrive.
//!
//! The limits are on distinct lines, and a report may state each of them a hundred times. Repeats
//! are merged only once there are enough marks for a limit to matter.

use rustc_hash::FxHashMap;

use crate::model::{CoverageReport, FileCoverage, ReportLimit};
use crate::readers::format::Report;
use crate::readers::limits;
use crate::readers::reject::Result;

/// Room for a typical file's lines, so that reading one rarely reallocates.
pub const TYPICAL_LINES: usize = 512;
/// A file takes about as much memory as this many marks.
const MARKS_PER_FILE: usize = 16;
const MARKS_WORTH_MERGING: usize = limits::most(ReportLimit::MeasuredLines);

#[derive(Default)]
pub struct Files {
    files: Vec<FileCoverage>,
    /// Marks of any kind, now and as the last merge left them.
    held: usize,
    held_after_merge: usize,
}

impl Files {
    pub fn add(&mut self, file: FileCoverage) -> Result<()> {
        self.held += weight(&file);
        self.files.push(file);
        if self.held > MARKS_WORTH_MERGING.max(2 * self.held_after_merge) {
            self.merge_repeats()?;
        }
        Ok(())
    }

    pub fn extend(&mut self, files: Vec<FileCoverage>) -> Result<()> {
        files.into_iter().try_for_each(|file| self.add(file))
    }

    /// `sources` are the folders that the paths may be relative to.
    pub fn into_report(mut self, sources: Vec<String>) -> Result<Report> {
        if self.held > MARKS_WORTH_MERGING.max(self.held_after_merge) {
            self.merge_repeats()?;
        }
        let files = self.files;
        Ok(Report::Coverage(CoverageReport { sources, files }))
    }

    fn merge_repeats(&mut self) -> Result<()> {
        let mut groups = Vec::<Vec<FileCoverage>>::new();
        let mut group_of = FxHashMap::default();
        for file in self.files.drain(..) {
            let key = (file.path.clone(), file.module.clone());
            let group = *group_of.entry(key).or_insert(groups.len());
            match groups.get_mut(group) {
                Some(repeats) => repeats.push(file),
                None => groups.push(vec![file]),
            }
        }
        self.files = groups.into_iter().map(merge_all).collect();
        self.held = self.files.iter().map(weight).sum();
        self.held_after_merge = self.held;
        let lines = self
            .files
            .iter()
            .map(|file| file.lines.len() + file.ignored.len());
        limits::check(ReportLimit::MeasuredLines, lines.sum())?;
        limits::check(ReportLimit::Points, self.files.iter().map(points).sum())?;
        limits::check(ReportLimit::SourceFiles, self.files.len())
    }
}

fn points(file: &FileCoverage) -> usize {
    file.functions.size() + file.branches.size()
}

fn weight(file: &FileCoverage) -> usize {
    MARKS_PER_FILE + file.lines.len() + file.ignored.len() + points(file)
}

/// By halves: merging many small parts one by one into a large file would take quadratic time.
fn merge_all(mut parts: Vec<FileCoverage>) -> FileCoverage {
    if parts.len() <= 1 {
        return parts.pop().unwrap_or_default();
    }
    let later = merge_all(parts.split_off(parts.len() / 2));
    let mut merged = merge_all(parts);
    merged.merge(later);
    merged
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Line, Marks, Rejection};

    /// Nine records of half a million lines each.
    fn report_of(path_of: impl Fn(usize) -> String) -> Result<Report> {
        let lines = (1..=500_000).map(|number| Line { number, hits: 1 });
        let lines = Marks::take(&mut lines.collect());
        let mut files = Files::default();
        for nth in 0..9 {
            files.add(FileCoverage {
                path: path_of(nth),
                lines: lines.clone(),
                ..FileCoverage::default()
            })?;
        }
        files.into_report(Vec::new())
    }

    #[test]
    fn only_distinct_lines_count_against_the_limit() {
        assert!(report_of(|nth| (nth % 2).to_string()).is_ok());
        let refusal = report_of(|nth| nth.to_string()).err();
        assert_eq!(
            refusal,
            Some(Rejection::TooLarge(ReportLimit::MeasuredLines))
        );
    }
}
