//! The patch gate cannot be met by absence, by padding, or by a diff that was misread.

use crate::support::project::{Files, Project};
use crate::support::reports::{diff, lcov};
use crate::support::{Run, Workspace, git};

const GATE: &[&str] = &["--min-patch-coverage=80"];

fn with_new(files: Files, coverage: &str) -> Run {
    let project = Project::new(&[
        ("src/cart.ts", "a\n"),
        ("go.mod", "module example.com/shop\n"),
    ]);
    project.pull(files, &[("coverage.txt", coverage)], GATE)
}

#[test]
fn a_file_that_no_test_loads_is_uncovered() {
    let source = "import { a } from './cart';\n\n// Refunds.\nexport const refund = () => {\n  return a;\n};\n";
    let run = with_new(&[("src/refund.tsx", source)], &lcov("src/cart.ts", "1"));
    assert_eq!(run.is("fail").ratio("patch"), [0, 2]);
    assert!(
        run.stdout.contains("  - src/refund.tsx: 4–5\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn what_owes_no_test_is_spared() {
    let code = "run();\n";
    let files = [
        ("vite.config.ts", code),
        (".storybook/main.js", code),
        ("scripts/release.js", code),
        ("src/cart.d.ts", code),
        ("src/cart.test.ts", code),
        (
            "src/types.ts",
            "export interface Cart {\n  total: number;\n}\n",
        ),
        ("src/index.ts", "export * from './cart';\n"),
        ("src/api.ts", code),
        (".gitattributes", "src/api.ts linguist-generated\n"),
        ("other/language.py", code),
    ];
    assert_eq!(
        with_new(&files, &lcov("src/cart.ts", "1"))
            .is("pass")
            .ratio("patch"),
        [0, 0]
    );
}

#[test]
fn a_tool_that_lists_all_it_compiled_vouches_for_its_own_package() {
    let source = "package a\n\nfunc A() {\n\t// Why.\n\n\trun()\n}\n";
    let profile = "mode: set\nexample.com/shop/a/a.go:3.10,7.2 1 1\n";
    let patch = |other| with_new(&[("a/a.go", source), (other, source)], profile).ratio("patch");
    assert_eq!([patch("a/a_windows.go"), patch("b/b.go")], [[3, 3], [3, 5]]);
}

#[test]
fn test_code_pads_nothing() {
    let source = "fn a() {}\n#[cfg(test)]\nmod tests {\n    fn b() {}\n    fn c() {}\n}\n";
    let coverage = lcov("src/lib.rs", "0  11") + &lcov("tests/all.rs", "1");
    let run = with_new(
        &[("src/lib.rs", source), ("tests/all.rs", "fn d() {}\n")],
        &coverage,
    );
    assert_eq!(run.is("fail").ratio("patch"), [0, 1]);
}

/// Each of its last two commits adds an uncovered line to `src/a.js`.
fn three_commits() -> Workspace {
    let workspace = Workspace::new();
    git::run(&workspace, &["init", "-q"]);
    for text in ["a\n", "a\nb\n", "c\na\nb\n"] {
        workspace.file("src/a.js", text);
        git::run(&workspace, &["add", "-A"]);
        git::run(
            &workspace,
            &["commit", "-q", "-m", "Edit\n\n--- not a header"],
        );
    }
    workspace.file("lcov.info", lcov("src/a.js", "010"));
    workspace
}

fn gated(workspace: &Workspace, diff: &str) -> Run {
    workspace
        .file("change.diff", format!("{diff}\n"))
        .run(&["--diff=change.diff", GATE[0]])
}

#[test]
fn gits_diffs_are_read_or_refused() {
    let workspace = three_commits();
    let of = |command: &str| {
        gated(
            &workspace,
            &git::run(&workspace, &command.split(' ').collect::<Vec<_>>()),
        )
    };
    assert_eq!(
        of("diff --color --stat -p HEAD~2")
            .is("fail")
            .ratio("patch"),
        [0, 2]
    );
    assert_eq!(of("diff --no-prefix HEAD~2").ratio("patch"), [0, 2]);
    assert_eq!(of("format-patch --stdout -1").ratio("patch"), [0, 1]);
    of("format-patch --stdout -2").errs("changes src/a.js more than once");
    of("log -p -2").errs("changes src/a.js more than once");
    of("diff --name-only HEAD~2").errs("not a unified diff");
    of("diff HEAD").is("pass").shows("The diff is empty.");
}

#[test]
fn other_diffs_are_placed_or_refused() {
    let workspace = three_commits();
    let absolute = "--- /tmp/old/shop/src/a.js\n+++ /build/shop/src/a.js\n@@ -0,0 +1 @@\n+c";
    assert_eq!(gated(&workspace, absolute).ratio("patch"), [0, 1]);
    gated(&workspace, "diff -r old/src/a.js new/src/a.js\n0a1\n> c").errs("not a unified diff");
    gated(&workspace, "Only in new/src: b.js").errs("run diff with -N");
    gated(&workspace, &diff("lib/other.js", 1, 1)).errs("none of its files is in the repository");
}

#[cfg(unix)]
#[test]
fn a_diff_may_come_through_a_named_pipe() {
    use std::io::Write;
    use std::process::Stdio;

    let workspace = three_commits();
    let mut command = workspace.command(&["--diff=/dev/stdin", GATE[0]]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(diff("src/a.js", 1, 1).as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("Patch: 0.00% (0 of 1 changed line)")
    );
}
