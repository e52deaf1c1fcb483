//! The view itself, and the one way to make it.
//!
//! The stages before it work on text as the reports state it, so that a secret in a test's name
//! changes no comparison. [`View::new`] words their facts and then blanks every text. Nothing is
//! shortened before that, since half a secret would no longer be recognised.

use super::about::About;
use super::blank::{Blank, blank_fields};
use super::failures::{self, FailureView};
use super::verdict::VerdictView;
use crate::model::{
    Case, Cause, Changes, Comparison, Coverage, Evidence, Failure, History, Input, Patch,
    PlacedSuite, Ratio, ReportFile, Sbom, folder_name,
};
use crate::secrets::Secrets;
use crate::text::some_of;
use crate::verdict::Verdict;

pub struct View {
    pub about: About,
    pub verdict: VerdictView,
    /// One line each, such as why there is no diff or no baseline.
    pub notes: Vec<String>,
    pub reports: Vec<ReportFile>,
    pub suites: Vec<PlacedSuite>,
    /// One per failed case, in the cases' order.
    pub failures: Vec<FailureView>,
    /// The most useful first.
    pub causes: Vec<Cause>,
    pub coverage: Option<Coverage>,
    pub patch: Option<Patch>,
    pub sbom: Option<Sbom>,
    /// Against the baseline.
    pub changes: Option<Changes>,
    pub history: History,
    /// Private, so that no view can be made elsewhere, and so none that was not blanked.
    _is_blanked: (),
}

blank_fields!(View {
    about, verdict, notes, reports, suites, failures, coverage, patch, sbom, changes, history
} no_text { causes, _is_blanked });

impl View {
    pub fn new(
        about: About,
        evidence: Evidence,
        (failures, causes): (Vec<Failure>, Vec<Cause>),
        comparison: Comparison,
        verdict: &Verdict,
        secrets: &Secrets,
    ) -> Self {
        let notes = notes(&comparison);
        let failures = failures::with_standings(failures, comparison.standings);
        let mut view = Self {
            about,
            verdict: VerdictView::new(verdict),
            notes,
            reports: evidence.reports,
            suites: evidence.suites,
            causes: failures::by_urgency(causes, &failures),
            failures,
            coverage: evidence.coverage,
            patch: comparison.patch.into_found().flatten(),
            sbom: evidence.sbom,
            changes: comparison.changes.into_found(),
            history: comparison.history,
            _is_blanked: (),
        };
        view.blank(secrets);
        view
    }

    /// For a verdict that gained an error while it was being written up.
    pub fn with_verdict(self, verdict: &Verdict, secrets: &Secrets) -> Self {
        let mut verdict = VerdictView::new(verdict);
        verdict.blank(secrets);
        Self { verdict, ..self }
    }

    pub fn cases(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> + Clone {
        self.suites
            .iter()
            .flat_map(|placed| placed.suite.cases.iter().map(move |case| (placed, case)))
    }

    pub fn line_coverage(&self) -> Option<Ratio> {
        self.coverage.as_ref()?.totals.lines.measured()
    }

    pub fn patch_coverage(&self) -> Option<Ratio> {
        self.patch.as_ref()?.lines.measured()
    }

    /// The failure that speaks for a cause.
    pub fn first_of(&self, cause: &Cause) -> &FailureView {
        &self.failures[cause.tests[0]]
    }
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let mut notes = Vec::new();
    if let Input::Missing(why) = &comparison.patch {
        notes.push(format!("No diff, so no patch coverage: {why}."));
    }
    match &comparison.changes {
        Input::Missing(why) => notes.push(format!("No baseline to compare with: {why}.")),
        Input::Found(changes) if !changes.tests.silent_components.is_empty() => {
            let silent = changes.tests.silent_components.iter();
            let names: Vec<_> = silent.map(|name| folder_name(name)).collect();
            notes.push(format!(
                "No test ran in {}, where the baseline has tests, so no failure is forgiven.",
                some_of(&names, 3)
            ));
        }
        Input::Found(_) | Input::NotWanted => {}
    }
    notes
}
