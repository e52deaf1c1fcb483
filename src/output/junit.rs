//! `junit-results.xml`: the whole run as one JUnit report, explanations included.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::xml::{DECLARATION, attribute, text};
use crate::model::{Outcome, Summary};
use crate::stored::names::JUNIT_SIGNATURE as SIGNATURE;
use crate::view::{Test, View};

const UNGROUPED: &str = "semantic-tests";

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let verdict = &view.verdict;
    let timestamp = view.about.timestamp();
    let tests: Vec<_> = view.tests().collect();
    let mut groups = BTreeMap::<&str, Vec<&[Test]>>::new();
    if !verdict.errors.is_empty() {
        groups.insert(UNGROUPED, Vec::new());
    }
    for neighbours in tests.chunk_by(|a, b| std::ptr::eq(a.source, b.source)) {
        groups
            .entry(view.about.group(neighbours[0].source).unwrap_or(UNGROUPED))
            .or_default()
            .push(neighbours);
    }
    writeln!(
        out,
        "{DECLARATION}\n{SIGNATURE} {}>",
        counts(verdict.summary, &timestamp)
    )?;
    for (name, members) in groups {
        let errors = if name == UNGROUPED {
            verdict.errors.as_slice()
        } else {
            &[]
        };
        let mut summary = Summary::default().with_errors(errors.len());
        for test in members.iter().copied().flatten() {
            summary.add(test.case.outcome, false);
        }
        writeln!(
            out,
            r#"  <testsuite name="{}" {}>"#,
            attribute(name),
            counts(summary, &timestamp)
        )?;
        for error in errors {
            write!(
                out,
                r#"    <testcase name="{}" classname="{}""#,
                attribute(&error.id),
                attribute(&error.source)
            )?;
            write_child(
                out,
                "error",
                &error.short_message(),
                &error.with_last_words(),
            )?;
        }
        for neighbours in members {
            write_cases(out, neighbours)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn counts(summary: Summary, timestamp: &str) -> String {
    format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}" timestamp="{timestamp}""#,
        summary.total,
        summary.failed,
        summary.errored,
        summary.skipped + summary.invalid
    )
}

/// `tests` share their source.
fn write_cases(out: &mut impl Write, tests: &[Test]) -> io::Result<()> {
    let Test { placed, source, .. } = tests[0];
    let is_file = placed.file().is_some() || source != placed.source;
    let source = attribute(source);
    let origin = if is_file {
        format!(r#"classname="{source}" file="{source}""#)
    } else {
        format!(r#"classname="{source}""#)
    };
    let mut id = String::new();
    for Test {
        placed,
        case,
        failure,
        ..
    } in tests
    {
        placed.suite.write_id(case, &mut id);
        write!(out, r#"    <testcase name="{}" {origin}"#, attribute(&id))?;
        if let Some(millis) = case
            .seconds
            .map(|seconds| (f64::from(seconds) * 1000.0).round() as u64)
        {
            write!(out, r#" time="{}.{:03}""#, millis / 1000, millis % 1000)?;
        }
        match (case.outcome, failure) {
            (_, Some(failure)) => write_child(
                out,
                "failure",
                &failure.explanation.message,
                &failure.explanation.labelled(),
            )?,
            (Outcome::Error, _) => write_child(out, "error", case.message(), case.message())?,
            (Outcome::Pass, _) => writeln!(out, " />")?,
            _ => writeln!(out, ">\n      <skipped />\n    </testcase>")?,
        }
    }
    Ok(())
}

/// GitLab shows only the text, so that is never left to the attribute.
fn write_child(out: &mut impl Write, name: &str, message: &str, body: &str) -> io::Result<()> {
    writeln!(
        out,
        ">\n      <{name} message=\"{}\">{}</{name}>\n    </testcase>",
        attribute(message),
        text(body)
    )
}
