//! How an explanation is worded, in every output.

use std::borrow::Cow;

use serde::Serialize;

use super::about::About;
use super::blank::{Blank, blank_fields};
use crate::model::{Explanation, Location};
use crate::secrets::Secrets;

blank_fields!(Location { path } no_text { line, is_committed });

impl Blank for Explanation {
    fn blank(&mut self, secrets: &Secrets) {
        let Self {
            message,
            expectation,
            observed,
            diff,
            assertion,
            location,
            snippet,
            excerpt,
            advice,
            rerun,
            test_file,
            two_sided: _,
            fingerprint: _,
        } = self;
        for text in [message, expectation, observed, advice] {
            text.blank(secrets);
        }
        for text in [diff, assertion, snippet, excerpt, test_file] {
            text.blank(secrets);
        }
        location.blank(secrets);
        // With a blank in it, the command would select another test or none.
        rerun.take_if(|command| matches!(secrets.scrubbed(command), Cow::Owned(_)));
    }
}

/// As the templates see it. `docs/templates.md` names these fields.
#[derive(Serialize)]
pub struct ExplanationValues<'a> {
    expectation: &'a str,
    observed: &'a str,
    two_sided: bool,
    assertion: Option<&'a str>,
    location: Option<String>,
    link: Option<String>,
    advice: &'a str,
    rerun: Option<&'a str>,
    diff: Option<&'a str>,
    snippet: Option<&'a str>,
    excerpt: Option<&'a str>,
}

/// As `evidence.json` and the debug files have it.
#[derive(Serialize)]
pub struct ExplanationRecord<'a> {
    message: &'a str,
    expectation: &'a str,
    observed: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    assertion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    resolution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
}

impl Explanation {
    pub fn values(&self, about: &About) -> ExplanationValues<'_> {
        let location = self.location.as_ref();
        let linkable = location.filter(|location| location.is_committed);
        ExplanationValues {
            expectation: &self.expectation,
            observed: &self.observed,
            two_sided: self.two_sided,
            assertion: self.assertion.as_deref(),
            location: location.map(ToString::to_string),
            link: linkable.and_then(|location| {
                about.link(&location.path, location.line.map(|line| line..=line))
            }),
            advice: &self.advice,
            rerun: self.rerun.as_deref(),
            diff: self.diff.as_deref(),
            snippet: self.snippet.as_deref(),
            excerpt: self.excerpt.as_deref(),
        }
    }

    pub fn record(&self) -> ExplanationRecord<'_> {
        ExplanationRecord {
            message: &self.message,
            expectation: &self.expectation,
            observed: &self.observed,
            assertion: self.assertion.as_deref(),
            diff: self.diff.as_deref(),
            location: self.location.as_ref(),
            resolution: self.resolution(),
            rerun: self.rerun.as_deref(),
        }
    }

    /// For the terminal: the labelled fields, with the rerun command on a line of its own.
    pub fn terminal_fields(&self) -> Vec<(&'static str, String)> {
        let mut fields = self.fields(self.advice.clone());
        fields.extend(self.rerun.clone().map(|command| ("Rerun", command)));
        fields
    }

    /// For the terminal: the blocks of several lines that follow the fields.
    pub fn terminal_blocks(&self) -> impl Iterator<Item = &String> {
        self.diff.iter().chain(&self.excerpt)
    }

    /// For JUnit and annotations: a line for each field, and the diff.
    pub fn labelled(&self) -> String {
        let fields = self.fields(self.resolution()).into_iter();
        let lines = fields.map(|(label, value)| format!("{label}: {value}"));
        lines
            .chain(self.diff.clone())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn resolution(&self) -> String {
        match &self.rerun {
            Some(command) => format!("{} Rerun: {command}", self.advice),
            None => self.advice.clone(),
        }
    }

    fn fields(&self, resolution: String) -> Vec<(&'static str, String)> {
        let fields = [
            ("Expectation", Some(self.expectation.clone())),
            ("Observed", Some(self.observed.clone())),
            ("Assertion", self.assertion.clone()),
            ("Location", self.location.as_ref().map(Location::to_string)),
            ("Resolution", Some(resolution)),
        ];
        fields
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?)))
            .collect()
    }
}
