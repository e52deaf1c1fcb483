//! Packages, their vulnerabilities, and what the change does to them.

use std::io;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::blocks::{Block, spread};
use crate::model::{DependencyChanges, Package, Sbom, Severity};
use crate::view::{View, VulnerabilityView, phrases};

const PACKAGES_PER_BLOCK: usize = 4_096;

#[derive(Serialize)]
struct Dependencies<'a> {
    findings: String,
    vulnerabilities: Vec<VulnerabilityData<'a>>,
    changes: Vec<ChangeData<'a>>,
}

#[derive(Serialize)]
struct VulnerabilityData<'a> {
    id: &'a str,
    severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'a str>,
    tags: Vec<&'static str>,
    affects: Vec<Affected<'a>>,
}

#[derive(Serialize)]
struct Affected<'a> {
    package: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a str>,
}

#[derive(Serialize)]
struct PackageData<'a> {
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    purl: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    licenses: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'a str>,
}

#[derive(Serialize)]
struct ChangeData<'a> {
    label: &'static str,
    name: &'a str,
}

pub fn blocks(view: &View) -> io::Result<Vec<Block>> {
    let Some(sbom) = &view.sbom else {
        return Ok(Vec::new());
    };
    let unchanged = DependencyChanges::default();
    let changes = view.dependency_changes().unwrap_or(&unchanged);
    let added: FxHashSet<_> = changes.added.iter().map(String::as_str).collect();
    let mut blocks = spread("packages", sbom.packages.len(), PACKAGES_PER_BLOCK, |at| {
        package(&sbom.packages[at], sbom, &added)
    })?;
    let found = view.vulnerabilities().into_iter();
    let dependencies = Dependencies {
        findings: phrases::findings(sbom),
        vulnerabilities: found.map(|found| vulnerability(found, sbom)).collect(),
        changes: listed(changes),
    };
    blocks.push(Block::pack("dependencies", &dependencies)?);
    Ok(blocks)
}

fn package<'a>(package: &'a Package, sbom: &Sbom, added: &FxHashSet<&str>) -> PackageData<'a> {
    let label = package.label();
    let mut tags = Vec::new();
    if added.contains(label.as_str()) {
        tags.push("added");
    }
    if package.development {
        tags.push("development");
    }
    if sbom.scanned && !package.scanned {
        tags.push("not scanned");
    }
    PackageData {
        label,
        purl: package.purl.as_deref(),
        severity: package.vulnerabilities.iter().map(|it| it.severity).min(),
        licenses: &package.licenses,
        tags,
        parent: package.via(),
    }
}

fn vulnerability<'a>(found: VulnerabilityView<'a>, sbom: &'a Sbom) -> VulnerabilityData<'a> {
    let mut tags = Vec::new();
    if found.is_new {
        tags.push("new");
    }
    if found.is_allowed {
        tags.push("allowed");
    }
    let affects = found.packages.into_iter().map(|package| Affected {
        package,
        fix: sbom.packages[package].fixed_in(found.id),
    });
    VulnerabilityData {
        id: found.id,
        severity: found.severity,
        title: found.title,
        link: found.link,
        tags,
        affects: affects.collect(),
    }
}

fn listed(changes: &DependencyChanges) -> Vec<ChangeData<'_>> {
    let lists = [
        ("added", &changes.added),
        ("upgraded", &changes.upgraded),
        ("removed", &changes.removed),
        ("resolved", &changes.resolved_vulnerabilities),
    ];
    let mut listed = Vec::new();
    for (label, names) in lists {
        listed.extend(names.iter().map(|name| ChangeData { label, name }));
    }
    listed
}
