//! xUnit.net v2 XML.

use super::detail::{add_output, without_class};
use super::outline::{Item, Origin, Outline, Role};
use super::tree::Tree;
use crate::model::{Case, Detail, Outcome};
use crate::readers::format::{Format, Report};
use crate::readers::head::Head;
use crate::readers::number;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;
use crate::readers::xml::{self, Content, Grammar, Node, Tag, Xml, unescape};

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
    let counts_tests = || head.mentions_any(&["test-framework=", " passed=", "<collection"]);
    if head.root_is("assemblies") {
        counts_tests() || !head.text.contains("<assembly")
    } else {
        head.root_is("assembly") && counts_tests()
    }
}

fn read(source: &Source) -> Result<Report> {
    let mut tree = Tree::by("xunit");
    xml::read(source, &GRAMMAR, visit, |items| tree.extend(items))?;
    Ok(tree.into_report())
}

fn visit(xml: &mut Xml, node: Node, items: &mut Vec<Item>) -> Result<()> {
    match node {
        Node::Open(tag) => match tag.name {
            "test" => read_case(xml, &tag, items)?,
            "assembly" => {
                let [path, failed, errors] = tag.attributes(["name", "failed", "errors"])?;
                let name = path.and_then(|path| path.rsplit(['/', '\\']).next());
                items.open(Role::Suite, &unescape(name));
                items.declare(number::declared([failed, errors]));
            }
            "collection" => {
                items.open(Role::Suite, "");
                items.declare(number::declared(tag.attributes(["failed", "errors"])?));
            }
            "error" => {
                let mut detail = Detail::default();
                read_failure(xml, &tag, &mut detail)?;
                items.push(Item::Crash(detail.message));
            }
            _ => {}
        },
        Node::Close("assembly" | "collection") => items.push(Item::Close),
        Node::Close(_) => {}
    }
    Ok(())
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
    let mut case = Case {
        line: line.parse().ok(),
        seconds: number::seconds(&time),
        ..Case::new(without_class(&name, &class), outcome)
    };
    while let Some(tag) = xml.child(element)? {
        match tag.name {
            "failure" => {
                case.detail_mut().kind = tag.text("exception-type")?.into();
                read_failure(xml, &tag, case.detail_mut())?;
            }
            "reason" => case.detail_mut().message = message(xml.content(&tag)?),
            "output" if case.failed() => add_output(case.detail_mut(), &xml.text(&tag)?),
            _ => {}
        }
    }
    let origin = Origin {
        class: &class,
        file: &file,
    };
    items.case(origin, case);
    Ok(())
}

fn read_failure(xml: &mut Xml, element: &Tag, detail: &mut Detail) -> Result<()> {
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "message" => detail.message = message(xml.content(&tag)?),
            "stack-trace" => detail.text = xml.text(&tag)?.into(),
            _ => {}
        }
    }
    Ok(())
}

/// xUnit's own runners write a message in CDATA, escaped as a C# string: a line break is `\r\n`.
/// Loggers for `dotnet test` write it as it is, and there `C:\temp\new` must stay a path.
fn message(content: Content) -> String {
    let text = content.text();
    let text = text.trim();
    let may_be_escaped = content.as_cdata().is_some() || text.contains(r"\r\n");
    if may_be_escaped && let Some(plain) = from_literal(text) {
        return plain.trim().into();
    }
    text.into()
}

/// `None` for a text that such escaping cannot have made.
fn from_literal(literal: &str) -> Option<String> {
    let mut plain = String::with_capacity(literal.len());
    let mut characters = literal.chars();
    while let Some(character) = characters.next() {
        match character {
            '\n' | '\r' => return None,
            '\\' => match characters.next()? {
                'n' => plain.push('\n'),
                't' => plain.push('\t'),
                'r' => plain.push('\r'),
                own @ ('\\' | '"') => plain.push(own),
                // Other control characters are better seen by their names.
                name @ ('0' | 'a' | 'b' | 'f' | 'v' | 'x') => plain.extend(['\\', name]),
                _ => return None,
            },
            other => plain.push(other),
        }
    }
    Some(plain.replace("\r\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_message_is_made_plain() {
        let escaped = r#"<![CDATA[Failure\r\nExpected: \"C:\\new\"\nActual: \0]]>"#;
        let plain = "Failure\nExpected: \"C:\\new\"\nActual: \\0";
        assert_eq!(message(Content::of(escaped)), plain);
    }

    #[test]
    fn a_plain_message_keeps_its_backslashes() {
        assert_eq!(message(Content::of(r"no C:\temp\new")), r"no C:\temp\new");
        assert_eq!(
            message(Content::of(r"<![CDATA[C:\new\Shop]]>")),
            r"C:\new\Shop"
        );
        assert_eq!(message(Content::of("a\n\"b\\r\\n\"")), "a\n\"b\\r\\n\"");
    }
}
