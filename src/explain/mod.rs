//! From what a runner said to what was expected, what happened, where, and what to try.
//!
//! Every output shows the [`Explanation`] made here. It is all rules, and offline. This folder is
//! the engine, and `ecosystems` holds what it knows of each language.

mod advice;
mod case;
mod causes;
mod failure_text;
mod location;
mod rerun;
mod shown;
mod source;
mod stack;
mod stated;

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use advice::Trouble;
use case::FailedCase;
pub use causes::group;
use failure_text::FailureText;
use location::Locator;
use shown::Shown;
use source::SourceCache;
use stated::Stated;

use crate::model::{CaseId, Detail, Evidence, Explanation, Failure};
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::text;

/// Fewer failures are not worth handing to another thread.
const MIN_FAILURES_PER_TASK: usize = 16;
const MAX_OWN_WORDS_BYTES: usize = 300;

pub struct Explainer<'a> {
    pub repo: &'a Repo,
    pub secrets: &'a Secrets,
    /// False where the checkout is not the commit that was tested.
    pub trusts_source: bool,
}

impl Explainer<'_> {
    /// One per failed case, in the cases' order.
    pub fn failures(&self, evidence: &Evidence) -> Vec<Failure> {
        let no_detail = Detail::default();
        failed_cases(evidence)
            .into_par_iter()
            .with_min_len(MIN_FAILURES_PER_TASK)
            .map_init(SourceCache::default, |cache, at| {
                let placed = &evidence.suites[at.suite];
                let case = &placed.suite.cases[at.case];
                let failed = FailedCase {
                    report: &evidence.reports[placed.report],
                    placed,
                    case,
                    detail: case.detail.as_deref().unwrap_or(&no_detail),
                };
                let id = placed.suite.id(case);
                let explanation = or_own_words(&id, failed.detail, self.secrets, || {
                    self.explain(&failed, cache)
                });
                Failure {
                    case: at,
                    id,
                    explanation,
                }
            })
            .collect()
    }

    fn explain(&self, failed: &FailedCase, cache: &mut SourceCache) -> Explanation {
        let runner = rerun::runner(failed);
        let mut text = FailureText::new(failed.detail);
        let locator = Locator {
            repo: self.repo,
            secrets: self.secrets,
            trusts_source: self.trusts_source,
            failed,
            runner,
            context: self.repo.context(&failed.report.path),
        };
        let stated = Stated::read(&failed.detail.text);
        let place = locator.find(&text, stated.location, cache);
        text.statement = place.statement;
        text.ecosystem = place.ecosystem;

        let sides = text.sides(failed.detail);
        let message = text.headline();
        let trouble = Trouble::of(failed, &text, sides.as_ref());
        let shown = sides.as_ref().map(Shown::of);
        let mut explanation = Explanation {
            expectation: trouble.expectation().into(),
            observed: message.clone(),
            excerpt: text.excerpt(shown.is_some()),
            advice: trouble.advice(runner, &text, sides.as_ref(), place.location.as_ref()),
            rerun: runner
                .and_then(|runner| rerun::command(runner, failed, place.test_file, self.repo)),
            test_file: place.test_file.map(|file| file.path()),
            location: place.location,
            snippet: place.snippet,
            message,
            ..Explanation::default()
        };
        if let Some(shown) = shown {
            explanation = Explanation {
                expectation: shown.expected,
                observed: shown.observed,
                diff: shown.diff,
                assertion: shown.assertion,
                two_sided: true,
                ..explanation
            };
        }
        stated.apply(&mut explanation, failed.detail);
        explanation.fingerprint = text::hash(causes::key(&explanation, &trouble, failed));
        explanation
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

/// An explanation is a help, and the verdict a duty: a bug in a rule must not end the run.
fn or_own_words(
    id: &str,
    detail: &Detail,
    secrets: &Secrets,
    explain: impl FnOnce() -> Explanation,
) -> Explanation {
    catch_unwind(AssertUnwindSafe(explain)).unwrap_or_else(|_| {
        log::debug!("{id}: a rule failed, so the runner's own words are shown");
        let words = if detail.message.is_empty() {
            &detail.text
        } else {
            &detail.message
        };
        let words = text::one_line(&secrets.scrubbed(words));
        let message = text::shorten(&words, MAX_OWN_WORDS_BYTES).into_owned();
        Explanation {
            expectation: Trouble::Silent.expectation().into(),
            observed: message.clone(),
            message,
            fingerprint: text::hash(id),
            ..Explanation::default()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_panics_leaves_the_words_of_the_runner() {
        let detail = Detail {
            text: "the till\nis locked".into(),
            ..Detail::default()
        };
        let secrets = Secrets::new(std::iter::empty());
        let explanation = or_own_words("a", &detail, &secrets, || unreachable!("a slip"));
        assert_eq!(explanation.observed, "the till is locked");
    }
}
