//! Expectation, Observed and Resolution, for each runner's way of putting things.
//!
//! `tests/fixtures/messages.txt` has one failure per block. Its first line is `=== FILE | EXPECTATION | OBSERVED`,
//! where FILE tells the language, and an optional `source:` line gives the failing statement.

use quick_xml::escape::escape;

use crate::support::reports::{fail, junit};
use crate::support::{Workspace, project_file, read};

#[test]
fn the_two_sides_are_never_swapped_or_invented() {
    let (messages, workspace) = (
        project_file("tests/fixtures/messages.txt"),
        Workspace::new(),
    );
    let blocks = messages
        .split("\n=== .")
        .skip(1)
        .map(|block| block.split_once('\n').unwrap());
    let (wanted, cases): (Vec<_>, Vec<_>) = blocks
        .enumerate()
        .map(|(nth, (heading, text))| {
            let (extension, sides) = heading.split_once(" | ").unwrap();
            let (source, text) = text.strip_prefix("source: ").map_or(("", text), |rest| rest.split_once('\n').unwrap());
            workspace.file(&format!("t{nth}.{extension}"), format!("{source}\n"));
            let text = text.replace("FILE", &format!("t{nth}.{extension}"));
            (sides, format!(r#"<testcase name="{nth}" file="t{nth}.{extension}" line="1"><failure>{}</failure></testcase>"#, escape(text)))
        })
        .unzip();
    let run = workspace.file("junit.xml", junit(&cases)).run(&[]);
    let failures = run.evidence["failures"].as_array().unwrap();
    assert_eq!(failures.len(), wanted.len());
    let found = failures.iter().map(|failure| {
        let [expected, observed] =
            ["expectation", "observed"].map(|field| failure[field].as_str().unwrap());
        format!(
            "{} | {observed}",
            if expected.starts_with("The ") {
                "-"
            } else {
                expected
            }
        )
    });
    let wrong: Vec<_> = wanted
        .iter()
        .zip(found)
        .zip(&cases)
        .filter(|((wanted, found), _)| *wanted != found)
        .collect();
    assert!(wrong.is_empty() && wanted.len() > 50, "{wrong:#?}");
}

#[test]
fn multi_line_values_show_as_a_diff_with_one_meaning_of_minus() {
    let jest = "Error: expect(received).toEqual(expected)\n\n- Expected  - 1\n+ Received  + 1\n\n  {\n-   a: 2,\n+   a: 1,\n  }";
    let mocha = "AssertionError: expected { a: 1 } to deeply equal { a: 2 }\n\n  + expected - actual\n\n   {\n  -  a: 1,\n  +  a: 2,\n   }";
    for text in [jest, mocha] {
        read("a.xml", junit(&[fail("a", text)]))
            .shows("```diff\n- expected\n+ observed\n\n  {\n-   a: 2,\n+   a: 1,\n  }\n```");
    }
}

#[test]
fn long_values_show_where_they_differ() {
    let value = |last| format!("'{}{last}'", "x".repeat(2_000));
    let run = read(
        "a.xml",
        junit(&[fail(
            "a",
            &format!("expected {} to equal {}", value("found"), value("wanted")),
        )]),
    );
    assert!(
        run.failure("expectation").ends_with("xwanted'") && run.failure("observed").len() < 100
    );
}

#[test]
fn the_resolution_fits_the_kind_of_failure() {
    let advice = [
        ("expected 41 to equal 42", "The value is 1 too low."),
        (
            "expected 0.30000000000000004 to equal 0.3",
            "floating-point rounding",
        ),
        ("expected 'a ' to equal 'a'", "only in white space"),
        ("expected '3' to equal 3", "only in type"),
        (
            "expected [ 2, 1 ] to deeply equal [ 1, 2 ]",
            "another order",
        ),
        ("expected 'a timeout' to equal 'no timeout'", "Fix the code"),
        (
            "expected [Function] to throw an error",
            "guard that should reject",
        ),
        ("Error: Snapshot `a 1` mismatched", "snapshot"),
        ("Error: Test timed out in 50ms.", "what it waits for"),
        (
            "ModuleNotFoundError: No module named 'yaml'",
            "\"yaml\" could not be loaded",
        ),
        (
            "dial tcp 127.0.0.1:6379: connect: connection refused",
            "Nothing answered at 127.0.0.1:6379.",
        ),
        ("Segmentation fault", "The process died"),
        ("java.lang.NullPointerException", "is missing"),
        ("", "no message and no output"),
    ];
    for (text, words) in advice {
        let run = read("a.xml", junit(&[fail("a", text)]));
        assert!(
            run.failure("resolution").contains(words),
            "{text}: {}",
            run.failure("resolution")
        );
    }
    let setup = r#"<testcase name="a"><error message='failed on setup with "KeyError: 1"'>E   KeyError: 1</error></testcase>"#;
    assert!(
        read("a.xml", junit(&[setup.into()]))
            .failure("resolution")
            .starts_with("A fixture or hook failed")
    );
}

#[test]
fn fields_that_the_report_states_are_kept() {
    let run = read(
        "a.xml",
        junit(&[fail(
            "a",
            "Expectation: a receipt\nObserved: none\nLocation: gone.js:3\nResolution: Print it.",
        )]),
    );
    assert_eq!(
        ["expectation", "observed", "location", "resolution"].map(|field| run.failure(field)),
        ["a receipt", "none", "gone.js:3", "Print it."]
    );
}

#[test]
fn wide_white_space_costs_no_verdict() {
    for space in ["\u{3000}", "\u{A0}", "\u{2003}"] {
        for text in [
            "a.go:1: x",
            "- Expected\n+ Received\n\n- a\n+ b",
            "E   assert 1 == 2",
            "at a.js:1:1",
        ] {
            let text = text.replace('\n', &format!("\n{space}"));
            let run = read(
                "a.xml",
                junit(&[fail("a", &format!("{space}{space}{space}{text}"))]),
            );
            assert!(!run.is("fail").failure("observed").is_empty());
            assert_eq!(run.stderr, "");
        }
    }
}
