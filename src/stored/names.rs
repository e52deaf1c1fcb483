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
pub const OPTIONAL: &[&str] = &[JUNIT, COBERTURA, HTML];

// How the second line of each optional file starts.
pub const JUNIT_SIGNATURE: &str = r#"<testsuites name="debrief""#;
pub const COBERTURA_SIGNATURE: &str = r#"<coverage version="debrief""#;
const HTML_SIGNATURE: &str = r#"<html data-generator="debrief""#;
const DEBUG_SIGNATURE: &str = r#"  "generator": "debrief""#;

const MARKDOWN_SIGNATURE: &str = "\n**Run Timestamp:** ";

const SIGNED_WITHIN_BYTES: u64 = 512;

// A file's name until it is written whole, such as `.debrief-x7Kq2m`.
pub const TEMPORARY_PREFIX: &str = ".debrief-";
pub const TEMPORARY_RANDOM_BYTES: usize = 6;

pub fn is_temporary(name: &str) -> bool {
    name.strip_prefix(TEMPORARY_PREFIX).is_some_and(|random| {
        random.len() == TEMPORARY_RANDOM_BYTES
            && random.bytes().all(|it| it.is_ascii_alphanumeric())
    })
}

/// Whether a regular file is one of debrief's optional outputs.
pub fn is_own_output(path: &Path) -> bool {
    let head = head(path);
    let second_line = head.lines().nth(1).unwrap_or_default();
    [
        JUNIT_SIGNATURE,
        COBERTURA_SIGNATURE,
        HTML_SIGNATURE,
        DEBUG_SIGNATURE,
    ]
    .iter()
    .any(|signature| second_line.starts_with(signature))
}

/// Whether a regular file in an output folder was written by debrief, of this release or another.
pub fn is_own(path: &Path) -> bool {
    let starts_as = |path: &Path, start: &str, key: &str| {
        let json: String = head(path).split_whitespace().collect();
        json.starts_with(start) && json.contains(key)
    };
    let is_evidence = |path: &Path| starts_as(path, r#"{"version":"#, r#""reports":["#);
    let is_results = |path: &Path| starts_as(path, r#"{"status":""#, r#""summary":{"#);
    match path.file_name().and_then(|name| name.to_str()) {
        Some(RESULTS) => is_results(path),
        Some(EVIDENCE) => is_evidence(path),
        // A template can make it anything, so it is also known by the files that it comes with.
        Some(MARKDOWN) => {
            head(path).contains(MARKDOWN_SIGNATURE)
                || is_evidence(&path.with_file_name(EVIDENCE))
                || is_results(&path.with_file_name(RESULTS))
        }
        _ => is_own_output(path),
    }
}

/// Empty for anything but a regular file, since opening a pipe would wait for a writer.
fn head(path: &Path) -> String {
    let mut head = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let _ = file.take(SIGNED_WITHIN_BYTES).read_to_end(&mut head);
    }
    String::from_utf8_lossy(&head).into()
}
