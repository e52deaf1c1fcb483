//! The SBOM's vulnerabilities, each with its packages and how it stands to the baseline.

use rustc_hash::FxHashMap;

use super::report::View;
use crate::model::{DependencyChanges, Severity};

pub struct VulnerabilityView<'a> {
    pub id: &'a str,
    pub severity: Severity,
    pub title: Option<&'a str>,
    pub link: Option<&'a str>,
    /// Indices into the SBOM's packages.
    pub packages: Vec<usize>,
    pub is_new: bool,
    /// The settings accept it.
    pub is_allowed: bool,
}

impl View {
    /// `None` unless both this run and the baseline have an SBOM.
    pub fn dependency_changes(&self) -> Option<&DependencyChanges> {
        self.changes.as_ref()?.dependencies.as_ref()
    }

    /// The new ones first, and then the worst.
    pub fn vulnerabilities(&self) -> Vec<VulnerabilityView<'_>> {
        let Some(sbom) = &self.sbom else {
            return Vec::new();
        };
        let mut affected = FxHashMap::<&str, Vec<usize>>::default();
        for (at, package) in sbom.packages.iter().enumerate() {
            for vulnerability in &package.vulnerabilities {
                affected.entry(&vulnerability.id).or_default().push(at);
            }
        }
        let changes = self.dependency_changes();
        let views = sbom.vulnerabilities.iter().map(|(id, severity)| {
            let advisory = sbom.advisories.get(id);
            VulnerabilityView {
                id,
                severity: *severity,
                title: advisory.and_then(|advisory| advisory.title.as_deref()),
                link: advisory.and_then(|advisory| advisory.link.as_deref()),
                packages: affected.remove(id.as_str()).unwrap_or_default(),
                is_new: changes.is_some_and(|changes| changes.new_vulnerabilities.contains(id)),
                is_allowed: self.verdict.accepted.binary_search(id).is_ok(),
            }
        });
        let mut views: Vec<_> = views.collect();
        views.sort_by_key(|view| (!view.is_new, view.severity));
        views
    }
}
