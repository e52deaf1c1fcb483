//! What a gate found, in a sentence. A missed one gives the figure, and what would meet it.

use super::phrases::share;
use crate::model::{Finding, Measure, Percent, Ratio, Reading};
use crate::text::{counted, grouped, some_of};

const NAMED_FINDINGS: usize = 3;
const NAMED_LICENSES: usize = 5;

pub fn message(reading: &Reading) -> String {
    match reading {
        Reading::Coverage { of, now, minimum } => coverage(*of, *now, *minimum),
        Reading::Drop {
            before,
            now,
            allowed,
        } => {
            let figure = format!(
                "Line coverage went from {} to {}",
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
        } if findings.is_empty() => {
            let denied = some_of(denied, NAMED_LICENSES);
            match unstated {
                0 => format!("No package needs {denied}."),
                _ => format!(
                    "No package needs {denied}; {} with no stated licence.",
                    counted(unstated, "package")
                ),
            }
        }
        Reading::Licenses { findings, .. } => format!(
            "{} under a denied licence: {}. Replace or remove each.",
            counted(findings.len(), "package"),
            titles(findings)
        ),
        Reading::NotApplied(exemption) => format!("Not applied: {exemption}."),
        Reading::Unmeasured(lack) => format!("Cannot be judged: {lack}."),
    }
}

fn coverage(measure: Measure, now: Ratio, minimum: Percent) -> String {
    let more = now.shortfall(minimum);
    let (subject, remedy) = match measure {
        Measure::ChangedLines if now.total == 0 => {
            return "The change adds no instrumented line.".into();
        }
        Measure::ChangedLines => ("Patch", format!("{} more of these lines", grouped(more))),
        Measure::Lines => ("Line", counted(more, "more line")),
    };
    let figure = format!("{subject} coverage is {}", share(now, "line"));
    if more == 0 {
        format!("{figure}, which meets {minimum}%.")
    } else {
        format!("{figure}, below {minimum}%: cover {remedy}.")
    }
}

fn titles(findings: &[Finding]) -> String {
    let titles: Vec<_> = findings.iter().map(|finding| &finding.title).collect();
    some_of(&titles, NAMED_FINDINGS)
}
