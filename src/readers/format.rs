//! What a format declares, and what reading it gives.

use super::head::Head;
use super::reject::Result;
use super::source::Source;
use crate::model::{CoverageReport, Kind, Sbom, TestReport};

#[derive(Debug, PartialEq)]
pub enum Report {
    Tests(TestReport),
    Coverage(CoverageReport),
    Sbom(Sbom),
}

impl Report {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Tests(_) => Kind::Tests,
            Self::Coverage(_) => Kind::Coverage,
            Self::Sbom(_) => Kind::Sbom,
        }
    }
}

pub struct Format {
    pub name: &'static str,
    /// What tools call such a file, in lower case; `*` stands for any text.
    pub(super) usual_names: &'static [&'static str],
    /// How such a file may start before it shows its format: with one of these XML roots, or with
    /// one of these JSON keys and a value that fills the head.
    pub(super) openings: &'static [&'static str],
    pub(super) recognises: fn(&Head) -> bool,
    pub(super) read: fn(&Source) -> Result<Report>,
}

impl Format {
    pub fn read(&self, source: &Source) -> Result<Report> {
        (self.read)(source)
    }
}
