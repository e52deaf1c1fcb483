//! Thresholds. A missed one says the figure and what would meet it; one with nothing measured is an error.

use super::{Circumstances, licenses};
use crate::model::{Gate, ID_SEPARATOR, Percent, Ratio, Run, RunError, Severity};
use crate::settings::Settings;
use crate::text::{counted, grouped, some_of};

enum Ruling {
    Met(String),
    Missed(String),
    /// Missed only for what the baseline has too.
    MissedAsBefore(String),
    NotApplied(&'static str),
    /// The cause and the remedy.
    Unmeasured(String, &'static str),
}

const NEEDS_COVERAGE: &str = "Run the tests with coverage, so that they write a report.";

pub fn apply(run: &mut Run, Circumstances { settings, diff, .. }: &Circumstances) {
    let rulings = [
        (
            "min-coverage",
            settings.min_coverage.map(|threshold| total(run, threshold)),
        ),
        (
            "min-patch-coverage",
            settings
                .min_patch_coverage
                .map(|threshold| patch(run, *diff, threshold)),
        ),
        (
            "max-coverage-drop",
            settings.max_coverage_drop.map(|allowed| drop(run, allowed)),
        ),
        (
            "fail-on-severity",
            settings
                .fail_on_severity
                .map(|level| severity(run, settings, level)),
        ),
        (
            "deny-license",
            (!settings.deny_license.is_empty()).then(|| license(run, &settings.deny_license)),
        ),
    ];
    for (name, ruling) in rulings
        .into_iter()
        .filter_map(|(name, ruling)| Some((name, ruling?)))
    {
        let gate = |passed, message| Gate {
            name,
            passed,
            message,
            applied: true,
            known: false,
        };
        run.gates.push(match ruling {
            Ruling::Met(message) => gate(true, message),
            Ruling::Missed(message) => gate(false, message),
            Ruling::MissedAsBefore(message) => Gate {
                known: true,
                ..gate(false, message)
            },
            Ruling::NotApplied(reason) => Gate {
                applied: false,
                ..gate(true, format!("Not applied: {reason}."))
            },
            Ruling::Unmeasured(cause, remedy) => {
                let id = format!("gate.nothing_measured{ID_SEPARATOR}{name}");
                run.errors.push(RunError::new(
                    &id,
                    format!("{name} cannot be judged: {cause}."),
                    remedy,
                ));
                Gate {
                    applied: false,
                    ..gate(false, format!("Cannot be judged: {cause}."))
                }
            }
        });
    }
}

fn no_lines() -> Ruling {
    Ruling::Unmeasured("no line coverage was measured".into(), NEEDS_COVERAGE)
}

fn against(what: &str, lines: Ratio, threshold: Percent, remedy: impl Fn(u64) -> String) -> Ruling {
    let figure = format!(
        "{what} is {} ({} of {})",
        lines.percent(),
        grouped(lines.covered),
        counted(lines.total, "line")
    );
    match lines.shortfall(threshold) {
        0 => Ruling::Met(format!("{figure}, which meets {threshold}%.")),
        more => Ruling::Missed(format!("{figure}, below {threshold}%: {}.", remedy(more))),
    }
}

fn total(run: &Run, threshold: Percent) -> Ruling {
    let remedy = |more| format!("cover {}", counted(more, "more line"));
    run.line_coverage().map_or_else(no_lines, |lines| {
        against("Line coverage", lines, threshold, remedy)
    })
}

fn patch(run: &Run, diff: Option<Result<(), &str>>, threshold: Percent) -> Ruling {
    const NEEDS_DIFF: &str = "Pass the whole change as diff, such as the output of git diff.";
    let maps = run
        .coverage
        .iter()
        .flat_map(|coverage| &coverage.files)
        .any(|file| file.in_repository && file.totals.lines.total > 0);
    match (diff, &run.patch) {
        (None, _) => Ruling::NotApplied("there is no pull request and no diff"),
        (Some(Err(cause)), _) => {
            Ruling::Unmeasured(format!("there is no diff ({cause})"), NEEDS_DIFF)
        }
        (_, Some(patch)) if maps => match &patch.partial {
            Some(cause) => Ruling::Unmeasured(cause.clone(), NEEDS_DIFF),
            None if patch.lines.total == 0 => {
                Ruling::Met("The change adds no instrumented line.".into())
            }
            None => against("Patch coverage", patch.lines, threshold, |more| {
                format!("cover {} more of these lines", grouped(more))
            }),
        },
        _ if run.line_coverage().is_none() => no_lines(),
        _ => Ruling::Unmeasured(
            "no path in the coverage is a file of the repository".into(),
            "Check out the sources in this job, and check root.",
        ),
    }
}

fn drop(run: &Run, allowed: Percent) -> Ruling {
    let Some(now) = run.line_coverage() else {
        return no_lines();
    };
    let Some(before) = run
        .comparison
        .as_ref()
        .and_then(|comparison| comparison.coverage)
    else {
        return Ruling::NotApplied("there is no baseline with coverage");
    };
    let figure = format!(
        "Line coverage went from {} to {}",
        before.percent(),
        now.percent()
    );
    match now.shortfall_after_drop(before, allowed) {
        0 => Ruling::Met(format!("{figure}; it may drop by {allowed}.")),
        more => Ruling::Missed(format!(
            "{figure}, a drop of more than {allowed}: cover {}.",
            counted(more, "more line")
        )),
    }
}

fn severity(run: &Run, settings: &Settings, level: Severity) -> Ruling {
    let Some(sbom) = run.sbom.as_ref().filter(|sbom| sbom.scanned) else {
        let cause = if run.sbom.is_some() {
            "the SBOM was not scanned for vulnerabilities"
        } else {
            "there is no SBOM"
        };
        return Ruling::Unmeasured(
            cause.into(),
            "Have a scanner such as Grype, Trivy or osv-scanner write its findings as CycloneDX JSON.",
        );
    };
    let found = sbom
        .vulnerabilities
        .iter()
        .filter(|(id, severity)| severity.reaches(level) && !settings.allows_vulnerability(id));
    let mut found: Vec<_> = found.collect();
    let changes = run
        .comparison
        .as_ref()
        .and_then(|comparison| comparison.dependencies.as_ref());
    let is_known =
        |id: &String| changes.is_some_and(|changes| !changes.new_vulnerabilities.contains(id));
    found.sort_by_key(|(id, severity)| (is_known(id), **severity));
    let level = level.name();
    if found.is_empty() {
        let accepted = if settings.allow_vulnerability.is_empty() {
            ""
        } else {
            ", but for those allowed"
        };
        return Ruling::Met(format!("No vulnerability is {level} or worse{accepted}."));
    }
    let names: Vec<_> = found
        .iter()
        .map(|(id, severity)| format!("{id} ({})", severity.name()))
        .collect();
    let count = counted(found.len(), "vulnerability");
    let message = format!(
        "{count} at {level} or worse: {}. Upgrade the packages, or accept each with allow-vulnerability.",
        some_of(&names, 3)
    );
    if found.iter().all(|(id, _)| is_known(id)) {
        Ruling::MissedAsBefore(message)
    } else {
        Ruling::Missed(message)
    }
}

fn license(run: &Run, denied: &[String]) -> Ruling {
    let Some(sbom) = &run.sbom else {
        return Ruling::Unmeasured(
            "there is no SBOM".into(),
            "Have a tool such as Syft or cdxgen write one as CycloneDX or SPDX JSON.",
        );
    };
    match licenses::barred(&sbom.packages, denied) {
        barred if barred.is_empty() => {
            Ruling::Met(format!("No package needs {}.", some_of(denied, 5)))
        }
        barred => Ruling::Missed(format!(
            "{} under a denied licence: {}. Replace or remove each.",
            counted(barred.len(), "package"),
            some_of(&barred, 3)
        )),
    }
}
