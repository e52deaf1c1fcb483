//! One place that a stack trace names, and the ways of writing it that languages share.

use std::borrow::Cow;

use crate::paths;
use crate::text::cut;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame<'a> {
    pub path: Cow<'a, str>,
    pub line: Option<u32>,
}

impl<'a> Frame<'a> {
    pub fn new(path: impl Into<Cow<'a, str>>, line: u32) -> Self {
        Self {
            path: path.into(),
            line: Some(line),
        }
    }
}

/// `path:line` or `path:line:column`.
pub fn place(token: &str) -> Option<Frame<'_>> {
    let (rest, last) = token.rsplit_once(':')?;
    let last = last.parse().ok()?;
    let with_column = rest
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = with_column.unwrap_or((rest, last));
    let path = path.split('?').next()?;
    // Bundlers and browsers put a scheme and a host before the path.
    let path = match cut(path, "://") {
        Some((scheme, rest)) if scheme != "file" => rest.split_once('/')?.1,
        _ => path,
    };
    let extension = paths::extension(path);
    let is_file = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_file.then(|| Frame {
        path: path.into(),
        line: (line > 0).then_some(line),
    })
}

/// A place with nothing around it. A sentence can end like one, so only an absolute path may hold spaces.
pub fn bare(token: &str) -> Option<Frame<'_>> {
    place(token).filter(|frame| {
        !frame.path.contains(' ') || paths::is_absolute(&paths::normalise(&frame.path))
    })
}

/// `total (src/cart.js:9:27)`, `total src/cart.ts:9:27`, or the place alone.
pub fn call(call: &str) -> Option<Frame<'_>> {
    let call = call.trim_end_matches([' ', '{']);
    let token = match call.strip_suffix(')').and_then(|call| cut(call, " (")) {
        Some((_, inside)) => inside,
        None => call
            .split_once(' ')
            .filter(|(function, _)| !function.contains(['/', '\\']))
            .map_or(call, |(_, rest)| rest),
    };
    place(token)
}

/// What follows the number in `#4  main (a.dart:12:3)`.
pub fn numbered(line: &str) -> Option<&str> {
    let (number, rest) = line.strip_prefix('#')?.split_once(' ')?;
    number.parse::<u32>().is_ok().then(|| rest.trim())
}

pub fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
