//! From what a runner said to what was expected, what happened, where, and what to try.
//!
//! Every output shows the [`Explanation`] made here. It is all rules, and offline.

mod advice;
mod causes;
mod families;
mod frames;
mod location;
mod rerun;
mod runner;
mod shape;
mod sides;
mod source;
mod stated;

use rayon::prelude::*;

pub use causes::group;
use families::Said;
use location::Locator;
use runner::Runner;
use source::SourceCache;
use stated::Stated;

use crate::model::{Case, CaseId, Detail, Evidence, Explanation, Failure, PlacedSuite, ReportFile};
use crate::repo::Repo;
use crate::secrets::Secrets;
use crate::text;

pub struct Explainer<'a> {
    pub repo: &'a Repo,
    pub secrets: &'a Secrets,
    /// False where the checkout is not the commit that was tested.
    pub trusts_source: bool,
}

/// A failed case and where it comes from.
struct Subject<'a> {
    report: &'a ReportFile,
    placed: &'a PlacedSuite,
    case: &'a Case,
    detail: &'a Detail,
}

impl Explainer<'_> {
    /// One per failed case, in the cases' order.
    pub fn failures(&self, run: &Evidence) -> Vec<Failure> {
        let suites = run.suites.iter().enumerate();
        let failed = suites.flat_map(|(s, placed)| {
            placed
                .suite
                .cases
                .iter()
                .enumerate()
                .filter(|(_, case)| case.failed())
                .map(move |(c, _)| (s, c))
        });
        let nothing = Detail::default();
        let failures = failed
            .collect::<Vec<_>>()
            .into_par_iter()
            .with_min_len(16)
            .map_init(SourceCache::default, |cache, (s, c)| {
                let placed = &run.suites[s];
                let case = &placed.suite.cases[c];
                let subject = Subject {
                    report: &run.reports[placed.report],
                    placed,
                    case,
                    detail: case.detail.as_deref().unwrap_or(&nothing),
                };
                Failure {
                    case: CaseId { suite: s, case: c },
                    id: placed.suite.id(case),
                    explanation: self.explain(&subject, cache),
                }
            });
        failures.collect()
    }

    fn explain(&self, subject: &Subject, cache: &mut SourceCache) -> Explanation {
        let runner = Runner::of(subject);
        let mut said = Said::new(subject.detail);
        let locator = Locator {
            explainer: self,
            subject,
            runner,
            context: self.repo.context(&subject.report.path),
        };
        let stated = Stated::read(&subject.detail.text);
        let place = locator.find(&said, stated.location, cache);
        said.statement = place.statement;
        said.extension = place.extension;

        let sides = said.sides(subject.detail);
        let message = said.headline();
        let trouble = advice::Trouble::of(subject, &said, sides.as_ref());
        let shown = sides.as_ref().map(sides::Sides::shown);
        let mut explanation = Explanation {
            expectation: trouble.expectation().into(),
            observed: message.clone(),
            excerpt: said.excerpt(shown.is_some()),
            advice: trouble.advice(runner, &said, sides.as_ref(), place.location.as_ref()),
            rerun: rerun::command(runner, subject, place.test_file, self.repo),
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
        stated.apply(&mut explanation, subject.detail);
        explanation.fingerprint = text::hash(causes::key(&explanation, &trouble, subject));
        explanation
    }
}
