//! A failed case, with what is known of where it comes from.

use crate::model::{Case, Detail, PlacedSuite, ReportFile};

#[derive(Clone, Copy)]
pub struct FailedCase<'a> {
    pub report: &'a ReportFile,
    pub placed: &'a PlacedSuite,
    pub case: &'a Case,
    pub detail: &'a Detail,
}
