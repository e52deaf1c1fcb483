//! TestNG's `testng-results.xml`.

use rustc_hash::FxHashSet;

use super::detail::read_message_and_stack;
use super::outline::{self, Item, Origin, Outline, Role};
use crate::model::{Case, Outcome};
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
    let items = xml::items(source, &GRAMMAR, |xml, node, items| {
        match node {
            Node::Open(tag) if tag.name == "test-method" => read_method(xml, &tag, items)?,
            Node::Open(tag) if tag.name == "testng-results" => {
                let [failed] = tag.texts(["failed"])?;
                items
                    .open(Role::Root, "testng")
                    .declare(failed.parse().unwrap_or(0));
            }
            Node::Open(tag) if matches!(tag.name, "suite" | "test" | "class") => {
                let [name] = tag.texts(["name"])?;
                items.open(
                    if tag.name == "class" {
                        Role::Class
                    } else {
                        Role::Suite
                    },
                    &name,
                );
            }
            Node::Close("testng-results" | "suite" | "test" | "class") => items.push(Item::Close),
            _ => {}
        }
        Ok(())
    })?;
    let mut report = outline::assemble(items);
    let is_attempt = |case: &Case| case.flaky && case.outcome != Outcome::Pass;
    let mut retried = FxHashSet::default();
    for suite in &report.suites {
        retried.extend(
            suite
                .cases
                .iter()
                .filter(|case| is_attempt(case))
                .map(|case| suite.id(case)),
        );
    }
    for suite in report.suites.iter_mut().filter(|_| !retried.is_empty()) {
        let cases = std::mem::take(&mut suite.cases)
            .into_iter()
            .filter(|case| !is_attempt(case));
        let flaky =
            |case: &Case| case.outcome == Outcome::Pass && retried.contains(&suite.id(case));
        suite.cases = cases
            .map(|case| Case {
                flaky: flaky(&case),
                ..case
            })
            .collect();
    }
    Ok(Report::Tests(report))
}

/// A retried attempt comes back marked `flaky`, for `read` to fold into its last attempt.
fn read_method(xml: &mut Xml, element: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, status, millis, is_config, retried] =
        element.texts(["name", "status", "duration-ms", "is-config", "retried"])?;
    let outcome = match &*status {
        "PASS" | "SUCCESS_PERCENTAGE_FAILURE" => Outcome::Pass,
        "FAIL" => Outcome::Fail,
        "SKIP" => Outcome::Skip,
        other => return Err(reject::impossible("status", other)),
    };
    let seconds = number::seconds(&millis).map(|millis| millis / 1000.0);
    let mut case = Case {
        seconds,
        flaky: retried == "true",
        ..Case::new("", outcome)
    };
    let mut arguments = Vec::new();
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "param" => arguments.push(xml.text(&tag)?.trim().to_owned()),
            "exception" if outcome != Outcome::Pass => {
                let [kind] = tag.texts(["class"])?;
                case.detail_mut().kind = kind.into();
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            _ => {}
        }
    }
    // An object printed by its address would give the test a new id on every run.
    for argument in &mut arguments {
        let address = argument
            .rfind('@')
            .filter(|at| u32::from_str_radix(&argument[at + 1..], 16).is_ok());
        argument.truncate(address.unwrap_or(argument.len()));
    }
    case.name = if arguments.is_empty() {
        name.into()
    } else {
        format!("{name}({})", arguments.join(", ")).into()
    };
    match (is_config == "true", outcome) {
        (true, Outcome::Fail) => items.push(Item::Crash(format!(
            "the configuration method {} failed.\n{}",
            case.name,
            case.message()
        ))),
        (true, _) => {}
        (false, _) => items.case(Origin::default(), case),
    }
    Ok(())
}
