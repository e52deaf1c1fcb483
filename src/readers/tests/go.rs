//! The event stream of `go test -json`.
//!
//! Packages run side by side, so their events are mixed. A test with subtests is a case only where
//! it fails and none of them does:
//!
//! ```text
//! run TestCart   run TestCart/adds   fail TestCart/adds   fail TestCart
//! ```
//!
//! gives the one case `TestCart/adds`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::allowance::{Allowance, append};
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Outcome, ReportLimit};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::Text;
use crate::readers::pieces::{self, Piece};
use crate::readers::reject::Result;
use crate::readers::source::Source;
use crate::readers::{excerpt, limits, lines, number};
use crate::text::some_of;

pub const FORMAT: Format = Format {
    name: "go-test-json",
    usual_names: &["tests.jsonl"],
    openings: &[],
    recognises,
    read,
};

const EVENT_KEY: &str = "\"Action\":";
/// Lines that only repeat what the events say.
const FRAMING: &[&str] = &["=== ", "--- PASS", "--- FAIL", "--- SKIP"];
const LAST_WORDS_BYTES: usize = 4 << 10;
const MAX_UNFINISHED_NAMED: usize = 3;

fn recognises(head: &Head) -> bool {
    let subjects = ["\"Package\":", "\"Test\":", "\"ImportPath\":"];
    let mut events = head.events(EVENT_KEY);
    events.any(|line| subjects.iter().any(|key| line.contains(key)))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", bound(deserialize = "'de: 'a"))]
struct Line<'a> {
    action: Text<'a>,
    #[serde(default)]
    package: Text<'a>,
    #[serde(default)]
    import_path: Text<'a>,
    #[serde(default)]
    test: Text<'a>,
    #[serde(default)]
    output: Text<'a>,
    elapsed: Option<f64>,
}

enum Event {
    /// What follows is about this package.
    Package(String),
    /// Each has its test's name, which is empty for the package itself.
    Start(Box<str>),
    Output(Box<str>, String),
    End(Box<str>, Outcome, Option<f32>),
    BuildFailed,
}

fn read_piece(piece: &Piece) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    let mut current = None::<String>;
    lines::each_event(piece, EVENT_KEY, |line: Line| {
        let Some(event) = line.event() else { return };
        let package = line.package();
        if current.as_deref() != Some(package) {
            current = Some(package.into());
            events.push(Event::Package(package.into()));
        }
        events.push(event);
    })?;
    for package in unbuilt_packages(piece.text) {
        events.extend([Event::Package(package.into()), Event::BuildFailed]);
    }
    Ok(events)
}

/// Before Go 1.24, a package that does not build has no event, only a plain line.
fn unbuilt_packages(text: &str) -> impl Iterator<Item = &str> {
    // In an event the tab would be escaped.
    const OPENING: &str = "FAIL\t";
    memchr::memmem::find_iter(text.as_bytes(), OPENING).filter_map(|start| {
        let rest = text[start + OPENING.len()..]
            .split(['\n', '\r', '\t'])
            .next()?;
        let (package, reason) = rest.split_once(' ')?;
        matches!(reason, "[build failed]" | "[setup failed]").then_some(package)
    })
}

impl Line<'_> {
    fn event(&self) -> Option<Event> {
        let test = || self.test.as_str().into();
        let end = |outcome| Event::End(test(), outcome, self.elapsed.and_then(number::duration));
        let is_framing = || {
            FRAMING
                .iter()
                .any(|start| self.output.trim_start().starts_with(start))
        };
        Some(match self.action.as_str() {
            "start" | "run" => Event::Start(test()),
            "output" | "build-output" if !is_framing() => {
                Event::Output(test(), self.output.as_str().into())
            }
            "pass" | "bench" => end(Outcome::Pass),
            "fail" => end(Outcome::Fail),
            "skip" => end(Outcome::Skip),
            "build-fail" => Event::BuildFailed,
            _ => return None,
        })
    }

    fn package(&self) -> &str {
        if self.import_path.is_empty() {
            return &self.package;
        }
        // A build names `shop/cart [shop/cart.test]`.
        self.import_path.split(' ').next().unwrap_or_default()
    }
}

fn read(source: &Source) -> Result<Report> {
    let mut packages = BTreeMap::<String, Package>::new();
    let mut allowance = Allowance::default();
    pieces::each(source, &["\n"], read_piece, |events| {
        // Each piece names its package before any other event.
        let mut package = &mut Package::default();
        for event in events {
            match event {
                Event::Package(name) => package = packages.entry(name).or_default(),
                Event::Start(test) => package.start(test)?,
                Event::Output(test, text) => match package.running.get_mut(&test) {
                    Some(running) => append(&mut running.output, &text),
                    None => append(&mut package.output, &text),
                },
                Event::End(test, outcome, _) if test.is_empty() => package.end(Some(outcome)),
                Event::End(test, outcome, seconds) => {
                    if let Some(mut case) = package.end_test(test, outcome) {
                        case.seconds = seconds;
                        allowance.admit(&mut case)?;
                        package.cases.push(case);
                    }
                }
                Event::BuildFailed => package.crash("it did not build"),
            }
        }
        limits::check(ReportLimit::SourceFiles, packages.len())
    })?;

    let mut tree = Tree::by("go test");
    for (name, mut package) in packages {
        if package.is_running {
            package.end(None);
        }
        let mut items = vec![Item::open(Role::Class, &name)];
        items.extend(package.crash.map(Item::Crash));
        for case in package.cases {
            items.case(Origin::default(), case);
        }
        items.push(Item::Close);
        tree.extend(items)?;
    }
    Ok(tree.into_report())
}

#[derive(Default)]
struct Package {
    cases: Vec<Case>,
    crash: Option<String>,
    /// The rest is of its present run: a stream may hold reruns.
    is_running: bool,
    running: FxHashMap<Box<str>, Running>,
    output: String,
    has_failed_test: bool,
}

#[derive(Default)]
struct Running {
    output: String,
    has_subtests: bool,
    /// Index of the last subtest that failed.
    failed_subtest: Option<usize>,
}

impl Package {
    fn start(&mut self, test: Box<str>) -> Result<()> {
        self.is_running = true;
        if !test.is_empty() {
            self.each_ancestor(&test, |parent| parent.has_subtests = true);
            self.running.insert(test, Running::default());
        }
        limits::check(ReportLimit::Cases, self.running.len())
    }

    fn each_ancestor(&mut self, test: &str, change: impl Fn(&mut Running)) {
        for (slash, _) in test
            .match_indices('/')
            .take(limits::most(ReportLimit::Nesting))
        {
            if let Some(ancestor) = self.running.get_mut(&test[..slash]) {
                change(ancestor);
            }
        }
    }

    /// The test's case, which must then be added to `cases`; `None` if its subtests stand for it.
    fn end_test(&mut self, test: Box<str>, outcome: Outcome) -> Option<Case> {
        self.is_running = true;
        let running = self.running.remove(&test).unwrap_or_default();
        let mut case = Case::new(test, outcome);
        match (outcome, running.failed_subtest) {
            // A subtest's panic is printed under its parent.
            (Outcome::Fail, Some(subtest)) => {
                append(&mut self.cases[subtest].detail_mut().text, &running.output);
                return None;
            }
            (Outcome::Fail, None) => {
                let index = self.cases.len();
                self.each_ancestor(&case.name, |parent| parent.failed_subtest = Some(index));
                self.has_failed_test = true;
                case.detail_mut().text = running.output;
            }
            _ if running.has_subtests => return None,
            (Outcome::Skip, _) => case.detail_mut().message = running.output.trim().into(),
            _ => {}
        }
        Some(case)
    }

    fn end(&mut self, outcome: Option<Outcome>) {
        let mut unfinished: Vec<_> = std::mem::take(&mut self.running).into_iter().collect();
        // Benchmarks start and do not end.
        unfinished.retain(|(name, _)| !name.starts_with("Benchmark"));
        unfinished.sort_by(|a, b| a.0.cmp(&b.0));
        let mut names = Vec::new();
        for (name, running) in unfinished {
            append(&mut self.output, &running.output);
            names.push(name);
        }
        if !names.is_empty() {
            let names = some_of(&names, MAX_UNFINISHED_NAMED);
            self.crash(&format!("{names} never ended"));
        } else if outcome.is_none() {
            self.crash("the stream stops before the package's result");
        } else if outcome == Some(Outcome::Fail) && !self.has_failed_test {
            self.crash("it failed outside any test");
        }
        self.is_running = false;
        self.has_failed_test = false;
        self.output = String::new();
    }

    fn crash(&mut self, what: &str) {
        let said = match self.output.find("panic: ") {
            Some(panic) => excerpt::start(&self.output[panic..], LAST_WORDS_BYTES),
            None => excerpt::end(&self.output, LAST_WORDS_BYTES),
        };
        self.crash.get_or_insert_with(|| format!("{what}.\n{said}"));
    }
}
