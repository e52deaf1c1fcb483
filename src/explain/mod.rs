//! From what a runner said to what was expected, what happened, where, and what to try.
//!
//! Every output shows the [`Explanation`] made here. It is all rules, and offline. This folder is
//! the engine, and `ecosystems` holds what it knows of each language. One failure goes through:
//!
//! ```text
//! failure_text -> location -> diagnosis -> shown, clues, advice, rerun, fingerprint, signature
//! ```

mod advice;
mod attachments;
mod case;
mod causes;
mod clues;
mod diagnosis;
mod failure;
mod failure_text;
mod fingerprint;
mod location;
mod rerun;
mod shared;
mod shown;
mod signature;
mod source;
mod stack;
mod stated;
mod stored_kind;
mod suspect;
mod thrown;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use case::{FailedCase, rewritten};
pub use causes::group;
use failure_text::FailureText;
use location::Checkout;
use shared::SharedTexts;
use source::Sources;
pub use stored_kind::stored_kind;
use suspect::Lead;

use crate::model::{CaseId, Detail, Diff, Evidence, Explanation, Failure, Suspect};
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::text;

/// The failures after these are counted, and not explained.
const MAX_EXPLAINED: usize = 250_000;
/// The search for a suspect takes time for each, and one bug seldom makes more.
const MAX_SUSPECTED_CAUSES: usize = 250;
/// Fewer failures are not worth handing to another thread.
const MIN_FAILURES_PER_TASK: usize = 16;

pub struct Explainer<'a> {
    pub repo: &'a Repo,
    pub secrets: &'a Secrets,
    pub diff: Option<&'a Diff>,
    /// False where the checkout is not the commit that was tested.
    pub trusts_source: bool,
}

impl Explainer<'_> {
    /// One per failed case, in the cases' order.
    pub fn failures(&self, evidence: &Evidence) -> Vec<Failure> {
        self.failures_up_to(MAX_EXPLAINED, evidence)
    }

    fn failures_up_to(&self, limit: usize, evidence: &Evidence) -> Vec<Failure> {
        let checkout = Checkout {
            repo: self.repo,
            evidence,
            sources: Sources::default(),
            is_tested_commit: self.trusts_source,
        };
        let unexplained = Arc::new(unexplained(limit));
        let cases = failed_cases(evidence).into_par_iter().enumerate();
        let failures = cases.with_min_len(MIN_FAILURES_PER_TASK).map_init(
            SharedTexts::default,
            |texts, (nth, at)| {
                let suite = &evidence.suites[at.suite].suite;
                let id = suite.id(&suite.cases[at.case]);
                let explanation = if nth < limit {
                    Arc::new(with_case(evidence, at, |failed| {
                        without_panic(&id, || {
                            failure::explain(failed, &checkout, self.secrets, texts)
                        })
                        .unwrap_or_else(|| failure::in_own_words(&id, failed.detail, self.secrets))
                    }))
                } else {
                    Arc::clone(&unexplained)
                };
                Failure {
                    case: at,
                    id,
                    explanation,
                }
            },
        );
        let mut failures: Vec<_> = failures.collect();
        if self.trusts_source
            && let Some(diff) = self.diff
        {
            let suspects = without_panic("the diff", || self.suspects(&failures, diff, &checkout))
                .unwrap_or_default();
            for failure in &mut failures {
                if let Some(suspect) = suspects.get(&failure.explanation.fingerprint) {
                    Arc::make_mut(&mut failure.explanation).suspect = Some(Arc::clone(suspect));
                }
            }
        }
        failures
    }

    /// By the fingerprint of the cause.
    fn suspects(
        &self,
        failures: &[Failure],
        diff: &Diff,
        checkout: &Checkout,
    ) -> FxHashMap<u64, Arc<Suspect>> {
        let mut seen = FxHashSet::default();
        let firsts = failures.iter().filter(|failure| {
            let explanation = &failure.explanation;
            (explanation.location.is_some() || explanation.two_sided)
                && seen.insert(explanation.fingerprint)
        });
        let leads: Vec<_> = firsts
            .take(MAX_SUSPECTED_CAUSES)
            .map(|failure| Lead {
                id: &failure.id,
                explanation: &failure.explanation,
                frames: with_case(checkout.evidence, failure.case, |failed| {
                    failure::locate(
                        failed,
                        &FailureText::new(failed.detail),
                        checkout,
                        rerun::runner(failed),
                    )
                    .frames
                }),
            })
            .collect();
        if leads.is_empty() {
            return FxHashMap::default();
        }
        let suspects = leads
            .iter()
            .zip(suspect::find(&leads, diff, checkout, self.secrets));
        suspects
            .filter_map(|(lead, suspect)| Some((lead.explanation.fingerprint, Arc::new(suspect?))))
            .collect()
    }
}

fn failed_cases(evidence: &Evidence) -> Vec<CaseId> {
    let mut failed = Vec::new();
    for (suite, placed) in evidence.suites.iter().enumerate() {
        let cases = placed.suite.cases.iter().enumerate();
        failed.extend(
            cases
                .filter(|(_, case)| case.failed())
                .map(|(case, _)| CaseId { suite, case }),
        );
    }
    failed
}

/// Lends a case, with its texts free of colour codes.
fn with_case<T>(evidence: &Evidence, at: CaseId, work: impl FnOnce(&FailedCase) -> T) -> T {
    let placed = &evidence.suites[at.suite];
    let case = &placed.suite.cases[at.case];
    let no_detail = Detail::default();
    let detail = case.detail.as_deref().unwrap_or(&no_detail);
    let cleaned = rewritten(detail, text::clean);
    work(&FailedCase {
        report: &evidence.reports[placed.report],
        placed,
        case,
        detail: cleaned.as_ref().unwrap_or(detail),
    })
}

/// An explanation is a help, and the verdict a duty: a bug in a rule must not end the run.
fn without_panic<T>(subject: &str, work: impl FnOnce() -> T) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(work));
    if result.is_err() {
        log::debug!("a rule failed while explaining {subject}");
    }
    result.ok()
}

fn unexplained(limit: usize) -> Explanation {
    let message = format!(
        "Only the first {} failures of a run are explained. The rest are counted.",
        text::grouped(limit)
    );
    Explanation {
        expectation: advice::NO_FAILURE.into(),
        is_only_counted: true,
        observed: message.as_str().into(),
        message: message.into(),
        ..Explanation::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Case, Kind, Outcome, PlacedSuite, ReportFile, Suite};

    #[test]
    fn failures_past_the_limit_are_counted_and_read_as_one() {
        let suite = Suite {
            cases: ["a", "b", "c", "d"]
                .map(|name| Case::new(name, Outcome::Fail))
                .into(),
            ..Suite::default()
        };
        let evidence = Evidence {
            reports: vec![ReportFile {
                path: "junit.xml".into(),
                format: "junit",
                kind: Kind::Tests,
                producer: String::new(),
                copies: Vec::new(),
            }],
            suites: vec![PlacedSuite {
                suite,
                ..PlacedSuite::default()
            }],
            ..Evidence::default()
        };
        let folder = tempfile::tempdir().unwrap();
        let explainer = Explainer {
            repo: &Repo::open(folder.path()),
            secrets: &Secrets::new(std::iter::empty()),
            diff: None,
            trusts_source: true,
        };

        let failures = explainer.failures_up_to(2, &evidence);

        let counted: Vec<_> = failures
            .iter()
            .map(|failure| failure.explanation.is_only_counted)
            .collect();
        assert_eq!(counted, [false, false, true, true]);
        assert!(
            failures[3]
                .explanation
                .observed
                .starts_with("Only the first 2 failures")
        );
        let cases: Vec<_> = group(&evidence, &failures)
            .iter()
            .map(|cause| cause.cases)
            .collect();
        assert_eq!(cases, [1, 1, 2]);
    }

    #[test]
    fn a_rule_that_panics_leaves_the_words_of_the_runner() {
        let detail = Detail {
            text: "the till\nis locked".into(),
            ..Detail::default()
        };
        let secrets = Secrets::new(std::iter::empty());
        let explanation = without_panic("a", || unreachable!("a slip"))
            .unwrap_or_else(|| failure::in_own_words("a", &detail, &secrets));
        assert_eq!(&*explanation.observed, "the till is locked");
    }
}
