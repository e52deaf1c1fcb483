//! The parts of a .NET failure's text: its stack, its inner exceptions, and its message.

use super::files::LAYOUT;
use crate::grammar::list::numbered_items;
use crate::grammar::{Frame, Unwrapped};
use crate::paths;
use crate::text::cut;

/// An inner exception follows `--->` in .NET's own words, `---->` in NUnit's and `----` in xUnit's.
pub fn root_cause(text: &str) -> Option<String> {
    text.lines().rev().find_map(|line| {
        let inner = match line.rsplit_once("---> ") {
            Some((_, inner)) => inner,
            None => line
                .strip_prefix("----")?
                .trim_start_matches('-')
                .strip_prefix(' ')?,
        };
        let name = inner.split([' ', ':']).next()?;
        name.ends_with("Exception").then(|| inner.into())
    })
}

pub fn is_stack(line: &str) -> bool {
    line.starts_with("--- End of ")
        || line.starts_with("----- Inner Stack Trace")
        || frame(line).is_some()
}

/// `at Shop.Cart.Total() in C:\shop\Cart.cs:line 15`; the words depend on the machine's language.
pub fn frame(line: &str) -> Option<Frame<'_>> {
    let (_, after_call) = cut(line, ") ")?;
    let (path, line) = after_call.split_once(' ')?.1.rsplit_once(':')?;
    let line = line.split_once(' ')?.1.trim_end_matches('.').parse().ok()?;
    let extension = paths::extension(path);
    (LAYOUT.extensions.contains(&extension) || extension == "feature")
        .then(|| Frame::new(path, line))
}

/// MSTest announces an exception before it quotes it.
pub fn unwrap(text: &str) -> Option<Unwrapped> {
    if let Some(failures) = text.strip_prefix("Multiple failures or warnings in test:") {
        return Unwrapped::of_several(numbered_items(failures));
    }
    let (announcement, _) = text.lines().next()?.split_once(" threw exception")?;
    let exception = &text[announcement.len() + " threw exception".len()..];
    let is_mstest = announcement.contains(" method ") && !exception.contains("was expected");
    is_mstest.then(|| Unwrapped::new(exception.trim_start_matches([':', '.', ' ', '\n'])))
}
