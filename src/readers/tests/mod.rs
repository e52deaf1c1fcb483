//! Test report formats.

pub mod ctrf;
pub mod cucumber;
pub mod dart;
pub mod go;
pub mod junit;
pub mod mocha;
pub mod nunit;
mod outline;
pub mod results;
pub mod rspec;
pub mod tap;
pub mod testng;
pub mod trx;
pub mod xunit;

use super::xml::{Tag, Xml};
use super::{Report, Result};
use crate::model::Detail;

/// How much of a failing test's output to keep.
const OUTPUT_BYTES: usize = 4 << 10;

fn report(items: Vec<outline::Item>) -> Result<Report> {
    Ok(Report::Tests(outline::assemble(items)))
}

/// `Shop.CartTests.Adds` as `Adds`, for runners that repeat the class in the name.
fn without_class<'a>(name: &'a str, class: &str) -> &'a str {
    name.strip_prefix(class)
        .and_then(|rest| rest.strip_prefix('.'))
        .unwrap_or(name)
}

/// Reads an element that holds a message and a stack trace, as .NET's formats and TestNG have.
fn read_message_and_stack(xml: &mut Xml, element: &Tag, detail: &mut Detail) -> Result<()> {
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "message" | "Message" => detail.message = xml.text(&tag)?.trim().into(),
            "stack-trace" | "StackTrace" | "full-stacktrace" => detail.text = xml.text(&tag)?,
            _ => {}
        }
    }
    Ok(())
}

fn add_output(detail: &mut Detail, output: &str) {
    let output = crate::text::tail(output, OUTPUT_BYTES);
    if !output.is_empty() {
        detail.output.extend([output, "\n"]);
    }
}
