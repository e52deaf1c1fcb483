//! Packages, vulnerabilities and licences, as the templates see them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::lists::{Few, Labelled, labelled, short_name};
use crate::model::{Package, Sbom, Severity};
use crate::text::{a_few, shorten};
use crate::view::{View, VulnerabilityView, phrases};

const MAX_LICENSES: usize = 12;
const MAX_LICENSE_BYTES: usize = 80;
const MAX_TITLE_BYTES: usize = 100;

#[derive(Serialize)]
pub struct DependencyValues<'a> {
    packages: usize,
    scanned: bool,
    /// Such as `3 vulnerabilities (1 critical, 2 low)`.
    findings: String,
    new: usize,
    vulnerabilities: Few<VulnerabilityValues<'a>>,
    licenses: Few<LicenseValues<'a>>,
    changes: Vec<Labelled<'a>>,
}

#[derive(Serialize)]
struct VulnerabilityValues<'a> {
    id: Cow<'a, str>,
    severity: Severity,
    title: Option<Cow<'a, str>>,
    link: Option<&'a str>,
    packages: String,
    /// The direct dependencies that bring those packages.
    via: String,
    /// The versions that mend it.
    fixed_in: String,
    /// Whether only development needs any of the packages.
    is_development: bool,
    is_new: bool,
    is_allowed: bool,
}

#[derive(Serialize)]
struct LicenseValues<'a> {
    /// Empty for packages that state none.
    name: Cow<'a, str>,
    packages: usize,
}

impl<'a> DependencyValues<'a> {
    pub fn of(view: &'a View, rows: usize) -> Option<Self> {
        let sbom = view.sbom.as_ref()?;
        let changes = view.dependency_changes();
        let found = view.vulnerabilities().into_iter();
        Some(Self {
            packages: sbom.packages.len(),
            scanned: sbom.scanned,
            findings: phrases::findings(sbom),
            new: changes.map_or(0, |changes| changes.new_vulnerabilities.len()),
            vulnerabilities: Few::of(found.map(|found| vulnerability(found, sbom)), rows),
            licenses: licenses(sbom, rows.min(MAX_LICENSES)),
            changes: changes.map_or_else(Vec::new, |changes| {
                let lists = [
                    ("Resolved", changes.resolved_vulnerabilities.as_slice()),
                    ("Added", &changes.added),
                    ("Removed", &changes.removed),
                    ("Upgraded", &changes.upgraded),
                ];
                labelled(
                    lists.map(|(label, names)| (label, Vec::from_iter(names))),
                    rows,
                )
            }),
        })
    }
}

fn vulnerability<'a>(found: VulnerabilityView<'a>, sbom: &Sbom) -> VulnerabilityValues<'a> {
    let packages = || found.packages.iter().map(|at| &sbom.packages[*at]);
    VulnerabilityValues {
        id: short_name(found.id),
        severity: found.severity,
        title: found.title.map(|title| shorten(title, MAX_TITLE_BYTES)),
        link: found.link,
        packages: some_distinct(packages().map(Package::label)),
        via: some_distinct(packages().filter_map(Package::via)),
        fixed_in: some_distinct(packages().filter_map(|package| package.fixed_in(found.id))),
        is_development: !found.packages.is_empty() && packages().all(|package| package.development),
        is_new: found.is_new,
        is_allowed: found.is_allowed,
    }
}

fn some_distinct<T: AsRef<str> + Ord>(names: impl Iterator<Item = T>) -> String {
    let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    short_name(&a_few(&names)).into()
}

/// The most common first.
fn licenses(sbom: &Sbom, rows: usize) -> Few<LicenseValues<'_>> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for package in &sbom.packages {
        if package.licenses.is_empty() {
            *counts.entry("").or_default() += 1;
        }
        for license in &package.licenses {
            *counts.entry(license).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|(name, count)| (Reverse(*count), *name));
    let values = counts.into_iter().map(|(name, packages)| LicenseValues {
        name: shorten(name, MAX_LICENSE_BYTES),
        packages,
    });
    Few::of(values, rows)
}
