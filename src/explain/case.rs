//! A failed case, with what is known of where it comes from.

use std::borrow::Cow;

use crate::ecosystems::FailedTest;
use crate::model::{Case, Detail, PlacedSuite, ReportFile};

#[derive(Clone, Copy)]
pub struct FailedCase<'a> {
    pub report: &'a ReportFile,
    pub placed: &'a PlacedSuite,
    pub case: &'a Case,
    pub detail: &'a Detail,
}

impl<'a> FailedCase<'a> {
    /// What the report alone says of the test.
    pub fn as_test(&self) -> FailedTest<'a> {
        FailedTest {
            name: &self.case.name,
            class: &self.placed.suite.class,
            summary: &self.detail.message,
            kind: &self.detail.kind,
            text: &self.detail.text,
            source: &self.placed.source,
            file: None,
            component: &self.placed.component,
            exists: &|_| false,
        }
    }
}

/// A copy with `rewrite` applied to each text, if that changes any.
pub fn rewritten(detail: &Detail, rewrite: impl Fn(&str) -> Cow<str>) -> Option<Detail> {
    let sides = detail
        .sides
        .iter()
        .flat_map(|(expected, actual)| [expected, actual]);
    let later = detail
        .later
        .iter()
        .flat_map(|later| [&later.message, &later.text]);
    let own = [&detail.message, &detail.kind, &detail.text, &detail.output];
    let mut texts = own.into_iter().chain(sides).chain(later);
    if texts.all(|text| text.is_empty() || matches!(rewrite(text), Cow::Borrowed(_))) {
        return None;
    }
    let mut copy = detail.clone();
    let sides = copy
        .sides
        .iter_mut()
        .flat_map(|(expected, actual)| [expected, actual]);
    let later = copy
        .later
        .iter_mut()
        .flat_map(|later| [&mut later.message, &mut later.text]);
    let own = [
        &mut copy.message,
        &mut copy.kind,
        &mut copy.text,
        &mut copy.output,
    ];
    for text in own.into_iter().chain(sides).chain(later) {
        *text = rewrite(text).into_owned();
    }
    Some(copy)
}
