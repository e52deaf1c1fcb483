//! CycloneDX's ratings of a vulnerability.

use cvss::Cvss;
use serde::Deserialize;

use crate::model::Severity;
use crate::readers::json::Text;

/// Temporal and environmental metrics would move a score off its base.
const BASE_METRICS: &[&str] = &[
    "CVSS", "AV", "AC", "AT", "Au", "PR", "UI", "S", "C", "I", "A", "VC", "VI", "VA", "SC", "SI",
    "SA",
];

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Rating<'a> {
    severity: Text<'a>,
    score: Option<f64>,
    method: Text<'a>,
    vector: Text<'a>,
}

impl Rating<'_> {
    /// As stated, else by CVSS's scale for the score, else by the score of the vector.
    pub fn severity(&self) -> Severity {
        match Severity::named(&self.severity) {
            None | Some(Severity::Unknown) => {}
            Some(stated) => return stated,
        }
        let is_cvss = self.method.is_empty() || self.method.starts_with("CVSS");
        let stated_score = if is_cvss { self.score } else { None };
        match stated_score.or_else(|| self.base_score()) {
            Some(9.0..) => Severity::Critical,
            Some(7.0..) => Severity::High,
            Some(4.0..) => Severity::Medium,
            Some(0.0) => Severity::None,
            Some(0.0..) => Severity::Low,
            _ => Severity::Unknown,
        }
    }

    fn base_score(&self) -> Option<f64> {
        let vector = self.vector.trim_matches([' ', '(', ')']);
        let vector = vector.trim_start_matches("CVSS:2.0/");
        // CycloneDX's own examples leave the prefix to `method`.
        let prefix = match self.method.as_str() {
            _ if vector.starts_with("CVSS:") => "",
            "CVSSv3" => "CVSS:3.0/",
            "CVSSv31" => "CVSS:3.1/",
            "CVSSv4" => "CVSS:4.0/",
            _ => "",
        };
        let is_base = |metric: &&str| {
            metric
                .split_once(':')
                .is_some_and(|(name, _)| BASE_METRICS.contains(&name))
        };
        let metrics: Vec<_> = vector.split('/').filter(is_base).collect();
        let base: Cvss = format!("{prefix}{}", metrics.join("/")).parse().ok()?;
        Some(base.score())
    }
}
