//! RSpec's JSON formatter.

use serde::Deserialize;

use super::outline::{self, Item, Origin, Outline, Role, STANDS_ALONE};
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::{self, List, Text};
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "rspec-json",
    usual_names: &[],
    openings: &["messages"],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    head.has("examples")
        && (head.has("summary/example_count") || head.text.contains("\"full_description\""))
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Document<'a> {
    #[serde(default)]
    messages: List<Text<'a>>,
    examples: Vec<Example<'a>>,
    summary: Summary,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    failure_count: u32,
    errors_outside_of_examples_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Example<'a> {
    full_description: Text<'a>,
    status: Text<'a>,
    file_path: Text<'a>,
    line_number: Option<u32>,
    run_time: Option<f64>,
    pending_message: Text<'a>,
    exception: Option<Box<Exception<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Exception<'a> {
    class: Text<'a>,
    message: Text<'a>,
    backtrace: List<Text<'a>>,
}

fn read(source: &Source) -> Result<Report> {
    let joined = |lines: &[Text]| {
        lines
            .iter()
            .map(|line| &**line)
            .collect::<Vec<_>>()
            .join("\n")
    };
    source.whole(|text| {
        let mut items = Vec::new();
        for Document {
            messages,
            examples,
            summary,
        } in json::documents(text)?
        {
            items
                .open(Role::Root, "rspec")
                .declare(summary.failure_count);
            for example in examples {
                let (outcome, detail) = match (&*example.status, example.exception) {
                    ("passed", _) => (Outcome::Pass, None),
                    ("pending", _) => (
                        Outcome::Skip,
                        Some(Detail {
                            message: example.pending_message.into(),
                            ..Detail::default()
                        }),
                    ),
                    ("failed", exception) => {
                        let Exception {
                            class,
                            message,
                            backtrace,
                        } = *exception.unwrap_or_default();
                        let detail = Detail {
                            kind: class.into(),
                            message: message.into(),
                            text: joined(&backtrace),
                            ..Detail::default()
                        };
                        (Outcome::Fail, Some(detail))
                    }
                    (other, _) => return Err(reject::impossible("status", other)),
                };
                let case = Case {
                    line: example.line_number,
                    seconds: example.run_time.and_then(number::duration),
                    detail: detail.map(Box::new),
                    ..Case::new(&*example.full_description, outcome)
                };
                items.case(
                    Origin {
                        class: STANDS_ALONE,
                        file: &example.file_path,
                    },
                    case,
                );
            }
            if summary.errors_outside_of_examples_count > 0 {
                items.push(Item::Crash(format!(
                    "an error occurred outside of examples.\n{}",
                    joined(&messages)
                )));
            }
            items.push(Item::Close);
        }
        outline::report(items)
    })
}
