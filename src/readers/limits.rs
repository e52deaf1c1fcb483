//! How much one report may hold. Together these keep reading it within 1 GiB.

use super::reject::Result;
use crate::model::{Rejection, ReportLimit};

/// For the name of a suite or a package. All that is inside gets a copy, so a small report could
/// otherwise fill the memory.
pub const MAX_INHERITED_BYTES: usize = 500;

/// The most that each limit allows. [`ReportLimit`] words the same figures.
pub const fn most(limit: ReportLimit) -> usize {
    match limit {
        ReportLimit::Bytes => 2 << 30,
        ReportLimit::Utf16Bytes => 256 << 20,
        ReportLimit::RecordBytes => 400 << 20,
        ReportLimit::Nesting => 100,
        ReportLimit::MeasuredLines => 4_000_000,
        ReportLimit::Points => 16_000_000,
        ReportLimit::SourceFiles | ReportLimit::Packages => 1_000_000,
        ReportLimit::Cases => 5_000_000,
    }
}

#[inline]
pub fn check(limit: ReportLimit, count: usize) -> Result<()> {
    if count > most(limit) {
        return Err(Rejection::TooLarge(limit));
    }
    Ok(())
}
