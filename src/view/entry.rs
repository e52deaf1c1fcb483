//! One entry of a short report: a cause, with any others that have the same suspect or signature.

use super::failures::{Bond, FailureView};
use super::headline;
use super::report::View;
use crate::model::{Cause, Signature};
use crate::text::grouped;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    view: &'a View,
    /// Never empty.
    causes: &'a [Cause],
}

impl<'a> Entry<'a> {
    /// The most useful first.
    pub fn all(view: &'a View) -> impl Iterator<Item = Self> + Clone {
        let bond = |cause: &Cause| Bond::of(cause, &view.failures);
        let entries = view
            .causes
            .chunk_by(move |a, b| bond(a).is_some_and(|first| Some(first) == bond(b)));
        entries.map(move |causes| Self { view, causes })
    }

    /// The failure that is explained in full.
    pub fn first(&self) -> &'a FailureView {
        self.view.first_of(&self.causes[0])
    }

    /// A failure of each further cause, and then the remaining tests of all.
    pub fn others(&self) -> impl Iterator<Item = &'a FailureView> + use<'a> {
        let Self { view, causes } = *self;
        let firsts = causes[1..].iter().map(|cause| &cause.tests[0]);
        let rest = causes.iter().flat_map(|cause| &cause.tests[1..]);
        firsts.chain(rest).map(|at| &view.failures[*at])
    }

    pub fn tests(&self) -> usize {
        self.causes.iter().map(|cause| cause.tests.len()).sum()
    }

    /// How many failed cases it accounts for.
    pub fn cases(&self) -> usize {
        self.causes.iter().map(|cause| cause.cases).sum()
    }

    pub fn tags(&self) -> Vec<String> {
        if let [cause] = self.causes {
            return headline::reach(self.view, cause);
        }
        let shared = match Bond::of(&self.causes[0], &self.view.failures) {
            Some(Bond::Signature(Signature::Difference(_), _)) => "differ in this way",
            Some(Bond::Signature(Signature::Error(_), _)) => "have this error",
            _ => "have this suspect",
        };
        let mut tags = vec![format!("{} failures {shared}", grouped(self.tests()))];
        tags.extend(self.first().tags());
        tags
    }

    /// The first few of the others, if they differ from the first failure in their values or their place.
    pub fn rows(&self, limit: usize) -> Vec<&'a FailureView> {
        let rows: Vec<_> = self.others().take(limit).collect();
        let first = self.first();
        if self.causes.len() > 1 || rows.iter().any(|row| !row.has_values_of(first)) {
            rows
        } else {
            Vec::new()
        }
    }
}
