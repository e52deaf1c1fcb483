//! Makes one inventory of several SBOMs.

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::model::{Package, Problem, Sbom};
use crate::text;

const PACKAGES_PER_TASK: usize = 1_024;

/// Each SBOM comes with its path.
pub fn merge(sboms: Vec<(String, Sbom)>) -> (Option<Sbom>, Vec<Problem>) {
    let mut merged = None::<Sbom>;
    let mut problems = Vec::new();
    for (path, sbom) in sboms {
        if !sbom.strays.is_empty() {
            problems.push(Problem::UnlistedPackage {
                path,
                vulnerabilities: sbom.strays.clone(),
            });
        }
        match &mut merged {
            Some(merged) => merged.absorb(sbom),
            None => merged = Some(sbom),
        }
    }
    (merged.map(each_package_once), problems)
}

fn each_package_once(mut sbom: Sbom) -> Sbom {
    absorb_repeats(&mut sbom.packages);
    let packages = sbom.packages.par_iter_mut().with_min_len(PACKAGES_PER_TASK);
    packages.for_each(|package| {
        package.licenses.sort_unstable();
        package.licenses.dedup();
        for vulnerability in &mut package.vulnerabilities {
            if let Some(highest) = sbom.vulnerabilities.get(&vulnerability.id) {
                vulnerability.severity = *highest;
            }
        }
        package.vulnerabilities.sort_unstable();
        package.vulnerabilities.dedup();
    });
    sbom
}

/// The first entry for a package takes over what later ones add.
fn absorb_repeats(packages: &mut Vec<Package>) {
    // Most inventories list each package once, and hashes show that on all cores.
    let identities = packages.par_iter().with_min_len(PACKAGES_PER_TASK);
    let hashes: Vec<_> = identities
        .map(|package| text::hash(package.identity()))
        .collect();
    if FxHashSet::from_iter(hashes).len() == packages.len() {
        return;
    }
    let mut first_entries = FxHashMap::with_capacity_and_hasher(packages.len(), FxBuildHasher);
    let entries = packages.iter().enumerate();
    let firsts: Vec<_> = entries
        .map(|(at, package)| *first_entries.entry(package.identity()).or_insert(at))
        .collect();
    for (at, first) in firsts.iter().copied().enumerate() {
        if first != at {
            let repeat = std::mem::take(&mut packages[at]);
            packages[first].absorb(repeat);
        }
    }
    let mut is_first = firsts.iter().enumerate().map(|(at, first)| at == *first);
    packages.retain(|_| is_first.next() == Some(true));
}
