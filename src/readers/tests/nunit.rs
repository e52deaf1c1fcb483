//! NUnit 2 and 3 XML.

use super::detail::{add_output, read_message_and_stack, without_class};
use super::outline::{self, Item, Origin, Outline, Role};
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
    outline::report(xml::items(source, &GRAMMAR, |xml, node, items| {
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
    })?)
}

fn open_suite(tag: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, result, label, success, failed, failures, errors] = tag.texts([
        "name", "result", "label", "success", "failed", "failures", "errors",
    ])?;
    let is_root = tag.name != "test-suite";
    items.open(
        if is_root { Role::Root } else { Role::Suite },
        if is_root { "nunit" } else { &name },
    );
    let fails = outcome(&result, &label, &success) == Some(Outcome::Fail);
    let counts = [failed, failures, errors].map(|count| count.parse().unwrap_or(0));
    items.declare(
        counts
            .into_iter()
            .fold(0, u32::saturating_add)
            .max(fails.into()),
    );
    Ok(())
}

fn outcome(result: &str, label: &str, success: &str) -> Option<Outcome> {
    // Unity writes `Failed(Child)` and `Skipped:Ignored`.
    Some(match result.split(['(', ':']).next()? {
        "Failed" | "Failure" | "Error" | "Cancelled" | "NotRunnable" | "Invalid" => Outcome::Fail,
        "Skipped" if label == "Invalid" => Outcome::Fail,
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
    let [result, label, success] = [result, label, success].map(Option::unwrap_or_default);
    let outcome =
        outcome(result, label, success).ok_or_else(|| reject::impossible("result", result))?;
    let (name, class) = (unescape(name), unescape(class));
    // NUnit 2 has only `Namespace.Class.Method(arguments)`.
    let before_arguments = name.split('(').next().unwrap_or_default();
    let class = if class.is_empty() {
        before_arguments
            .rsplit_once('.')
            .map_or("", |(class, _)| class)
    } else {
        &class
    };
    let seconds = duration.or(time).and_then(number::seconds);
    let mut case = Case {
        seconds,
        ..Case::new(without_class(&name, class), outcome)
    };
    while let Some(tag) = xml.child(element)? {
        match tag.name {
            "failure" | "reason" if outcome != Outcome::Pass => {
                read_message_and_stack(xml, &tag, case.detail_mut())?
            }
            "output" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            _ => {}
        }
    }
    items.case(Origin { class, file: "" }, case);
    Ok(())
}
