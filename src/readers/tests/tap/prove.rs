//! What Perl's `prove -v` prints around the TAP of each script.
//!
//! ```text
//! t/cart.t ..
//! 1..1
//! ok 1 - adds
//! ok
//! t/tax.t ...
//! Dubious, test returned 2 (wstat 512, 0x200)
//! Result: FAIL
//! ```
//!
//! Only these lines tell of a script that died before its plan, or after its last point.

use super::stream::Stream;
use crate::paths;
use crate::readers::reject::Result;
use crate::readers::tests::outline::{Header, Item, Outline};

const SCRIPT_EXTENSIONS: &[&str] = &["t", "pl", "sh", "bats", "sql", "pg"];

pub enum Line {
    Script {
        path: Box<str>,
        is_skipped: bool,
    },
    /// The script's exit code was not 0.
    Dubious(Box<str>),
    Result {
        passed: bool,
    },
}

impl Line {
    pub fn parse(line: &str) -> Option<Self> {
        if line.starts_with("Dubious, test returned ") {
            return Some(Self::Dubious(line.into()));
        }
        if let Some(result @ ("PASS" | "FAIL" | "NOTESTS")) = line.strip_prefix("Result: ") {
            let passed = result != "FAIL";
            return Some(Self::Result { passed });
        }
        let (path, rest) = line.split_once(" ..")?;
        // With `--timer`, the time of day comes first.
        let path = path.split_once("] ").map_or(path, |(_, path)| path);
        let rest = rest.trim_start_matches(['.', ' ']);
        SCRIPT_EXTENSIONS
            .contains(&paths::extension(path))
            .then(|| Self::Script {
                path: path.into(),
                is_skipped: rest.starts_with("skipped"),
            })
    }
}

#[derive(Default)]
pub struct Harness {
    is_in_script: bool,
    has_result: bool,
    has_failed: bool,
}

impl Harness {
    /// Gives the items that the line stands for. A script's line comes with a new `stream`.
    pub fn hear(&mut self, line: Line, stream: &mut Stream) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        match line {
            Line::Script { path, is_skipped } => {
                if std::mem::replace(&mut self.is_in_script, true) {
                    items.push(Item::Close);
                }
                self.has_result = false;
                // With no name, so that it is not part of the tests' ids.
                items.open_with(Header {
                    file: path.to_string(),
                    ..Header::default()
                });
                stream.script = Some(path);
                if is_skipped {
                    stream.plan(0, 0)?;
                }
            }
            Line::Dubious(words) => stream.dubious(&words),
            Line::Result { passed } => {
                self.has_result = true;
                self.has_failed |= !passed;
            }
        }
        Ok(items)
    }

    pub fn finish(self) -> Vec<Item> {
        let mut items = vec![Item::Close];
        items.declare(self.has_failed.into());
        if !self.has_result {
            items.push(Item::Crash("it stops before prove's `Result` line.".into()));
        }
        items
    }
}
