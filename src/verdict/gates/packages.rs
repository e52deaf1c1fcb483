//! The gates on the SBOM.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::licenses::Ban;
use crate::model::{Finding, Lack, Package, Reading, Sbom, Severity};
use crate::verdict::facts::Facts;
use crate::verdict::licenses::{Barred, barred, unstated};
use crate::verdict::policy::Policy;

pub fn severity(facts: &Facts, policy: &Policy, level: Severity) -> Result<Reading, Lack> {
    let sbom = facts.evidence.sbom.as_ref().ok_or(Lack::ScannedSbom)?;
    if !sbom.scanned {
        return Err(Lack::Scan);
    }
    let unscanned = sbom
        .packages
        .iter()
        .filter(|package| !package.scanned && !policy.accepts_package(package));
    let unscanned: Vec<_> = unscanned.map(Package::label).collect();
    if !unscanned.is_empty() {
        return Err(Lack::ScanOf(unscanned));
    }
    let changes = facts
        .changes()
        .and_then(|changes| changes.dependencies.as_ref());
    let exposed = exposed(sbom, policy);
    let is_known = |id: &String| {
        let is_new_in = |at: &usize| {
            facts
                .comparison
                .new_in_packages
                .contains(&(*at, id.clone()))
        };
        changes.is_some_and(|changes| match exposed[id].as_slice() {
            [] => !changes.new_vulnerabilities.contains(id),
            packages => !packages.iter().any(is_new_in),
        })
    };
    let found = sbom
        .vulnerabilities
        .iter()
        .filter(|(id, severity)| severity.reaches(level) && exposed.contains_key(id));
    let mut found: Vec<_> = found
        .map(|(id, severity)| (is_known(id), severity, id))
        .collect();
    found.sort();
    let findings = found.into_iter().map(|(is_known, severity, id)| Finding {
        title: format!("{id} ({})", severity.name()),
        is_known,
    });
    Ok(Reading::Vulnerabilities {
        level,
        findings: findings.collect(),
        has_exceptions: exposed.len() < sbom.vulnerabilities.len(),
    })
}

pub fn accepted_vulnerabilities(facts: &Facts, policy: &Policy) -> Vec<String> {
    let accepts_any =
        !policy.accepted_vulnerabilities.is_empty() || !policy.accepted_packages.is_empty();
    match &facts.evidence.sbom {
        Some(sbom) if accepts_any => {
            let exposed = exposed(sbom, policy);
            sbom.vulnerabilities
                .keys()
                .filter(|id| !exposed.contains_key(id))
                .cloned()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The vulnerabilities that are not accepted, each with the indices of its packages that are not.
/// One that names no listed package has none.
fn exposed<'a>(sbom: &'a Sbom, policy: &Policy) -> BTreeMap<&'a String, Vec<usize>> {
    let mut exposed: BTreeMap<_, _> = sbom
        .vulnerabilities
        .keys()
        .map(|id| (id, Vec::new()))
        .collect();
    let mut in_accepted_package = FxHashSet::default();
    for (at, package) in sbom.packages.iter().enumerate() {
        for vulnerability in &package.vulnerabilities {
            if policy.accepts_package(package) {
                in_accepted_package.insert(&vulnerability.id);
            } else {
                exposed.entry(&vulnerability.id).or_default().push(at);
            }
        }
    }
    exposed.retain(|id, packages| {
        let is_only_in_accepted = packages.is_empty() && in_accepted_package.contains(id);
        !is_only_in_accepted && !policy.accepts_vulnerability(id)
    });
    exposed
}

pub fn licenses(facts: &Facts, policy: &Policy, denied: &[Ban]) -> Result<Reading, Lack> {
    let packages = &facts.evidence.sbom.as_ref().ok_or(Lack::Sbom)?.packages;
    let unstated = unstated(packages);
    if unstated == packages.len() && !packages.is_empty() {
        return Err(Lack::Licenses);
    }
    let has_earlier_sbom = facts
        .changes()
        .is_some_and(|changes| changes.dependencies.is_some());
    let mut findings = Vec::new();
    for Barred {
        at,
        package,
        license,
    } in barred(packages, denied)
    {
        if !policy.accepts_package(package) {
            findings.push(Finding {
                title: format!("{} ({license})", package.label()),
                is_known: has_earlier_sbom
                    && !facts
                        .comparison
                        .new_in_packages
                        .contains(&(at, license.into())),
            });
        }
    }
    findings.sort_by_key(|finding| finding.is_known);
    Ok(Reading::Licenses {
        denied: denied.iter().map(Ban::to_string).collect(),
        unstated,
        findings,
    })
}
