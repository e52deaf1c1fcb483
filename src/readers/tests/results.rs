//! debrief's own `ci-results.json`, so that one job can gather the verdicts of others.

use serde::Deserialize;

use super::outline::{self, Origin, Outline, Role, STANDS_ALONE};
use crate::model::{Case, Outcome, Status};
use crate::readers::format::{Format, Report};
use crate::readers::head::{Claim, Head};
use crate::readers::json::{self, Text};
use crate::readers::reject::Result;
use crate::readers::source::Source;

pub const FORMAT: Format = Format {
    name: "ci-results",
    usual_names: &[],
    openings: &[],
    recognises,
    read,
};

/// A search must not take an earlier run's verdict for this one's.
fn recognises(head: &Head) -> bool {
    head.claim == Claim::Named && head.has_all(&["status", "summary/total", "tests"])
}

#[derive(Deserialize)]
struct Document<'a> {
    status: Status,
    #[serde(borrow)]
    tests: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    id: Text<'a>,
    #[serde(default)]
    source_file: Text<'a>,
    status: Outcome,
    #[serde(default)]
    location: Text<'a>,
    #[serde(default)]
    error: Text<'a>,
}

fn read(source: &Source) -> Result<Report> {
    source.whole(|text| {
        let mut items = Vec::new();
        for document in json::documents::<Document>(text)? {
            let shows_error = document
                .tests
                .iter()
                .any(|entry| entry.status == Outcome::Error);
            items
                .open(Role::Root, "debrief")
                .declare((document.status != Status::Pass && !shows_error).into());
            for entry in document.tests {
                let mut case = Case::new(&*entry.id, entry.status);
                if entry.status >= Outcome::Fail {
                    case.detail_mut().message = entry.error.to_string();
                    case.detail_mut().text.extend(
                        entry
                            .location
                            .filled()
                            .map(|place| format!("Location: {place}")),
                    );
                }
                items.case(
                    Origin {
                        class: STANDS_ALONE,
                        file: &entry.source_file,
                    },
                    case,
                );
            }
            items.push(super::outline::Item::Close);
        }
        outline::report(items)
    })
}
