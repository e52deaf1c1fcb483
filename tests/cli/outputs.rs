//! The files and the terminal, as people and scripts read them.

use crate::support::reports::{fail, green, junit, lcov, pass, red, skip};
use crate::support::{Workspace, column, gfm, read};

#[test]
fn a_failing_run() {
    let workspace = Workspace::example();
    let run = workspace.run(&["--junit", "--cobertura", "--debug"]);
    insta::assert_snapshot!("failing.md", run.is("fail").markdown);
    insta::assert_snapshot!("failing.txt", run.stdout);
    for name in [
        "ci-results.json",
        "evidence.json",
        "junit-results.xml",
        "cobertura.xml",
        "debug/tests-test_cart-test_total.json",
    ] {
        insta::assert_snapshot!(
            format!("failing-{}", name.rsplit('/').next().unwrap()),
            workspace.read(&format!("debrief-results/{name}"))
        );
    }
}

#[test]
fn a_passing_run() {
    let workspace = Workspace::with(&[("junit.xml", &junit(&[pass("adds"), skip("ships")]))]);
    insta::assert_snapshot!("passing.md", workspace.run(&[]).markdown);
    workspace
        .run(&["--include-passing"])
        .shows("### PASS Cart › adds");
}

#[test]
fn a_broken_run() {
    let run = Workspace::with(&[("1/junit.xml", &green()), ("2/junit.xml", &red()[..90])]).run(&[
        "--junit",
        "--expect-reports",
        "2",
    ]);
    insta::assert_snapshot!("broken.md", run.markdown);
    insta::assert_snapshot!("broken.xml", run.junit);
    insta::assert_snapshot!("broken.txt", run.stdout);
}

#[test]
fn each_labelled_field_is_a_line_of_its_own() {
    let parsed = gfm::parse(&Workspace::example().run(&[]).markdown);
    assert!(!parsed.structure.contains(&"softbreak".into()));
}

#[test]
fn optional_files_do_not_outlive_their_run_but_timestamped_copies_do() {
    for output in ["debrief-results", "elsewhere"] {
        let workspace =
            Workspace::with(&[("junit.xml", &red()), ("lcov.info", &lcov("a.js", "1"))]);
        workspace.run(&[
            "--junit",
            "--cobertura",
            "--debug",
            "--timestamp",
            "--output",
            output,
        ]);
        assert_eq!(
            workspace.read(&format!("{output}/2025-01-15T10-30-00.md")),
            workspace.read(&format!("{output}/latest.md"))
        );
        workspace.run(&["--output", output]);
        let mut left: Vec<_> = workspace
            .root
            .join(output)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        left.sort();
        assert_eq!(
            left,
            [
                "2025-01-15T10-30-00.md",
                "ci-results.json",
                "evidence.json",
                "latest.md"
            ]
        );
    }
}

#[test]
fn debug_files_have_safe_and_unique_names() {
    let names = ["../../up", "a b", "A/B", "a b", "日本", &"long".repeat(200)];
    let workspace = Workspace::with(&[("junit.xml", &junit(&names.map(|name| fail(name, "no"))))]);
    workspace.run(&["--debug"]);
    let files = workspace
        .root
        .join("debrief-results/debug")
        .read_dir()
        .unwrap();
    let files: std::collections::BTreeSet<_> = files
        .map(|entry| {
            entry
                .unwrap()
                .file_name()
                .into_string()
                .unwrap()
                .to_lowercase()
        })
        .collect();
    assert_eq!(files.len(), names.len());
    assert!(
        files
            .iter()
            .all(|name| name.len() < 140 && name.is_ascii() && !name.starts_with('.')),
        "{files:?}"
    );
}

#[test]
fn the_junit_output_reads_back_to_the_same_fields() {
    let first = Workspace::example().run(&["--junit"]);
    let second = read("again.xml", &first.junit);
    assert_eq!(
        (&second.results["summary"], &second.results["tests"]),
        (&first.results["summary"], &first.results["tests"])
    );
    for field in [
        "id",
        "message",
        "expectation",
        "observed",
        "location",
        "resolution",
    ] {
        assert_eq!(
            column(&second.evidence["failures"], field),
            column(&first.evidence["failures"], field)
        );
    }
}

#[test]
fn secrets_are_blanked_in_every_output() {
    let shaped = [
        format!("ghp_{}", "a1".repeat(18)),
        format!("glpat-{}", "b2".repeat(10)),
        format!("AKIA{}", "C3".repeat(8)),
    ];
    let text = format!(
        "expected 'correct-horse' to equal '{}' postgres://app:in-the-url@db\n    at f (test/a.js:1:1)",
        shaped.join(" ")
    );
    let workspace = Workspace::with(&[
        (
            "junit.xml",
            &junit(&[fail("logs in with correct-horse", &text)]),
        ),
        ("test/a.js", "login('correct-horse')"),
    ]);
    let run = workspace.finish(
        workspace
            .command(&["--junit", "--debug"])
            .env("DB_PASSWORD", "correct-horse")
            .env("TOKEN_FILE", "test/a.js"),
    );
    let everything = format!(
        "{run:?}{}",
        workspace.read("debrief-results/debug/Cart-logs-in-with.json")
    );
    for secret in shaped
        .iter()
        .map(String::as_str)
        .chain(["correct-horse", "in-the-url"])
    {
        assert!(!everything.contains(secret), "{secret}");
    }
    run.shows("login('***')").shows("test/a.js:1");
}

#[test]
fn colour_appears_only_where_it_is_wanted() {
    let workspace = Workspace::with(&[("junit.xml", &red())]);
    let has_colour = |variables: &[(&str, &str)]| {
        workspace
            .finish(workspace.command(&[]).envs(variables.to_vec()))
            .stdout
            .contains('\u{1B}')
    };
    assert!(!has_colour(&[]) && has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(
        has_colour(&[("GITLAB_CI", "true")])
            && !has_colour(&[("GITLAB_CI", "true"), ("NO_COLOR", "1")])
    );
}
