//! `--baseline`: what is new, what is forgiven, and the history.

use serde_json::json;

use crate::support::reports::{cyclonedx, fail, green, junit, lcov, pass, red, skip};
use crate::support::{Run, Workspace, column, project_path};

/// Runs on `before`, and then on `after` with that as its baseline.
fn compared(before: &[(&str, &str)], after: &[(&str, &str)], arguments: &[&str]) -> Run {
    let base = Workspace::with(before);
    base.run(&[]);
    let folder = base.root.join("debrief-results");
    Workspace::with(after).run(
        &[
            &["--baseline", folder.to_str().unwrap(), "--fail-on=new"],
            arguments,
        ]
        .concat(),
    )
}

fn tests(before: &[String], after: &[String]) -> Run {
    compared(
        &[("junit.xml", &junit(before))],
        &[("junit.xml", &junit(after))],
        &[],
    )
}

#[test]
fn tests_are_told_apart_by_what_became_of_them() {
    let before = [
        fail("old", "no"),
        fail("mended", "no"),
        pass("broken"),
        pass("gone"),
        pass("paused"),
    ];
    let run = tests(
        &before,
        &[
            fail("old", "no"),
            pass("mended"),
            fail("broken", "no"),
            pass("fresh"),
            skip("paused"),
        ],
    );
    assert_eq!(
        column(&run.is("fail").evidence["failures"], "change"),
        ["existing", "new"]
    );
    for (what, name) in [
        ("fixed", "mended"),
        ("added", "fresh"),
        ("not run", "gone"),
        ("newly skipped", "paused"),
    ] {
        run.shows(&format!("- **1 test {what}**: `Cart › {name}`"));
    }
}

#[test]
fn fail_on_new_forgives_only_what_the_baseline_has() {
    let run = tests(&[fail("a", "no")], &[fail("a", "worse"), pass("b")]);
    assert_eq!((run.code, &run.results["status"]), (0, &json!("fail")));
    assert_eq!(tests(&[skip("a")], &[fail("a", "no")]).code, 1);
    assert_eq!(
        Workspace::with(&[("junit.xml", &red())])
            .run(&["--fail-on=new"])
            .code,
        1
    );
    let crashed = junit(&[fail("a", "no"), "<error/>".into()]);
    assert_eq!(
        compared(&[("junit.xml", &crashed)], &[("junit.xml", &crashed)], &[]).code,
        2
    );
    let uncovered = [("lcov.info", &*lcov("a.js", "0"))];
    assert_eq!(
        compared(&uncovered, &uncovered, &["--min-coverage=50"]).code,
        1
    );
}

#[test]
fn a_failure_is_known_by_its_component_too() {
    let (manifest, red, green) = ("{}", red(), green());
    let layout = |api, web| {
        [
            ("api/package.json", manifest),
            ("web/package.json", manifest),
            ("api/junit.xml", api),
            ("web/junit.xml", web),
        ]
    };
    assert_eq!(
        compared(&layout(&red, &green), &layout(&red, &green), &[]).code,
        0
    );
    assert_eq!(
        compared(&layout(&red, &green), &layout(&green, &red), &[]).code,
        1
    );
    let without_web = compared(&layout(&red, &green), &layout(&red, &green)[..3], &[]);
    assert_eq!(
        without_web
            .shows("no test ran in web, where the baseline has tests")
            .code,
        1
    );
}

#[test]
fn no_test_where_the_baseline_had_some_is_an_error() {
    compared(
        &[("junit.xml", &green())],
        &[("lcov.info", &lcov("a.js", "1"))],
        &[],
    )
    .errs("though the baseline has tests");
}

#[test]
fn packages_and_vulnerabilities_are_compared() {
    let before = cyclonedx(
        &["kept@1", "up@1", "gone@1"],
        &[("OLD", "high", "kept@1"), ("MENDED", "high", "up@1")],
    );
    let after = |severity| {
        let sbom = cyclonedx(
            &["kept@1", "up@2", "fresh@1"],
            &[("OLD", "high", "kept@1"), ("NEW", severity, "fresh@1")],
        );
        compared(
            &[("bom.json", &before)],
            &[("bom.json", &sbom)],
            &["--fail-on-severity=high"],
        )
    };
    assert_eq!((after("low").code, after("high").code), (0, 1));
    insta::assert_snapshot!(
        after("low")
            .markdown
            .split_once("## Dependencies")
            .unwrap()
            .1
    );
}

/// Runs the base branch once per letter, each run with the last as its baseline.
fn after_history(record: &str) -> Run {
    let workspace = Workspace::with(&[("a.js", "")]);
    let runs = record.chars().enumerate().map(|(nth, letter)| {
        workspace.file(
            "junit.xml",
            junit(&[if letter == 'F' {
                fail("a", "no")
            } else {
                pass("a")
            }]),
        );
        workspace.file(
            "lcov.info",
            lcov("a.js", &format!("{:0<30}", "1".repeat(nth))),
        );
        workspace.run(&["--baseline=debrief-results", "--fail-on=new"])
    });
    runs.collect::<Vec<_>>().pop().unwrap()
}

#[test]
fn a_test_that_flips_is_marked_flaky_and_not_forgiven_for_it() {
    let run = after_history("PFPFPF");
    assert_eq!((run.failure("change"), run.code), ("flaky", 1));
    run.shows("flaky: failed 2 of the last 4 base runs")
        .shows("Trend over 6 runs: `▁▂▄▅▇█`");
    assert_eq!(
        [
            after_history("PPFF").failure("change"),
            after_history("FFPF").failure("change")
        ],
        ["existing", "new"]
    );
}

#[test]
fn the_history_is_bounded() {
    let history = &after_history(&format!("F{}F", "P".repeat(22))).evidence["history"];
    assert_eq!(
        (
            history["coverage"].as_array().unwrap().len(),
            &history["tests"][0]["record"]
        ),
        (20, &json!("F"))
    );
}

#[test]
fn an_unusable_baseline_is_one_line_and_forgives_nothing() {
    let workspace = Workspace::with(&[("junit.xml", &red())]);
    let run = || workspace.run(&["--baseline=base", "--fail-on=new"]);
    run()
        .is("fail")
        .shows("No baseline to compare with: its evidence.json cannot be read");
    let faults = [
        (
            "evidence.json",
            r#"{"version": 2, "coverage": "reshaped"}"#,
            "a newer debrief wrote it in format version 2, and this one reads up to 1",
        ),
        ("evidence.json", "{}", "states no version"),
        (
            "ci-results.json",
            r#"{"tests": ["#,
            "its ci-results.json is broken at line 1",
        ),
        (
            "ci-results.json",
            r#"{"tests": []}"#,
            "are of different runs",
        ),
    ];
    for (name, content, words) in faults {
        // debrief would not write over the spoilt file, which it no longer knows for its own.
        let _ = std::fs::remove_dir_all(workspace.root.join("base"));
        workspace.run(&["--output=base"]);
        workspace.file(&format!("base/{name}"), content);
        run().is("fail").shows(words);
    }
}

/// Users have stored these files. Never regenerate the fixture; add one for each new version.
#[test]
fn a_version_1_baseline_opens_whole() {
    let folder = project_path("tests/fixtures/baseline-v1");
    let workspace = Workspace::example();
    workspace
        .file("reports/sbom.cdx.json", cyclonedx(&[], &[]))
        .file("reports/lcov.info", lcov("src/shop/cart.py", "1"));
    let run = workspace.run(&["--baseline", folder.to_str().unwrap(), "--fail-on=new"]);
    assert_eq!(
        (run.code, column(&run.evidence["failures"], "change")),
        (0, vec!["flaky", "existing"])
    );
    run.shows("Compared with `1111111`")
        .shows("**Resolved (1)**")
        .shows("**Removed (3)**")
        .shows("Changed coverage")
        .shows("Trend over 4 runs");
}
