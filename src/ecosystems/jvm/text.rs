//! The parts of a JVM failure's text: its frames, its causes, and the failures that it bundles.

use crate::grammar::frame::place;
use crate::grammar::{Frame, Unwrapped};
use crate::paths;
use crate::text::find;

/// `at app//com.acme.Cart$Line.total(Cart.java:17)`
pub fn frame(line: &str) -> Option<Frame<'_>> {
    let (method, rest) = line.strip_prefix("at ")?.split_once('(')?;
    let Frame { path: file, line } = place(rest.split(')').next()?)?;
    if method.ends_with(' ') || file.contains('/') {
        return None;
    }
    let class = method.rsplit('/').next()?.rsplit_once('.')?.0;
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    Some(Frame {
        path: paths::join(&package.replace('.', "/"), &file).into(),
        line,
    })
}

/// `assertAll` lists its failures, each after a tab.
pub fn unwrap(text: &str) -> Option<Unwrapped> {
    let (heading, rest) = text.split_once("\n\t")?;
    if !heading.ends_with(" failures)") && !heading.ends_with("(1 failure)") {
        return None;
    }
    Unwrapped::of_several(
        rest.split("\n\t")
            .take_while(|failure| !failure.starts_with("at ")),
    )
}

/// Vitest and others write their chains in the same way.
pub fn root_cause(text: &str) -> Option<String> {
    const CAUSED_BY: &str = "\nCaused by: ";
    let (_, root) = text[find(text, CAUSED_BY)?..].rsplit_once(CAUSED_BY)?;
    Some(root.into())
}
