//! The parts of a Go test's log: its entries, the one that failed it, and any panic.

use super::sides::sides_of;
use crate::grammar::frame::{bare, place};
use crate::grammar::{Frame, Unwrapped};
use crate::text::{cut, dedent, find, indent_of};

/// `/ci/cart.go:17 +0x1d`, in the stack of a panic.
pub fn frame(line: &str) -> Option<Frame<'_>> {
    bare(cut(line, " +0x")?.0)
}

/// A test that logs in a loop has thousands of entries, and the first ones tell enough.
const MAX_ENTRIES: usize = 200;

/// One call of `t.Error` or `t.Log`.
struct Entry<'a> {
    place: &'a str,
    message: String,
}

/// Where the place ends, in a line that opens with one: `    cart_test.go:9: got 1`.
fn opening(line: &str) -> Option<usize> {
    let indent = indent_of(line);
    let (stem, rest) = cut(&line[indent..], ".go:")?;
    let (digits, _) = rest.split_once(':')?;
    let is_place = !stem.contains(' ') && digits.parse::<u32>().is_ok();
    is_place.then(|| indent + stem.len() + ".go:".len() + digits.len())
}

fn entries(text: &str) -> Vec<Entry<'_>> {
    let lines: Vec<_> = text.lines().collect();
    let entries = lines.iter().enumerate().filter_map(|(at, line)| {
        if at > 0 && indent_of(line) == 0 {
            return None;
        }
        let end = opening(line)?;
        let more = lines[at + 1..].iter().take_while(|next| {
            indent_of(next) > indent_of(line) && opening(next).is_none_or(|_| indent_of(next) > 4)
        });
        let message = [line[end + 1..].trim(), &dedent(more.copied())].join("\n");
        Some(Entry {
            place: line[..end].trim_start(),
            message: message.trim().into(),
        })
    });
    entries.take(MAX_ENTRIES).collect()
}

fn compares(entry: &Entry) -> bool {
    entry.message.contains("Error Trace:") || sides_of(&entry.message).is_some()
}

/// Logs and errors look alike. The first that compares two things is an error; else the last is.
/// Gives the entries, and the index of that one.
fn failing_entry(text: &str) -> Option<(Vec<Entry<'_>>, usize)> {
    if find(text, ".go:").is_none() || panic(text).is_some() {
        return None;
    }
    let entries = entries(text);
    let at = entries
        .iter()
        .position(compares)
        .or(entries.len().checked_sub(1))?;
    Some((entries, at))
}

fn panic(text: &str) -> Option<&str> {
    let start = if text.starts_with("panic: ") {
        0
    } else {
        find(text, "\npanic: ")? + 1
    };
    if !text.contains("\ngoroutine ") {
        return None;
    }
    text[start..].split("\n\n").next()
}

/// The value of one of testify's labels.
fn testify_field(message: &str, label: &str) -> Option<String> {
    let mut lines = message.lines().skip_while(|line| !line.starts_with(label));
    let first = lines.next()?[label.len()..].trim();
    let more = lines
        .take_while(|line| line.starts_with(' '))
        .map(|line| line.split_once('\t').map_or("", |(_, text)| text));
    Some(
        [first]
            .into_iter()
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

pub fn trace(text: &str) -> Vec<Frame<'_>> {
    let Some((entries, at)) = failing_entry(text) else {
        return Vec::new();
    };
    let entry = &entries[at];
    // Without `t.Helper`, the entry's own place is a helper's, and so is the trace's first.
    let mut places = Vec::new();
    if entry.message.contains("Error Trace:") {
        let traced = text
            .lines()
            .find_map(|line| line.trim_start().strip_prefix("Error Trace:"));
        places.extend(traced.map(str::trim));
    }
    places.push(entry.place);
    places.into_iter().filter_map(place).collect()
}

pub fn unwrap(text: &str) -> Option<Unwrapped> {
    if let Some(panic) = panic(text) {
        return Some(Unwrapped {
            exception: Some("panic"),
            ..Unwrapped::new(panic.lines().next()?.split(" [recovered").next()?)
        });
    }
    if let Some((entries, at)) = failing_entry(text) {
        let words = |entry: &Entry| {
            testify_field(&entry.message, "Error:").unwrap_or_else(|| entry.message.clone())
        };
        let just_before = entries[..at].last().map(words);
        let own_words = testify_field(&entries[at].message, "Messages:");
        return Some(Unwrapped {
            notes: own_words.into_iter().chain(just_before).collect(),
            later: entries[at + 1..].iter().map(words).collect(),
            ..Unwrapped::new(words(&entries[at]))
        });
    }
    let is_framing = |line: &&str| {
        line.trim_start().starts_with("=== ") || line.trim_start().starts_with("--- FAIL")
    };
    text.lines().next().filter(is_framing)?;
    let lines: Vec<_> = text.lines().filter(|line| !is_framing(line)).collect();
    Some(Unwrapped::new(lines.join("\n")))
}
