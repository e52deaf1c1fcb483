//! The files of one coverage report.

use crate::model::{CoverageReport, FileCoverage};
use crate::readers::format::Report;
use crate::readers::reject::Result;

pub fn report(files: impl IntoIterator<Item = FileCoverage>) -> Result<Report> {
    Ok(Report::Coverage(CoverageReport {
        sources: Vec::new(),
        files: files.into_iter().collect(),
    }))
}

/// Room for a typical file's lines, so that reading one rarely reallocates.
pub const TYPICAL_LINES: usize = 512;
