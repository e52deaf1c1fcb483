//! Robot Framework's `output.xml`.

use super::detail::{add_output_lines, attach};
use super::outline::{Header, Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Content, Grammar, Node, Tag, Xml};

pub const FORMAT: Format = Format {
    name: "robot",
    usual_names: &["output.xml"],
    openings: &["robot"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<test "],
    nesting: "suite",
};

/// A robot's description in URDF has the same root.
fn recognises(head: &Head) -> bool {
    head.root_is("robot") && head.mentions_any(&["generator=\"Robot", "generator=\"Rebot"])
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    xml::read(source, &GRAMMAR, visit, |items| tree.extend(items))?;
    let mut report = tree.finish();
    // As Robot itself names a test, and as its `--test` takes one.
    for suite in &mut report.suites {
        suite.scope = suite.ancestors.join(".");
    }
    Ok(Report::Tests(report))
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) => match tag.name {
            "test" => items.case(Origin::default(), read_test(xml, &tag)?),
            "robot" => items.open(Role::Root, "robot"),
            "suite" => {
                let [name, file] = tag.texts(["name", "source"])?;
                items.open_with(Header {
                    name: name.into(),
                    file: file.into(),
                    ..Header::default()
                });
            }
            // A suite's teardown fails its tests after they were written as passed.
            "status" if tag.text("status")? == "FAIL" => {
                let message = xml.text(&tag)?;
                if message.contains("Suite teardown failed") {
                    items.push(Item::Crash(message.into()));
                }
                items.declare(1);
            }
            // A suite's own keywords, and the statistics, have statuses and suites of their own.
            _ => xml.skip(&tag)?,
        },
        Node::Close("robot" | "suite") => items.push(Item::Close),
        Node::Close(_) => {}
    }
    Ok(())
}

fn read_test(xml: &mut Xml, element: &Tag) -> Result<Case> {
    let [name, line] = element.texts(["name", "line"])?;
    let mut log = Vec::new();
    let mut ending = None;
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "msg" => log.push((tag, xml.content(&tag)?)),
            "status" if tag.is_child_of(element) => ending = Some((tag, xml.content(&tag)?)),
            _ => {}
        }
    }
    let Some((status, message)) = ending else {
        return Err(reject::impossible("test, with no status", &name));
    };
    let [stated, critical, elapsed] = status.texts(["status", "critical", "elapsed"])?;
    let outcome = match &*stated {
        "PASS" => Outcome::Pass,
        // Before Robot 4, this marked a failure that does not fail the run.
        "FAIL" if critical == "no" => Outcome::Skip,
        "FAIL" => Outcome::Fail,
        "SKIP" | "NOT RUN" | "NOT_RUN" => Outcome::Skip,
        other => return Err(reject::impossible("status", other)),
    };
    let mut case = Case {
        line: line.parse().ok(),
        seconds: number::seconds(&elapsed),
        ..Case::new(name, outcome)
    };
    let message = message.text();
    if outcome == Outcome::Pass {
        case.flaky = tells_of_failed_attempt(&message);
    } else {
        case.detail_mut().message = message.trim().into();
    }
    if case.failed() {
        add_log(case.detail_mut(), &log)?;
    }
    Ok(case)
}

/// As `rebot --merge` words a rerun, and the RetryFailed listener a retry.
fn tells_of_failed_attempt(message: &str) -> bool {
    let old_status = message.split_once("Old status:");
    old_status.is_some_and(|(_, old)| old.contains(">FAIL<")) || message.contains("[RETRY] PASS")
}

/// The keywords' messages. Libraries log a screenshot as HTML.
fn add_log(detail: &mut Detail, log: &[(Tag, Content)]) -> Result<()> {
    let mut lines = Vec::new();
    for (tag, content) in log {
        let [level, html] = tag.texts(["level", "html"])?;
        let text = content.text();
        if html == "true" || html == "yes" {
            let image = text
                .split_once("<img ")
                .and_then(|(_, image)| image.split_once("src=\""));
            if let Some((place, _)) = image.and_then(|(_, source)| source.split_once('"')) {
                attach(detail, "", place);
            }
        } else if level != "FAIL" {
            lines.push(text);
        }
    }
    add_output_lines(detail, &lines);
    Ok(())
}
