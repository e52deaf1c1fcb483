//! Green means green: every cause of `error`, and what changes the count.

use crate::support::reports::{fail, green, junit, lcov, pass, red, skip};
use crate::support::{Workspace, find, read};

#[test]
fn the_exit_code_follows_the_status() {
    assert_eq!(find("junit.xml", green()).is("pass").counts(), [1, 0, 0]);
    assert_eq!(find("junit.xml", red()).is("fail").counts(), [1, 1, 0]);
    Workspace::new().run(&[]).errs("No report found");
}

#[test]
fn with_no_report_it_names_the_folder_searched_and_a_way_to_get_one() {
    let workspace = Workspace::with(&[("go.mod", "module shop"), ("api/pyproject.toml", "")]);
    workspace
        .track(&["."])
        .run(&[])
        .errs("No report found in the folder shop/ or below it.")
        .errs("as in: go test -json")
        .errs("give debrief its path");

    let mut below = workspace.command(&["--output=../debrief-results"]);
    below.current_dir(workspace.root.join("api"));
    workspace
        .finish(&mut below)
        .errs("No report found in the folder shop/api/ or below it.")
        .errs("as in: pytest --junitxml=junit.xml");
}

#[test]
fn a_job_with_only_coverage_can_pass() {
    find("lcov.info", lcov("a.js", "10")).is("pass");
}

#[test]
fn a_rejected_report_is_an_error_and_the_others_are_still_read() {
    let cut = red().replace("</testsuite>", "");
    let run = Workspace::with(&[("a/junit.xml", &green()), ("b/junit.xml", &cut)]).run(&[]);
    run.errs("b/junit.xml ends early, inside <testsuite> (line 3). The process that wrote it");
    assert_eq!(
        (run.counts(), run.issues()),
        ([1, 0, 0], vec!["observe.report_unread"])
    );
}

#[test]
fn a_report_with_no_case_is_an_error_unless_allowed() {
    let workspace = Workspace::with(&[("junit.xml", &junit(&[]))]);
    workspace
        .run(&[])
        .errs("No test ran: there is no case in junit.xml");
    workspace.run(&["--allow-empty"]).is("pass");
    Workspace::new().run(&["--allow-empty"]).is("pass");
}

#[test]
fn a_named_path_must_lead_to_a_report() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("other/pom.xml", "<project/>")]);
    for path in ["missing.xml", "missing/*.xml", "other"] {
        workspace
            .run(&["junit.xml", path])
            .errs(&format!("No report matches {path}."));
    }
    workspace
        .run(&["--allow-empty", "missing/*.xml"])
        .is("pass");
    workspace
        .run(&["--allow-empty", "missing.xml"])
        .errs("No report matches");
}

#[test]
fn a_crash_outranks_failed_cases() {
    let report = junit(&[
        fail("totals", "no"),
        r#"<error message="out of memory"/>"#.into(),
    ]);
    let run = find("junit.xml", report);
    run.errs("shop did not finish, says junit.xml: out of memory");
    assert_eq!(run.counts(), [0, 1, 0]);
}

#[test]
fn a_declared_failure_needs_a_case_in_that_suite() {
    let suite = |failures, case: &str| {
        format!(r#"<testsuite name="s{failures}" failures="{failures}">{case}</testsuite>"#)
    };
    let beside = format!(
        "<testsuites>{}{}</testsuites>",
        suite(1, &fail("a", "no")),
        suite(2, &pass("b"))
    );
    find("junit.xml", beside).errs("s2 did not finish, says junit.xml: it declares 2 failures");
    let flaky = r#"<testcase name="a"><flakyFailure/></testcase>"#;
    assert_eq!(
        find("junit.xml", suite(1, flaky)).is("pass").count("flaky"),
        1
    );
}

#[test]
fn too_few_distinct_reports_is_a_dead_shard() {
    let other = junit(&[pass("removes")]);
    let workspace = Workspace::with(&[
        ("1/junit.xml", &green()),
        ("copy/junit.xml", &green()),
        ("2/junit.xml", &other),
    ]);
    workspace.run(&["--expect-reports", "2"]).is("pass");
    workspace
        .run(&["--expect-reports", "3"])
        .errs("Found 2 distinct test reports, and expected 3.");
}

#[test]
fn the_test_steps_own_outcome_counts_where_no_case_failed() {
    for (outcome, words) in [
        ("failure", "failed"),
        ("cancelled", "was cancelled"),
        ("skipped", "was skipped"),
    ] {
        let run = |report: &str| {
            Workspace::with(&[("junit.xml", report)]).run(&["--test-outcome", outcome])
        };
        run(&green()).errs(&format!("The test step {words}"));
        // Only a failure can be accounted for by a failed case.
        run(&red()).is(if outcome == "failure" {
            "fail"
        } else {
            "error"
        });
    }
}

#[test]
fn repeats_are_separate_cases_unless_they_are_retries() {
    let report = junit(&[
        fail("a", "no"),
        pass("a"),
        pass("b"),
        fail("b", "no"),
        fail("c", "no"),
        skip("c"),
    ]);
    let workspace = Workspace::with(&[("junit.xml", &report)]);
    assert_eq!(workspace.run(&[]).counts(), [2, 3, 1]);
    let run = workspace.run(&["--retries"]);
    assert_eq!(
        (run.counts(), run.count("flaky"), run.issues().len()),
        ([1, 2, 0], 1, 0)
    );
}

#[test]
fn a_pass_elsewhere_is_no_retry() {
    let on = |host, case: String| format!(r#"<testsuite hostname="{host}">{case}</testsuite>"#);
    let browsers = format!(
        "<testsuites>{}{}</testsuites>",
        on("webkit", fail("a", "no")),
        on("firefox", pass("a"))
    );
    Workspace::with(&[("junit.xml", &browsers)])
        .run(&["--retries"])
        .is("fail");
    let legs = [
        ("1/junit.xml", &*junit(&[fail("a", "no")])),
        ("2/junit.xml", &junit(&[pass("a")])),
    ];
    Workspace::with(&legs).run(&["--retries"]).is("fail");
    let nameless = junit(&[fail("", "no"), pass("")]);
    Workspace::with(&[("junit.xml", &nameless)])
        .run(&["--retries"])
        .is("fail");
}

#[test]
fn validation_issues_change_the_status_only_under_strict() {
    let workspace = Workspace::with(&[("junit.xml", &junit(&[pass("a"), pass("a"), pass("")]))]);
    assert_eq!(
        workspace.run(&[]).is("pass").issues(),
        ["duplicate-id", "missing-id"]
    );
    workspace
        .run(&["--strict"])
        .errs("2 validation issues, and strict is on");
    assert!(
        workspace
            .run(&["--skip-validation"])
            .is("pass")
            .results
            .get("validation")
            .is_none()
    );
    workspace
        .file("TEST-cut.xml", "<testsuite>")
        .run(&["--skip-validation"])
        .errs("TEST-cut.xml ends early");
}

#[test]
fn one_id_is_a_duplicate_in_two_files_but_not_on_two_legs() {
    let in_file = |file, time| {
        format!(r#"<testsuite><testcase name="a" file="{file}" time="{time}"/></testsuite>"#)
    };
    let issues = |other: String| {
        Workspace::with(&[("1.xml", &in_file("a.js", 1)), ("2.xml", &other)])
            .run(&[])
            .issues()
            .len()
    };
    assert_eq!(
        (issues(in_file("a.js", 2)), issues(in_file("b.js", 1))),
        (0, 1)
    );
}

#[test]
fn named_results_of_another_run_keep_their_statuses() {
    let entry = |status| {
        format!(
            r#"{{"id":"{status}","sourceFile":"a.js","status":"{status}","error":"the shard died"}}"#
        )
    };
    let entries = ["pass", "fail", "skip", "invalid", "error"]
        .map(entry)
        .join(",");
    let results = format!(r#"{{"status":"error","summary":{{"total":5}},"tests":[{entries}]}}"#);
    let run = read("ci-results.json", &results);
    run.errs("the shard died");
    assert_eq!(
        (run.counts(), run.count("invalid"), run.count("errored")),
        ([1, 1, 1], 1, 1)
    );
    find("ci-results.json", results).errs("No report found");
    read(
        "ci-results.json",
        r#"{"status":"fail","summary":{"total":0},"tests":[]}"#,
    )
    .errs("declares 1 failure");
}
