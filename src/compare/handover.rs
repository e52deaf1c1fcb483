//! What the next baseline takes over from this one: all about the components that did not run.

use std::collections::{BTreeMap, BTreeSet};

use super::dependencies;
use crate::model::{Evidence, Handover, Kind, StoredComponent};
use crate::paths;
use crate::repo::Repo;
use crate::stored::Baseline;

pub fn of(
    evidence: &Evidence,
    baseline: Option<&Baseline>,
    not_run: &BTreeSet<String>,
    repo: &Repo,
) -> Handover {
    let mut components = measured(evidence, repo);
    let mut handover = Handover::default();
    if let Some(baseline) = baseline
        && !not_run.is_empty()
    {
        // They keep the digest of the files that were measured, whatever came since.
        let carried = baseline
            .components
            .iter()
            .filter(|component| not_run.contains(&component.path));
        let lacks_sbom =
            evidence.sbom.is_none() || carried.clone().any(|component| component.has_sbom);
        components.extend(carried.map(|component| (component.path.as_str(), component.clone())));
        let suites = baseline
            .suites
            .iter()
            .filter(|suite| not_run.contains(&suite.component));
        handover.suites = suites.cloned().collect();
        if lacks_sbom {
            handover.packages = dependencies::unlisted(evidence.sbom.as_ref(), baseline);
        }
    }
    handover.components = components.into_values().collect();
    handover
}

/// The root is always among them, so that a change to its files alone shows too.
fn measured<'a>(evidence: &'a Evidence, repo: &'a Repo) -> BTreeMap<&'a str, StoredComponent> {
    let sboms = evidence
        .reports
        .iter()
        .filter(|report| report.kind == Kind::Sbom);
    let with_sbom: BTreeSet<_> = sboms
        .map(|report| repo.component_of(paths::split(&report.path).0))
        .collect();
    let tested = evidence
        .suites
        .iter()
        .map(|placed| placed.component.as_str());
    let covered = evidence
        .coverage
        .iter()
        .flat_map(|coverage| &coverage.files);
    let covered = covered.map(|file| file.component.as_str());
    let mut paths = BTreeSet::from([""]);
    for path in tested.chain(covered) {
        paths.insert(path);
    }
    let components = paths.into_iter().map(|path| {
        let component = StoredComponent {
            path: path.into(),
            digest: repo.component_digest(path).map(str::to_owned),
            has_sbom: with_sbom.contains(path),
        };
        (path, component)
    });
    components.collect()
}
