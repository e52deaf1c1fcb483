//! The places that a stack trace names, in the syntax of each language.

use std::borrow::Cow;

use crate::paths;
use crate::text::cut;

#[derive(Debug, PartialEq)]
pub struct Frame<'a> {
    pub path: Cow<'a, str>,
    pub line: Option<u32>,
}

/// The frames of a failure, the deepest first.
pub fn of<'a>(text: &'a str, follows_causes: bool) -> Box<dyn Iterator<Item = Frame<'a>> + 'a> {
    if text.contains(".py") && text.lines().any(|line| python(line).is_some()) {
        return Box::new(text.lines().rev().filter_map(python));
    }
    if follows_causes && text.contains("\nCaused by: ") {
        return Box::new(
            text.rsplit("\nCaused by: ")
                .flat_map(str::lines)
                .filter_map(frame),
        );
    }
    Box::new(text.lines().filter_map(frame))
}

/// Places that are named in passing, which count only where no frame is in the repository.
pub fn mentioned(text: &str) -> impl Iterator<Item = Frame<'_>> {
    let is_call = |line: &&str| line.trim_start().starts_with("at ");
    let words = text
        .lines()
        .filter(move |line| !is_call(line))
        .flat_map(|line| line.split([' ', '\t', '(', ')', '[', ']', '"', '\'', ',']));
    let words = words.filter(|word| word.contains('.'));
    words.filter_map(|word| {
        // Mocha names the file of a test that timed out.
        let is_script = paths::is_absolute(&paths::normalise(word))
            && matches!(paths::extension(word), "js" | "mjs" | "cjs" | "ts");
        place(word.trim_end_matches(['.', ':'])).or_else(|| {
            is_script.then(|| Frame {
                path: word.into(),
                line: None,
            })
        })
    })
}

/// Whether a line belongs to the stack rather than to the message.
pub fn is_stack(line: &str) -> bool {
    let line = line.trim_start();
    let is_call = |call: &str| call.contains(['(', ':', '<']) && !call.starts_with("index ");
    line.strip_prefix("at ").is_some_and(is_call)
        || line.starts_with("❯ ")
        || [":in `", ":in '"]
            .iter()
            .any(|call| cut(line, call).is_some_and(|(place, _)| !place.contains(' ')))
        || (line.starts_with("... ") && (line.ends_with(" more") || line.ends_with(" omitted")))
        || matches!(line, "<asynchronous suspension>" | "Stack trace:")
        || (line.starts_with("package:") || line.starts_with("dart:"))
        || bare(line).is_some()
}

/// `File "a.py", line 3, in f`, and pytest's `a.py:3: in f`.
fn python(line: &str) -> Option<Frame<'_>> {
    if let Some(rest) = line
        .trim_start_matches(['E', ' ', '|'])
        .strip_prefix("File \"")
    {
        let (path, rest) = cut(rest, "\", line ")?;
        return Some(Frame {
            path: path.into(),
            line: Some(leading_number(rest)?),
        });
    }
    let end = line
        .find(".py:")
        .filter(|_| !line.starts_with([' ', '>']) && !line.starts_with("E "))?
        + ".py".len();
    Some(Frame {
        path: line[..end].into(),
        line: Some(leading_number(&line[end + 1..])?),
    })
}

fn frame(line: &str) -> Option<Frame<'_>> {
    let line = line.trim();
    if let Some(call) = line.strip_prefix("at ").or_else(|| line.strip_prefix("❯ ")) {
        return jvm(call)
            .or_else(|| dotnet(call))
            .or_else(|| perl(call))
            .or_else(|| javascript(call));
    }
    // Every syntax has a number, and most lines of a message have none.
    line.bytes().find(u8::is_ascii_digit)?;
    rust(line)
        .or_else(|| bare(line))
        .or_else(|| dotnet(line))
        .or_else(|| perl(cut(line, " at ")?.1))
}

/// `app//com.acme.Cart$Line.total(Cart.java:17)`
fn jvm(call: &str) -> Option<Frame<'_>> {
    let (method, rest) = call
        .split_once('(')
        .filter(|(method, _)| !method.ends_with(' '))?;
    let Frame { path: file, line } =
        place(rest.split(')').next()?).filter(|frame| !frame.path.contains('/'))?;
    let class = method.rsplit('/').next()?.rsplit_once('.')?.0;
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    Some(Frame {
        path: paths::join(&package.replace('.', "/"), &file).into(),
        line,
    })
}

/// `Shop.Cart.Total() in C:\shop\Cart.cs:line 15`; the words depend on the machine's language.
fn dotnet(call: &str) -> Option<Frame<'_>> {
    let (_, after_call) = cut(call, ") ")?;
    let (path, line) = after_call.split_once(' ')?.1.rsplit_once(':')?;
    let line = line.split_once(' ')?.1.trim_end_matches('.').parse().ok()?;
    matches!(paths::extension(path), "cs" | "fs" | "vb" | "feature").then(|| Frame {
        path: path.into(),
        line: Some(line),
    })
}

/// `t/cart.t line 5.`
fn perl(call: &str) -> Option<Frame<'_>> {
    let (path, line) = cut(call, " line ").filter(|(path, _)| !path.contains(' '))?;
    Some(Frame {
        path: path.into(),
        line: Some(leading_number(line)?),
    })
}

/// `total (src/cart.js:9:27)`, `src/cart.js:9:27`, and Vitest's `total src/cart.ts:9:27`.
fn javascript(call: &str) -> Option<Frame<'_>> {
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

/// `panicked at src/lib.rs:14:18:`, before Rust 1.73 with the message in between.
fn rust(line: &str) -> Option<Frame<'_>> {
    let (_, rest) = cut(line, "panicked at ")
        .or_else(|| cut(line, "as expected at "))
        .or_else(|| cut(line, "', "))?;
    place(rest.rsplit("', ").next()?.trim_end_matches(':'))
        .filter(|frame| frame.path.ends_with(".rs"))
}

/// A line that is little but a place: Ruby, PHP, Go, GoogleTest and Dart.
fn bare(line: &str) -> Option<Frame<'_>> {
    if let Some(numbered) = line
        .strip_prefix('#')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        // Dart's `#4  main (file:///a.dart:12:3)` and PHP's `#0 /a.php(12): f()`.
        let call = numbered.split_once(' ')?.1.trim();
        let php = || {
            cut(call, ".php(").and_then(|(stem, rest)| {
                Some(Frame {
                    path: call[..stem.len() + 4].into(),
                    line: Some(leading_number(rest)?),
                })
            })
        };
        return php().or_else(|| javascript(call));
    }
    if let Some((stem, rest)) = cut(line, ".dart ").filter(|(stem, _)| !stem.contains(' ')) {
        return Some(Frame {
            path: dart_path(&line[..stem.len() + 5]),
            line: Some(leading_number(rest)?),
        });
    }
    let line = line.trim_start_matches("# ").trim_start_matches("from ");
    let token = [":in ", " +0x", ": Failure"]
        .iter()
        .find_map(|after| Some(cut(line, after)?.0))
        .unwrap_or(line);
    place(token).filter(|frame| {
        !frame.path.contains(' ') || paths::is_absolute(&paths::normalise(&frame.path))
    })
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
    let path = match path
        .split_once(':')
        .and_then(|(scheme, rest)| Some((scheme, rest.strip_prefix("//")?)))
    {
        Some((scheme, rest)) if scheme != "file" => rest.split_once('/')?.1,
        _ => path,
    };
    let extension = paths::extension(path);
    let is_file = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_file.then(|| Frame {
        path: dart_path(path),
        line: Some(line).filter(|line| *line > 0),
    })
}

/// `package:shop/cart.dart` is `shop`'s `lib/cart.dart`.
fn dart_path(path: &str) -> Cow<'_, str> {
    match path
        .strip_prefix("package:")
        .and_then(|rest| rest.split_once('/'))
    {
        Some((_, inside)) => format!("lib/{inside}").into(),
        None => path.into(),
    }
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
