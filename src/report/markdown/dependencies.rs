//! Packages, vulnerabilities and licences, as the templates see them.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Few;
use super::overview::{Listed, lists};
use crate::model::{Package, Severity};
use crate::report::{Subject, headline};
use crate::text::{shorten, some_of};

const MAX_LICENSES: usize = 12;

#[derive(Serialize)]
pub struct DependenciesView<'a> {
    packages: usize,
    scanned: bool,
    /// Such as `3 vulnerabilities (1 critical, 2 low)`.
    findings: String,
    new: usize,
    vulnerabilities: Few<VulnerabilityView<'a>>,
    licenses: Few<LicenseView<'a>>,
    changes: Vec<Listed>,
}

#[derive(Serialize)]
struct VulnerabilityView<'a> {
    id: Cow<'a, str>,
    severity: Severity,
    packages: String,
    is_new: bool,
    is_allowed: bool,
}

#[derive(Serialize)]
struct LicenseView<'a> {
    /// Empty for packages that state none.
    name: Cow<'a, str>,
    packages: usize,
}

impl<'a> DependenciesView<'a> {
    pub fn of(Subject { run, settings, .. }: &Subject<'a>, rows: usize) -> Option<Self> {
        let sbom = run.sbom.as_ref()?;
        let changes = run
            .comparison
            .as_ref()
            .and_then(|comparison| comparison.dependencies.as_ref());
        let is_new =
            |id: &String| changes.is_some_and(|changes| changes.new_vulnerabilities.contains(id));
        let (mut affected, mut licenses) = (
            FxHashMap::<&str, Vec<&Package>>::default(),
            FxHashMap::<&str, usize>::default(),
        );
        for package in &sbom.packages {
            package.vulnerabilities.iter().for_each(|vulnerability| {
                affected.entry(&vulnerability.id).or_default().push(package)
            });
            let stated = package
                .licenses
                .iter()
                .map(String::as_str)
                .chain(package.licenses.is_empty().then_some(""));
            stated.for_each(|license| *licenses.entry(license).or_default() += 1);
        }
        let mut found: Vec<_> = sbom.vulnerabilities.iter().collect();
        found.sort_by_cached_key(|(id, severity)| (!is_new(id), **severity));
        let vulnerabilities = found.into_iter().map(|(id, severity)| {
            let labels: Vec<_> = affected
                .get(id.as_str())
                .into_iter()
                .flatten()
                .map(|package| package.label())
                .collect();
            let packages = shorten(&some_of(&labels, 3), 200).into();
            VulnerabilityView {
                id: shorten(id, 200),
                severity: *severity,
                packages,
                is_new: is_new(id),
                is_allowed: settings.allows_vulnerability(id),
            }
        });
        let mut licenses: Vec<_> = licenses.into_iter().collect();
        licenses.sort_unstable_by_key(|(name, count)| (Reverse(*count), *name));
        let licenses = licenses.into_iter().map(|(name, packages)| LicenseView {
            name: shorten(name, 80),
            packages,
        });
        Some(Self {
            packages: sbom.packages.len(),
            scanned: sbom.scanned,
            findings: headline::findings(sbom),
            new: changes.map_or(0, |changes| changes.new_vulnerabilities.len()),
            vulnerabilities: Few::of(vulnerabilities, rows),
            licenses: Few::of(licenses, rows.min(MAX_LICENSES)),
            changes: changes.map_or_else(Vec::new, |changes| {
                let all = [
                    ("Resolved", changes.resolved_vulnerabilities.as_slice()),
                    ("Added", &changes.added),
                    ("Removed", &changes.removed),
                    ("Upgraded", &changes.upgraded),
                ];
                lists(all, rows)
            }),
        })
    }
}
