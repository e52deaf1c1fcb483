//! The view itself, and the one way to make it.
//!
//! The stages before it work on text as the reports state it, so that a secret in a test's name
//! changes no comparison. [`View::new`] words their facts and then blanks every text. Nothing is
//! shortened before that, since half a secret would no longer be recognised.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::about::About;
use super::blank::{Blank, blank_fields};
use super::embeds::Embeds;
use super::failures::{self, FailureView};
use super::notes;
use super::tally::{self, Tally};
use super::verdict::VerdictView;
use crate::model::{
    Case, CaseId, Cause, Changes, Comparison, Coverage, Evidence, Failure, Handover, Lines, Patch,
    PlacedSuite, Ratio, ReportFile, Sbom,
};
use crate::secrets::Secrets;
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
    /// The lines that the diff adds to each file.
    pub added_lines: BTreeMap<String, Lines>,
    /// The leg's name for each suite, by its index, whose tests ran on several.
    pub legs: FxHashMap<usize, String>,
    /// The history, and what else the next baseline needs.
    pub handover: Handover,
    /// Empty unless `report.html` is written.
    pub embeds: Embeds,
    /// One for each suite.
    tallies: Vec<Tally>,
    /// Private, so that no view can be made elsewhere, and so none that was not blanked.
    _is_blanked: (),
}

blank_fields!(View {
    about, verdict, notes, reports, suites, failures, coverage, patch, sbom, changes, added_lines, legs, handover, embeds
} no_text { causes, tallies, _is_blanked });

impl View {
    pub fn new(
        about: About,
        evidence: Evidence,
        failures: Vec<Failure>,
        causes: Vec<Cause>,
        comparison: Comparison,
        verdict: &Verdict,
        secrets: &Secrets,
    ) -> Self {
        let notes = notes::of(&comparison, verdict);
        let mut suites = evidence.suites;
        let component_of = |at: CaseId| suites[at.suite].component.clone();
        let failures = failures::with_standings(
            failures,
            component_of,
            comparison.standings,
            &verdict.quarantined,
        );
        if !about.quotes_failures {
            // They are most of a run's text, and would be blanked for nothing.
            drop_failure_texts(&mut suites);
        }
        let mut view = Self {
            about,
            verdict: VerdictView::new(verdict),
            notes,
            reports: evidence.reports,
            tallies: tally::of(&suites),
            suites,
            causes: failures::by_urgency(causes, &failures),
            failures,
            coverage: evidence.coverage,
            patch: comparison.patch,
            sbom: evidence.sbom,
            changes: comparison.changes.into_found(),
            added_lines: comparison.edits.into_found().unwrap_or_default().added,
            legs: comparison.legs,
            handover: comparison.handover,
            embeds: Embeds::default(),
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

    pub fn with_embeds(self, mut embeds: Embeds, secrets: &Secrets) -> Self {
        embeds.blank(secrets);
        Self { embeds, ..self }
    }

    pub fn cases(&self) -> impl Iterator<Item = (&PlacedSuite, &Case)> + Clone {
        self.suites
            .iter()
            .flat_map(|placed| placed.suite.cases.iter().map(move |case| (placed, case)))
    }

    pub(super) fn tallied_suites(&self) -> impl Iterator<Item = (&PlacedSuite, &Tally)> {
        self.suites.iter().zip(&self.tallies)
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

fn drop_failure_texts(suites: &mut [PlacedSuite]) {
    suites.par_iter_mut().for_each(|placed| {
        for case in placed.suite.cases.iter_mut().filter(|case| case.failed()) {
            case.detail = None;
        }
    });
}
