//! The verdict for a terminal or a job's log.

use std::cmp::Reverse;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::model::{Code, Lines, Skip, Status, TestChanges, Topic, uncovered};
use crate::paths;
use crate::stored::names;
use crate::text::{self, counted, grouped};
use crate::view::{Entry, View, headline, phrases};

const MAX_CAUSES: usize = 10;
const MAX_LISTED: usize = 10;
const MAX_ROWS: usize = 3;
const MAX_ID_BYTES: usize = 300;
const MAX_BLOCK_LINES: usize = 15;
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const DIM: Style = Style::new().dimmed();

/// With colour codes, which the stream strips where they are not wanted.
pub fn render(view: &View) -> String {
    let mut screen = Screen::default();
    screen.what_went_wrong(view);
    let (style, word) = match view.verdict.status {
        Status::Pass => (GREEN, "PASS"),
        Status::Fail => (RED, "FAIL"),
        Status::Error => (YELLOW, "ERROR"),
    };
    screen.line(style, &format!("debrief: {word}"), &headline::reason(view));
    screen.facts(view);
    screen.0
}

#[derive(Default)]
struct Screen(String);

impl Screen {
    /// All foreign text passes here, behind a label, and so stays one line that no runner obeys.
    fn line(&mut self, style: Style, label: &str, text: &str) {
        let text = text::clean(text).replace('\n', " ");
        let _ = writeln!(self.0, "{style}{label}{style:#} {}", text::inert(&text));
    }

    fn fact(&mut self, label: &str, text: &str) {
        self.line(Style::new(), label, text);
    }

    fn gap(&mut self) {
        self.0.push('\n');
    }

    fn what_went_wrong(&mut self, view: &View) {
        let errors = &view.verdict.errors;
        for error in errors.iter().take(MAX_CAUSES) {
            self.line(YELLOW, "ERROR", &error.short_message());
            self.line(DIM, "  Resolution: ", &error.remedy);
            for line in error.last_words.lines() {
                self.line(DIM, "  │", line);
            }
            self.gap();
        }
        let mut entries = Entry::all(view);
        for entry in entries.by_ref().take(MAX_CAUSES) {
            self.entry(view, entry);
        }
        let failures_left: usize = entries.map(|entry| entry.cases()).sum();
        let left_out = errors.len().saturating_sub(MAX_CAUSES) + failures_left;
        if left_out > 0 {
            self.line(
                DIM,
                "…",
                &format!("and {} more in latest.md", grouped(left_out)),
            );
            self.gap();
        }
    }

    fn entry(&mut self, view: &View, entry: Entry) {
        let failure = entry.first();
        let mut heading = text::shorten(&failure.id, MAX_ID_BYTES).into_owned();
        let reach = entry.tags();
        if !reach.is_empty() {
            heading = format!("{heading} ({})", reach.join("; "));
        }
        self.line(RED, "FAIL", &heading);
        for (label, value) in failure.explanation.terminal_fields() {
            self.line(DIM, &format!("  {:12}", format!("{label}:")), &value);
        }
        for block in failure.explanation.terminal_blocks() {
            for line in block.lines().take(MAX_BLOCK_LINES) {
                self.line(DIM, "  │", line);
            }
        }
        for row in entry.rows(MAX_ROWS) {
            let id = text::shorten(&row.id, MAX_ID_BYTES);
            self.line(
                DIM,
                "  Also:       ",
                &format!("{id}: {}", row.explanation.in_brief()),
            );
        }
        if let Some(entry) = failure.quarantine_entry(&view.about) {
            self.line(
                DIM,
                "  Quarantine: ",
                "to set it aside, add this to debrief.toml",
            );
            entry.lines().for_each(|line| self.line(DIM, "  │", line));
        }
        self.gap();
    }

    fn list(&mut self, items: impl ExactSizeIterator<Item = String>) {
        let more = items.len().saturating_sub(MAX_LISTED);
        for item in items.take(MAX_LISTED) {
            self.line(DIM, "  -", &text::shorten(&item, MAX_ID_BYTES));
        }
        if more > 0 {
            self.line(DIM, "  -", &format!("and {} more", grouped(more)));
        }
    }

    fn titled_list(
        &mut self,
        label: &str,
        noun: &str,
        items: impl ExactSizeIterator<Item = String>,
    ) {
        if items.len() > 0 {
            self.fact(label, &counted(items.len(), noun));
            self.list(items);
        }
    }

    fn test_changes(&mut self, tests: &TestChanges) {
        self.titled_list("Removed:", "test", tests.removed.iter().cloned());
        let skipped = tests.newly_skipped.iter().map(|Skip { id, reason }| {
            if reason.is_empty() {
                id.clone()
            } else {
                format!("{id} ({reason})")
            }
        });
        self.titled_list("Newly skipped:", "test", skipped);
        let slower = tests.slower.iter().map(|test| {
            format!(
                "{}: {}, usually {}",
                test.id,
                phrases::duration(test.seconds),
                phrases::duration(test.usual_seconds)
            )
        });
        self.titled_list("Slower:", "test", slower);
    }

    /// For a missed coverage gate: what the change left uncovered, or else where the most is to gain.
    fn lines_to_cover(&mut self, view: &View) {
        let missed = view
            .verdict
            .gates
            .iter()
            .filter(|gate| matches!(gate.topic, Topic::Coverage | Topic::PatchCoverage))
            .filter(|gate| gate.applied && !gate.passed);
        let is_gated = |path: &str| {
            missed.clone().any(|gate| {
                gate.scope
                    .as_ref()
                    .is_none_or(|folder| paths::below(folder, path).is_some())
            })
        };
        let place = |path: &str, lines: &Lines| {
            let ranges: Vec<_> = lines.iter().map(phrases::line_range).collect();
            format!("{path}: {}", text::some_of(&ranges, MAX_LISTED))
        };
        let gaps = view
            .patch
            .iter()
            .flat_map(|patch| patch.gaps())
            .filter(|gap| is_gated(&gap.path));
        let gaps: Vec<_> = gaps.map(|gap| place(&gap.path, &gap.uncovered)).collect();
        let lost = view
            .changes
            .iter()
            .flat_map(|changes| &changes.coverage.lost)
            .filter(|file| is_gated(&file.path));
        let lost: Vec<_> = lost.map(|file| place(&file.path, &file.lines)).collect();
        if gaps.is_empty() && lost.is_empty() {
            let files = view.coverage.iter().flat_map(|coverage| &coverage.files);
            let mut files: Vec<_> = files
                .filter(|file| file.totals.lines.missed() > 0 && is_gated(&file.detail.path))
                .collect();
            files.sort_by_key(|file| Reverse(file.totals.lines.missed()));
            let files = files
                .into_iter()
                .map(|file| match uncovered(&file.detail.lines) {
                    lines if lines.is_empty() => file.detail.path.clone(),
                    lines => place(&file.detail.path, &lines),
                });
            self.titled_list("Uncovered lines in:", "file", files);
        }
        self.titled_list("Uncovered changed lines in:", "file", gaps.into_iter());
        self.titled_list("No longer covered in:", "file", lost.into_iter());
    }

    fn facts(&mut self, view: &View) {
        let verdict = &view.verdict;
        if let Some(reason) = verdict.forgiven {
            self.fact("Exit code:", &format!("0, because {reason}"));
        }
        if let Some(reason) = &verdict.not_forgiven {
            self.fact("Not forgiven:", reason);
        }
        if verdict.summary.total > verdict.summary.errored {
            let time = view
                .seconds()
                .map(|seconds| format!(", in {}", phrases::duration(seconds)));
            self.fact(
                "Tests:",
                &(phrases::counts(&verdict.summary).join(", ") + &time.unwrap_or_default()),
            );
        }
        if let Some(changes) = &view.changes {
            self.test_changes(&changes.tests);
        }
        if let Some(patch) = view.patch_coverage() {
            self.fact("Patch:", &phrases::share(patch, "changed line"));
        }
        if let Some(sbom) = &view.sbom {
            let packages = counted(sbom.packages.len(), "package");
            self.fact(
                "Dependencies:",
                &format!("{packages}, {}", phrases::findings(sbom)),
            );
        }
        for gate in &verdict.gates {
            let label = if gate.passed { "Gate:" } else { "Gate missed:" };
            self.fact(label, &format!("{}: {}", gate.name, gate.message));
        }
        self.lines_to_cover(view);
        for note in &view.notes {
            self.fact("Note:", note);
        }
        if !verdict.issues().is_empty() {
            self.fact("Validation:", &counted(verdict.issues().len(), "issue"));
        }
        let mut codes = verdict.errors.iter().map(|error| error.code);
        if !codes.any(|code| code == Code::OutputUnwritten) {
            self.fact("Report:", &paths::join(&view.about.output, names::MARKDOWN));
            if view.about.has_page {
                self.fact("Page:", &paths::join(&view.about.output, names::HTML));
            }
        }
        // Last and plain, for GitLab's `coverage:` pattern.
        if let Some(lines) = view.line_coverage() {
            self.fact("Coverage:", &phrases::share(lines, "line"));
        }
    }
}
