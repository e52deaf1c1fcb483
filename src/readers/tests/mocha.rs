//! Mocha's JSON reporter.

use serde::Deserialize;
use serde_json::Value;

use super::outline::{self, Item, Origin, Outline, Role, STANDS_ALONE};
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, Text};
use crate::readers::number;
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "mocha-json",
    usual_names: &[],
    openings: &[],
    recognises,
    read,
};

/// Mochawesome has the same `stats`, and its tests elsewhere.
fn recognises(head: &Head) -> bool {
    head.has_all(&["stats/passes", "stats/failures"])
        && !head.has("stats/passPercent")
        && !head.has("results")
}

/// `tests` repeats these lists, less the hooks that failed.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Document<'a> {
    stats: Value,
    passes: Vec<Test<'a>>,
    failures: Vec<Test<'a>>,
    #[serde(default)]
    pending: Vec<Test<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Test<'a> {
    title: Text<'a>,
    full_title: Text<'a>,
    file: Text<'a>,
    duration: Option<f64>,
    current_retry: Option<u32>,
    /// Whatever was thrown.
    err: Value,
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut items = Vec::new();
        for Document {
            stats,
            passes,
            failures,
            pending,
        } in json::documents(text)?
        {
            items
                .open(Role::Root, "mocha")
                .declare(stats["failures"].as_f64().unwrap_or(0.0) as u32);
            for (tests, outcome) in [
                (passes, Outcome::Pass),
                (failures, Outcome::Fail),
                (pending, Outcome::Skip),
            ] {
                for test in tests {
                    items.case(
                        Origin {
                            class: STANDS_ALONE,
                            file: &test.file,
                        },
                        test.case(outcome),
                    );
                }
            }
            items.push(Item::Close);
        }
        outline::report(items)
    })
}

impl Test<'_> {
    fn case(&self, outcome: Outcome) -> Case {
        Case {
            flaky: outcome == Outcome::Pass && self.current_retry > Some(0),
            seconds: self
                .duration
                .and_then(|millis| number::duration(millis / 1000.0)),
            detail: (outcome == Outcome::Fail).then(|| Box::new(self.detail())),
            ..Case::new(
                if self.full_title.is_empty() {
                    &*self.title
                } else {
                    &*self.full_title
                },
                outcome,
            )
        }
    }

    fn detail(&self) -> Detail {
        let field = |name: &str| match &self.err[name] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            value => Some(format!("{value:#}")),
        };
        Detail {
            message: field("message").unwrap_or_default(),
            kind: field("name").unwrap_or_default(),
            text: field("stack").unwrap_or_default(),
            sides: field("expected").zip(field("actual")),
            ..Detail::default()
        }
    }
}
