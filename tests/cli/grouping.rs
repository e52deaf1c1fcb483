//! Failures with one cause read once.

mod suspects;

use crate::support::reports::{fail, junit, pass};
use crate::support::{Run, Workspace};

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

/// Each failure is a test's name and its traceback.
fn run(failures: &[(&str, String)]) -> Run {
    let cases: Vec<_> = failures
        .iter()
        .map(|(name, text)| fail(name, text))
        .collect();
    let tests = "def check(total):\n    assert total == 1\n\ndef test_a(row):\n    assert total(row) == 1\n    check(2)\n\ndef test_b():\n    check(3)\n";
    let product = "def total(row):\n    return RATES[row]\n\ndef refuse(reason):\n    raise Refused(reason)\n\ndef pay():\n    refuse('a')\n    refuse('b')\n";
    let files = [
        ("junit.xml", &*junit(&cases)),
        ("tests/test_a.py", tests),
        ("cart.py", product),
    ];
    Workspace::with(&files)
        .track(&["cart.py", "tests/test_a.py"])
        .run(&[])
}

fn entries(failures: &[(&str, String)]) -> usize {
    headings(&run(failures).stdout).len()
}

fn traceback(frames: &[&str], error: &str) -> String {
    let frames: String = frames
        .iter()
        .map(|frame| format!("{frame}: in f\n"))
        .collect();
    format!("{frames}E   {error}")
}

#[test]
fn one_exception_at_one_place_is_one_cause_whatever_its_values() {
    let first = (
        "test_a",
        traceback(&["tests/test_a.py:5", "cart.py:2"], "KeyError: 'CH'"),
    );
    let with = |frame, error| {
        entries(&[
            first.clone(),
            ("test_b", traceback(&["tests/test_a.py:9", frame], error)),
        ])
    };
    assert_eq!(with("cart.py:2", "KeyError: 'DE'"), 1);
    assert_eq!(with("cart.py:2", "TypeError: unhashable"), 2);
    assert_eq!(with("cart.py:8", "KeyError: 'CH'"), 2);
}

#[test]
fn the_rows_of_one_assertion_are_one_cause() {
    let row = |name, total| {
        (
            name,
            traceback(&["tests/test_a.py:5"], &format!("assert {total} == 1")),
        )
    };
    let run = run(&[row("test_a[x]", 2), row("test_a[y]", 3)]);
    assert_eq!(
        headings(&run.stdout),
        ["FAIL Cart › test_a[x] (2 tests fail this way)"]
    );
    assert!(
        run.stdout
            .contains("Cart › test_a[y]: expected 1, observed 3")
    );
    run.shows("**Observed:** `3`  \n**Location:** `tests/test_a.py:5`  \n**Same cause as:**");
}

#[test]
fn a_shared_helper_joins_no_two_bugs() {
    let through = |frames: &[&str]| traceback(frames, "assert 2 == 1");
    let whole_stacks = [
        (
            "test_a",
            through(&["tests/test_a.py:6", "tests/test_a.py:2"]),
        ),
        (
            "test_b",
            through(&["tests/test_a.py:9", "tests/test_a.py:2"]),
        ),
    ];
    assert_eq!(entries(&whole_stacks), 2);
    let helper_only = ["test_a", "test_b"].map(|name| (name, through(&["tests/test_a.py:2"])));
    assert_eq!(entries(&helper_only), 2);
    let refusals = [("test_a", "cart.py:8"), ("test_b", "cart.py:9")]
        .map(|(name, caller)| (name, traceback(&[caller, "cart.py:5"], "Refused: no")));
    assert_eq!(entries(&refusals), 2);
}

#[test]
fn failures_with_one_difference_share_an_entry_and_stay_two_causes() {
    let differs = |line: u32, observed: &str, expected: &str| {
        let frame = format!("tests/test_a.py:{line}");
        traceback(&[&frame], &format!("assert {observed} == {expected}"))
    };
    let run = run(&[
        ("test_a", differs(5, "{'n': 5, 'note': ''}", "{'n': 5}")),
        ("test_c", differs(6, "'open'", "'paid'")),
        ("test_b", differs(9, "{'note': '', 'm': 1}", "{'m': 1}")),
    ]);
    assert_eq!(
        headings(&run.stdout),
        [
            "FAIL Cart › test_a (2 failures differ in this way)",
            "FAIL Cart › test_c"
        ]
    );
    let also = "Cart › test_b: expected {'m': 1}, observed {'note': '', 'm': 1}";
    assert!(run.stdout.contains(also), "{}", run.stdout);
    run.shows("tests/test_a.py:5").shows("tests/test_a.py:9");
}

#[test]
fn one_error_in_several_tests_shares_an_entry_unless_the_product_throws_it() {
    let error = "AttributeError: 'NoneType' object has no attribute 'named'";
    let at = |first, second| {
        run(&[
            ("test_a", traceback(&[first], error)),
            ("test_b", traceback(&[second], error)),
        ])
    };
    assert_eq!(
        headings(&at("tests/test_a.py:5", "tests/test_a.py:9").stdout),
        ["FAIL Cart › test_a (2 failures have this error)"]
    );
    assert_eq!(headings(&at("cart.py:2", "cart.py:8").stdout).len(), 2);
}

#[test]
fn a_new_failure_never_stands_behind_an_old_one_that_looks_like_it() {
    let unpaid = |name| fail(name, "expected 'open' to equal 'paid'");
    let workspace = Workspace::with(&[("junit.xml", &junit(&[unpaid("a"), pass("b")]))]);
    workspace.run(&["--output", "base"]);
    workspace.file("junit.xml", junit(&[unpaid("a"), unpaid("b")]));
    assert_eq!(headings(&workspace.run(&[]).stdout).len(), 1);
    assert_eq!(
        headings(&workspace.run(&["--baseline", "base"]).stdout),
        ["FAIL Cart › b (new)", "FAIL Cart › a (already failing)"]
    );
}
