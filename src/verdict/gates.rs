//! Applies each gate. One that lacks its evidence is not met: it is an error.

use super::facts::Facts;
use super::licenses;
use super::policy::Policy;
use crate::licenses::Ban;
use crate::model::{
    Exemption, Finding, Gate, Input, Lack, Limit, Measure, Percent, Reading, Severity,
};

#[derive(Clone, Debug)]
pub struct Ruling {
    pub gate: Gate,
    pub reading: Reading,
}

pub fn apply(facts: &Facts, policy: &Policy) -> Vec<Ruling> {
    let rulings = policy.gates.iter().map(|gate| {
        let reading = match &gate.limit {
            Limit::MinCoverage(minimum) => lines(facts, *minimum),
            Limit::MinPatchCoverage(minimum) => patch(facts, *minimum),
            Limit::MaxCoverageDrop(allowed) => drop(facts, *allowed),
            Limit::Severity(level) => severity(facts, policy, *level),
            Limit::DeniedLicenses(denied) => license(facts, denied),
        };
        Ruling {
            gate: gate.clone(),
            reading: reading.unwrap_or_else(Reading::Unmeasured),
        }
    });
    rulings.collect()
}

fn lines(facts: &Facts, minimum: Percent) -> Result<Reading, Lack> {
    Ok(Reading::Coverage {
        of: Measure::Lines,
        now: facts.evidence.line_coverage().ok_or(Lack::Lines)?,
        minimum,
    })
}

fn patch(facts: &Facts, minimum: Percent) -> Result<Reading, Lack> {
    let patch = match &facts.comparison.patch {
        Input::NotWanted => return Ok(Reading::NotApplied(Exemption::NoChange)),
        Input::Missing(why) => return Err(Lack::Diff(why.clone())),
        Input::Found(patch) => patch.as_ref().ok_or(Lack::Lines)?,
    };
    facts.evidence.line_coverage().ok_or(Lack::Lines)?;
    let mut files = facts
        .evidence
        .coverage
        .iter()
        .flat_map(|coverage| &coverage.files);
    if !files.any(|file| file.in_repository && file.totals.lines.total > 0) {
        return Err(Lack::MappedPaths);
    }
    if let Some(partial) = &patch.partial {
        return Err(Lack::WholeDiff(partial.clone()));
    }
    Ok(Reading::Coverage {
        of: Measure::ChangedLines,
        now: patch.lines,
        minimum,
    })
}

fn drop(facts: &Facts, allowed: Percent) -> Result<Reading, Lack> {
    let now = facts.evidence.line_coverage().ok_or(Lack::Lines)?;
    let changes = facts.comparison.changes.found();
    Ok(match changes.and_then(|changes| changes.coverage.before) {
        Some(before) => Reading::Drop {
            before,
            now,
            allowed,
        },
        None => Reading::NotApplied(Exemption::NoBaseline),
    })
}

fn severity(facts: &Facts, policy: &Policy, level: Severity) -> Result<Reading, Lack> {
    let sbom = facts.evidence.sbom.as_ref().ok_or(Lack::ScannedSbom)?;
    if !sbom.scanned {
        return Err(Lack::Scan);
    }
    let changes = facts.comparison.changes.found();
    let changes = changes.and_then(|changes| changes.dependencies.as_ref());
    let is_known = |id| changes.is_some_and(|changes| !changes.new_vulnerabilities.contains(id));
    let mut found: Vec<_> = sbom
        .vulnerabilities
        .iter()
        .filter(|(id, severity)| severity.reaches(level) && !policy.accepts_vulnerability(id))
        .collect();
    found.sort_by_key(|(id, severity)| (is_known(*id), **severity));
    let findings = found.into_iter().map(|(id, severity)| Finding {
        title: format!("{id} ({})", severity.name()),
        is_known: is_known(id),
    });
    Ok(Reading::Vulnerabilities {
        level,
        findings: findings.collect(),
        has_exceptions: !policy.accepted_vulnerabilities.is_empty(),
    })
}

fn license(facts: &Facts, denied: &[Ban]) -> Result<Reading, Lack> {
    let sbom = facts.evidence.sbom.as_ref().ok_or(Lack::Sbom)?;
    let barred = licenses::barred(&sbom.packages, denied).into_iter();
    Ok(Reading::Licenses {
        denied: denied.iter().map(Ban::to_string).collect(),
        unstated: licenses::unstated(&sbom.packages),
        findings: barred
            .map(|barred| Finding {
                title: format!("{} ({})", barred.package.label(), barred.license),
                is_known: false,
            })
            .collect(),
    })
}
