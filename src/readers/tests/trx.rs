//! Visual Studio's TRX.
//!
//! Results come first, in the order in which they finished. Their classes come later, in the
//! definitions that share their `testId`, so results are held until the end and then sorted.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use super::allowance::Allowance;
use super::detail::{add_output, attach, read_message_and_stack, without_class};
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Attached, Case, Outcome, ReportLimit};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml, unescape};
use crate::readers::{limits, number};
use crate::{paths, text};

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
    head.root_is("TestRun")
        && head.mentions_any(&["VisualStudio/TeamTest", "<Results", "<ResultSummary"])
}

/// A `testId`, hashed.
type TestId = u64;

enum Entry {
    Started(Timestamp),
    /// The folder beside the report that holds the results' files.
    Deployment(String),
    Result(TestId, Case),
    /// Neighbouring definitions of one class.
    Definitions(Box<Class>, Vec<TestId>),
    Summary(Vec<Item>),
}

/// Ordered by assembly, then by name.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    assembly: String,
    name: String,
}

fn read(source: &Source) -> Result<Report> {
    let mut run = Run::default();
    xml::read(source, &GRAMMAR, visit, |entries| {
        entries.into_iter().try_for_each(|entry| run.add(entry))
    })?;
    run.finish()
}

fn visit(xml: &mut Xml, node: Node, entries: &mut Vec<Entry>) -> Result<()> {
    let Node::Open(tag) = node else { return Ok(()) };
    match tag.name {
        "UnitTestResult" => entries.push(read_result(xml, &tag)?),
        "UnitTest" => read_definition(xml, &tag, entries)?,
        "Times" => entries.extend(number::instant(&tag.text("start")?).map(Entry::Started)),
        "Deployment" => entries.push(Entry::Deployment(tag.text("runDeploymentRoot")?.into())),
        "ResultSummary" => entries.push(Entry::Summary(read_summary(xml, &tag)?)),
        _ => {}
    }
    Ok(())
}

#[derive(Default)]
struct Run {
    started: Option<Timestamp>,
    deployment: String,
    allowance: Allowance,
    results: Vec<(TestId, Case)>,
    /// Each class, as it is written, with its number.
    classes: BTreeMap<Class, usize>,
    class_of: FxHashMap<TestId, usize>,
    summary: Vec<Item>,
}

impl Run {
    fn add(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Started(instant) => self.started = self.started.or(Some(instant)),
            Entry::Deployment(folder) => self.deployment = folder,
            Entry::Result(test, mut case) => {
                self.allowance.admit(&mut case)?;
                self.place_attachments(&mut case);
                self.results.push((test, case));
            }
            Entry::Definitions(class, tests) => {
                if self.class_of.is_empty() {
                    self.class_of.reserve(self.results.len());
                }
                let number = self.number_of(*class);
                self.class_of
                    .extend(tests.iter().map(|test| (*test, number)));
                limits::check(ReportLimit::Cases, self.class_of.len())?;
            }
            Entry::Summary(items) => self.summary.extend(items),
        }
        Ok(())
    }

    fn number_of(&mut self, class: Class) -> usize {
        let next = self.classes.len();
        *self.classes.entry(class).or_insert(next)
    }

    fn place_attachments(&self, case: &mut Case) {
        let details = case.detail.iter_mut();
        for attachment in details.flat_map(|detail| &mut detail.attachments) {
            if let Attached::Path(path) = &mut attachment.content
                && !paths::is_absolute(path)
                && !self.deployment.is_empty()
            {
                *path = format!("{}/In/{path}", self.deployment);
            }
        }
    }

    fn finish(mut self) -> Result<Report> {
        let undefined = self.number_of(Class::default());
        let mut cases_of = vec![Vec::new(); self.classes.len()];
        for (test, case) in self.results {
            cases_of[*self.class_of.get(&test).unwrap_or(&undefined)].push(case);
        }
        let classes = self.classes.into_iter();
        let mut classes: Vec<_> = classes.map(|(class, nth)| (class.plain(), nth)).collect();
        classes.sort();

        let mut tree = Tree::by("trx");
        for (class, nth) in classes {
            tree.extend(class.items(std::mem::take(&mut cases_of[nth])))?;
        }
        tree.extend(self.summary)?;
        let mut report = tree.finish();
        report.started = self.started;
        Ok(Report::Tests(report))
    }
}

impl Class {
    /// From the attributes as they are written.
    fn plain(&self) -> Self {
        Self {
            assembly: unescape(self.assembly.rsplit(['/', '\\']).next()).into(),
            // Old versions append the assembly: `Shop.CartTests, Shop, Version=1.0`.
            name: unescape(self.name.split(", ").next()).into(),
        }
    }

    fn items(&self, cases: Vec<Case>) -> Vec<Item> {
        let origin = Origin {
            class: &self.name,
            file: "",
        };
        let mut items = vec![Item::open(Role::Suite, &self.assembly)];
        for mut case in cases {
            let name = without_class(&case.name, &self.name);
            if name.len() < case.name.len() {
                case.name = name.into();
            }
            items.case(origin, case);
        }
        items.push(Item::Close);
        items
    }
}

fn read_result(xml: &mut Xml, element: &Tag) -> Result<Entry> {
    let [test, name, stated, duration] =
        element.attributes(["testId", "testName", "outcome", "duration"])?;
    let outcome = match stated.unwrap_or_default() {
        "Passed" | "PassedButRunAborted" | "Completed" | "Warning" => Outcome::Pass,
        "Failed" | "Error" | "Timeout" | "Aborted" | "" => Outcome::Fail,
        "NotExecuted" | "Inconclusive" | "NotRunnable" | "Pending" | "Disconnected"
        | "InProgress" => Outcome::Skip,
        other => return Err(reject::impossible("outcome", other)),
    };
    let mut case = Case {
        seconds: duration.and_then(seconds),
        ..Case::new(unescape(name), outcome)
    };
    // The result, inner or not, that the elements met belong to.
    let mut owner = *element;
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "UnitTestResult" => owner = tag,
            // A data-driven parent may leave the reason to the inner result that failed.
            "ErrorInfo" if outcome != Outcome::Pass && case.message().is_empty() => {
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            "StdOut" | "StdErr" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            "ResultFile" if case.failed() => {
                attach(case.detail_mut(), "", &result_file(&tag, &owner)?);
            }
            _ => {}
        }
    }
    if let Some(kind @ ("Timeout" | "Aborted")) = stated {
        case.detail_mut().kind = kind.into();
    }
    Ok(Entry::Result(text::hash(test), case))
}

/// A relative path starts at a folder of the result's own.
fn result_file(file: &Tag, result: &Tag) -> Result<String> {
    let path = file.text("path")?.replace('\\', "/");
    let [folder, execution] = result.texts(["relativeResultsDirectory", "executionId"])?;
    let folder = if folder.is_empty() { execution } else { folder };
    Ok(if path.is_empty() || paths::is_absolute(&path) {
        path
    } else {
        paths::join(&folder, &path)
    })
}

/// `hours:minutes:seconds`
fn seconds(duration: &str) -> Option<f32> {
    let mut parts = duration.split(':');
    parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + number::seconds(part)?))
}

fn read_definition(xml: &mut Xml, element: &Tag, entries: &mut Vec<Entry>) -> Result<()> {
    let [test] = element.attributes(["id"])?;
    let test = text::hash(test);
    while let Some(tag) = xml.child(element)? {
        if tag.name != "TestMethod" {
            continue;
        }
        let stated = tag.attributes(["className", "codeBase"])?;
        let [name, assembly] = stated.map(Option::unwrap_or_default);
        match entries.last_mut() {
            Some(Entry::Definitions(class, tests))
                if class.name == name && class.assembly == assembly =>
            {
                tests.push(test);
            }
            _ => {
                let class = Class {
                    assembly: assembly.into(),
                    name: name.into(),
                };
                entries.push(Entry::Definitions(Box::new(class), vec![test]));
            }
        }
    }
    Ok(())
}

fn read_summary(xml: &mut Xml, element: &Tag) -> Result<Vec<Item>> {
    let outcome = element.text("outcome")?;
    let mut failures = u32::from(outcome == "Failed");
    let mut notes = Vec::new();
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "Counters" => {
                let counts = tag.attributes(["failed", "error", "timeout", "aborted"])?;
                failures = failures.max(number::declared(counts));
            }
            "RunInfo" => {
                let note = xml.text(&tag)?;
                // xUnit echoes each ordinary failure here.
                if !note.trim_end().ends_with("[FAIL]") {
                    notes.push(note);
                }
            }
            _ => {}
        }
    }
    let said = if let Some(note) = notes.iter().find(|note| says_aborted(note)) {
        Item::Crash(note.trim().into())
    } else if matches!(&*outcome, "Aborted" | "Error" | "Timeout") {
        let notes = notes.join("\n");
        Item::Crash(format!("the run's outcome is {outcome}.\n{notes}"))
    } else {
        Item::Output(notes.join("\n"))
    };
    Ok(vec![said, Item::Declared(failures)])
}

fn says_aborted(note: &str) -> bool {
    let note = note.to_lowercase();
    note.contains("run was aborted") || note.contains("run aborted")
}
