//! Thresholds on coverage and on the SBOM.

use serde_json::json;

use crate::support::reports::{bom, cyclonedx, green, lcov, red};
use crate::support::{Run, Workspace, column};

fn message(run: &Run) -> &str {
    column(&run.results["gates"], "message")[0]
}

#[test]
fn a_coverage_gate_compares_exactly_and_says_what_would_meet_it() {
    let covering = |covered, total| {
        Workspace::with(&[(
            "lcov.info",
            &lcov(
                "a.js",
                &("1".repeat(covered) + &"0".repeat(total - covered)),
            ),
        )])
    };
    covering(29, 100).run(&["--min-coverage", "29"]).is("pass");
    let run = covering(1_999, 2_500).run(&["--min-coverage", "80"]);
    assert_eq!(
        message(run.is("fail")),
        "Line coverage is 79.96% (1,999 of 2,500 lines), below 80%: cover 1 more line."
    );
    covering(2, 3)
        .run(&["--min-coverage", "66.67"])
        .is("fail")
        .shows("66.66%");
}

#[test]
fn a_gate_with_nothing_measured_is_an_error() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("change.diff", "")]);
    for gate in [
        "--min-coverage=1",
        "--min-patch-coverage=1",
        "--max-coverage-drop=1",
        "--fail-on-severity=low",
        "--deny-license=MIT",
    ] {
        workspace
            .run(&[gate, "--diff=change.diff"])
            .errs("cannot be judged");
    }
    workspace
        .file("bom.json", bom(json!({})))
        .run(&["--fail-on-severity=low"])
        .errs("was not scanned");
    workspace
        .file("lcov.info", lcov("gone.js", "1"))
        .run(&["--min-patch-coverage=1", "--diff=change.diff"])
        .errs("no path in the coverage");
}

#[test]
fn a_gate_with_nothing_to_compare_is_not_applied() {
    let workspace = Workspace::with(&[("lcov.info", &lcov("a.js", "0"))]);
    for gate in ["--min-patch-coverage=100", "--max-coverage-drop=0"] {
        assert!(message(workspace.run(&[gate]).is("pass")).starts_with("Not applied"));
    }
}

#[test]
fn coverage_may_drop_by_exactly_what_is_allowed() {
    let workspace = Workspace::with(&[("lcov.info", &lcov("a.js", "1111111000"))]);
    workspace.run(&["--output", "base"]);
    workspace
        .file("lcov.info", lcov("a.js", "11100"))
        .run(&["--baseline=base", "--max-coverage-drop=10"])
        .is("pass");
    let run = workspace.run(&["--baseline=base", "--max-coverage-drop=9.99"]);
    assert_eq!(
        message(run.is("fail")),
        "Line coverage went from 70.00% to 60.00%, a drop of more than 9.99: cover 1 more line."
    );
}

#[test]
fn a_severity_gate_trips_at_its_level_and_on_unknown() {
    let finding = |severity| {
        Workspace::with(&[(
            "bom.json",
            &cyclonedx(&["a@1"], &[("CVE-1", severity, "a@1")]),
        )])
    };
    for (severity, status) in [
        ("critical", "fail"),
        ("high", "fail"),
        ("medium", "pass"),
        ("unknown", "fail"),
    ] {
        finding(severity)
            .run(&["--fail-on-severity", "High"])
            .is(status);
    }
    finding("high")
        .run(&["--fail-on-severity=high", "--allow-vulnerability=x,cve-1"])
        .is("pass")
        .shows("`CVE-1` (allowed)");
}

#[test]
fn a_licence_gate_evaluates_expressions() {
    let rulings = [
        ("MIT OR GPL-3.0-only", "GPL-3.0-only", "pass"),
        ("MIT AND GPL-3.0-only", "GPL-3.0-only", "fail"),
        (
            "(MIT OR GPL-3.0-only) AND Apache-2.0",
            "MIT,GPL-3.0-only",
            "fail",
        ),
        ("LGPL-3.0-only", "GPL-3.0-only", "pass"),
        ("MIT-0", "MIT", "pass"),
        ("GPL-3.0-or-later", "gpl-3.0", "fail"),
        ("GPL-3.0", "GPL-3.0-only", "fail"),
        ("GPL-2.0+", "GPL-2.0-or-later", "fail"),
        (
            "GPL-2.0-only WITH Classpath-exception-2.0",
            "GPL-2.0-only",
            "fail",
        ),
        (
            "GNU General Public License v3.0 only",
            "GPL-3.0-only",
            "fail",
        ),
        ("LicenseRef-Own AND (broken", "LicenseRef-Own", "fail"),
    ];
    for (license, denied, status) in rulings {
        let sbom = bom(
            json!({ "components": [{ "name": "a", "licenses": [{ "expression": license }] }] }),
        );
        assert_eq!(
            Workspace::with(&[("bom.json", &sbom)])
                .run(&["--deny-license", denied])
                .results["status"],
            status,
            "{license}"
        );
    }
}

#[test]
fn fail_on_never_changes_the_exit_code_and_not_the_status() {
    let run = Workspace::with(&[("junit.xml", &red())]).run(&["--fail-on", "never"]);
    assert_eq!((run.code, &run.results["status"]), (0, &json!("fail")));
    run.shows("The exit code is 0, because fail-on is never.");
}

#[test]
fn failed_tests_lead_the_headline_of_a_gate_that_they_left_without_coverage() {
    let workspace = Workspace::with(&[("junit.xml", &crate::support::reports::red())]);
    let run = workspace.run(&["--min-coverage=80"]);
    run.errs("write none after a failed test")
        .shows("**ERROR**: 1 of 2 tests failed; min-coverage cannot be judged");
}
