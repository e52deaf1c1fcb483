//! Small reports, built in a line.

use quick_xml::escape::escape;
use serde_json::{Value, json};

pub fn pass(name: &str) -> String {
    format!(r#"<testcase classname="Cart" name="{}"/>"#, escape(name))
}

pub fn skip(name: &str) -> String {
    format!(
        r#"<testcase classname="Cart" name="{}"><skipped message="later"/></testcase>"#,
        escape(name)
    )
}

pub fn fail(name: &str, text: &str) -> String {
    format!(
        r#"<testcase classname="Cart" name="{}"><failure>{}</failure></testcase>"#,
        escape(name),
        escape(text)
    )
}

pub fn junit(cases: &[String]) -> String {
    format!(
        "<testsuite name=\"shop\">\n{}\n</testsuite>\n",
        cases.join("\n")
    )
}

pub fn green() -> String {
    junit(&[pass("adds")])
}

pub fn red() -> String {
    junit(&[pass("adds"), fail("totals", "expected 41 to equal 42")])
}

/// One record; `hits` has a digit per line, and a space for a line that is not instrumented.
pub fn lcov(path: &str, hits: &str) -> String {
    let lines = (1..)
        .zip(hits.chars())
        .filter(|(_, hits)| *hits != ' ')
        .map(|(line, hits)| format!("DA:{line},{hits}\n"));
    format!("SF:{path}\n{}end_of_record\n", lines.collect::<String>())
}

/// A scan. Each package is `name@version`; each finding is its id, severity and package.
pub fn cyclonedx(packages: &[&str], findings: &[(&str, &str, &str)]) -> String {
    let components = packages.iter().map(|package| {
        let (name, version) = package.split_once('@').unwrap();
        json!({ "type": "library", "bom-ref": package, "name": name, "version": version, "purl": format!("pkg:npm/{package}"), "licenses": [{ "license": { "id": "MIT" } }] })
    });
    let findings = findings.iter().map(|(id, severity, package)| json!({ "id": id, "ratings": [{ "severity": severity }], "affects": [{ "ref": package }] }));
    bom(
        json!({ "metadata": { "tools": [{ "name": "grype" }] }, "components": components.collect::<Value>(), "vulnerabilities": findings.collect::<Value>() }),
    )
}

pub fn bom(mut parts: Value) -> String {
    (parts["bomFormat"], parts["specVersion"]) = ("CycloneDX".into(), "1.6".into());
    parts.to_string()
}

/// A hunk that adds `count` lines, the first of which is `start`.
pub fn hunk(start: u32, count: u32) -> String {
    format!(
        "@@ -{},0 +{start},{count} @@\n{}",
        start - 1,
        "+new\n".repeat(count as usize)
    )
}

pub fn diff(path: &str, start: u32, count: u32) -> String {
    format!(
        "diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{}",
        hunk(start, count)
    )
}

/// One report per format from `tests/fixtures/formats`: the format's name, the file's name and its text.
///
/// All of a kind describe the same run, so that one expectation serves them all.
pub fn samples() -> Vec<(String, String, String)> {
    let files = std::fs::read_dir(super::project_path("tests/fixtures/formats"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let text = |part: Option<&std::ffi::OsStr>| part.unwrap().to_str().unwrap().to_owned();
    let mut samples: Vec<_> = files
        .map(|path| {
            (
                text(path.file_stem()),
                text(path.file_name()),
                std::fs::read_to_string(&path).unwrap(),
            )
        })
        .collect();
    samples.sort();
    samples
}

pub fn sample(format: &str) -> String {
    samples()
        .into_iter()
        .find(|(name, ..)| name == format)
        .unwrap()
        .2
}
