//! Makes one inventory of several SBOMs.

use rayon::prelude::*;

use crate::model::{Issue, Package, Sbom};
use crate::secrets::Secrets;
use crate::text::some_of;

/// A package URL can carry a registry's credentials.
pub fn scrub(sbom: &mut Sbom, secrets: &Secrets) {
    sbom.packages.par_chunks_mut(64).for_each(|packages| {
        if !secrets.are_clean(
            packages
                .iter_mut()
                .flat_map(texts)
                .map(|text| text.as_str()),
        ) {
            packages
                .iter_mut()
                .flat_map(texts)
                .for_each(|text| secrets.scrub(text));
        }
    });
    sbom.strays.iter_mut().for_each(|id| secrets.scrub(id));
    for (id, severity) in std::mem::take(&mut sbom.vulnerabilities) {
        sbom.record(&secrets.scrubbed(&id), severity);
    }
}

fn texts(package: &mut Package) -> impl Iterator<Item = &mut String> {
    let Package {
        name,
        version,
        purl,
        licenses,
        vulnerabilities,
    } = package;
    let ids = vulnerabilities
        .iter_mut()
        .map(|vulnerability| &mut vulnerability.id);
    [name]
        .into_iter()
        .chain(version)
        .chain(purl)
        .chain(licenses)
        .chain(ids)
}

pub fn merge(sboms: Vec<(String, Sbom)>, issues: &mut Vec<Issue>) -> Option<Sbom> {
    let sboms = sboms.into_iter().map(|(path, sbom)| {
        if !sbom.strays.is_empty() {
            let message = format!(
                "{path} lists no package for {}. Such a finding still counts.",
                some_of(&sbom.strays, 5)
            );
            issues.push(Issue::new("sbom.unlisted_package", &path, message));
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
