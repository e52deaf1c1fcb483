//! Cucumber's JSON formatter.

use serde::Deserialize;

use super::outline::{self, Origin, Outline, Role};
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, List, Text};
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "cucumber-json",
    usual_names: &["cucumber-report.json", "cucumber.json"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let is_features =
        head.has("elements") && (head.has("keyword") || head.text.contains("\"keyword\""));
    let ran_nothing = head.name.contains("cucumber") && head.text.trim_end() == "[]";
    (head.text.starts_with('[') && is_features) || ran_nothing
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Feature<'a> {
    name: Text<'a>,
    uri: Text<'a>,
    elements: List<Element<'a>>,
}

/// A scenario, a background, a step or a hook: each may hold the next.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Element<'a> {
    #[serde(rename = "type")]
    kind: Text<'a>,
    keyword: Text<'a>,
    name: Text<'a>,
    line: Option<u32>,
    result: Option<StepResult<'a>>,
    before: List<Element<'a>>,
    steps: List<Element<'a>>,
    after: List<Element<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct StepResult<'a> {
    status: Text<'a>,
    /// Nanoseconds.
    duration: f64,
    error_message: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut items = Vec::new();
        items.open(Role::Root, "cucumber");
        for feature in json::documents::<Vec<Feature>>(text)?.into_iter().flatten() {
            let file = feature.uri.trim_start_matches("classpath:");
            let mut case = Case::default();
            for (nth, element) in feature.elements.iter().enumerate() {
                element.add_to(&mut case, file)?;
                // A background belongs to the scenario after it.
                if &*element.kind != "background"
                    || (nth + 1 == feature.elements.len() && case.failed())
                {
                    let case = Case {
                        name: (*element.name).into(),
                        line: element.line,
                        ..std::mem::take(&mut case)
                    };
                    items.case(
                        Origin {
                            class: &feature.name,
                            file,
                        },
                        case,
                    );
                }
            }
        }
        outline::report(items)
    })
}

impl Element<'_> {
    fn add_to(&self, case: &mut Case, file: &str) -> Result<()> {
        self.before
            .iter()
            .try_for_each(|hook| hook.add_to(case, file))?;
        if let Some(result) = &self.result {
            let outcome = match &*result.status {
                "passed" => Outcome::Pass,
                "skipped" | "untested" => Outcome::Skip,
                "failed" | "undefined" | "pending" | "ambiguous" | "unknown" | "error" => {
                    Outcome::Fail
                }
                other => return Err(reject::impossible("status", other)),
            };
            if outcome == Outcome::Fail && !case.failed() {
                let step = format!("{} {}", self.keyword.trim(), &*self.name);
                let message = result
                    .error_message
                    .is_empty()
                    .then(|| format!("Step is {}: {step}", &*result.status));
                let (message, text) = (
                    message.unwrap_or_default(),
                    result.error_message.to_string(),
                );
                case.detail = Some(Box::new(Detail {
                    message,
                    text,
                    file: file.into(),
                    line: self.line,
                    ..Detail::default()
                }));
            }
            case.outcome = case.outcome.max(outcome);
            case.seconds =
                number::duration(f64::from(case.seconds.unwrap_or(0.0)) + result.duration / 1e9);
        }
        self.steps
            .iter()
            .chain(&*self.after)
            .try_for_each(|step| step.add_to(case, file))
    }
}
