//! The event stream of `go test -json`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::detail::OUTPUT_BYTES;
use super::outline::{self, Item, Origin, Outline, Role};
use crate::model::{Case, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::json::Text;
use crate::readers::reject::Result;
use crate::readers::source::{Piece, Source};
use crate::readers::{lines, number};
use crate::text::{some_of, tail};

pub const FORMAT: Format = Format {
    name: "go-test-json",
    usual_names: &[],
    openings: &[],
    recognises,
    read,
};

fn recognises(head: &Head) -> bool {
    let names_subject = |line: &str| {
        ["\"Package\":", "\"Test\":", "\"ImportPath\":"]
            .iter()
            .any(|key| line.contains(key))
    };
    head.events()
        .any(|line| line.contains("\"Action\":") && names_subject(line))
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
    let (mut events, mut current) = (Vec::new(), None::<String>);
    lines::each_event(piece.text, "\"Action\":", |line: Line| {
        let test = || (*line.test).into();
        let end = |outcome| Event::End(test(), outcome, line.elapsed.and_then(number::duration));
        let is_framing = |text: &str| {
            ["=== ", "--- PASS", "--- FAIL", "--- SKIP"]
                .iter()
                .any(|f| text.trim_start().starts_with(f))
        };
        let event = match &*line.action {
            "start" | "run" => Event::Start(test()),
            "output" | "build-output" if !is_framing(&line.output) => {
                Event::Output(test(), line.output.to_string())
            }
            "pass" | "bench" => end(Outcome::Pass),
            "fail" => end(Outcome::Fail),
            "skip" => end(Outcome::Skip),
            "build-fail" => Event::BuildFailed,
            _ => return,
        };
        // A build names `shop/cart [shop/cart.test]`.
        let package = if line.import_path.is_empty() {
            &line.package
        } else {
            line.import_path.split(' ').next().unwrap_or_default()
        };
        if current.as_deref() != Some(package) {
            events.push(Event::Package(current.insert(package.into()).clone()));
        }
        events.push(event);
    })?;
    Ok(events)
}

fn read(source: &Source) -> Result<Report> {
    let mut packages = BTreeMap::<String, Package>::new();
    let mut package = &mut Package::default();
    for event in source
        .in_pieces(&["\n"], read_piece, Ok)?
        .into_iter()
        .flatten()
    {
        match event {
            Event::Package(name) => package = packages.entry(name).or_default(),
            Event::Start(test) => package.start(test),
            Event::Output(test, text) => match package.running.get_mut(&test) {
                Some(running) => running.output.push_str(&text),
                None => package.output.push_str(&text),
            },
            Event::End(test, outcome, _) if test.is_empty() => package.end(Some(outcome)),
            Event::End(test, outcome, seconds) => package.end_test(test, outcome, seconds),
            Event::BuildFailed => package.crash("it did not build"),
        }
    }
    let mut items = Vec::new();
    items.open(Role::Root, "go test");
    for (name, mut package) in packages {
        if package.is_running {
            package.end(None);
        }
        items
            .open(Role::Class, &name)
            .extend(package.crash.map(Item::Crash));
        package
            .cases
            .into_iter()
            .for_each(|case| items.case(Origin::default(), case));
        items.push(Item::Close);
    }
    outline::report(items)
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
    fn start(&mut self, test: Box<str>) {
        self.is_running = true;
        if !test.is_empty() {
            self.each_ancestor(&test, |parent| parent.has_subtests = true);
            self.running.insert(test, Running::default());
        }
    }

    fn each_ancestor(&mut self, test: &str, change: impl Fn(&mut Running)) {
        for (at, _) in test
            .match_indices('/')
            .take(crate::readers::xml::MAX_NESTING)
        {
            self.running.get_mut(&test[..at]).map(&change);
        }
    }

    fn end_test(&mut self, test: Box<str>, outcome: Outcome, seconds: Option<f32>) {
        self.is_running = true;
        let running = self.running.remove(&test).unwrap_or_default();
        let mut case = Case {
            seconds,
            ..Case::new(test, outcome)
        };
        match (outcome, running.failed_subtest) {
            // A subtest's panic is printed under its parent.
            (Outcome::Fail, Some(subtest)) => {
                return self.cases[subtest]
                    .detail_mut()
                    .text
                    .push_str(&running.output);
            }
            (Outcome::Fail, None) => {
                let at = self.cases.len();
                self.each_ancestor(&case.name, |parent| parent.failed_subtest = Some(at));
                self.has_failed_test = true;
                case.detail_mut().text = running.output;
            }
            _ if running.has_subtests => return,
            (Outcome::Skip, _) => case.detail_mut().message = running.output.trim().into(),
            _ => {}
        }
        self.cases.push(case);
    }

    fn end(&mut self, outcome: Option<Outcome>) {
        // Benchmarks start and do not end.
        let mut unfinished: Vec<_> = self
            .running
            .drain()
            .filter(|(name, _)| !name.starts_with("Benchmark"))
            .collect();
        unfinished.sort_by(|a, b| a.0.cmp(&b.0));
        self.output.extend(
            unfinished
                .iter()
                .map(|(_, running)| running.output.as_str()),
        );
        let names: Vec<_> = unfinished.iter().map(|(name, _)| &**name).collect();
        match outcome {
            _ if !names.is_empty() => self.crash(&format!("{} never ended", some_of(&names, 3))),
            None => self.crash("the stream stops before the package's result"),
            Some(Outcome::Fail) if !self.has_failed_test => {
                self.crash("it failed outside any test")
            }
            Some(_) => {}
        }
        (self.is_running, self.has_failed_test) = (false, false);
        self.output.clear();
    }

    fn crash(&mut self, what: &str) {
        let panic = self.output.find("panic: ").map(|at| &self.output[at..]);
        let said = panic.unwrap_or_else(|| tail(&self.output, OUTPUT_BYTES));
        self.crash.get_or_insert_with(|| format!("{what}.\n{said}"));
    }
}
