//! Every format, and how a file's is told.

use std::sync::LazyLock;

use super::format::Format;
use super::head::{Claim, Head};
use super::reject::Result;
use super::source::Source;
use super::{coverage, sbom, tests};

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
        .flat_map(|format| format.openings)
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

/// Whether tools give this name, in lower case, to their reports.
pub fn is_conventional_name(name: &str) -> bool {
    static PATTERNS: LazyLock<Vec<NamePattern>> = LazyLock::new(|| {
        let names = FORMATS.iter().flat_map(|format| format.usual_names);
        names.map(|name| NamePattern::new(name)).collect()
    });
    PATTERNS.iter().any(|pattern| pattern.fits(name))
}

enum NamePattern {
    Exact(&'static str),
    /// What stands before and after the `*`.
    Around(&'static str, &'static str),
}

impl NamePattern {
    fn new(pattern: &'static str) -> Self {
        match pattern.split_once('*') {
            Some((start, end)) => Self::Around(start, end),
            None => Self::Exact(pattern),
        }
    }

    fn fits(&self, name: &str) -> bool {
        match *self {
            Self::Exact(exact) => name == exact,
            Self::Around(start, end) => {
                let before_end = name.strip_suffix(end);
                before_end.is_some_and(|rest| rest.starts_with(start))
            }
        }
    }
}

#[cfg(test)]
mod unit_tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text_or_none() {
        for name in ["junit.xml", "junit-3.xml", "a.trx", "lcov.info"] {
            assert!(is_conventional_name(name), "{name}");
        }
        for name in ["junit.xml.bak", "my-lcov.info", "test.xm", "pom.xml"] {
            assert!(!is_conventional_name(name), "{name}");
        }
    }
}
