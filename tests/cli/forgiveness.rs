//! `--fail-on new` and the quarantine excuse only what is proved.

use crate::support::project::{Files, Project, results, test_file};
use crate::support::reports::{bom, cyclonedx, green};
use crate::support::{Run, Workspace, column};

const NEW: &[&str] = &["--fail-on=new"];
const OLD_FAILURE: &str = "test_a.py test_old fail";
const PASSING: &str = "test_b.py test_sum pass";
const CODE_EDIT: Files = &[("cart.py", "edited\n")];

fn sources() -> Project {
    Project::new(&[
        ("cart.py", "code\n"),
        ("b/test_a.py", "# Empty.\n"),
        ("test_a.py", &test_file(&["test_old"])),
        ("test_b.py", &test_file(&["test_sum", "test_tax"])),
    ])
}

/// Its base branch has one failure and one pass.
fn project() -> Project {
    let project = sources();
    project.push(
        &[],
        &[("junit.xml", &results(&[OLD_FAILURE, PASSING]))],
        &[],
    );
    project
}

fn pull(project: &Project, edits: Files, tests: &[&str]) -> Run {
    project.pull(edits, &[("junit.xml", &results(tests))], NEW)
}

#[track_caller]
fn assert_forgiven(run: &Run) {
    assert_eq!(
        (run.code, run.results["status"].as_str()),
        (0, Some("fail")),
        "{}",
        run.stdout
    );
}

#[track_caller]
fn assert_refused(run: &Run, reason: &str) {
    run.is("fail").shows("Not forgiven, because");
    assert!(
        run.stdout.contains(reason),
        "no {reason:?} in:\n{}",
        run.stdout
    );
}

#[test]
fn a_test_that_vanished_may_have_failed() {
    let project = project();
    assert_forgiven(&pull(&project, CODE_EDIT, &[OLD_FAILURE, PASSING]));
    let missing = "1 test of the baseline did not run, and no diff deletes them: test_b › test_sum";
    assert_refused(&pull(&project, CODE_EDIT, &[OLD_FAILURE]), missing);
    let broken = test_file(&["test_sum", "test_tax"]).replace("check()", "check(");
    assert_refused(
        &pull(&project, &[("test_b.py", &broken)], &[OLD_FAILURE]),
        missing,
    );
    // Playwright and Vitest list the tests after a fail-fast stop as skipped.
    assert_refused(
        &pull(
            &project,
            CODE_EDIT,
            &[OLD_FAILURE, "test_b.py test_sum skip"],
        ),
        missing,
    );
    assert_refused(
        &project.push(&[], &[("junit.xml", &results(&[OLD_FAILURE]))], NEW),
        missing,
    );
}

#[test]
fn a_test_may_be_deleted_moved_renamed_or_skipped_on_purpose() {
    let project = project();
    let both = test_file(&["test_sum", "test_tax"]);
    let renamed = test_file(&["test_total", "test_tax"]);
    let changes: [(Files, &[&str]); 6] = [
        (&[("test_b.py", &test_file(&["test_tax"]))], &[OLD_FAILURE]),
        (&[("test_b.py", "")], &[OLD_FAILURE]),
        (
            &[("test_b.py", ""), ("test_c.py", &both)],
            &[OLD_FAILURE, "test_c.py test_sum pass"],
        ),
        (
            &[("test_b.py", &renamed)],
            &[OLD_FAILURE, "test_b.py test_total pass"],
        ),
        (
            CODE_EDIT,
            &[OLD_FAILURE, "test_b.py test_sum skip no database"],
        ),
        (
            &[("test_a.py", ""), ("test_z.py", &test_file(&["test_old"]))],
            &["test_z.py test_old fail", PASSING],
        ),
    ];
    for (edits, tests) in changes {
        assert_forgiven(&pull(&project, edits, tests));
    }
    assert_forgiven(&project.push(
        &[("test_b.py", "")],
        &[("junit.xml", &results(&[OLD_FAILURE]))],
        NEW,
    ));
}

#[test]
fn a_failure_is_old_only_as_the_same_test_of_the_same_kind_and_no_more_often() {
    let project = project();
    let refused =
        |tests: &[&str], reason| assert_refused(&pull(&project, CODE_EDIT, tests), reason);
    refused(
        &["test_a.py test_old KeyError", PASSING],
        "KeyError, not assertion",
    );
    refused(&[OLD_FAILURE, OLD_FAILURE, PASSING], "or more often");
    refused(
        &[
            "test_a.py test_old pass",
            "b/test_a.py test_old fail",
            PASSING,
        ],
        "does not fail in the baseline",
    );

    let nameless = results(&["test_a.py  fail", PASSING]);
    project.push(&[], &[("junit.xml", &nameless)], &[]);
    assert_refused(
        &project.pull(CODE_EDIT, &[("junit.xml", &nameless)], NEW),
        "has no name",
    );
}

#[test]
fn a_cancelled_step_and_a_missing_baseline_are_never_forgiven() {
    let reports = [("junit.xml", &*results(&[OLD_FAILURE, PASSING]))];
    project()
        .pull(
            CODE_EDIT,
            &reports,
            &["--fail-on=new", "--test-outcome=cancelled"],
        )
        .errs("was cancelled");
    assert_refused(
        &sources().pull(CODE_EDIT, &reports, NEW),
        "there is no baseline",
    );
}

#[test]
fn a_file_that_does_not_load_is_never_old() {
    let report = r#"<testsuite name="pytest"><testcase classname="" name="test_a"><error message="collection failure">test_a.py:1: in &lt;module&gt;
    import ledger
E   ModuleNotFoundError: No module named 'ledger'</error></testcase><testcase classname="test_b" name="test_sum"/></testsuite>"#;
    let project = sources();
    project.push(&[], &[("junit.xml", report)], &[]);
    assert_refused(
        &project.pull(CODE_EDIT, &[("junit.xml", report)], NEW),
        "did not load",
    );
}

#[test]
fn a_failure_is_old_only_on_its_own_leg() {
    let red = results(&[OLD_FAILURE, PASSING]);
    let green = results(&["test_a.py test_old pass", PASSING]);
    let project = sources();
    project.push(
        &[],
        &[("py3.11/junit.xml", &red), ("py3.12/junit.xml", &green)],
        &[],
    );
    let legs = |reports: Files| project.pull(CODE_EDIT, reports, NEW);
    assert_forgiven(&legs(&[
        ("py3.11/junit.xml", &red),
        ("py3.12/junit.xml", &green),
    ]));
    let elsewhere: [Files; 4] = [
        &[("py3.11/junit.xml", &green), ("py3.12/junit.xml", &red)],
        &[("py3.11/junit.xml", &red), ("py3.12/junit.xml", &red)],
        &[("py3.12/junit.xml", &green), ("py3.13/junit.xml", &red)],
        &[
            ("py3.11/junit.xml", &red),
            ("py3.12/junit.xml", &green),
            ("py3.13/junit.xml", &red),
        ],
    ];
    for reports in elsewhere {
        assert_refused(&legs(reports), "on another leg");
    }
    assert_refused(
        &legs(&[("py3.11/junit.xml", &red)]),
        "no test ran on py3.12",
    );
}

#[test]
fn shards_machines_and_job_ids_are_no_legs() {
    let on = |host: &str, tests: &[&str]| {
        results(tests).replace("<testsuite ", &format!("<testsuite hostname=\"{host}\" "))
    };
    let project = sources();
    let other = "test_b.py test_tax pass";
    project.push(
        &[],
        &[
            ("junit-1.xml", &on("vm1", &[OLD_FAILURE, other])),
            ("junit-2.xml", &on("vm2", &[PASSING])),
        ],
        &[],
    );
    let rebalanced = [
        ("junit-1.xml", &*on("vm3", &[other])),
        ("junit-2.xml", &*on("vm4", &[PASSING, OLD_FAILURE])),
    ];
    assert_forgiven(&project.pull(CODE_EDIT, &rebalanced, NEW));

    project.push(
        &[],
        &[("junit-8812345.xml", &on("chromium", &[OLD_FAILURE]))],
        &[],
    );
    let in_browser = |host| {
        project.pull(
            CODE_EDIT,
            &[("junit-8819876.xml", &on(host, &[OLD_FAILURE]))],
            NEW,
        )
    };
    assert_forgiven(&in_browser("chromium"));
    assert_refused(&in_browser("webkit"), "on another leg");
}

#[test]
fn tests_whose_names_differ_only_in_a_secret_stay_apart() {
    let first = "test_a.py test_old[postgres://app:first-secret@db]";
    let second = "test_a.py test_old[postgres://app:other-secret@db]";
    let project = sources();
    let before = [format!("{first} fail"), format!("{second} pass")];
    let base = project.push(
        &[],
        &[("junit.xml", &results(&[&before[0], &before[1]]))],
        &[],
    );
    assert!(!format!("{base:?}").contains("-secret"));
    assert_forgiven(&pull(&project, CODE_EDIT, &[&before[1], &before[0]]));
    let swapped = pull(
        &project,
        CODE_EDIT,
        &[&format!("{second} fail"), &format!("{first} pass")],
    );
    assert_refused(&swapped, "does not fail in the baseline");
}

#[test]
fn a_vulnerability_or_a_licence_is_old_only_in_its_own_package() {
    let gates = [
        "--fail-on=new",
        "--fail-on-severity=high",
        "--deny-license=MIT",
    ];
    let before = cyclonedx(&["a@1"], &[("V-1", "high", "a@1")]);
    let project = sources();
    project.push(&[], &[("bom.json", &before)], &[]);
    let pull = |sbom: &str, gates: &[&str]| project.pull(CODE_EDIT, &[("bom.json", sbom)], gates);
    assert_forgiven(&pull(
        &cyclonedx(&["a@2"], &[("V-1", "high", "a@2")]),
        &gates,
    ));
    let spread = cyclonedx(
        &["a@1", "b@1"],
        &[("V-1", "high", "a@1"), ("V-1", "high", "b@1")],
    );
    assert_refused(&pull(&spread, &gates[..2]), "fail-on-severity is not met");
    assert_refused(
        &pull(&spread, &[gates[0], gates[2]]),
        "deny-license is not met",
    );
    assert_forgiven(&pull(
        &spread,
        &[&gates[..], &["--allow-package=b"]].concat(),
    ));
    pull(
        &spread,
        &[gates[1], gates[2], "--allow-package=a@1,pkg:npm/b"],
    )
    .is("pass")
    .shows("(allowed)");
    pull(&spread, &[gates[1], "--allow-package=a@2,b"]).is("fail");
}

#[test]
fn a_gate_on_the_sbom_needs_its_evidence() {
    let unlicensed = bom(
        serde_json::json!({ "components": [{ "type": "library", "name": "bare", "version": "1" }] }),
    );
    let workspace = Workspace::with(&[("web.cdx.json", &unlicensed)]);
    workspace
        .run(&["--deny-license=GPL"])
        .errs("no package of the SBOM states a licence");
    workspace.file(
        "api.cdx.json",
        cyclonedx(&["a@1"], &[("V-1", "low", "a@1")]),
    );
    workspace
        .run(&["--deny-license=GPL"])
        .is("pass")
        .shows("1 package with no stated licence");
    workspace
        .run(&["--fail-on-severity=high"])
        .errs("no scan reached bare 1");
}

fn quarantine(test: &str, until: &str) -> String {
    format!("[[quarantine]]\ntest = \"{test}\"\nreason = \"Times out\"\nuntil = {until}\n")
}

#[test]
fn a_quarantined_failure_is_shown_and_sets_no_exit_code_until_its_date() {
    let project = project();
    let with = |entry: &str, tests: &[&str]| {
        project.pull(
            &[("debrief.toml", entry)],
            &[("junit.xml", &results(tests))],
            &[],
        )
    };
    let entry = quarantine("test_a › test_o*", "2025-01-15");
    let run = with(&entry, &[OLD_FAILURE, PASSING]);
    assert_forgiven(&run);
    run.shows("quarantined until 2025-01-15: Times out")
        .shows("1 quarantined");
    with(&entry, &[OLD_FAILURE, "test_b.py test_sum fail"]).is("fail");
    assert_refused(&with(&entry, &[OLD_FAILURE]), "did not run");
    with(
        &quarantine("*test_old", "2025-01-14"),
        &[OLD_FAILURE, PASSING],
    )
    .is("fail")
    .shows("quarantine ended on 2025-01-14");
    let elsewhere = with(&(entry + "component = \"web\"\n"), &[OLD_FAILURE, PASSING]);
    assert_eq!(elsewhere.is("fail").issues(), ["quarantine.unmatched"]);
}

#[test]
fn the_entry_beside_a_flaky_failure_can_be_pasted() {
    let project = sources();
    let run = |result: &str| {
        let report = results(&[&format!("test_a.py test_old[\"a\\b\"] {result}")]);
        project.push(&[], &[("junit.xml", &report)], &[])
    };
    run("flaky");
    let failed = run("fail");
    assert_eq!(column(&failed.evidence["failures"], "change"), ["flaky"]);
    failed.shows("new, flaky: failed 1 of the last 1 base runs");
    let entry = failed
        .markdown
        .split("```toml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    project.workspace.file("debrief.toml", entry);
    assert_forgiven(run("fail").shows("quarantined until 2025-02-14"));
}

#[test]
fn a_pass_in_ci_says_when_it_rests_on_the_reports_alone() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    let says_so = |arguments: &[&str], ci| {
        let run = workspace.finish(workspace.command(arguments).env("CI", ci));
        run.is("pass")
            .stdout
            .contains("a crash that left none cannot be seen")
    };
    assert!(says_so(&[], "true"));
    assert!(!says_so(&["--test-outcome=success"], "true") && !says_so(&[], ""));
}
