//! `--diff`: patch coverage.

use crate::support::reports::{diff, fail, hunk, junit, lcov};
use crate::support::{Run, Workspace};

fn changed(files: &[&str], change: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    let workspace = Workspace::with(&[(
        "lcov.info",
        &files
            .iter()
            .map(|path| lcov(path, "11 00 0101"))
            .collect::<String>(),
    )]);
    workspace
        .sources(files)
        .sources(&["new.js", "new.test.js"])
        .file("change.diff", change);
    workspace.run(&[&["--diff", "change.diff"], arguments].concat())
}

#[test]
fn only_added_instrumented_lines_count() {
    let change = diff("a.js", 2, 8)
        + &diff("new.js", 1, 3)
        + &diff("new.test.js", 1, 3)
        + &diff("README.md", 1, 3);
    let run = changed(&["a.js"], change, &["--min-patch-coverage", "80"]);
    assert_eq!(run.is("fail").ratio("patch"), [2, 9]);
    run.shows("cover 6 more of these lines")
        .shows("| `a.js` | 2 / 6 | 4–7, 9 |")
        .shows(
            "No test loads 1 changed source file, whose new code counts as uncovered: `new.js`.",
        );
}

#[test]
fn every_way_of_writing_a_diff_gives_the_same_lines() {
    let body = hunk(1, 4);
    let headers = [
        ("a.js", "--- a.js\n+++ a.js\n"),
        ("b/a.js", "--- b/a.js\n+++ b/a.js\n"),
        (
            "a.js",
            "--- old/a.js\t2025-01-15\n+++ new/a.js\t2025-01-15\n",
        ),
        (
            "a.js",
            "Subject: [PATCH] x\n---\ndiff --git a/old.js b/a.js\nrename to a.js\n--- a/old.js\n+++ b/a.js\n",
        ),
        ("a.js", "--- /dev/null\r\n+++ b/a.js\r\n"),
        ("a b.js", "--- a/a b.js\t\n+++ b/a b.js\t\n"),
        ("é.js", "--- \"a/\\303\\251.js\"\n+++ \"b/\\303\\251.js\"\n"),
    ];
    for (path, header) in headers {
        assert_eq!(
            changed(&[path], format!("{header}{body}"), &[]).ratio("patch"),
            [2, 3],
            "{header}"
        );
    }
    let utf16: Vec<_> = format!("\u{FEFF}{}", diff("a.js", 1, 4))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(changed(&["a.js"], utf16, &[]).ratio("patch"), [2, 3]);
}

#[test]
fn content_is_never_taken_for_a_header() {
    let change = "--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,3 @@\n--- a/b.js\n\\ No newline at end of file\n+++ b/b.js\n+@@ -1 +1 @@\n\n";
    assert_eq!(
        changed(&["a.js", "b.js"], change, &[]).ratio("patch"),
        [2, 2]
    );
}

#[test]
fn an_unusable_diff_is_one_line_and_passes_no_gate() {
    let cut = diff("a.js", 1, 9).replace("+new\n+new\n", "");
    for (change, cause) in [
        (&*cut, "the hunk at line 4 is cut short"),
        ("fatal: bad revision", "it is not a unified diff"),
    ] {
        changed(&["a.js"], change, &[]).is("pass").shows(cause);
        changed(&["a.js"], change, &["--min-patch-coverage=1"]).errs(cause);
    }
    changed(&["a.js"], "", &["--min-patch-coverage=100"]).is("pass");
}

#[test]
fn a_changed_file_whose_coverage_is_ambiguous_passes_no_gate() {
    let workspace = Workspace::with(&[
        ("lcov.info", &(lcov("util.c", "0") + &lcov("main.c", "1"))),
        ("change.diff", &diff("net/util.c", 1, 1)),
    ]);
    workspace
        .sources(&["main.c", "net/util.c", "disk/util.c"])
        .run(&["--diff=change.diff", "--min-patch-coverage=80"])
        .errs("net/util.c");
}

#[test]
fn the_diff_may_come_on_standard_input_and_start_above_the_root() {
    let workspace = Workspace::with(&[
        ("web/lcov.info", &lcov("a.js", "10")),
        (
            "change.diff",
            &(diff("web/a.js", 1, 2) + &diff("api/a.js", 1, 1)),
        ),
    ]);
    workspace.sources(&["web/a.js"]).track(&["web/a.js"]);
    let input = std::fs::File::open(workspace.root.join("change.diff")).unwrap();
    assert_eq!(
        workspace
            .finish(workspace.command(&["--root=web", "--diff=-"]).stdin(input))
            .ratio("patch"),
        [1, 2]
    );
}

#[test]
fn failures_in_changed_code_come_first() {
    let report = junit(
        &["a", "b"].map(|name| fail(name, &format!("Error: {name}\n    at f ({name}.js:1:1)"))),
    );
    let workspace =
        Workspace::with(&[("junit.xml", &report), ("change.diff", &diff("b.js", 1, 1))]);
    let run = workspace
        .sources(&["a.js", "b.js"])
        .run(&["--diff=change.diff"]);
    assert!(
        run.stdout.starts_with("FAIL Cart › b (in changed code)"),
        "{}",
        run.stdout
    );
    assert!(run.markdown.find("Cart › b") < run.markdown.find("Cart › a"));
}
