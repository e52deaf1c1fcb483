//! Fields that a failure's body states itself, as debrief's own JUnit output does. They are kept.
//!
//! Only a body that starts with them counts. Further down, `Location:` is a header that a test
//! printed, and `Resolution:` the size of its screen.

use crate::text::{self, cut};

const MAX_FIELD_BYTES: usize = 2_000;
/// What the rerun command follows, within the Resolution.
const RERUN: &str = "Rerun: ";

#[derive(Default)]
pub struct Stated<'a> {
    pub expectation: Option<&'a str>,
    pub observed: Option<&'a str>,
    pub assertion: Option<&'a str>,
    pub notes: Vec<&'a str>,
    pub location: Option<&'a str>,
    pub advice: Option<&'a str>,
    /// Never shown as it is: a report could name any command.
    pub claimed_rerun: Option<&'a str>,
}

impl<'a> Stated<'a> {
    pub fn read(body: &'a str) -> Option<Self> {
        let body = body.trim_start();
        if !body.starts_with("Expectation:") && !body.starts_with("Observed:") {
            return None;
        }
        let mut stated = Self::default();
        for (label, value) in body
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map_while(|line| line.split_once(':'))
        {
            let value = text::head(value.trim(), MAX_FIELD_BYTES);
            match label.trim_start() {
                "Expectation" => stated.expectation = stated.expectation.or(Some(value)),
                "Observed" => stated.observed = stated.observed.or(Some(value)),
                "Assertion" => stated.assertion = Some(value),
                "Note" => stated.notes.push(value),
                "Location" => stated.location = stated.location.or(Some(value)),
                "Suspect" => {}
                "Resolution" => {
                    let (advice, rerun) = cut(value, RERUN).unzip();
                    stated.advice = Some(advice.unwrap_or(value).trim_end())
                        .filter(|advice| !advice.is_empty());
                    stated.claimed_rerun = rerun;
                }
                _ => break,
            }
        }
        Some(stated)
    }
}
