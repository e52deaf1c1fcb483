//! Builds an SBOM within the limits, alike for every format.

use rustc_hash::FxHashMap;

use crate::model::{Advisory, Package, ReportLimit, Sbom, Severity, Vulnerability};
use crate::readers::reject::Result;
use crate::readers::{excerpt, limits};
use crate::text::{first_line, hash};

const MAX_TITLE_BYTES: usize = 160;
const MAX_LINK_BYTES: usize = 500;

/// What a report says of a vulnerability, apart from which packages have it.
pub struct Finding {
    pub id: String,
    pub severity: Severity,
    pub advisory: Advisory,
}

impl Finding {
    /// `description` may be a title, or a text whose first sentence must serve as one.
    pub fn new(id: &str, severity: Severity, description: &str, link: &str) -> Self {
        let line = first_line(description);
        let sentence = line.split_once(". ").map_or(line, |(first, _)| first);
        let title = excerpt::start(sentence.trim_end_matches('.'), MAX_TITLE_BYTES);
        let id = if id.is_empty() { "(no id)" } else { id };
        Self {
            id: id.into(),
            severity,
            advisory: Advisory {
                title: (!title.is_empty()).then(|| title.into()),
                link: is_link(link).then(|| link.into()),
            },
        }
    }
}

pub fn is_link(text: &str) -> bool {
    (text.starts_with("https://") || text.starts_with("http://"))
        && text.len() <= MAX_LINK_BYTES
        && !text.contains(char::is_whitespace)
}

/// A scanner's word that one package has one vulnerability.
pub struct Found {
    pub package: Package,
    pub finding: Finding,
    /// The version that mends it, or nothing.
    pub fix: String,
}

/// One document's packages and findings.
#[derive(Default)]
pub struct Inventory {
    pub sbom: Sbom,
    /// Each time that a package has a vulnerability.
    exposures: usize,
    /// The index of each of the first `indexed` packages, by a hash of its identity.
    index_of: FxHashMap<u64, usize>,
    indexed: usize,
}

impl Inventory {
    /// Gives the package's index.
    pub fn add(&mut self, package: Package) -> Result<usize> {
        self.sbom.packages.push(package);
        limits::check(ReportLimit::Packages, self.sbom.packages.len())?;
        Ok(self.sbom.packages.len() - 1)
    }

    /// A finding counts whether or not any package is then said to have it.
    pub fn record(&mut self, finding: &Finding) -> Result<()> {
        self.sbom.record(&finding.id, finding.severity);
        self.sbom.describe(&finding.id, finding.advisory.clone());
        limits::check(ReportLimit::Packages, self.sbom.vulnerabilities.len())
    }

    /// Says that the package at `index` has a vulnerability.
    pub fn expose(&mut self, index: usize, finding: &Finding, fix: Option<&str>) -> Result<()> {
        let package = &mut self.sbom.packages[index];
        package.vulnerabilities.push(Vulnerability {
            id: finding.id.clone(),
            severity: finding.severity,
        });
        if let Some(fix) = fix.filter(|fix| !fix.is_empty()) {
            let fixes = &mut package.exposure.get_or_insert_default().fixes;
            fixes.insert(finding.id.clone(), fix.into());
        }
        self.exposures += 1;
        limits::check(ReportLimit::Packages, self.exposures)
    }

    /// Adds the package too, unless it is listed.
    pub fn add_found(&mut self, found: Found) -> Result<()> {
        for (index, package) in self.sbom.packages.iter().enumerate().skip(self.indexed) {
            self.index_of.insert(hash(package.identity()), index);
        }
        self.indexed = self.sbom.packages.len();
        let index = match self.index_of.get(&hash(found.package.identity())) {
            Some(index) => *index,
            None => self.add(found.package)?,
        };
        self.record(&found.finding)?;
        self.expose(index, &found.finding, Some(&found.fix))
    }

    /// Adds the document to what its file holds so far.
    pub fn finish(mut self, was_scanned: bool, all: &mut Sbom) -> Result<()> {
        self.sbom.scanned = was_scanned;
        for package in &mut self.sbom.packages {
            package.scanned = was_scanned;
        }
        all.absorb(self.sbom);
        limits::check(
            ReportLimit::Packages,
            all.packages.len().max(all.vulnerabilities.len()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advisory(description: &str, link: &str) -> Advisory {
        Finding::new("X", Severity::Low, description, link).advisory
    }

    #[test]
    fn a_title_is_the_first_sentence() {
        let title = advisory("\nPollution in a 1.2. An attacker can\nmore", "").title;
        assert_eq!(title.as_deref(), Some("Pollution in a 1.2"));
        assert_eq!(advisory("", ""), Advisory::default());
    }

    #[test]
    fn a_link_is_a_web_address() {
        assert!(advisory("", "https://a.example/X").link.is_some());
        assert!(advisory("", "javascript:alert(1)").link.is_none());
    }
}
