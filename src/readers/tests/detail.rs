//! What several formats say alike of a test.

use std::borrow::Borrow;

use memchr::memmem;

use crate::model::{Attached, Attachment, Detail, LaterFailure};
use crate::readers::excerpt;
use crate::readers::reject::Result;
use crate::readers::xml::{Tag, Xml};

/// Jenkins' convention, which many runners follow: `[[ATTACHMENT|path]]` in a test's output.
const ATTACHMENT_MARK: &str = "[[ATTACHMENT|";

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
            "stack-trace" | "StackTrace" | "full-stacktrace" => {
                detail.text = xml.text(&tag)?.into();
            }
            _ => {}
        }
    }
    Ok(())
}

/// The first failure that says anything leads, and the others follow it.
pub fn add_failure(detail: &mut Detail, failure: LaterFailure) {
    if detail.message.is_empty() && detail.text.is_empty() {
        detail.message = failure.message;
        detail.kind = failure.kind;
        detail.text = failure.text;
    } else if !failure.message.is_empty() || !failure.text.trim().is_empty() {
        detail.later.push(failure);
    }
}

/// Keeps the telling part of what a test printed, and the attachments that it announced there.
pub fn add_output(detail: &mut Detail, output: &str) {
    if memmem::find(output.as_bytes(), ATTACHMENT_MARK.as_bytes()).is_none() {
        return add_plain_output(detail, output);
    }
    for line in output.lines() {
        if let Some(path) = marked_path(line) {
            attach(detail, "", path);
        }
    }
    let kept = excerpt::output(output);
    let unmarked: Vec<_> = kept
        .lines()
        .filter(|line| marked_path(line).is_none())
        .collect();
    add_plain_output(detail, &unmarked.join("\n"));
}

/// For formats that give output as a list of lines.
pub fn add_output_lines(detail: &mut Detail, lines: &[impl Borrow<str>]) {
    add_output(detail, &lines.join("\n"));
}

fn add_plain_output(detail: &mut Detail, output: &str) {
    let kept = excerpt::output(output);
    if !kept.is_empty() {
        detail.output.extend([&kept, "\n"]);
    }
}

fn marked_path(line: &str) -> Option<&str> {
    let (_, marked) = line.split_once(ATTACHMENT_MARK)?;
    let (fields, _) = marked.rsplit_once("]]")?;
    // Some writers add a further field.
    fields.split('|').next()
}

/// `place` is a path, a URL or a `data:` URI.
pub fn attach(detail: &mut Detail, name: &str, place: &str) {
    let place = place.trim();
    let data = place.strip_prefix("data:");
    match data.and_then(|data| data.split_once(";base64,")) {
        Some((media_type, base64)) => embed(detail, name, media_type, base64),
        None if place.is_empty() || data.is_some() => {}
        None => detail.attachments.push(Attachment {
            name: name.into(),
            content: Attached::Path(place.into()),
        }),
    }
}

/// Keeps an image that the report itself holds. Other data has no way to be shown.
pub fn embed(detail: &mut Detail, name: &str, media_type: &str, base64: &str) {
    if media_type.starts_with("image/") && !base64.is_empty() {
        detail.attachments.push(Attachment {
            name: name.into(),
            content: Attached::Inline {
                media_type: media_type.into(),
                base64: base64.into(),
            },
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attachments_are_taken_out_of_output_however_early_they_come() {
        let noise = "noise\n".repeat(10_000);
        let output = format!("[[ATTACHMENT|a[1].png]]\n{noise}[[ATTACHMENT|b.zip|{{}}]]\ndone");
        let mut detail = Detail::default();
        add_output(&mut detail, &output);
        let places: Vec<_> = detail.attachments.into_iter().map(|a| a.content).collect();
        assert_eq!(
            places,
            ["a[1].png", "b.zip"].map(|path| Attached::Path(path.into()))
        );
        assert!(detail.output.ends_with("noise\ndone\n"));
    }

    #[test]
    fn a_data_uri_is_kept_only_if_it_is_an_image() {
        let mut detail = Detail::default();
        attach(&mut detail, "log", "data:text/plain;base64,YQ==");
        attach(&mut detail, "log", "data:,a");
        attach(&mut detail, "shot", "data:image/png;base64,YQ==");
        let image = Attached::Inline {
            media_type: "image/png".into(),
            base64: "YQ==".into(),
        };
        assert_eq!(detail.attachments.len(), 1);
        assert_eq!(detail.attachments[0].content, image);
    }
}
