//! The event stream of `dart test --reporter json` and `flutter test --machine`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::allowance::{Allowance, append};
use super::detail::add_output;
use super::outline::{Item, Origin, Outline};
use super::tree::Tree;
use crate::model::{Case, Outcome, ReportLimit};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::Text;
use crate::readers::number::{self, Figure};
use crate::readers::pieces::{self, Piece};
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::{limits, lines};

pub const FORMAT: Format = Format {
    name: "dart-json",
    usual_names: &["tests.jsonl"],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let has_type = |line: &str| line.contains("\"type\"");
    let mut starts = head.events("\"protocolVersion\"");
    let mut tests = head.events("\"testStart\"");
    starts.any(|line| has_type(line) && line.contains("\"start\"")) || tests.any(has_type)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Text<'a>,
    /// Milliseconds since the run began.
    time: f64,
    suite: Option<Entity<'a>>,
    test: Option<Entity<'a>>,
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
struct Entity<'a> {
    id: u64,
    path: Text<'a>,
    name: Text<'a>,
    #[serde(rename = "suiteID")]
    suite: u64,
    line: Figure,
    /// Where `line` is in a helper such as `testWidgets`: the line in the test's own file.
    root_line: Figure,
}

enum Event {
    Start,
    Suite(u64, String),
    TestStart(u64, Test),
    Test(u64, News),
    Done { succeeded: bool },
}

/// Of a test that has started.
enum News {
    Print(String),
    Error(String),
    Done {
        outcome: Outcome,
        hidden: bool,
        millis: f64,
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
    lines::each_event(piece, "\"type\":", |line: Line| events.extend(line.event()))?;
    Ok(events)
}

impl Line<'_> {
    fn event(self) -> Option<Event> {
        let about_test = |news| Event::Test(self.test_id, news);
        Some(match self.kind.as_str() {
            "start" => Event::Start,
            "suite" => {
                let suite = self.suite?;
                Event::Suite(suite.id, suite.path.replace('\\', "/"))
            }
            "testStart" => {
                let test = self.test?;
                Event::TestStart(test.id, Test::new(&test, self.time))
            }
            "print" => about_test(News::Print(self.message.into())),
            "error" => about_test(News::Error(format!("{}\n{}", self.error, self.stack_trace))),
            "testDone" => about_test(News::Done {
                outcome: match self.result.as_str() {
                    "success" if self.skipped => Outcome::Skip,
                    "success" => Outcome::Pass,
                    _ => Outcome::Fail,
                },
                hidden: self.hidden,
                millis: self.time,
            }),
            "done" => Event::Done {
                succeeded: self.success == Some(true),
            },
            _ => return None,
        })
    }
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    let mut run = Run::default();
    pieces::each(source, &["\n"], read_piece, |events| {
        for event in events {
            // Ids start again with each run in a file.
            if matches!(event, Event::Start) && run.has_started {
                std::mem::take(&mut run).finish(&mut tree)?;
            }
            run.add(event);
        }
        limits::check(ReportLimit::Cases, run.tests.len().max(run.suites.len()))
    })?;
    run.finish(&mut tree)?;
    Ok(tree.into_report())
}

#[derive(Default)]
struct Run {
    has_started: bool,
    suites: BTreeMap<u64, String>,
    tests: BTreeMap<u64, Test>,
    allowance: Allowance,
    succeeded: Option<bool>,
}

impl Run {
    fn add(&mut self, event: Event) {
        match event {
            Event::Start => self.has_started = true,
            Event::Done { succeeded } => self.succeeded = Some(succeeded),
            Event::Suite(id, path) => {
                self.suites.insert(id, path);
            }
            Event::TestStart(id, test) => {
                self.tests.insert(id, test);
            }
            Event::Test(id, news) => {
                if let Some(test) = self.tests.get_mut(&id) {
                    test.hear(news, &mut self.allowance);
                }
            }
        }
    }

    fn finish(self, tree: &mut Tree) -> Result<()> {
        let mut items = Vec::new();
        match self.succeeded {
            Some(succeeded) => items.declare((!succeeded).into()),
            None => items.push(Item::Crash(
                "the stream stops before its `done` event.".into(),
            )),
        }
        let mut tests: Vec<_> = self.tests.into_values().filter(|test| test.ended).collect();
        tests.sort_by_key(|test| test.suite);
        for test in tests {
            let file = self.suites.get(&test.suite).map_or("", String::as_str);
            test.add_to(&mut items, file);
        }
        tree.document("dart test", |tree| tree.extend(items))
    }
}

impl Test {
    fn new(test: &Entity, started: f64) -> Self {
        Self {
            case: Case {
                line: test.root_line.whole().or(test.line.whole()),
                ..Case::new(test.name.as_str(), Outcome::Pass)
            },
            suite: test.suite,
            started,
            hidden: false,
            ended: false,
        }
    }

    fn hear(&mut self, news: News, allowance: &mut Allowance) {
        let case = &mut self.case;
        match news {
            News::Print(text) => append(&mut case.detail_mut().output, &(text + "\n")),
            // An error can come after its test's end, and still fails it.
            News::Error(text) => {
                case.outcome = Outcome::Fail;
                append(&mut case.detail_mut().text, &text);
            }
            News::Done {
                outcome,
                hidden,
                millis,
            } => {
                // With `retry`, the errors so far were those of earlier attempts.
                case.flaky = case.failed() && outcome == Outcome::Pass;
                case.outcome = outcome;
                case.seconds = number::from_millis(millis - self.started);
                settle_output(case);
                allowance.trim(case);
                self.hidden = hidden;
                self.ended = true;
            }
        }
    }

    fn add_to(self, items: &mut Vec<Item>, file: &str) {
        let mut case = self.case;
        if case.outcome == Outcome::Pass {
            case.detail = None;
        }
        if !self.hidden {
            items.case(Origin::alone_in(file), case);
        } else if case.failed() {
            let text = std::mem::take(&mut case.detail_mut().text);
            items.push(Item::Crash(format!("{} failed.\n{text}", case.name)));
        }
    }
}

/// Puts what a test printed where it belongs, now that its outcome is known.
fn settle_output(case: &mut Case) {
    let Some(detail) = &mut case.detail else {
        return;
    };
    let printed = std::mem::take(&mut detail.output);
    match case.outcome {
        Outcome::Pass => case.detail = None,
        Outcome::Skip => detail.message = printed,
        // Flutter prints the real error, and throws only a pointer to it.
        _ if detail.text.contains("See exception logs above") => detail.text = printed,
        _ => add_output(detail, &printed),
    }
}
