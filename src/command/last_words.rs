//! Chooses the few lines of a failed command's output that tell why.
//!
//! The very last lines are often not those: a compiler's first error is the cause of the rest, and
//! npm, Maven and Gradle end with advice that is always the same. So what is always the same is
//! dropped, and then the first line that reads as an error is shown, with the end:
//!
//! ```text
//! error[E0425]: cannot find value `totl` in this scope
//!  --> src/lib.rs:2:5
//! …
//! error: could not compile `shop` (lib) due to 14 previous errors
//! ```

use crate::text;

const MAX_LINES: usize = 15;
/// Of those, how many are the output's last when an error stands far above them.
const END_LINES: usize = 4;
/// Node and Python print the source of an error above its message.
const LINES_ABOVE_ERROR: usize = 3;
/// An error further up than this was more likely logged by a test that went on.
const SEARCHED_LINES: usize = 400;
const MAX_LINE_BYTES: usize = 240;

/// How the lines start that a tool prints whatever went wrong.
const BOILERPLATE: &[&str] = &[
    "npm notice",
    "npm error A complete log",
    "npm error command",
    "npm error Lifecycle script",
    "npm error location",
    "npm error path",
    "npm error workspace",
    "info Visit https://yarnpkg.com",
    "Node.js v",
    "Compiling ",
    "Downloaded ",
    "Downloading ",
    "[INFO] ---",
    "[INFO] Finished at",
    "[INFO] Total time",
    "[ERROR] -> [Help",
    "[ERROR] [Help",
    "[ERROR] For more information",
    "[ERROR] Re-run Maven",
    "[ERROR] To see the full stack trace",
    "* Try:",
    "> Get more help",
    "> Run with --",
    "For more information about",
];

const FRAME_STARTS: &[&str] = &["at ", "❯ ", "File \""];
const FOREIGN_PLACES: &[&str] = &["node:", "node_modules", "site-packages", "<frozen "];

const ERROR_STARTS: &[&str] = &[
    "E   ", "ERROR", "FATAL", "[ERROR]", "e: ", "error", "fatal", "panic:", "● ",
];
const ERROR_MARKS: &[&str] = &[
    "Error:",
    "Error [",
    "Exception:",
    ": error",
    ": fatal error",
    " - error ",
];

/// For a command that ended by itself.
pub fn of_failure(output: &str) -> String {
    let lines = telling_lines(output);
    let searched = last(&lines, SEARCHED_LINES);
    let Some(error) = searched.iter().position(|line| is_error(line)) else {
        return joined(last(&lines, MAX_LINES));
    };
    let from_error = &searched[error.saturating_sub(LINES_ABOVE_ERROR)..];
    if from_error.len() <= MAX_LINES {
        return joined(from_error);
    }
    let first = &from_error[..MAX_LINES - END_LINES - 1];
    joined(&[first, &["…"], last(from_error, END_LINES)].concat())
}

/// For one that was stopped, the end shows what it was doing. An earlier error is not the reason.
pub fn of_stop(output: &str) -> String {
    joined(last(&telling_lines(output), MAX_LINES))
}

fn telling_lines(output: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut all = output.lines().map(str::trim_end).peekable();
    while let Some(line) = all.next() {
        if is_foreign_frame(line.trim_start()) {
            // Python quotes a frame's source below it.
            let is_source = |next: &&str| text::indent_of(next) > text::indent_of(line);
            while all.next_if(is_source).is_some() {}
        } else if !is_boilerplate(line.trim_start()) {
            lines.push(line);
        }
    }
    lines.dedup();
    lines
}

fn is_boilerplate(line: &str) -> bool {
    matches!(line, "" | "[INFO]" | "[ERROR]")
        || BOILERPLATE.iter().any(|start| line.starts_with(start))
}

fn is_foreign_frame(line: &str) -> bool {
    FRAME_STARTS.iter().any(|start| line.starts_with(start))
        && FOREIGN_PLACES.iter().any(|place| line.contains(place))
}

fn is_error(line: &str) -> bool {
    let line = line.trim_start();
    ERROR_STARTS.iter().any(|start| line.starts_with(start))
        || ERROR_MARKS.iter().any(|mark| line.contains(mark))
        || is_go_error(line)
}

/// Go's compiler says only `cart.go:12:5: undefined: totl`. A test's log has no column.
fn is_go_error(line: &str) -> bool {
    let Some((_, place)) = line.split_once(".go:") else {
        return false;
    };
    let mut numbers = place.splitn(3, ':').map(str::parse::<u32>);
    matches!((numbers.next(), numbers.next()), (Some(Ok(_)), Some(Ok(_))))
}

fn last<'a>(lines: &'a [&'a str], count: usize) -> &'a [&'a str] {
    &lines[lines.len().saturating_sub(count)..]
}

fn joined(lines: &[&str]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| shortened(line)).collect();
    lines.join("\n")
}

/// Cut between words.
pub fn shortened(line: &str) -> String {
    if line.len() <= MAX_LINE_BYTES {
        return line.into();
    }
    let in_word = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    format!(
        "{}…",
        text::head(line, MAX_LINE_BYTES).trim_end_matches(in_word)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(word: &str, count: usize) -> String {
        (1..=count).map(|n| format!("{word} {n}\n")).collect()
    }

    #[test]
    fn the_first_error_is_shown_with_the_end() {
        for error in [
            "error[E0425]: cannot find value `totl` in this scope",
            "./cart.go:12:5: undefined: totl",
            "src/cart.ts(3,1): error TS2304: Cannot find name 'totl'.",
            "SyntaxError: Unexpected token '}'",
            "E   ModuleNotFoundError: No module named 'shop'",
        ] {
            let output = format!(
                "{}{error}\n{}",
                numbered("before", 30),
                numbered("after", 30)
            );
            let words = of_failure(&output);
            assert!(
                words.contains(error) && words.contains("…\nafter 27"),
                "{words}"
            );
            assert_eq!(words.lines().count(), MAX_LINES);
        }
    }

    #[test]
    fn what_is_always_printed_is_dropped() {
        let output = "Error: no database\n    at start (/shop/db.js:3:9)\n    at node:internal/main:28:49\n\nNode.js v20.20.2\nnpm error command failed\n";
        assert_eq!(
            of_failure(output),
            "Error: no database\n    at start (/shop/db.js:3:9)"
        );
    }

    #[test]
    fn a_python_crash_shows_the_projects_own_frame() {
        let own = "Fatal Python error: Aborted\n  File \"tests/test_b.py\", line 6 in test_risky";
        let foreign =
            "  File \"/venv/site-packages/pluggy/_hooks.py\", line 9, in call\n    go()\n";
        assert_eq!(of_stop(&format!("{own}\n{}", foreign.repeat(30))), own);
    }

    #[test]
    fn with_no_error_or_after_a_stop_the_end_is_shown() {
        let log = format!("cart_test.go:12: logged\n{}", numbered("line", 30));
        assert!(of_failure(&log).starts_with("line 16\n"));
        assert!(of_stop(&format!("error: logged\n{log}")).starts_with("line 16\n"));
    }
}
