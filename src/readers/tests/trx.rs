//! Visual Studio's TRX.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::detail::{add_output, read_message_and_stack, without_class};
use super::outline::{self, Item, Origin, Outline, Role};
use crate::model::{Case, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml, unescape};
use crate::text::hash;

pub const FORMAT: Format = Format {
    name: "trx",
    usual_names: &["*.trx"],
    openings: &["TestRun"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<UnitTestResult ", "<UnitTest ", "<TestEntry "],
    nesting: "UnitTestResult",
};

/// CppUnit's root has the same name.
fn recognises(head: &Head) -> bool {
    let signs = ["VisualStudio/TeamTest", "<Results", "<ResultSummary"];
    head.root_is("TestRun") && signs.iter().any(|sign| head.text.contains(sign))
}

/// Results come in the order in which they finished; their classes come later, by `test`.
enum Entry {
    Result {
        test: u64,
        case: Case,
    },
    /// Neighbouring definitions of one class in one assembly, as escaped in the file.
    Class {
        name: String,
        assembly: String,
        tests: Vec<u64>,
    },
    Summary(Vec<Item>),
}

fn read(source: &Source) -> Result<Report> {
    let entries = xml::items(source, &GRAMMAR, |xml, node, entries| {
        let Node::Open(tag) = node else { return Ok(()) };
        match tag.name {
            "UnitTestResult" => entries.push(read_result(xml, &tag)?),
            "UnitTest" => read_definition(xml, &tag, entries)?,
            "ResultSummary" => entries.push(Entry::Summary(read_summary(xml, &tag)?)),
            _ => {}
        }
        Ok(())
    })?;
    let mut classes = vec![(String::new(), String::new(), Vec::new())];
    let (mut class_at, mut class_of) = (FxHashMap::default(), FxHashMap::default());
    let (mut results, mut summary) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            Entry::Result { test, case } => results.push((test, case)),
            Entry::Class {
                name,
                assembly,
                tests,
            } => {
                let at =
                    *class_at
                        .entry((name, assembly))
                        .or_insert_with_key(|(name, assembly)| {
                            classes.push((assembly_name(assembly), class_name(name), Vec::new()));
                            classes.len() - 1
                        });
                class_of.extend(tests.into_iter().map(|test| (test, at)));
            }
            Entry::Summary(items) => summary.extend(items),
        }
    }
    for (test, case) in results {
        classes[class_of.get(&test).copied().unwrap_or(0)]
            .2
            .push(case);
    }
    classes.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
    let mut items = Vec::new();
    items.open(Role::Root, "trx");
    for (assembly, class, cases) in classes {
        items.open(Role::Suite, &assembly);
        for case in cases {
            let name = without_class(&case.name, &class).into();
            items.case(
                Origin {
                    class: &class,
                    file: "",
                },
                Case { name, ..case },
            );
        }
        items.push(Item::Close);
    }
    items.extend(summary);
    outline::report(items)
}

/// Old versions append the assembly: `Shop.CartTests, Shop, Version=1.0`.
fn class_name(raw: &str) -> String {
    unescape(raw.split(", ").next()).into()
}

fn assembly_name(path: &str) -> String {
    unescape(path.rsplit(['/', '\\']).next()).into()
}

fn read_result(xml: &mut Xml, element: &Tag) -> Result<Entry> {
    let [test, name, outcome, duration] =
        element.attributes(["testId", "testName", "outcome", "duration"])?;
    let status = match outcome.unwrap_or_default() {
        "Passed" | "PassedButRunAborted" | "Completed" | "Warning" => Outcome::Pass,
        "Failed" | "Error" | "Timeout" | "Aborted" | "" => Outcome::Fail,
        "NotExecuted" | "Inconclusive" | "NotRunnable" | "Pending" | "Disconnected"
        | "InProgress" => Outcome::Skip,
        other => return Err(reject::impossible("outcome", other)),
    };
    let mut case = Case {
        seconds: duration.and_then(seconds),
        ..Case::new(unescape(name), status)
    };
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            // A data-driven parent may leave the reason to the inner result that failed.
            "ErrorInfo" if status != Outcome::Pass && case.message().is_empty() => {
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            "StdOut" | "StdErr" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            _ => {}
        }
    }
    if let Some(kind @ ("Timeout" | "Aborted")) = outcome {
        case.detail_mut().kind = kind.into();
    }
    Ok(Entry::Result {
        test: hash(test),
        case,
    })
}

/// `hours:minutes:seconds`
fn seconds(duration: &str) -> Option<f32> {
    duration
        .split(':')
        .try_fold(0.0, |sum, part| Some(sum * 60.0 + number::seconds(part)?))
}

fn read_definition(xml: &mut Xml, element: &Tag, entries: &mut Vec<Entry>) -> Result<()> {
    let [test] = element.attributes(["id"])?;
    while let Some(tag) = xml.child(element)? {
        if tag.name == "TestMethod" {
            let [class, file] = tag
                .attributes(["className", "codeBase"])?
                .map(Option::unwrap_or_default);
            match entries.last_mut() {
                Some(Entry::Class {
                    name,
                    assembly,
                    tests,
                }) if name == class && assembly == file => tests.push(hash(test)),
                _ => entries.push(Entry::Class {
                    name: class.into(),
                    assembly: file.into(),
                    tests: vec![hash(test)],
                }),
            }
        }
    }
    Ok(())
}

fn read_summary(xml: &mut Xml, element: &Tag) -> Result<Vec<Item>> {
    let [outcome] = element.texts(["outcome"])?;
    let (mut failures, mut notes) = (u32::from(outcome == "Failed"), Vec::new());
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "Counters" => {
                let counts = tag.attributes(["failed", "error", "timeout", "aborted"])?;
                let counts = counts
                    .into_iter()
                    .filter_map(|count| number::count(count?).ok());
                failures = failures.max(counts.fold(0, u32::saturating_add));
            }
            // xUnit echoes each ordinary failure here.
            "RunInfo" => notes
                .extend(Some(xml.text(&tag)?).filter(|note| !note.trim_end().ends_with("[FAIL]"))),
            _ => {}
        }
    }
    let says_aborted = |note: &&String| {
        ["run was aborted", "run aborted"]
            .iter()
            .any(|s| note.to_lowercase().contains(s))
    };
    let crash = notes
        .iter()
        .find(says_aborted)
        .map(|note| Cow::from(note.trim()))
        .or_else(|| {
            let stopped = matches!(&*outcome, "Aborted" | "Error" | "Timeout");
            stopped.then(|| format!("the run's outcome is {outcome}.\n{}", notes.join("\n")).into())
        });
    let mut items = vec![crash.map_or_else(
        || Item::Output(notes.join("\n")),
        |reason| Item::Crash(reason.into()),
    )];
    items.declare(failures);
    Ok(items)
}
