//! The changed hunk that most likely broke a test.

use serde_json::Value;

use crate::stand_in::Server;
use crate::stand_in::github::{GitHub, Step, changed};
use crate::support::reports::{fail, junit};
use crate::support::{Run, Workspace, column};

const PARCEL: &str = r#"RATE = 3

def volumetric_weight(box):
    """In kilograms."""
    return box.volume / 6000

def price(box):
    return RATE * volumetric_weight(box)

def label(box):
    return "Fragil"

def insure(box: Box) -> int:
    return box.value * RATE
"#;

const TESTS: &str = r#"def test_weight():
    assert volumetric_weight(BOX) == 12

def test_weight_of_crate():
    assert volumetric_weight(CRATE) == 90

def test_cost():
    assert price(BOX) == 36

def test_sticker():
    assert print_all(BOX) == "Fragile"

def test_cover():
    assert insure(BOX) == 9
"#;

/// A hunk that turns `old` into what this line of the product is now.
fn edit(line: usize, old: &str) -> String {
    let new = PARCEL.lines().nth(line - 1).unwrap();
    format!("@@ -{line} +{line} @@\n-{old}\n+{new}\n")
}

fn weight_edit() -> String {
    edit(5, "    return box.volume / 5000")
}

fn label_edit() -> String {
    edit(11, "    return \"Fragile\"")
}

fn assertion(name: &str, line: usize, values: &str) -> String {
    fail(
        name,
        &format!("tests/test_parcel.py:{line}: in {name}\nE   assert {values}"),
    )
}

fn workspace(failures: &[String], hunks: &[String]) -> Workspace {
    let diff = format!("--- a/parcel.py\n+++ b/parcel.py\n{}", hunks.concat());
    let workspace = Workspace::with(&[
        ("parcel.py", PARCEL),
        ("tests/test_parcel.py", TESTS),
        ("junit.xml", &junit(failures)),
        ("change.diff", &diff),
    ]);
    workspace.track(&["parcel.py", "tests/test_parcel.py"]);
    workspace
}

fn run(failures: &[String], hunks: &[String]) -> Run {
    workspace(failures, hunks).run(&["--diff", "change.diff"])
}

fn suspects(evidence: &Value) -> Vec<&str> {
    column(&evidence["failures"], "suspect")
}

#[test]
fn a_changed_function_that_the_test_calls_is_named_with_its_hunk() {
    let run = run(
        &[assertion("test_weight", 2, "10 == 12")],
        &[weight_edit(), label_edit()],
    );
    assert_eq!(run.failure("location"), "tests/test_parcel.py:2");
    run.shows("**Suspect:** `parcel.py:5` changes `volumetric_weight`, which this test uses")
        .shows("```diff\n-    return box.volume / 5000\n+    return box.volume / 6000\n```");
}

#[test]
fn calls_are_followed_into_the_product() {
    let run = run(
        &[assertion("test_cost", 8, "30 == 36")],
        &[weight_edit(), label_edit()],
    );
    assert_eq!(
        run.failure("suspectReason"),
        "changes `volumetric_weight`, which this test may reach through `price`"
    );
}

#[test]
fn the_line_that_throws_outweighs_what_the_test_calls() {
    let error = fail(
        "test_cost",
        "tests/test_parcel.py:8: in t\nparcel.py:8: in price\nparcel.py:5: in w\nE   TypeError: no",
    );
    let run = run(&[error], &[edit(1, "RATE = 2"), weight_edit()]);
    assert_eq!(
        [run.failure("suspect"), run.failure("suspectReason")],
        ["parcel.py:5", "changes the line that fails"]
    );
}

#[test]
fn two_bugs_have_two_suspects() {
    let failures = [
        assertion("test_weight", 2, "10 == 12"),
        assertion("test_sticker", 11, "'Fragil' == 'Fragile'"),
    ];
    let run = run(&failures, &[weight_edit(), label_edit()]);
    assert_eq!(suspects(&run.evidence), ["parcel.py:5", "parcel.py:11"]);
}

#[test]
fn no_hunk_is_named_without_a_tie_or_a_clear_lead() {
    let weight = [assertion("test_weight", 2, "10 == 12")];
    assert_eq!(suspects(&run(&weight, &[label_edit()]).evidence), [""]);
    let rivals = [edit(3, "def volumetric_weight(parcel):"), weight_edit()];
    assert_eq!(suspects(&run(&weight, &rivals).evidence), [""]);
}

#[test]
fn docstrings_types_and_spacing_break_nothing() {
    let failures = [
        assertion("test_weight", 2, "10 == 12"),
        assertion("test_cover", 14, "6 == 9"),
    ];
    let hunks = [
        edit(4, "    \"\"\"In pounds.\"\"\""),
        edit(5, "    return box.volume/6000  # why"),
        edit(13, "def insure(box):"),
    ];
    assert_eq!(suspects(&run(&failures, &hunks).evidence), ["", ""]);
}

#[test]
fn failures_with_one_suspect_stand_together() {
    let failures = [
        assertion("test_weight", 2, "10 == 12"),
        assertion("test_sticker", 11, "'Fragil' == 'Fragile'"),
        assertion("test_weight_of_crate", 5, "75 == 90"),
    ];
    let run = run(&failures, &[weight_edit(), label_edit()]);
    assert_eq!(
        super::headings(&run.stdout),
        [
            "FAIL Cart › test_weight (2 failures have this suspect)",
            "FAIL Cart › test_sticker"
        ]
    );
    assert!(
        run.stdout
            .contains("Cart › test_weight_of_crate: expected 90, observed 75")
    );
}

#[test]
fn what_already_failed_has_no_suspect() {
    let workspace = workspace(&[assertion("test_weight", 2, "10 == 12")], &[weight_edit()]);
    let base = workspace.outside("base");
    let base = base.to_str().unwrap();
    workspace.run(&["--output", base]);
    assert_eq!(
        workspace.run(&["--diff", "change.diff"]).failure("suspect"),
        "parcel.py:5"
    );
    let run = workspace.run(&["--diff", "change.diff", "--baseline", base]);
    assert_eq!(
        [run.failure("change"), run.failure("suspect")],
        ["existing", ""]
    );
}

#[test]
fn a_test_in_the_file_that_it_tests_has_a_suspect_too() {
    let source = "fn total() -> u32 {\n    41\n}\n\n#[cfg(test)]\nmod tests {\n    fn adds() {\n        assert_eq!(total(), 42);\n    }\n}\n";
    let panic = "thread 'adds' panicked at lib.rs:8:9:\nassertion `left == right` failed\n  left: 41\n right: 42";
    let diff = "--- a/lib.rs\n+++ b/lib.rs\n@@ -2 +2 @@\n-    42\n+    41\n@@ -7,0 +8 @@\n+        assert_eq!(total(), 42);\n";
    let files = [
        ("lib.rs", source),
        ("junit.xml", &junit(&[fail("adds", panic)])),
        ("change.diff", diff),
    ];
    let run = Workspace::with(&files)
        .track(&["lib.rs"])
        .run(&["--diff", "change.diff"]);
    assert_eq!(run.failure("suspect"), "lib.rs:2");
}

#[test]
fn the_comment_links_the_suspect_and_lists_the_rows_of_its_entry() {
    let failures = [
        assertion("test_weight", 2, "10 == 12"),
        assertion("test_weight_of_crate", 5, "75 == 90"),
    ];
    let server = Server::start(GitHub::default());
    server.merge('3', '2', '1', vec![changed("parcel.py", &weight_edit())]);
    let finished = server.run(
        &workspace(&failures, &[]),
        &Step::pull_request('3', '2', '1'),
    );
    let entry = finished.summary.split_once("<details").unwrap().1;
    insta::assert_snapshot!("entry.md", entry.rsplit_once("</details>").unwrap().0);
}
