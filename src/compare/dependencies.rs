//! This run's packages and vulnerabilities against the baseline's.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::model::{DependencyChanges, Package, Sbom};
use crate::stored::Baseline;

pub fn compare(sbom: &Sbom, before: &Baseline) -> DependencyChanges {
    let (gone, come) = rayon::join(
        || missing_from(&sbom.packages, &before.packages),
        || missing_from(&before.packages, &sbom.packages),
    );
    let mut families = BTreeMap::<&str, (Vec<&Package>, Vec<&Package>)>::new();
    gone.into_iter().for_each(|package| {
        families
            .entry(package.family())
            .or_default()
            .0
            .push(package)
    });
    come.into_iter().for_each(|package| {
        families
            .entry(package.family())
            .or_default()
            .1
            .push(package)
    });
    let mut changes = DependencyChanges::default();
    let versions = |packages: &[&Package]| {
        packages
            .iter()
            .map(|package| package.version.as_deref().unwrap_or("?"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    for (gone, come) in families.into_values() {
        match (gone.first(), come.first()) {
            (Some(_), Some(package)) => changes.upgraded.push(format!(
                "{} {} → {}",
                package.name,
                versions(&gone),
                versions(&come)
            )),
            (Some(_), None) => changes
                .removed
                .extend(gone.iter().map(|package| package.label())),
            (None, _) => changes
                .added
                .extend(come.iter().map(|package| package.label())),
        }
    }
    let known: BTreeSet<_> = before
        .vulnerabilities
        .iter()
        .map(|vulnerability| &vulnerability.id)
        .collect();
    changes.new_vulnerabilities = sbom
        .vulnerabilities
        .keys()
        .filter(|id| !known.contains(id))
        .cloned()
        .collect();
    // With no scan, nothing is known to be resolved.
    let resolved = known
        .into_iter()
        .filter(|id| sbom.scanned && !sbom.vulnerabilities.contains_key(*id));
    changes.resolved_vulnerabilities = resolved.cloned().collect();
    changes
}

/// Qualifiers come and go with the tool's version, so they are no change.
fn missing_from<'a>(listed: &[Package], packages: &'a [Package]) -> Vec<&'a Package> {
    let listed: FxHashSet<_> = listed
        .iter()
        .map(|package| (package.family(), &package.version))
        .collect();
    packages
        .iter()
        .filter(|package| !listed.contains(&(package.family(), &package.version)))
        .collect()
}
