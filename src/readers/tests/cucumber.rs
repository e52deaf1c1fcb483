//! Cucumber's JSON formatter, and behave's.

use serde::Deserialize;

use super::detail::{add_failure, embed};
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Detail, LaterFailure, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Hint, List, Record, Text};
use crate::readers::number::{self, Figure};
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "cucumber-json",
    usual_names: &["cucumber-report.json", "cucumber.json", "behave.json"],
    openings: &[],
    recognises,
    read,
};

const NANOSECOND: f64 = 1e-9;

fn recognises(head: &Head) -> bool {
    let is_features =
        head.has("elements") && (head.has("keyword") || head.text.contains("\"keyword\""));
    let is_its_name = head.name.contains("cucumber") || head.name == "behave.json";
    let ran_nothing = || {
        head.text
            .split_whitespace()
            .flat_map(str::chars)
            .eq(['[', ']'])
    };
    (is_features && json::after_banner(head.text).starts_with('['))
        || (is_its_name && ran_nothing())
}

/// behave differs: it has a `location` such as `cart.feature:7` in place of `uri` and `line`, a
/// `status` on features and scenarios, and durations in seconds.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Feature<'a> {
    name: Text<'a>,
    uri: Text<'a>,
    location: Hint<'a>,
    status: Hint<'a>,
    elements: List<Scenario<'a>>,
}

/// Or a background.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Scenario<'a> {
    #[serde(rename = "type")]
    kind: Text<'a>,
    name: Text<'a>,
    line: Figure,
    location: Hint<'a>,
    status: Text<'a>,
    before: List<Step<'a>>,
    steps: List<Step<'a>>,
    after: List<Step<'a>>,
}

/// Or a hook. A step may have hooks of its own.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Step<'a> {
    keyword: Text<'a>,
    name: Text<'a>,
    line: Figure,
    location: Hint<'a>,
    result: Option<StepResult<'a>>,
    embeddings: Hint<'a>,
    before: List<Step<'a>>,
    after: List<Step<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct StepResult<'a> {
    status: Text<'a>,
    duration: Figure,
    /// A string, or a list of lines.
    error_message: Hint<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Embedding<'a> {
    name: Text<'a>,
    mime_type: Text<'a>,
    data: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::by("cucumber");
    json::documents(source, |json| {
        json.records(read_feature, |items| tree.extend(items))
    })?;
    Ok(tree.into_report())
}

fn read_feature(record: &mut Record, items: &mut Vec<Item>) -> Result<()> {
    let feature: Feature = record.parse()?;
    let location = feature.location.text();
    let (file, time_unit) = match location.rsplit_once(':') {
        Some((file, _line)) if feature.uri.is_empty() => (file, 1.0),
        _ => (feature.uri.trim_start_matches("classpath:"), NANOSECOND),
    };
    let origin = Origin {
        class: &feature.name,
        file,
    };
    let mut run = Run::new(file, time_unit);
    let mut has_failed_scenario = false;
    for (nth, scenario) in feature.elements.iter().enumerate() {
        run.add_scenario(scenario)?;
        // A background belongs to the scenario after it.
        let is_last = nth + 1 == feature.elements.len();
        if !scenario.is_background() || (is_last && run.case.failed()) {
            let ended = std::mem::replace(&mut run, Run::new(file, time_unit));
            has_failed_scenario |= ended.case.failed();
            items.case(origin, ended.finish(scenario));
        }
    }
    let status = feature.status.text();
    if outcome(&status) == Ok(Outcome::Fail) && !has_failed_scenario {
        items.open(Role::Suite, &feature.name);
        items.push(Item::Crash(format!("the feature's status is {status}.")));
        items.push(Item::Close);
    }
    Ok(())
}

fn outcome(status: &str) -> Result<Outcome> {
    Ok(match status {
        "passed" | "xpassed" => Outcome::Pass,
        "skipped" | "untested" | "untested_pending" | "untested_undefined" | "pending_warn"
        | "xfailed" => Outcome::Skip,
        "failed" | "undefined" | "pending" | "ambiguous" | "unknown" | "error" | "hook_error"
        | "cleanup_error" | "executing" => Outcome::Fail,
        other => return Err(reject::impossible("status", other)),
    })
}

fn line_of(line: Figure, location: Hint) -> Option<u32> {
    line.whole()
        .or_else(|| location.text().rsplit_once(':')?.1.parse().ok())
}

impl Scenario<'_> {
    fn is_background(&self) -> bool {
        self.kind.as_str() == "background"
    }
}

/// One scenario with its background and hooks, as far as it is read.
struct Run<'a> {
    file: &'a str,
    /// In seconds.
    time_unit: f64,
    case: Case,
    embeddings: Vec<Hint<'a>>,
}

impl<'a> Run<'a> {
    fn new(file: &'a str, time_unit: f64) -> Self {
        Self {
            file,
            time_unit,
            case: Case::default(),
            embeddings: Vec::new(),
        }
    }

    fn add_scenario(&mut self, scenario: &Scenario<'a>) -> Result<()> {
        for list in [&scenario.before, &scenario.steps, &scenario.after] {
            self.add_steps(list)?;
        }
        // behave lists a background's steps bare, and again with their results in each scenario.
        let lacks_result = scenario.steps.iter().any(|step| step.result.is_none());
        if lacks_result && !scenario.is_background() {
            self.reach(Outcome::Skip);
        }
        if !scenario.status.is_empty() {
            let own = outcome(&scenario.status)?;
            if own == Outcome::Fail && !self.case.failed() {
                self.case.detail = Some(Box::new(Detail {
                    message: format!("Scenario's status is {}", scenario.status),
                    file: self.file.into(),
                    line: line_of(scenario.line, scenario.location),
                    ..Detail::default()
                }));
            }
            self.reach(own);
        }
        Ok(())
    }

    fn add_steps(&mut self, steps: &[Step<'a>]) -> Result<()> {
        for step in steps {
            self.add_steps(&step.before)?;
            if let Some(result) = &step.result {
                self.add_result(step, result)?;
            }
            if !step.embeddings.raw().is_empty() {
                self.embeddings.push(step.embeddings);
            }
            self.add_steps(&step.after)?;
        }
        Ok(())
    }

    fn add_result(&mut self, step: &Step, result: &StepResult) -> Result<()> {
        let outcome = outcome(&result.status)?;
        if outcome == Outcome::Fail {
            let failure = failure_of(step, result);
            if !self.case.failed() {
                let detail = self.case.detail_mut();
                detail.file = self.file.into();
                detail.line = line_of(step.line, step.location);
            }
            add_failure(self.case.detail_mut(), failure);
        }
        self.reach(outcome);
        let so_far = f64::from(self.case.seconds.unwrap_or(0.0));
        self.case.seconds = number::duration(so_far + result.duration.or_zero() * self.time_unit);
        Ok(())
    }

    /// Keeps the worse of this outcome and the one so far.
    fn reach(&mut self, outcome: Outcome) {
        self.case.outcome = self.case.outcome.max(outcome);
    }

    fn finish(self, scenario: &Scenario) -> Case {
        let mut case = self.case;
        case.name = scenario.name.as_str().into();
        case.line = line_of(scenario.line, scenario.location);
        if case.failed() {
            for image in self
                .embeddings
                .iter()
                .flat_map(|list| list.get::<Vec<Embedding>>())
            {
                embed(
                    case.detail_mut(),
                    &image.name,
                    &image.mime_type,
                    &image.data,
                );
            }
        }
        case
    }
}

fn failure_of(step: &Step, result: &StepResult) -> LaterFailure {
    let mut failure = LaterFailure::default();
    if result.error_message.raw().starts_with('[') {
        failure.text = result.error_message.get::<Vec<Text>>().join("\n");
    } else {
        failure.text = result.error_message.text().into();
    }
    if failure.text.is_empty() {
        let keyword = step.keyword.trim();
        failure.message = format!("Step is {}: {keyword} {}", result.status, step.name);
    }
    failure
}
