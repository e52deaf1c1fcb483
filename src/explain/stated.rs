//! Fields that a failure's body states itself, as debrief's own JUnit output does. They are kept.

use crate::model::{Detail, Explanation};
use crate::text;

const MAX_FIELD_BYTES: usize = 2_000;

#[derive(Default)]
pub struct Stated<'a> {
    expectation: Option<&'a str>,
    observed: Option<&'a str>,
    assertion: Option<&'a str>,
    pub location: Option<&'a str>,
    resolution: Option<&'a str>,
}

impl<'a> Stated<'a> {
    pub fn read(body: &'a str) -> Self {
        let mut stated = Self::default();
        for line in body
            .lines()
            .map(str::trim_start)
            .filter(|line| line.starts_with(['E', 'O', 'A', 'L', 'R']))
        {
            let Some((label, value)) = text::cut(line, ": ") else {
                continue;
            };
            let field = match label {
                "Expectation" => &mut stated.expectation,
                "Observed" => &mut stated.observed,
                "Assertion" => &mut stated.assertion,
                "Location" => &mut stated.location,
                "Resolution" => &mut stated.resolution,
                _ => continue,
            };
            field.get_or_insert(text::head(value.trim(), MAX_FIELD_BYTES));
        }
        // Alone among other text, `Location:` is an HTTP header that a test printed.
        if stated
            .expectation
            .or(stated.observed)
            .or(stated.resolution)
            .is_none()
            && !body.starts_with("Location: ")
        {
            return Self::default();
        }
        stated
    }

    pub fn apply(&self, explanation: &mut Explanation, detail: &Detail) {
        if let Some(expectation) = self.expectation {
            explanation.expectation = expectation.into();
            explanation.two_sided = true;
        }
        if let Some(observed) = self.observed {
            let message =
                Some(text::first_line(&detail.message)).filter(|message| !message.is_empty());
            explanation.message = text::head(message.unwrap_or(observed), MAX_FIELD_BYTES).into();
            explanation.observed = observed.into();
            explanation.assertion = self.assertion.map(str::to_owned);
            (explanation.diff, explanation.excerpt) = (None, None);
        }
        if let Some(resolution) = self.resolution {
            let (advice, rerun) = resolution.split_once(" Rerun: ").unzip();
            explanation.advice = advice.unwrap_or(resolution).into();
            explanation.rerun = rerun.map(str::to_owned);
        }
    }
}
