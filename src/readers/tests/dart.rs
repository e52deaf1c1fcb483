//! The event stream of `dart test --reporter json` and `flutter test --machine`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::detail::add_output;
use super::outline::{self, Item, Origin, Outline, Role};
use crate::model::{Case, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::Text;
use crate::readers::reject::Result;
use crate::readers::source::{Piece, Source};
use crate::readers::{lines, number};

pub const FORMAT: Format = Format {
    name: "dart-json",
    usual_names: &[],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let is_start = |line: &str| line.contains("\"protocolVersion\"") && line.contains("\"start\"");
    head.events()
        .any(|line| line.contains("\"type\"") && (is_start(line) || line.contains("\"testStart\"")))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Text<'a>,
    time: f64,
    suite: Option<Subject<'a>>,
    test: Option<Subject<'a>>,
    #[serde(rename = "testID")]
    test_id: u64,
    result: Text<'a>,
    skipped: bool,
    hidden: bool,
    error: Text<'a>,
    stack_trace: Text<'a>,
    message: Text<'a>,
    success: Option<bool>,
}

/// A suite or a test.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Subject<'a> {
    id: u64,
    path: Text<'a>,
    name: Text<'a>,
    #[serde(rename = "suiteID")]
    suite: u64,
    line: Option<u32>,
    /// Where `line` is in a helper such as `testWidgets`: the line in the test's own file.
    root_line: Option<u32>,
}

enum Event {
    Start,
    Suite(u64, String),
    TestStart(u64, Test),
    Print(u64, String),
    Error(u64, String),
    TestDone {
        id: u64,
        outcome: Outcome,
        hidden: bool,
        millis: f64,
    },
    Done {
        succeeded: bool,
    },
}

struct Test {
    case: Case,
    suite: u64,
    started: f64,
    hidden: bool,
    ended: bool,
}

fn read_piece(piece: &Piece) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    lines::each_event(piece.text, "\"type\":", |line: Line| {
        let (id, millis) = (line.test_id, line.time);
        events.push(match (&*line.kind, line.suite, line.test) {
            ("start", ..) => Event::Start,
            ("suite", Some(suite), _) => Event::Suite(suite.id, suite.path.replace('\\', "/")),
            ("testStart", _, Some(test)) => {
                let case = Case {
                    line: test.root_line.or(test.line),
                    ..Case::new(&*test.name, Outcome::Pass)
                };
                Event::TestStart(
                    test.id,
                    Test {
                        case,
                        suite: test.suite,
                        started: millis,
                        hidden: false,
                        ended: false,
                    },
                )
            }
            ("print", ..) => Event::Print(id, line.message.into()),
            ("error", ..) => Event::Error(id, format!("{}\n{}", &*line.error, &*line.stack_trace)),
            ("testDone", ..) => {
                let outcome = match &*line.result {
                    "success" if line.skipped => Outcome::Skip,
                    "success" => Outcome::Pass,
                    _ => Outcome::Fail,
                };
                Event::TestDone {
                    id,
                    outcome,
                    hidden: line.hidden,
                    millis,
                }
            }
            ("done", ..) => Event::Done {
                succeeded: line.success == Some(true),
            },
            _ => return,
        });
    })?;
    Ok(events)
}

fn read(source: &Source) -> Result<Report> {
    let (mut items, mut run) = (Vec::new(), Run::default());
    for event in source
        .in_pieces(&["\n"], read_piece, Ok)?
        .into_iter()
        .flatten()
    {
        match event {
            // Ids start again with each run in a file.
            Event::Start if run.has_started => std::mem::replace(
                &mut run,
                Run {
                    has_started: true,
                    ..Run::default()
                },
            )
            .finish(&mut items),
            event => run.add(event),
        }
    }
    run.finish(&mut items);
    outline::report(items)
}

#[derive(Default)]
struct Run {
    has_started: bool,
    suites: BTreeMap<u64, String>,
    tests: BTreeMap<u64, Test>,
    succeeded: Option<bool>,
}

impl Run {
    fn add(&mut self, event: Event) {
        match event {
            Event::Start => self.has_started = true,
            Event::Done { succeeded } => self.succeeded = Some(succeeded),
            Event::Suite(id, path) => drop(self.suites.insert(id, path)),
            Event::TestStart(id, test) => drop(self.tests.insert(id, test)),
            Event::Print(id, text) => {
                self.change(id, |test| add_output(test.case.detail_mut(), &text))
            }
            // An error can come after its test's end, and still fails it.
            Event::Error(id, text) => self.change(id, |test| {
                test.case.outcome = Outcome::Fail;
                test.case.detail_mut().text.push_str(&text);
            }),
            Event::TestDone {
                id,
                outcome,
                hidden,
                millis,
            } => self.change(id, |test| {
                // With `retry`, the errors so far were those of earlier attempts.
                test.case.flaky = test.case.failed() && outcome == Outcome::Pass;
                test.case.outcome = outcome;
                test.case.seconds = number::duration((millis - test.started) / 1000.0);
                (test.hidden, test.ended) = (hidden, true);
            }),
        }
    }

    fn change(&mut self, id: u64, change: impl FnOnce(&mut Test)) {
        self.tests.get_mut(&id).map(change);
    }

    fn finish(self, items: &mut Vec<Item>) {
        items
            .open(Role::Root, "dart test")
            .declare((self.succeeded == Some(false)).into());
        if self.succeeded.is_none() {
            items.push(Item::Crash(
                "the stream stops before its `done` event.".into(),
            ));
        }
        let mut tests: Vec<_> = self.tests.into_values().filter(|test| test.ended).collect();
        tests.sort_by_key(|test| test.suite);
        for Test {
            mut case,
            suite,
            hidden,
            ..
        } in tests
        {
            match (case.outcome, case.detail.as_deref_mut()) {
                (Outcome::Pass, _) => case.detail = None,
                (Outcome::Skip, Some(detail)) => {
                    detail.message = std::mem::take(&mut detail.output)
                }
                // Flutter prints the real error, and throws only a pointer to it.
                (_, Some(detail)) if detail.text.contains("See exception logs above") => {
                    detail.text = std::mem::take(&mut detail.output)
                }
                _ => {}
            }
            if !hidden {
                items.case(
                    Origin {
                        class: super::outline::STANDS_ALONE,
                        file: self.suites.get(&suite).map_or("", String::as_str),
                    },
                    case,
                );
            } else if case.failed() {
                items.push(Item::Crash(format!(
                    "{} failed.\n{}",
                    case.name.clone(),
                    case.detail_mut().text
                )));
            }
        }
        items.push(Item::Close);
    }
}
