//! This run's packages and vulnerabilities against the baseline's.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::model::{DependencyChanges, Package, Sbom};
use crate::stored::Baseline;

/// The versions of one package that only one of the runs has.
#[derive(Default)]
struct Versions<'a> {
    gone: Vec<&'a Package>,
    come: Vec<&'a Package>,
}

/// What is new in each package, and the changes if the baseline had an SBOM. `carried` are the
/// baseline's packages that this run was not asked about.
pub fn compare(
    sbom: &Sbom,
    baseline: &Baseline,
    carried: &[Package],
) -> (FxHashSet<(usize, String)>, Option<DependencyChanges>) {
    let (new_in_packages, changes) = rayon::join(
        || new_in_packages(sbom, baseline),
        || {
            baseline
                .has_sbom
                .then(|| package_changes(sbom, baseline, carried))
        },
    );
    let changes = changes
        .map(|changes| with_vulnerabilities(changes, sbom, baseline, &new_in_packages, carried));
    (new_in_packages, changes)
}

fn package_changes(sbom: &Sbom, baseline: &Baseline, carried: &[Package]) -> DependencyChanges {
    let (gone, come) = rayon::join(
        || missing_from(sbom.packages.iter().chain(carried), &baseline.packages),
        || missing_from(baseline.packages.iter(), &sbom.packages),
    );
    let mut families = BTreeMap::<&str, Versions>::new();
    for package in gone {
        families
            .entry(package.family())
            .or_default()
            .gone
            .push(package);
    }
    for package in come {
        families
            .entry(package.family())
            .or_default()
            .come
            .push(package);
    }
    let mut changes = DependencyChanges::default();
    for Versions { gone, come } in families.into_values() {
        match (gone.first(), come.first()) {
            (Some(_), Some(package)) => {
                changes.upgraded.push(format!(
                    "{} {} → {}",
                    package.name,
                    versions(&gone),
                    versions(&come)
                ));
            }
            (Some(_), None) => changes
                .removed
                .extend(gone.iter().map(|package| package.label())),
            (None, _) => changes
                .added
                .extend(come.iter().map(|package| package.label())),
        }
    }
    changes
}

fn with_vulnerabilities(
    mut changes: DependencyChanges,
    sbom: &Sbom,
    baseline: &Baseline,
    new_in_packages: &FxHashSet<(usize, String)>,
    carried: &[Package],
) -> DependencyChanges {
    let known: BTreeSet<_> = baseline
        .vulnerabilities
        .iter()
        .map(|vulnerability| &vulnerability.id)
        .collect();
    let spread: FxHashSet<_> = new_in_packages.iter().map(|(_, id)| id).collect();
    let new = sbom
        .vulnerabilities
        .keys()
        .filter(|id| !known.contains(id) || spread.contains(id));
    changes.new_vulnerabilities = new.cloned().collect();
    // With no scan, nothing is known to be resolved.
    if sbom.scanned {
        let carried = carried.iter().flat_map(|package| &package.vulnerabilities);
        let carried: FxHashSet<_> = carried.map(|vulnerability| &vulnerability.id).collect();
        let resolved = known
            .into_iter()
            .filter(|id| !sbom.vulnerabilities.contains_key(*id) && !carried.contains(id));
        changes.resolved_vulnerabilities = resolved.cloned().collect();
    }
    changes
}

/// The vulnerability ids and licences that no version of a package had in the baseline, by its index.
fn new_in_packages(sbom: &Sbom, baseline: &Baseline) -> FxHashSet<(usize, String)> {
    fn marks(package: &Package) -> impl Iterator<Item = &String> {
        let ids = package
            .vulnerabilities
            .iter()
            .map(|vulnerability| &vulnerability.id);
        ids.chain(&package.licenses)
    }
    let mut known = FxHashSet::with_capacity_and_hasher(baseline.packages.len(), FxBuildHasher);
    for package in &baseline.packages {
        known.extend(marks(package).map(|mark| (package.family(), mark)));
    }
    let mut new = FxHashSet::default();
    for (at, package) in sbom.packages.iter().enumerate() {
        let unknown = marks(package).filter(|mark| !known.contains(&(package.family(), mark)));
        new.extend(unknown.map(|mark| (at, mark.clone())));
    }
    new
}

/// The baseline's packages of which this run lists no version.
pub fn unlisted(sbom: Option<&Sbom>, baseline: &Baseline) -> Vec<Package> {
    let packages = sbom.iter().flat_map(|sbom| &sbom.packages);
    let listed: FxHashSet<_> = packages.map(Package::family).collect();
    let unlisted = baseline
        .packages
        .iter()
        .filter(|package| !listed.contains(package.family()));
    unlisted.cloned().collect()
}

fn versions(packages: &[&Package]) -> String {
    let versions = packages
        .iter()
        .map(|package| package.version.as_deref().unwrap_or("?"));
    versions.collect::<Vec<_>>().join(", ")
}

/// Qualifiers come and go with the tool's version, so they do not count as a change.
fn missing_from<'a, 'b>(
    listed: impl Iterator<Item = &'b Package>,
    packages: &'a [Package],
) -> Vec<&'a Package> {
    let listed: FxHashSet<_> = listed
        .map(|package| (package.family(), &package.version))
        .collect();
    let missing = packages
        .iter()
        .filter(|package| !listed.contains(&(package.family(), &package.version)));
    missing.collect()
}
