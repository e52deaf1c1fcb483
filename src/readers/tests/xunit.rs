//! xUnit.net v2 XML.

use super::detail::{add_output, read_message_and_stack, without_class};
use super::outline::{self, Item, Origin, Outline, Role};
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Grammar, Node, Tag, Xml};

pub const FORMAT: Format = Format {
    name: "xunit",
    usual_names: &[],
    openings: &["assemblies", "assembly"],
    recognises,
    read,
};
const GRAMMAR: Grammar = Grammar {
    seams: &["<test "],
    nesting: "collection",
};

/// Maven's assembly descriptors and Windows manifests have the root `assembly` too.
fn recognises(head: &Head) -> bool {
    let counts_tests = || {
        ["test-framework=", " passed=", "<collection"]
            .iter()
            .any(|sign| head.text.contains(sign))
    };
    (head.root_is("assemblies") && (counts_tests() || !head.text.contains("<assembly")))
        || (head.root_is("assembly") && counts_tests())
}

fn read(source: &Source) -> Result<Report> {
    let mut items = Vec::new();
    items.open(Role::Root, "xunit");
    items.extend(xml::items(source, &GRAMMAR, |xml, node, items| {
        match node {
            Node::Open(tag) if tag.name == "test" => read_case(xml, &tag, items)?,
            Node::Open(tag) if matches!(tag.name, "assembly" | "collection") => {
                let [name, failed, errors] = tag.texts(["name", "failed", "errors"])?;
                let name = if tag.name == "assembly" {
                    name.rsplit(['/', '\\']).next()
                } else {
                    None
                };
                let [failed, errors] =
                    [failed, errors].map(|count| count.parse::<u32>().unwrap_or(0));
                items
                    .open(Role::Suite, name.unwrap_or_default())
                    .declare(failed.saturating_add(errors));
            }
            Node::Open(tag) if tag.name == "error" => {
                let mut detail = Detail::default();
                read_message_and_stack(xml, &tag, &mut detail)?;
                items.push(Item::Crash(detail.message));
            }
            Node::Close("assembly" | "collection") => items.push(Item::Close),
            _ => {}
        }
        Ok(())
    })?);
    outline::report(items)
}

fn read_case(xml: &mut Xml, element: &Tag, items: &mut Vec<Item>) -> Result<()> {
    let [name, class, result, time, file, line] = element.texts([
        "name",
        "type",
        "result",
        "time",
        "source-file",
        "source-line",
    ])?;
    let outcome = match &*result {
        "Pass" => Outcome::Pass,
        "Fail" => Outcome::Fail,
        "Skip" | "NotRun" => Outcome::Skip,
        other => return Err(reject::impossible("result", other)),
    };
    let name = without_class(&name, &class);
    let mut case = Case {
        line: line.parse().ok(),
        seconds: number::seconds(&time),
        ..Case::new(name, outcome)
    };
    while let Some(tag) = xml.child(element)? {
        match tag.name {
            "failure" => {
                let [kind] = tag.texts(["exception-type"])?;
                case.detail_mut().kind = kind.into();
                read_message_and_stack(xml, &tag, case.detail_mut())?;
            }
            "reason" => case.detail_mut().message = xml.text(&tag)?.trim().into(),
            "output" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            _ => {}
        }
    }
    items.case(
        Origin {
            class: &class,
            file: &file,
        },
        case,
    );
    Ok(())
}
