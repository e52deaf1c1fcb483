//! An entry of CycloneDX's `vulnerabilities`.

use serde::Deserialize;

use super::inventory::{Finding, is_link};
use super::rating::Rating;
use crate::model::{Package, Severity};
use crate::readers::json::{Hint, List, Record, Text};
use crate::readers::reject::Result;

/// States of analysis that mean that a vulnerability does not apply.
const DISMISSED: &[&str] = &[
    "not_affected",
    "false_positive",
    "resolved",
    "resolved_with_pedigree",
];

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Stated<'a> {
    id: Text<'a>,
    #[serde(rename = "bom-ref")]
    reference: Text<'a>,
    ratings: List<Rating<'a>>,
    analysis: Option<Analysis<'a>>,
    affects: List<Target>,
    description: Hint<'a>,
    recommendation: Hint<'a>,
    source: Hint<'a>,
    advisories: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Analysis<'a> {
    state: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Link<'a> {
    url: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    #[serde(rename = "ref")]
    reference: Option<String>,
    versions: List<VersionStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VersionStatus {
    version: Option<String>,
    status: Option<String>,
}

/// One that applies.
pub struct Entry {
    pub finding: Finding,
    pub targets: Vec<Target>,
    recommendation: String,
}

/// Adds `None` for an entry that says that it does not apply.
pub fn read(record: &mut Record, entries: &mut Vec<Option<Entry>>) -> Result<()> {
    entries.push(record.parse::<Stated>()?.entry());
    Ok(())
}

impl Stated<'_> {
    fn entry(self) -> Option<Entry> {
        let state = self
            .analysis
            .as_ref()
            .map_or("", |analysis| &analysis.state);
        if DISMISSED.contains(&state) {
            return None;
        }
        let id = if self.id.is_empty() {
            &self.reference
        } else {
            &self.id
        };
        let severity = self.ratings.iter().map(Rating::severity).min();
        let severity = severity.unwrap_or(Severity::Unknown);
        let finding = Finding::new(id, severity, &self.description.text(), &self.link());

        let mut targets: Vec<_> = self.affects.into_iter().collect();
        if targets.is_empty() {
            targets.push(Target {
                reference: self.reference.filled(),
                ..Target::default()
            });
        }
        targets.retain(Target::has_affected_version);
        (!targets.is_empty()).then(|| Entry {
            finding,
            targets,
            recommendation: self.recommendation.text().into(),
        })
    }

    /// A page about this vulnerability by its address, else the first advisory. The source is often
    /// only a database's front page.
    fn link(&self) -> String {
        let advisories: Vec<Link> = self.advisories.get();
        let source: Link = self.source.get();
        let id = self.id.to_lowercase();
        let mut all = [&source].into_iter().chain(&advisories);
        let own = all.find(|link| is_link(&link.url) && link.url.to_lowercase().contains(&id));
        own.or(advisories.first())
            .map_or("", |link| &link.url)
            .into()
    }
}

impl Entry {
    /// The version that mends it: the one recommended, else the next that is said to be unaffected.
    pub fn fix_for<'a>(&'a self, package: &Package, target: &'a Target) -> Option<&'a str> {
        recommended_version(&self.recommendation, &package.name).or_else(|| {
            let own = numbers(package.version.as_deref()?);
            let later = target.unaffected().filter(|version| numbers(version) > own);
            later.min_by_key(|version| numbers(version))
        })
    }
}

/// From Trivy's `Upgrade a to version 2; Upgrade group:b to version 3`.
fn recommended_version<'a>(recommendation: &'a str, package: &str) -> Option<&'a str> {
    recommendation.split("; ").find_map(|advice| {
        let (name, version) = advice
            .strip_prefix("Upgrade ")?
            .split_once(" to version ")?;
        let group = name.strip_suffix(package)?;
        let is_this = group.is_empty() || group.ends_with([':', '/']);
        is_this.then(|| version.trim_end_matches('.'))
    })
}

/// Enough to order the releases of most ecosystems.
fn numbers(version: &str) -> Vec<u64> {
    let parts = version.split(|c: char| !c.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

impl Target {
    pub fn reference(&self) -> &str {
        self.reference.as_deref().unwrap_or_default()
    }

    pub fn spares(&self, package: &Package) -> bool {
        self.unaffected()
            .any(|version| package.version.as_deref() == Some(version))
    }

    fn has_affected_version(&self) -> bool {
        self.versions.is_empty() || !self.versions.iter().all(VersionStatus::is_unaffected)
    }

    fn unaffected(&self) -> impl Iterator<Item = &str> {
        let unaffected = self.versions.iter().filter(|listed| listed.is_unaffected());
        unaffected.filter_map(|listed| listed.version.as_deref())
    }
}

impl VersionStatus {
    fn is_unaffected(&self) -> bool {
        self.status.as_deref() == Some("unaffected")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recommendation_is_taken_only_for_the_package_that_it_names() {
        let advice = "Upgrade libcore to version 2; Upgrade com.shop:core to version 3.1.";
        assert_eq!(recommended_version(advice, "core"), Some("3.1"));
        assert_eq!(recommended_version(advice, "other"), None);
    }
}
