//! Bytes to model. A format is one file and one row of [`FORMATS`].
//!
//! Readers know nothing of the file system or the repository, and open nothing that a report names.

mod coverage;
mod head;
mod json;
mod lines;
mod number;
mod sbom;
mod source;
mod tests;
mod xml;

pub use crate::model::Rejection;
pub use head::{Claim, Head};
pub use source::{Bytes, Source};
pub use tests::junit::TESTNG_COPY;

use crate::model::{CoverageReport, Kind, Sbom, TestReport};

pub type Result<T> = std::result::Result<T, Rejection>;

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
    recognises: fn(&Head) -> bool,
    /// Top-level JSON keys that can fill a file's head before those that tell the format.
    bulky_keys: &'static [&'static str],
    read: fn(&Source) -> Result<Report>,
}

impl Format {
    const fn new(
        name: &'static str,
        recognises: fn(&Head) -> bool,
        read: fn(&Source) -> Result<Report>,
    ) -> Self {
        Self {
            name,
            recognises,
            bulky_keys: &[],
            read,
        }
    }

    const fn behind(self, bulky_keys: &'static [&'static str]) -> Self {
        Self { bulky_keys, ..self }
    }

    pub fn read(&self, source: &Source) -> Result<Report> {
        (self.read)(source)
    }
}

/// The first that recognises a file reads it.
pub static FORMATS: &[Format] = &[
    tests::junit::FORMAT,
    tests::trx::FORMAT,
    tests::nunit::FORMAT,
    tests::xunit::FORMAT,
    tests::testng::FORMAT,
    tests::results::FORMAT,
    tests::ctrf::FORMAT,
    tests::mocha::FORMAT,
    tests::rspec::FORMAT,
    tests::cucumber::FORMAT,
    tests::go::FORMAT,
    tests::dart::FORMAT,
    coverage::lcov::FORMAT,
    coverage::clover::FORMAT,
    coverage::cobertura::FORMAT,
    coverage::jacoco::FORMAT,
    coverage::opencover::FORMAT,
    coverage::go::FORMAT,
    coverage::istanbul::FORMAT,
    coverage::simplecov::FORMAT,
    sbom::unsupported::FORMAT,
    sbom::cyclonedx::FORMAT,
    sbom::spdx::FORMAT,
    tests::tap::FORMAT,
];

/// The format of a file, or `None` for one that is sound but no report.
///
/// # Errors
/// Where the file should be a report, by its name or the user's word, and does not decode.
pub fn recognise(source: &Source, name: &str, claim: Claim) -> Result<Option<&'static Format>> {
    let find = |head: &Head| FORMATS.iter().find(|format| (format.recognises)(head));
    let start = source.head();
    let head = Head::new(&start, source.fits_in_head(), name, claim);
    if let Some(format) = find(&head) {
        return Ok(Some(format));
    }
    let hidden = FORMATS
        .iter()
        .flat_map(|format| format.bulky_keys)
        .any(|key| head.has(key));
    if claim == Claim::None && (head.is_whole || !(hidden || head.tells_nothing())) {
        return Ok(None);
    }
    let look_again = source.whole(|text| {
        let head = Head::new(text, true, name, claim);
        find(&head).map_or_else(
            || head.check_decodes().map(|()| None),
            |format| Ok(Some(format)),
        )
    });
    if claim == Claim::None {
        look_again.or(Ok(None))
    } else {
        look_again
    }
}
