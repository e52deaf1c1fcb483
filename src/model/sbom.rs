//! Packages and their vulnerabilities.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Variants run from worst to mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Critical,
    High,
    Medium,
    Low,
    Info,
    None,
    Unknown,
}

impl Severity {
    pub const ALL: [Self; 7] = [
        Self::Critical,
        Self::High,
        Self::Medium,
        Self::Low,
        Self::Info,
        Self::None,
        Self::Unknown,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Critical => "critical",
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
            Self::Info => "info",
            Self::None => "none",
            Self::Unknown => "unknown",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|severity| severity.name().eq_ignore_ascii_case(name))
    }

    /// An unrated finding may be anything, so it reaches every level.
    pub fn reaches(self, level: Self) -> bool {
        self <= level || self == Self::Unknown
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Vulnerability {
    pub id: String,
    pub severity: Severity,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purl: Option<String>,
    pub licenses: Vec<String>,
    pub vulnerabilities: Vec<Vulnerability>,
    /// Whether a scanner looked at it, so that no finding means none found.
    #[serde(skip)]
    pub scanned: bool,
    /// Needed only to build or test the project.
    #[serde(skip)]
    pub development: bool,
    /// Few packages are vulnerable, so the others do not pay for these fields.
    #[serde(skip)]
    pub exposure: Option<Box<Exposure>>,
}

/// What it takes to be rid of a package's vulnerabilities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exposure {
    /// The label of the direct dependency that brings the package, unless it is one itself.
    pub via: Option<String>,
    /// The version that mends each vulnerability, by its id.
    pub fixes: BTreeMap<String, String>,
}

/// What a report says of a vulnerability, whichever package has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advisory {
    pub title: Option<String>,
    /// An `http` or `https` address.
    pub link: Option<String>,
}

impl Package {
    pub fn via(&self) -> Option<&str> {
        self.exposure.as_ref()?.via.as_deref()
    }

    pub fn fixed_in(&self, vulnerability: &str) -> Option<&str> {
        let fix = self.exposure.as_ref()?.fixes.get(vulnerability);
        fix.map(String::as_str)
    }

    /// Takes over what another entry for the same package adds.
    pub fn absorb(&mut self, repeat: Self) {
        self.licenses.extend(repeat.licenses);
        self.vulnerabilities.extend(repeat.vulnerabilities);
        self.scanned |= repeat.scanned;
        self.development &= repeat.development;
        if let Some(theirs) = repeat.exposure {
            let mine = self.exposure.get_or_insert_default();
            mine.via = mine.via.take().or(theirs.via);
            for (id, version) in theirs.fixes {
                mine.fixes.entry(id).or_insert(version);
            }
        }
    }

    /// What makes two entries the same package.
    pub fn identity(&self) -> (&str, Option<&str>) {
        match &self.purl {
            Some(purl) => (purl, None),
            None => (&self.name, self.version.as_deref()),
        }
    }

    /// What two versions of one package have in common.
    pub fn family(&self) -> &str {
        self.purl.as_deref().map_or(&self.name, versionless)
    }

    pub fn label(&self) -> String {
        match &self.version {
            Some(version) => format!("{} {version}", self.name),
            None => self.name.clone(),
        }
    }
}

/// A package URL less its version, qualifiers and subpath.
pub fn versionless(purl: &str) -> &str {
    let purl = memchr::memchr2(b'?', b'#', purl.as_bytes()).map_or(purl, |end| &purl[..end]);
    // An `@` after a slash opens an npm scope that its writer did not escape.
    purl.rsplit_once('@')
        .map(|(name, _)| name)
        .filter(|name| !name.ends_with('/'))
        .unwrap_or(purl)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sbom {
    pub packages: Vec<Package>,
    /// Every finding at its highest severity, those on no listed package included.
    pub vulnerabilities: BTreeMap<String, Severity>,
    /// Findings that name nothing in their document.
    pub strays: Vec<String>,
    /// By the vulnerability's id, where the report says more of it than that.
    pub advisories: BTreeMap<String, Advisory>,
    /// Whether any of it comes from a scan. Each package says whether that reached it.
    pub scanned: bool,
}

impl Sbom {
    /// Adds all that another SBOM lists. A package that both have is then listed twice.
    pub fn absorb(&mut self, other: Self) {
        if *self == Self::default() {
            *self = other;
            return;
        }
        self.packages.extend(other.packages);
        for (id, severity) in &other.vulnerabilities {
            self.record(id, *severity);
        }
        for (id, advisory) in other.advisories {
            self.describe(&id, advisory);
        }
        self.strays.extend(other.strays);
        self.scanned |= other.scanned;
    }

    /// Fills in what is not yet known of a vulnerability.
    pub fn describe(&mut self, id: &str, advisory: Advisory) {
        if advisory != Advisory::default() {
            let known = self.advisories.entry(id.to_owned()).or_default();
            known.title = known.title.take().or(advisory.title);
            known.link = known.link.take().or(advisory.link);
        }
    }

    pub fn by_severity(&self) -> BTreeMap<Severity, usize> {
        let mut counts = BTreeMap::new();
        for severity in self.vulnerabilities.values() {
            *counts.entry(*severity).or_default() += 1;
        }
        counts
    }

    pub fn record(&mut self, id: &str, severity: Severity) {
        let known = self
            .vulnerabilities
            .entry(id.to_owned())
            .or_insert(severity);
        *known = severity.min(*known);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_purl_loses_its_version_and_keeps_its_scope() {
        assert_eq!(versionless("pkg:npm/a@1?arch=x#lib"), "pkg:npm/a");
        assert_eq!(versionless("pkg:npm/@shop/a@1"), "pkg:npm/@shop/a");
        assert_eq!(versionless("pkg:npm/@shop/a"), "pkg:npm/@shop/a");
    }

    #[test]
    fn one_scan_vouches_for_a_package_and_one_use_in_production_counts() {
        let mut package = Package {
            development: true,
            ..Package::default()
        };
        package.absorb(Package {
            scanned: true,
            ..Package::default()
        });
        assert!(package.scanned && !package.development);
    }
}
