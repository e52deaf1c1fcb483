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
        [
            "critical", "high", "medium", "low", "info", "none", "unknown",
        ][self as usize]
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
}

impl Package {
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
    let purl = purl.find(['?', '#']).map_or(purl, |end| &purl[..end]);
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
    /// Whether a scanner looked, so that no finding means none found.
    pub scanned: bool,
}

impl Sbom {
    pub fn by_severity(&self) -> BTreeMap<Severity, usize> {
        let mut counts = BTreeMap::new();
        self.vulnerabilities
            .values()
            .for_each(|severity| *counts.entry(*severity).or_default() += 1);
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
