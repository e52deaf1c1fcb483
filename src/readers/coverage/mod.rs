//! Coverage formats.

pub mod clover;
pub mod cobertura;
pub mod go;
pub mod istanbul;
pub mod jacoco;
pub mod lcov;
pub mod opencover;
pub mod simplecov;

use super::{Report, Result};
use crate::model::{CoverageReport, FileCoverage};

fn report(files: impl IntoIterator<Item = FileCoverage>) -> Result<Report> {
    Ok(Report::Coverage(CoverageReport {
        sources: Vec::new(),
        files: files.into_iter().collect(),
    }))
}

/// Room for a typical file's lines, so that reading one rarely reallocates.
const TYPICAL_LINES: usize = 512;
