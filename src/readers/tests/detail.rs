//! What several formats say alike of a test.

use crate::model::Detail;
use crate::readers::reject::Result;
use crate::readers::xml::{Tag, Xml};

/// How much of a failing test's output to keep.
pub const OUTPUT_BYTES: usize = 4 << 10;

/// `Shop.CartTests.Adds` as `Adds`, for runners that repeat the class in the name.
pub fn without_class<'a>(name: &'a str, class: &str) -> &'a str {
    name.strip_prefix(class)
        .and_then(|rest| rest.strip_prefix('.'))
        .unwrap_or(name)
}

/// Reads an element that holds a message and a stack trace, as .NET's formats and TestNG have.
pub fn read_message_and_stack(xml: &mut Xml, element: &Tag, detail: &mut Detail) -> Result<()> {
    while let Some(tag) = xml.descendant(element)? {
        match tag.name {
            "message" | "Message" => detail.message = xml.text(&tag)?.trim().into(),
            "stack-trace" | "StackTrace" | "full-stacktrace" => detail.text = xml.text(&tag)?,
            _ => {}
        }
    }
    Ok(())
}

pub fn add_output(detail: &mut Detail, output: &str) {
    let output = crate::text::tail(output, OUTPUT_BYTES);
    if !output.is_empty() {
        detail.output.extend([output, "\n"]);
    }
}
