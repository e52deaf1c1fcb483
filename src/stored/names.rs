//! The outputs' file names, and how to know one of them again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const MARKDOWN: &str = "latest.md";
pub const RESULTS: &str = "ci-results.json";
pub const EVIDENCE: &str = "evidence.json";
pub const JUNIT: &str = "junit-results.xml";
pub const COBERTURA: &str = "cobertura.xml";
pub const HTML: &str = "report.html";
pub const DEBUG: &str = "debug";

// How the second line of each optional file starts.
pub const JUNIT_SIGNATURE: &str = r#"<testsuites name="debrief""#;
pub const COBERTURA_SIGNATURE: &str = r#"<coverage version="debrief""#;
const HTML_SIGNATURE: &str = r#"<html data-generator="debrief""#;
const DEBUG_SIGNATURE: &str = r#"  "generator": "debrief""#;

const SIGNED_WITHIN_BYTES: u64 = 128;

/// Whether a regular file is one of debrief's optional outputs.
pub fn is_own_output(path: &Path) -> bool {
    let mut head = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(SIGNED_WITHIN_BYTES).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    let second_line = head.lines().nth(1).unwrap_or_default();
    read.is_ok()
        && [
            JUNIT_SIGNATURE,
            COBERTURA_SIGNATURE,
            HTML_SIGNATURE,
            DEBUG_SIGNATURE,
        ]
        .iter()
        .any(|signature| second_line.starts_with(signature))
}
