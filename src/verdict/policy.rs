//! The settings that bear on the verdict.

use jiff::civil::Date;

use crate::model::{Gate, Limit, Package, Topic};
use crate::paths;
use crate::settings::{CoverageGates, FailOn, Quarantine, Settings};

pub struct Policy {
    pub fail_on: FailOn,
    pub allows_empty: bool,
    pub expected_reports: Option<usize>,
    pub validates: bool,
    pub is_strict: bool,
    pub gates: Vec<Gate>,
    pub accepted_vulnerabilities: Vec<String>,
    pub accepted_packages: Vec<String>,
    pub quarantine: Vec<Quarantine>,
    /// In UTC. A quarantine ends by it.
    pub today: Date,
}

impl Policy {
    pub fn new(settings: &Settings, now: jiff::Timestamp) -> Self {
        Self {
            fail_on: settings.fail_on,
            allows_empty: settings.allow_empty,
            expected_reports: settings.expect_reports,
            validates: !settings.skip_validation,
            is_strict: settings.strict,
            gates: gates(settings),
            accepted_vulnerabilities: settings.allow_vulnerability.clone(),
            accepted_packages: settings.allow_package.clone(),
            quarantine: settings.quarantine.clone(),
            today: jiff::tz::Offset::UTC.to_datetime(now).date(),
        }
    }

    pub fn has_sbom_gate(&self) -> bool {
        self.gates
            .iter()
            .any(|gate| gate.limit.topic() == Topic::Packages)
    }

    /// An SPDX advisory is a URL, so its last segment is accepted too.
    pub fn accepts_vulnerability(&self, id: &str) -> bool {
        let last_segment = paths::split(id.trim_end_matches('/')).1;
        self.accepted_vulnerabilities.iter().any(|accepted| {
            let accepted = accepted.trim();
            accepted.eq_ignore_ascii_case(id) || accepted.eq_ignore_ascii_case(last_segment)
        })
    }

    /// By its name or its package URL, with `@` and a version or without.
    pub fn accepts_package(&self, package: &Package) -> bool {
        self.accepted_packages.iter().any(|accepted| {
            let version = package.version.as_deref().unwrap_or_default();
            let accepted = accepted.trim();
            let name = accepted
                .strip_suffix(version)
                .and_then(|rest| rest.strip_suffix('@'))
                .unwrap_or(accepted);
            name.eq_ignore_ascii_case(&package.name) || name.eq_ignore_ascii_case(package.family())
        })
    }
}

/// Every gate that is set: the whole repository's, and then each folder's.
fn gates(settings: &Settings) -> Vec<Gate> {
    let denied = &settings.deny_license;
    let others = [
        settings.max_lost_tests.map(Limit::MaxLostTests),
        settings.fail_on_severity.map(Limit::Severity),
        (!denied.is_empty()).then(|| Limit::DeniedLicenses(denied.clone())),
    ];
    let limits = coverage_limits(settings.coverage_gates()).chain(others.into_iter().flatten());
    let mut gates: Vec<_> = limits.map(|limit| Gate { limit, scope: None }).collect();
    for (folder, own) in &settings.components {
        gates.extend(coverage_limits(*own).map(|limit| Gate {
            limit,
            scope: Some(folder.as_str().into()),
        }));
    }
    gates
}

fn coverage_limits(gates: CoverageGates) -> impl Iterator<Item = Limit> {
    let limits = [
        gates.min_coverage.map(Limit::MinCoverage),
        gates.min_branch_coverage.map(Limit::MinBranchCoverage),
        gates.min_patch_coverage.map(Limit::MinPatchCoverage),
        gates.max_coverage_drop.map(Limit::MaxCoverageDrop),
    ];
    limits.into_iter().flatten()
}
