//! What a gate found, in a sentence. A missed one gives the figure, and what would meet it.

use super::phrases::share;
use crate::model::{Finding, Measure, Percent, Ratio, Reading, folder_name};
use crate::text::{a_few, counted, grouped, some_of};
use crate::verdict::Ruling;

const NAMED_LICENSES: usize = 5;

pub fn message(Ruling { gate, reading }: &Ruling) -> String {
    let place = |is_inside_only: bool| match &gate.scope {
        Some(folder) => format!(" of {}", folder_name(folder)),
        None if is_inside_only => " of the repository's own files".into(),
        None => String::new(),
    };
    let folder = gate
        .scope
        .as_ref()
        .map(|folder| format!(" for {}", folder_name(folder)))
        .unwrap_or_default();
    match reading {
        Reading::Coverage {
            of,
            now,
            minimum,
            is_inside_only,
        } => coverage(*of, &place(*is_inside_only), *now, *minimum),
        Reading::Drop {
            before,
            now,
            allowed,
            is_inside_only,
        } => {
            let figure = format!(
                "Line coverage{} went from {} to {}",
                place(*is_inside_only),
                before.percent(),
                now.percent()
            );
            match now.shortfall_after_drop(*before, *allowed) {
                0 => format!("{figure}; it may drop by {allowed}."),
                more => format!(
                    "{figure}, a drop of more than {allowed}: cover {}.",
                    counted(more, "more line")
                ),
            }
        }
        Reading::LostTests { ids, allowed } => lost_tests(ids, *allowed),
        Reading::Vulnerabilities {
            level,
            findings,
            has_exceptions,
        } if findings.is_empty() => {
            let exceptions = if *has_exceptions {
                ", but for those allowed"
            } else {
                ""
            };
            format!("No vulnerability is {} or worse{exceptions}.", level.name())
        }
        Reading::Vulnerabilities {
            level, findings, ..
        } => format!(
            "{} at {} or worse: {}. Upgrade the packages, or accept each with allow-vulnerability.",
            counted(findings.len(), "vulnerability"),
            level.name(),
            titles(findings)
        ),
        Reading::Licenses {
            denied,
            findings,
            unstated,
        } => licenses(denied, findings, *unstated),
        Reading::NotApplied(exemption) => format!("Not applied{folder}: {exemption}."),
        Reading::Unmeasured(lack) => format!("Cannot be judged{folder}: {lack}."),
    }
}

fn coverage(measure: Measure, place: &str, now: Ratio, minimum: Percent) -> String {
    let more = now.shortfall(minimum);
    let (subject, unit, remedy) = match measure {
        Measure::ChangedLines if now.total == 0 => {
            return format!("The change adds no measured line{place}.");
        }
        Measure::ChangedLines => (
            "Patch",
            "line",
            format!("{} more of these lines", grouped(more)),
        ),
        Measure::Lines => ("Line", "line", counted(more, "more line")),
        Measure::Branches => ("Branch", "branch", counted(more, "more branch")),
    };
    let figure = format!("{subject} coverage{place} is {}", share(now, unit));
    if more == 0 {
        format!("{figure}, which meets {minimum}%.")
    } else {
        format!("{figure}, below {minimum}%: cover {remedy}.")
    }
}

fn lost_tests(ids: &[String], allowed: usize) -> String {
    let lost = format!("{} of the baseline", counted(ids.len(), "test"));
    if ids.is_empty() {
        "Every test of the baseline still runs.".into()
    } else if ids.len() <= allowed {
        format!("{lost} did not run, and {allowed} may be lost.")
    } else {
        format!(
            "{lost} did not run, more than {allowed}: {}. Bring them back, or raise the limit.",
            a_few(ids)
        )
    }
}

fn licenses(denied: &[String], findings: &[Finding], unstated: usize) -> String {
    let unstated = match unstated {
        0 => String::new(),
        _ => format!("; {} with no stated licence", counted(unstated, "package")),
    };
    if findings.is_empty() {
        return format!(
            "No package needs {}{unstated}.",
            some_of(denied, NAMED_LICENSES)
        );
    }
    format!(
        "{} under a denied licence: {}{unstated}. Replace each, or accept it with allow-package.",
        counted(findings.len(), "package"),
        titles(findings)
    )
}

fn titles(findings: &[Finding]) -> String {
    let titles: Vec<_> = findings.iter().map(|finding| &finding.title).collect();
    a_few(&titles)
}
