//! NUnit 2 and 3 XML.

use std::borrow::Cow;

use super::detail::{add_output, attach, read_message_and_stack, without_class};
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml, unescape};

pub const FORMAT: Format = Format {
    name: "nunit",
    usual_names: &["testresult.xml", "testresults.xml"],
    openings: &["test-run", "test-results"],
    recognises: |head| head.root_is("test-run") || head.root_is("test-results"),
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<test-case "],
    nesting: "test-suite",
};

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::default();
    xml::read(source, &GRAMMAR, visit, |items| tree.extend(items))?;
    Ok(tree.into_report())
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) => match tag.name {
            "test-case" => read_case(xml, &tag, items)?,
            "test-run" | "test-results" | "test-suite" => open_suite(&tag, items)?,
            "failure" => {
                let mut detail = Detail::default();
                read_message_and_stack(xml, &tag, &mut detail)?;
                items.push(Item::Output(detail.message));
            }
            _ => {}
        },
        Node::Close("test-run" | "test-results" | "test-suite") => items.push(Item::Close),
        Node::Close(_) => {}
    }
    Ok(())
}

fn open_suite(tag: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, result, label, success, failed, failures, errors] = tag.attributes([
        "name", "result", "label", "success", "failed", "failures", "errors",
    ])?;
    if tag.name == "test-suite" {
        items.open(Role::Suite, &unescape(name));
    } else {
        items.open(Role::Root, "nunit");
    }
    let fails = outcome(result, label, success) == Some(Outcome::Fail);
    items.declare(number::declared([failed, failures, errors]).max(fails.into()));
    Ok(())
}

fn outcome(result: Option<&str>, label: Option<&str>, success: Option<&str>) -> Option<Outcome> {
    let success = success.unwrap_or_default();
    // Unity writes `Failed(Child)` and `Skipped:Ignored`.
    Some(match result.unwrap_or_default().split(['(', ':']).next()? {
        "Failed" | "Failure" | "Error" | "Cancelled" | "NotRunnable" | "Invalid" => Outcome::Fail,
        "Skipped" if label == Some("Invalid") => Outcome::Fail,
        "Skipped" | "Ignored" | "Inconclusive" | "Explicit" => Outcome::Skip,
        "Passed" | "Success" | "Warning" => Outcome::Pass,
        // NUnit 2.4 states no result, and no success for a test that it did not run.
        "" if success.is_empty() => Outcome::Skip,
        "" if success.eq_ignore_ascii_case("true") => Outcome::Pass,
        "" => Outcome::Fail,
        _ => return None,
    })
}

fn read_case(xml: &mut Xml, element: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, class, result, label, success, duration, time] = element.attributes([
        "name",
        "classname",
        "result",
        "label",
        "success",
        "duration",
        "time",
    ])?;
    let Some(outcome) = outcome(result, label, success) else {
        return Err(reject::impossible("result", result.unwrap_or_default()));
    };
    let name = unescape(name);
    let class = unescape(class);
    let class = if class.is_empty() {
        class_in(&name)
    } else {
        &class
    };
    let mut case = Case {
        seconds: duration.or(time).and_then(number::seconds),
        ..Case::new(without_class(&name, class), outcome)
    };
    while let Some(tag) = xml.child(element)? {
        match tag.name {
            "failure" | "reason" if outcome != Outcome::Pass => {
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            "output" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            "attachments" if case.failed() => read_attachments(xml, &tag, case.detail_mut())?,
            _ => {}
        }
    }
    items.case(Origin { class, file: "" }, case);
    Ok(())
}

/// NUnit 2 has only `Namespace.Class.Method(arguments)`.
fn class_in(name: &str) -> &str {
    let before_arguments = name.split('(').next().unwrap_or_default();
    let class = before_arguments.rsplit_once('.');
    class.map_or("", |(class, _method)| class)
}

fn read_attachments(xml: &mut Xml, list: &Tag, detail: &mut Detail) -> Result<()> {
    while let Some(attachment) = xml.child(list)? {
        let mut path = Cow::default();
        let mut name = Cow::default();
        while let Some(tag) = xml.child(&attachment)? {
            match tag.name {
                "filePath" => path = xml.text(&tag)?,
                "description" => name = xml.text(&tag)?,
                _ => {}
            }
        }
        attach(detail, name.trim(), &path);
    }
    Ok(())
}
