//! TestNG's `testng-results.xml`.

use rustc_hash::FxHashSet;

use super::detail::read_message_and_stack;
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Outcome, TestReport};
use crate::readers::format::{Format, Report};
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};

pub const FORMAT: Format = Format {
    name: "testng",
    usual_names: &["testng-results.xml"],
    openings: &["testng-results"],
    recognises: |head| head.root_is("testng-results"),
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<test-method "],
    nesting: "suite",
};

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    xml::read(source, &GRAMMAR, visit, |items| tree.extend(items))?;
    let mut report = tree.finish();
    fold_attempts(&mut report);
    Ok(Report::Tests(report))
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) => match tag.name {
            "test-method" => read_method(xml, &tag, items)?,
            "testng-results" => {
                items.open(Role::Root, "testng");
                items.declare(number::declared(tag.attributes(["failed"])?));
            }
            "suite" | "test" => items.open(Role::Suite, &tag.text("name")?),
            "class" => items.open(Role::Class, &tag.text("name")?),
            _ => {}
        },
        Node::Close("testng-results" | "suite" | "test" | "class") => items.push(Item::Close),
        Node::Close(_) => {}
    }
    Ok(())
}

/// Drops the attempts that were retried, and marks the pass that followed them as flaky.
fn fold_attempts(report: &mut TestReport) {
    let is_attempt = |case: &Case| case.flaky && case.outcome != Outcome::Pass;
    let mut retried = FxHashSet::default();
    for suite in &report.suites {
        let attempts = suite.cases.iter().filter(|case| is_attempt(case));
        retried.extend(attempts.map(|case| suite.id(case)));
    }
    if retried.is_empty() {
        return;
    }
    for suite in &mut report.suites {
        let mut cases = std::mem::take(&mut suite.cases);
        cases.retain(|case| !is_attempt(case));
        for case in &mut cases {
            case.flaky = case.outcome == Outcome::Pass && retried.contains(&suite.id(case));
        }
        suite.cases = cases;
    }
}

/// A retried attempt comes back marked `flaky`, for `fold_attempts` to find.
fn read_method(xml: &mut Xml, element: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, status, millis, is_config, retried] =
        element.texts(["name", "status", "duration-ms", "is-config", "retried"])?;
    let outcome = match &*status {
        "PASS" | "SUCCESS_PERCENTAGE_FAILURE" => Outcome::Pass,
        "FAIL" => Outcome::Fail,
        "SKIP" => Outcome::Skip,
        other => return Err(reject::impossible("status", other)),
    };
    let mut case = Case {
        seconds: number::seconds(&millis).map(|millis| millis / 1000.0),
        flaky: retried == "true",
        ..Case::new("", outcome)
    };
    let mut arguments = Vec::new();
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "param" => arguments.push(without_address(xml.text(&tag)?.trim()).to_owned()),
            "exception" if outcome != Outcome::Pass => {
                case.detail_mut().kind = tag.text("class")?.into();
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            _ => {}
        }
    }
    case.name = if arguments.is_empty() {
        name.into()
    } else {
        format!("{name}({})", arguments.join(", ")).into()
    };
    if is_config != "true" {
        items.case(Origin::default(), case);
    } else if case.failed() {
        items.push(Item::Crash(format!(
            "the configuration method {} failed.\n{}",
            case.name,
            case.message()
        )));
    }
    Ok(())
}

/// An object printed by its address, as `Cart@1b6d3586`, would give its test a new id on every run.
fn without_address(argument: &str) -> &str {
    match argument.rsplit_once('@') {
        Some((class, address)) if u32::from_str_radix(address, 16).is_ok() => class,
        _ => argument,
    }
}
