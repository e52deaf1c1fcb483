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
fn a_removed_definition_outweighs_the_line_that_misses_it() {
    let error = fail(
        "test_weight",
        "tests/test_parcel.py:2: in t\nparcel.py:5: in w\nE   NameError: name 'DIVISOR' is not defined",
    );
    let removal = "@@ -2 +1,0 @@\n-DIVISOR = 6000\n".to_owned();
    let run = run(&[error], &[removal, weight_edit()]);
    assert_eq!(
        [run.failure("suspect"), run.failure("suspectReason")],
        ["parcel.py:1", "removes `DIVISOR`, which the failure names"]
    );
}

#[test]
fn a_definition_that_only_moved_is_not_removed() {
    let error = fail(
        "test_weight",
        "tests/test_parcel.py:2: in t\nE   KeyError: 'RATE'",
    );
    let moved = "@@ -0,0 +1 @@\n+RATE = 3\n@@ -5 +5,0 @@\n-RATE = 3\n".to_owned();
    assert!(
        !run(&[error], &[moved])
            .failure("suspectReason")
            .starts_with("removes")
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

/// Each function has a test, and `till` and `ledger` are as long as most real code is.
fn shop(failures: &[String], hunk: &str) -> Run {
    let body = |name| format!("def {name}(order):\n{}", "    order.step()\n".repeat(80));
    let product = format!(
        "STYLES = {{\n    'plain': 1,\n    'bol': 2,\n}}\ndef pay(order):\n    till(order)\n    return rebate(order)\ndef rebate(order):\n    return 1\ndef show(style):\n    return STYLES.get(style)\n{}{}",
        body("till"),
        body("ledger")
    );
    let tests = "def test_a():\n    assert pay(1) == 2\ndef test_b():\n    assert till(1)\ndef test_c():\n    assert ledger(1)\ndef test_d():\n    assert show('bold') == 2\ndef test_e():\n    assert show('plain') == 1\n";
    let of_till = |nth| format!("def test_{nth}():\n    assert till({nth})\n");
    let tests = tests.to_owned() + &(0..9).map(of_till).collect::<String>();
    let files = [
        ("shop.py", &*product),
        ("tests/test_parcel.py", &tests),
        ("junit.xml", &junit(failures)),
        (
            "change.diff",
            &format!("--- a/shop.py\n+++ b/shop.py\n{hunk}"),
        ),
    ];
    Workspace::with(&files).run(&["--diff", "change.diff"])
}

#[test]
fn code_that_passing_tests_reach_too_is_no_suspect() {
    let failure = [assertion("test_a", 2, "1 == 2")];
    let in_till = "@@ -20 +20 @@\n-    order.stop()\n+    order.step()\n";
    let in_rebate = "@@ -9 +9 @@\n-    return 2\n+    return 1\n";
    assert_eq!(shop(&failure, in_till).failure("suspect"), "");
    assert_eq!(
        shop(&failure, &[in_rebate, in_till].concat()).failure("suspect"),
        "shop.py:9"
    );
}

#[test]
fn a_removed_string_that_only_the_failing_test_uses_is_the_reason() {
    let hunk = "@@ -3 +3 @@\n-    'bold': 2,\n+    'bol': 2,\n";
    let run = shop(&[assertion("test_d", 8, "None == 2")], hunk);
    assert_eq!(
        run.failure("suspectReason"),
        "removes `bold`, which this test uses"
    );
}

#[test]
fn a_word_that_the_function_still_has_is_not_removed() {
    let hunk = "@@ -6,2 +6 @@\n-    if order < 0: return pay(0)\n     till(order)\n";
    let run = shop(&[assertion("test_a", 2, "1 == 2")], hunk);
    assert_eq!(
        run.failure("suspectReason"),
        "changes `pay`, which this test uses"
    );
}

#[test]
fn a_name_of_one_letter_is_cited_by_chance() {
    let error = fail("test_d", "tests/test_parcel.py:8: in t\nE   KeyError: 'a'");
    let in_ledger = "@@ -100 +100 @@\n-    a = order.stop()\n+    order.step()\n";
    assert_eq!(shop(&[error], in_ledger).failure("suspect"), "");
}

#[test]
fn a_failure_that_cannot_reach_the_suspect_keeps_its_own_entry() {
    let failures = [
        assertion("test_weight", 2, "10 == 12"),
        assertion("test_cover", 14, "6 == 9"),
    ];
    assert_eq!(
        suspects(&run(&failures, &[weight_edit()]).evidence),
        ["parcel.py:5", ""]
    );
}

#[test]
fn a_change_of_over_a_hundred_source_files_has_no_suspect() {
    let workspace = workspace(&[assertion("test_weight", 2, "10 == 12")], &[weight_edit()]);
    let mut diff = workspace.read("change.diff");
    for nth in 0..100 {
        workspace.file(&format!("m{nth}.py"), "# new\n");
        diff += &format!("--- a/m{nth}.py\n+++ b/m{nth}.py\n@@ -1 +1 @@\n-# old\n+# new\n");
    }
    let run = workspace
        .file("change.diff", diff)
        .run(&["--diff", "change.diff"]);
    assert_eq!(run.failure("suspect"), "");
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
