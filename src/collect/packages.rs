//! Makes one inventory of several SBOMs.

use crate::model::{Problem, Sbom};

pub fn merge(sboms: Vec<(String, Sbom)>, problems: &mut Vec<Problem>) -> Option<Sbom> {
    let sboms = sboms.into_iter().map(|(path, sbom)| {
        if !sbom.strays.is_empty() {
            problems.push(Problem::UnlistedPackage {
                path,
                vulnerabilities: sbom.strays.clone(),
            });
        }
        sbom
    });
    let mut all = sboms.reduce(|mut all, sbom| {
        all.packages.extend(sbom.packages);
        all.scanned |= sbom.scanned;
        sbom.vulnerabilities
            .iter()
            .for_each(|(id, severity)| all.record(id, *severity));
        all
    })?;
    drop_repeats(&mut all);
    for package in &mut all.packages {
        package.licenses.sort_unstable();
        package.licenses.dedup();
        for vulnerability in &mut package.vulnerabilities {
            vulnerability.severity = all.vulnerabilities[&vulnerability.id];
        }
        package.vulnerabilities.sort_unstable();
        package.vulnerabilities.dedup();
    }
    Some(all)
}

/// The first entry for a package takes over what later ones add.
fn drop_repeats(sbom: &mut Sbom) {
    let mut first_at = rustc_hash::FxHashMap::with_capacity_and_hasher(
        sbom.packages.len(),
        rustc_hash::FxBuildHasher,
    );
    let firsts: Vec<_> = sbom
        .packages
        .iter()
        .enumerate()
        .map(|(at, package)| *first_at.entry(package.identity()).or_insert(at))
        .collect();
    for (at, first) in firsts.iter().enumerate().filter(|(at, first)| at != *first) {
        let repeat = std::mem::take(&mut sbom.packages[at]);
        sbom.packages[*first].licenses.extend(repeat.licenses);
        sbom.packages[*first]
            .vulnerabilities
            .extend(repeat.vulnerabilities);
    }
    let mut is_first = firsts.iter().enumerate().map(|(at, first)| at == *first);
    sbom.packages.retain(|_| is_first.next() == Some(true));
}
