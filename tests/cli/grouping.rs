//! Failures with one cause read once.

use crate::support::Workspace;
use crate::support::reports::{fail, junit};

fn headings(stdout: &str) -> Vec<&str> {
    stdout
        .lines()
        .filter(|line| line.starts_with("FAIL"))
        .collect()
}

#[test]
fn one_refused_connection_is_one_cause() {
    let refused = |nth| {
        fail(
            &format!("t{nth}"),
            &format!(
                "Error: GET /{nth} failed: connect ECONNREFUSED 127.0.0.1:5432\n    at f (a.js:{}:1)",
                nth % 9 + 1
            ),
        )
    };
    let cases: Vec<_> = (0..400)
        .map(refused)
        .chain([fail("other", "TypeError: x")])
        .collect();
    let run = Workspace::with(&[("junit.xml", &junit(&cases))])
        .sources(&["a.js"])
        .run(&[]);
    assert_eq!(
        headings(&run.stdout),
        [
            "FAIL Cart › t0 (400 tests fail this way)",
            "FAIL Cart › other"
        ]
    );
    assert_eq!(
        (
            run.markdown.matches("**Same cause as:** Cart › t0").count(),
            run.evidence["failures"].as_array().unwrap().len()
        ),
        (399, 401)
    );
}

#[test]
fn failures_that_merely_sound_alike_stay_apart() {
    let cases = [
        fail("a", "expected 1 to equal 2"),
        fail("b", "expected 1 to equal 2"),
        fail("c", "failed"),
        fail("d", "failed"),
    ];
    assert_eq!(
        headings(
            &Workspace::with(&[("junit.xml", &junit(&cases))])
                .run(&[])
                .stdout
        )
        .len(),
        4
    );
}

#[test]
fn one_test_on_three_legs_reads_once() {
    let workspace = Workspace::new();
    for leg in ["linux", "macos", "windows"] {
        workspace.file(
            &format!("legs/{leg}/out/junit.xml"),
            junit(&[fail("a", &format!("Error: on {leg}"))]),
        );
    }
    let run = workspace.run(&[]);
    assert_eq!(
        (headings(&run.stdout), run.counts()),
        (vec!["FAIL Cart › a (on linux, macos, windows)"], [0, 3, 0])
    );
}

#[test]
fn a_go_parent_does_not_repeat_its_subtest() {
    let case = |name, log| {
        format!(
            "<testcase classname=\"shop\" name=\"{name}\"><failure message=\"Failed\">=== RUN   {name}\n{log}--- FAIL: {name}</failure></testcase>"
        )
    };
    let cases = [
        case("TestA", ""),
        case("TestA/b", ""),
        case("TestA/b/c", "    a_test.go:3: got 1, want 2\n"),
    ];
    let run = Workspace::with(&[("junit.xml", &junit(&cases))]).run(&[]);
    assert_eq!(headings(&run.stdout), ["FAIL shop › TestA/b/c"]);
}

#[test]
fn output_stands_in_where_the_failure_says_nothing() {
    let bazel = "<testsuite><testcase name=\"//cart:test\"><error message=\"exited with error code 1\"/></testcase><system-out>starting\nledger is locked</system-out></testsuite>";
    let run = Workspace::with(&[("test.xml", bazel)]).run(&[]);
    assert!(
        run.shows("```text\nstarting\nledger is locked\n```")
            .stdout
            .contains("│ ledger is locked")
    );
    assert!(run.failure("observed").contains("ledger is locked"));
}
