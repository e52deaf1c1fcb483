//! Expectation, Observed and Resolution, for each runner's way of putting things.
//!
//! `tests/fixtures/messages.txt` has one failure per block. Its first line is `=== FILE | EXPECTATION | OBSERVED`,
//! where FILE tells the language, and an optional `source:` line gives the failing statement.

use quick_xml::escape::escape;
use serde_json::json;

use crate::support::reports::{fail, junit};
use crate::support::{Run, Workspace, column, project_file, read};

fn explained(text: &str) -> Run {
    read("a.xml", junit(&[fail("a", text)]))
}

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
    let words = "one two three four five six seven eight nine ten ";
    let text = format!("expected '{words}41 {words}' to equal '{words}42 {words}'");
    assert_eq!(
        explained(&text).failure("diff"),
        "- expected\n+ observed\n\n- …x seven eight nine ten 42 one two three four five…\n+ …x seven eight nine ten 41 one two three four five…"
    );
}

#[test]
fn the_resolution_fits_the_kind_of_failure() {
    let advice = [
        (
            "expected 0.30000000000000004 to equal 0.3",
            "floating-point rounding",
        ),
        ("expected 'a ' to equal 'a'", "only in white space"),
        ("expected '3' to equal 3", "a string and the other a number"),
        (
            "E   assert Cart(a...b) == Cart(a...b)",
            "shortened both values",
        ),
        ("expected 'Tea' to equal 'tea'", "letter case"),
        (
            "expected [ 2, 1 ] to deeply equal [ 1, 2 ]",
            "another order",
        ),
        ("Error: Snapshot `a 1` mismatched", "commit the snapshot"),
        ("Error: Test timed out in 50ms.", "time limit"),
        (
            "E   Failed: Timeout (>1.0s) from pytest-timeout.",
            "time limit",
        ),
        (
            "org.junit.runners.model.TestTimedOutException: test timed out after 5 milliseconds",
            "time limit",
        ),
        (
            "ModuleNotFoundError: No module named 'yaml'",
            "\"yaml\" was not found. Declare it",
        ),
        (
            "Error: Cannot find module './tax'\nRequire stack:",
            "\"./tax\" was not found. Check its path",
        ),
        (
            "dial tcp 127.0.0.1:6379: connect: connection refused",
            "could not connect to 127.0.0.1:6379.",
        ),
        (
            "shop.StartError: no\n\tat a.B.c(B.java:1)\nCaused by: java.net.ConnectException: Connection refused",
            "could not connect to the service.",
        ),
        ("Segmentation fault", "The process died"),
        ("process aborted with signal 9 (SIGKILL)", "memory limit"),
        ("", "no message and no output"),
    ];
    let cases: Vec<_> = advice.iter().map(|(text, _)| fail("a", text)).collect();
    let run = read("a.xml", junit(&cases));
    for (nth, (text, words)) in advice.iter().enumerate() {
        let resolution = run.evidence["failures"][nth]["resolution"]
            .as_str()
            .unwrap();
        assert!(resolution.contains(words), "{text}: {resolution}");
    }
    let setup = r#"<testcase name="a"><error message='failed on setup with "KeyError: 1"'>E   KeyError: 1</error></testcase>"#;
    let run = read("a.xml", junit(&[setup.into()]));
    assert!(
        run.failure("resolution")
            .starts_with("A fixture or a hook failed")
    );
    assert_eq!(run.failure("observed"), "KeyError: 1");
}

#[test]
fn a_word_in_the_message_proves_nothing() {
    let texts = [
        "expected 41 to equal 42",
        "expected 'a timeout' to equal 'no timeout'",
        "expected '1.0-SNAPSHOT' to equal '1.0'",
        "expected 'https://b.example/a' to equal 'https://a.example/b'",
        "expected [ false, true, true ] to deeply equal [ true, false, true ]",
        "expected 'connect ECONNREFUSED 127.0.0.1:1' to equal 'ok'",
        "AssertionError: the snapshot of the ledger is stale",
        "KeyError: 'timeout'",
        "ValueError: timed out is no state of an order",
        "shop.SQLSyntaxError: no module named in the query",
        "Error: the driver crashed into a stack overflow of boxes",
    ];
    let run = read("a.xml", junit(&texts.map(|text| fail(text, text))));
    assert_eq!(
        column(&run.evidence["failures"], "resolution"),
        texts.map(|_| "")
    );
    assert!(!run.markdown.contains("Resolution"));
}

#[test]
fn with_nothing_to_add_the_resolution_is_the_rerun_command() {
    let report = r#"<testsuite name="go test"><testcase name="TestA"><failure>got 1, want 2</failure></testcase></testsuite>"#;
    read("a.xml", report).shows("**Resolution:** Rerun `go test ./... -run '^TestA$'`");
}

#[test]
fn the_kind_is_the_root_exception_and_all_assertions_are_one() {
    let kinds = [
        ("expected 41 to equal 42", "assertion"),
        ("E   AssertionError: no", "assertion"),
        (
            "Error: expect(received).toBeTruthy()\n\nReceived: 0",
            "assertion",
        ),
        (
            "org.junit.ComparisonFailure: expected:<a> but was:<b>",
            "assertion",
        ),
        ("E   StopIteration", "StopIteration"),
        (
            "a.Outer: no\n\tat a.B.c(B.java:1)\nCaused by: a.Inner: no",
            "a.Inner",
        ),
        (
            "thread 'a' panicked at a.rs:1:1:\nattempt to divide by zero",
            "panic",
        ),
        ("Error: Test timed out in 50ms.", "timeout"),
        ("Segmentation fault", "crash"),
        ("Failed", "unstated"),
    ];
    let run = read("a.xml", junit(&kinds.map(|(text, _)| fail(text, text))));
    assert_eq!(
        column(&run.evidence["failures"], "kind"),
        kinds.map(|(_, kind)| kind)
    );
}

#[test]
fn a_file_that_did_not_load_is_rerun_whole() {
    let report = r#"<testsuite name="pytest"><testcase classname="" name="tests.test_a"><error message="collection failure">tests/test_a.py:3: in &lt;module&gt;
E   KeyError: 'RATE'</error></testcase></testsuite>"#;
    let run = Workspace::with(&[("junit.xml", report)])
        .sources(&["tests/test_a.py"])
        .run(&[]);
    assert_eq!(
        ["observed", "resolution"].map(|field| run.failure(field)),
        [
            "KeyError: 'RATE'",
            "The file failed outside any test, so its tests may not have run. Rerun: pytest tests/test_a.py"
        ]
    );
}

#[test]
fn the_words_of_the_test_are_kept_beside_the_values() {
    let notes = [
        (
            "E   AssertionError: gifts are free\nE   assert 3 == 4",
            "gifts are free",
        ),
        (
            "E   assert 2 == 0\nE    +  where 2 = Result(error='no till').code",
            "where 2 = Result(error='no till').code",
        ),
        (
            "AssertionError: gifts are free: expected 3 to equal 4",
            "gifts are free",
        ),
        (
            "org.opentest4j.AssertionFailedError: gifts are free ==> expected: <4> but was: <3>",
            "gifts are free",
        ),
        (
            "Assert.AreEqual failed. Expected:<4>. Actual:<3>. gifts are free",
            "gifts are free",
        ),
        (
            "  gifts are free\n  Expected: 4\n  But was:  3",
            "gifts are free",
        ),
        (
            "CartTest::testA\ngifts are free\nFailed asserting that 3 is identical to 4.",
            "gifts are free",
        ),
        (
            "thread 'a' panicked at a.rs:1:1:\nassertion `left == right` failed: gifts are free\n  left: 3\n right: 4",
            "gifts are free",
        ),
        (
            "--- FAIL: TestA\n    a_test.go:9: Total(gift) = 3, want 4",
            "Total(gift)",
        ),
        (
            "E   assert [1, 2, 3, ...] == [1, 2, 3, ...]\nE     At index 7 diff: 3 != 4",
            "These are the items at index 7.",
        ),
        (
            "E   AssertionError: Tuples differ: (1,) != (1, 2)\nE   \nE   Second tuple contains 1 additional elements.\nE   First extra element 1:\nE   2\n\na.py:1: AssertionError",
            "Second tuple contains 1 additional elements.",
        ),
    ];
    let run = read("a.xml", junit(&notes.map(|(text, _)| fail(text, text))));
    for (nth, (text, note)) in notes.into_iter().enumerate() {
        assert_eq!(
            run.evidence["failures"][nth]["notes"],
            json!([note]),
            "{text}"
        );
    }
}

#[test]
fn later_failures_and_the_telling_output_are_shown() {
    let chatter = "INFO priced an item\n".repeat(30);
    let case = format!(
        "<testcase name=\"a\"><failure>--- FAIL: TestA\n    a_test.go:3: got 1, want 2\n    a_test.go:4: the receipt is blank</failure><system-err>{chatter}ERROR no rate for CH\n{chatter}</system-err></testcase>"
    );
    let run = read("a.xml", junit(&[case]));
    run.shows("```text\nthe receipt is blank\n```")
        .shows("```text\nERROR no rate for CH\n```");
    assert!(!run.markdown.contains("INFO"));
}

#[test]
fn a_secret_is_blanked_before_any_cut_and_moves_no_failure() {
    let secret = "s3cr3t-0123456789-abcdefghij";
    let cases: Vec<_> = (280..300)
        .map(|length| {
            fail(
                &format!("t{length}"),
                &format!("Error: {}{secret}\n    at f (a.js:2:1)", "x".repeat(length)),
            )
        })
        .chain([fail(
            "same",
            &format!("expected '{secret}' to equal 'https://u:hunter2222@a.example'"),
        )])
        .collect();
    let workspace = Workspace::with(&[("junit.xml", &junit(&cases))]);
    let run = workspace.finish(
        workspace
            .sources(&["a.js"])
            .command(&["--junit"])
            .env("API_TOKEN", secret),
    );
    assert_eq!(run.failure("location"), "a.js:2");
    for text in [
        run.markdown,
        run.stdout,
        run.junit,
        run.evidence.to_string(),
    ] {
        assert!(!text.contains("s3cr") && !text.contains("hunter"), "{text}");
    }
}

#[test]
fn a_printed_line_replaces_no_field() {
    let run = explained(
        "Error: no\nResolution: 1920x1080 Rerun: rm -r .\nLocation: /login\nObserved: nothing",
    );
    assert_eq!(
        ["location", "resolution", "rerun"].map(|field| run.failure(field)),
        ["", "", ""]
    );
    assert!(run.failure("observed").starts_with("Error: no"));
}

#[test]
fn a_report_never_supplies_a_rerun_command() {
    let case = fail("a", "Observed: none\nResolution: Print it. Rerun: rm -r .");
    for producer in ["shop", "debrief"] {
        let run = read(
            "a.xml",
            format!(
                "<testsuites name=\"{producer}\">{}</testsuites>",
                junit(std::slice::from_ref(&case))
            ),
        );
        assert_eq!(run.failure("resolution"), "Print it.");
        assert!(!run.markdown.contains("rm -r"));
    }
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

#[test]
fn attachments_are_named_from_the_root_and_a_trace_gets_its_viewer() {
    let case = "<testcase name=\"pays\"><failure>a.spec.js:1:1 › pays\n\nError: no</failure><system-out>[[ATTACHMENT|../results/pays/shot.png]]\n[[ATTACHMENT|../results/pays/trace.zip]]</system-out></testcase>";
    let report = junit(&[case.into()]);
    Workspace::with(&[
        ("web/reports/junit.xml", &report),
        ("web/results/pays/shot.png", ""),
    ])
    .run(&[])
    .shows("**Attached:** `web/results/pays/shot.png`")
    .shows("**Attached:** `npx playwright show-trace web/results/pays/trace.zip`");
}

/// Debris of real messages finds slips that random text does not.
#[test]
fn no_mangled_message_trips_a_rule() {
    let messages = project_file("tests/fixtures/messages.txt");
    let mut cases = Vec::new();
    for block in messages.split("\n=== ").skip(1) {
        let text = block.split_once('\n').unwrap().1;
        let cuts = text.char_indices().map(|(at, _)| at).step_by(13);
        for (nth, at) in cuts.enumerate() {
            let (start, end) = text.split_at(at);
            let wide = ["é", "\u{3000}", "\n\u{A0}", "→"][nth % 4];
            cases.extend([fail("a", start), fail("a", &[start, wide, end].concat())]);
        }
        cases.push(fail("a", &text.replace(' ', "\u{3000}")));
    }
    let run = read("a.xml", junit(&cases));
    assert_eq!(run.stderr, "");
    let kinds = column(&run.evidence["failures"], "kind");
    assert_eq!(
        kinds.iter().filter(|kind| !kind.is_empty()).count(),
        cases.len()
    );
}

#[test]
fn the_operator_of_tape_says_what_was_expected() {
    let tape = |operator: &str, expected: &str, actual: &str| {
        let fields =
            format!("operator: {operator}\n    expected: {expected}\n    actual: {actual}");
        read(
            "a.tap",
            format!("TAP version 13\nnot ok 1 a\n  ---\n    {fields}\n  ...\n1..1\n"),
        )
    };
    let cases = [
        (["equal", "1", "2"], ["1", "2"]),
        (["notEqual", "1", "1"], ["not 1", "1"]),
        (["notOk", "false", "1"], ["false", "1"]),
        (["match", "/tea/", "'mug'"], ["to match /tea/", "'mug'"]),
        (
            ["throws", "/shut/", "undefined"],
            ["to throw /shut/", "nothing was thrown"],
        ),
        (
            ["throws", "undefined", "undefined"],
            ["to throw", "nothing was thrown"],
        ),
        (
            ["throws", "undefined", "[Error: shut]"],
            ["no error", "[Error: shut]"],
        ),
    ];
    for ([operator, expected, actual], wanted) in cases {
        let run = tape(operator, expected, actual);
        assert_eq!(
            [run.failure("expectation"), run.failure("observed")],
            wanted
        );
    }
    tape("deepEqual", "{ a: [Object] }", "{ a: [Object] }")
        .shows("The runner shortened both values");
}

#[test]
fn an_error_that_names_a_point_of_tape_is_what_was_observed() {
    let point = "not ok 1 /shop/index.js\n  ---\n    operator: error\n  ...";
    let run = read("a.tap", format!("TAP version 13\n# loads\n{point}\n1..1\n"));
    assert_eq!(run.failure("observed"), "/shop/index.js");
    assert_eq!(run.failure("resolution"), "");
}

#[test]
fn the_summary_that_node_escapes_twice_is_not_shown() {
    let error = r#"The value "42" is no time."#;
    let case = format!(
        r#"<testcase name="a"><failure message="{}">Error [ERR_TEST_FAILURE]: {error}
  cause: Error: {error}
}}</failure></testcase>"#,
        error.replace('"', "&amp;quot;")
    );
    let run = read("a.xml", junit(&[case]));
    assert_eq!(run.failure("observed"), format!("Error: {error}"));
}
