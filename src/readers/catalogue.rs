//! Every format, and how a file's is told.

use std::sync::LazyLock;

use super::format::Format;
use super::head::{Claim, Head};
use super::reject::Result;
use super::source::Source;
use super::{coverage, sbom, tests, unsupported};

const LONG_HEAD_BYTES: usize = 4 << 20;

/// The first that recognises a file reads it.
pub static FORMATS: &[Format] = &[
    tests::junit::FORMAT,
    tests::trx::FORMAT,
    tests::nunit::FORMAT,
    tests::xunit::FORMAT,
    tests::testng::FORMAT,
    tests::robot::FORMAT,
    tests::results::FORMAT,
    tests::ctrf::FORMAT,
    tests::jest::FORMAT,
    tests::playwright::FORMAT,
    tests::mochawesome::FORMAT,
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
    sbom::cyclonedx::FORMAT,
    sbom::spdx::FORMAT,
    sbom::trivy::FORMAT,
    sbom::grype::FORMAT,
    tests::tap::FORMAT,
];

/// The format of a file, or `None` for one that is not a report.
///
/// # Errors
/// Where the file is in a format that is known and not read. And where it should be a report, by
/// its name or the user's word, and does not decode.
pub fn recognise(source: &Source, name: &str, claim: Claim) -> Result<Option<&'static Format>> {
    let start = source.head();
    let head = Head::new(&start, source.fits_in_head(), name, claim);
    if let Some(format) = find(&head)? {
        return Ok(Some(format));
    }
    if deserves_closer_look(&head) {
        look_closer(source, name, claim)
    } else {
        Ok(None)
    }
}

fn find(head: &Head) -> Result<Option<&'static Format>> {
    match FORMATS.iter().find(|format| (format.recognises)(head)) {
        Some(format) => Ok(Some(format)),
        None => unsupported::rejection(head).map_or(Ok(None), Err),
    }
}

fn deserves_closer_look(head: &Head) -> bool {
    let opens_like_report = || {
        let mut openings = FORMATS.iter().flat_map(|format| format.openings);
        openings.any(|opening| head.has(opening) || head.root_is(opening))
    };
    match head.claim {
        Claim::Named => true,
        // Whatever its name, XML with another root is something else, sound or not.
        Claim::Conventional => opens_like_report() || head.root().is_none(),
        Claim::None if head.is_whole || head.root().is_some() => false,
        Claim::None => opens_like_report() || head.tells_nothing(),
    }
}

/// Looks past a long preamble, and then through all of the file.
fn look_closer(source: &Source, name: &str, claim: Claim) -> Result<Option<&'static Format>> {
    let bytes = source.bytes(0..source.size().min(LONG_HEAD_BYTES))?;
    let start = source.decode(&bytes);
    let mut head = Head::new(&start, bytes.len() == source.size(), name, claim);
    if let Some(format) = find(&head)? {
        return Ok(Some(format));
    }
    let soundness = head.look_through(source);
    let format = find(&head)?;
    if format.is_none() && claim > Claim::None {
        soundness?;
    }
    Ok(format)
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
