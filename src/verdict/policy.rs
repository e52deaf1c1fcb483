//! The settings that bear on the verdict.

use crate::model::{Gate, Limit};
use crate::paths;
use crate::settings::{FailOn, Settings};

pub struct Policy {
    pub fail_on: FailOn,
    pub allows_empty: bool,
    pub expected_reports: Option<usize>,
    pub validates: bool,
    pub is_strict: bool,
    pub gates: Vec<Gate>,
    pub accepted_vulnerabilities: Vec<String>,
}

impl Policy {
    pub fn new(settings: &Settings) -> Self {
        let denied = &settings.deny_license;
        let limits = [
            settings.min_coverage.map(Limit::MinCoverage),
            settings.min_patch_coverage.map(Limit::MinPatchCoverage),
            settings.max_coverage_drop.map(Limit::MaxCoverageDrop),
            settings.fail_on_severity.map(Limit::Severity),
            (!denied.is_empty()).then(|| Limit::DeniedLicenses(denied.clone())),
        ];
        let gates = limits.into_iter().flatten();
        Self {
            fail_on: settings.fail_on,
            allows_empty: settings.allow_empty,
            expected_reports: settings.expect_reports,
            validates: !settings.skip_validation,
            is_strict: settings.strict,
            gates: gates.map(|limit| Gate { limit, scope: None }).collect(),
            accepted_vulnerabilities: settings.allow_vulnerability.clone(),
        }
    }

    pub fn has_sbom_gate(&self) -> bool {
        self.gates
            .iter()
            .any(|gate| matches!(gate.limit, Limit::Severity(_) | Limit::DeniedLicenses(_)))
    }

    /// An SPDX advisory is a URL, so its last segment is accepted too.
    pub fn accepts_vulnerability(&self, id: &str) -> bool {
        let last_segment = paths::split(id.trim_end_matches('/')).1;
        self.accepted_vulnerabilities.iter().any(|accepted| {
            let accepted = accepted.trim();
            accepted.eq_ignore_ascii_case(id) || accepted.eq_ignore_ascii_case(last_segment)
        })
    }
}
