//! The verdict for a terminal or a job's log.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Subject, headline};
use crate::model::{Cause, Run, Status};
use crate::paths;
use crate::text::{self, counted, grouped};

const MAX_CAUSES: usize = 10;
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const DIM: Style = Style::new().dimmed();

/// With colour codes, which the stream strips where they are not wanted.
pub fn render(subject: &Subject) -> String {
    let (run, mut page) = (subject.run, Page::default());
    for error in run.errors.iter().take(MAX_CAUSES) {
        page.line(YELLOW, "ERROR", &error.message);
        page.line(DIM, "  Resolution: ", &error.remedy);
        page.0.push('\n');
    }
    run.causes
        .iter()
        .take(MAX_CAUSES)
        .for_each(|cause| page.cause(run, cause));
    let errors_left = run.errors.len().saturating_sub(MAX_CAUSES);
    let left_out = errors_left
        + run
            .causes
            .iter()
            .skip(MAX_CAUSES)
            .map(|cause| cause.cases)
            .sum::<usize>();
    if left_out > 0 {
        page.line(
            DIM,
            "…",
            &format!("and {} more in latest.md", grouped(left_out)),
        );
        page.0.push('\n');
    }
    let (style, word) = match run.status {
        Status::Pass => (GREEN, "PASS"),
        Status::Fail => (RED, "FAIL"),
        Status::Error => (YELLOW, "ERROR"),
    };
    page.line(style, &format!("debrief: {word}"), &headline::reason(run));
    page.facts(subject);
    page.0
}

#[derive(Default)]
struct Page(String);

impl Page {
    /// All foreign text passes here, behind a label, and so stays one line that no runner obeys.
    fn line(&mut self, style: Style, label: &str, text: &str) {
        let text = text::clean(text).replace('\n', " ");
        let _ = writeln!(self.0, "{style}{label}{style:#} {}", text::inert(&text));
    }

    fn cause(&mut self, run: &Run, cause: &Cause) {
        let failure = &run.failures[cause.tests[0]];
        let reach = headline::reach(run, cause);
        let reach = if reach.is_empty() {
            String::new()
        } else {
            format!(" ({})", reach.join("; "))
        };
        self.line(
            RED,
            "FAIL",
            &format!("{}{reach}", text::shorten(&failure.id, 300)),
        );
        let explanation = &failure.explanation;
        let fields = explanation.fields_with(explanation.advice.clone());
        for (label, value) in fields
            .into_iter()
            .chain(explanation.rerun.clone().map(|command| ("Rerun", command)))
        {
            self.line(DIM, &format!("  {:12}", format!("{label}:")), &value);
        }
        for line in explanation
            .diff
            .iter()
            .chain(&explanation.excerpt)
            .flat_map(|block| block.lines().take(15))
        {
            self.line(DIM, "  │", line);
        }
        self.0.push('\n');
    }

    fn facts(&mut self, Subject { run, settings, .. }: &Subject) {
        let mut fact = |label: &str, text: &str| self.line(Style::new(), label, text);
        if let Some(reason) = run.forgiven {
            fact("Exit code:", &format!("0, because {reason}"));
        }
        if run.summary.total > run.summary.errored {
            fact("Tests:", &headline::counts(run).join(", "));
        }
        if let Some(patch) = run.patch.as_ref().and_then(|patch| patch.lines.measured()) {
            fact(
                "Patch:",
                &format!(
                    "{} ({} of {})",
                    patch.percent(),
                    grouped(patch.covered),
                    counted(patch.total, "changed line")
                ),
            );
        }
        if let Some(sbom) = &run.sbom {
            fact(
                "Dependencies:",
                &format!(
                    "{}, {}",
                    counted(sbom.packages.len(), "package"),
                    headline::findings(sbom)
                ),
            );
        }
        for gate in &run.gates {
            fact(
                if gate.passed { "Gate:" } else { "Gate missed:" },
                &format!("{}: {}", gate.name, gate.message),
            );
        }
        run.notes.iter().for_each(|note| fact("Note:", note));
        if !run.issues.is_empty() {
            fact("Validation:", &counted(run.issues.len(), "issue"));
        }
        let folder = settings
            .output
            .strip_prefix(&settings.here)
            .unwrap_or(&settings.output);
        fact(
            "Report:",
            &paths::join(&folder.to_string_lossy(), crate::output::MARKDOWN),
        );
        // Last and plain, for GitLab's `coverage:` pattern.
        if let Some(lines) = run.line_coverage() {
            fact(
                "Coverage:",
                &format!(
                    "{} ({} of {})",
                    lines.percent(),
                    grouped(lines.covered),
                    counted(lines.total, "line")
                ),
            );
        }
    }
}
