//! Components, partial runs, and the gates that must hold through them.

use crate::support::Run;
use crate::support::project::{Files, Project, results, test_file};
use crate::support::reports::{cyclonedx, lcov};

const GATES: &[&str] = &["--max-coverage-drop=1", "--min-coverage=60"];
const CODE: &str = "a\nb\nc\nd\n";
const API_EDIT: Files = &[("api/cart.py", "a\nb\nc\nd\n# More.\n")];
const WEB_EDIT: Files = &[("web/page.py", "a\nb\nc\nd\n# More.\n")];
const DOCS_EDIT: Files = &[("README.md", "More.\n"), ("web/README.md", "More.\n")];

/// The reports of one component, with a digit for each line's hits.
fn reports(component: &str, hits: &str) -> Vec<(String, String)> {
    let source = if component == "api" {
        "cart.py"
    } else {
        "page.py"
    };
    let tests = results(&[&format!("{component}/test_{component}.py test_a 0.2")]);
    vec![
        (format!("{component}/junit.xml"), tests),
        (format!("{component}/lcov.info"), lcov(source, hits)),
    ]
}

fn files(reports: &[(String, String)]) -> Vec<(&str, &str)> {
    reports
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect()
}

/// `api` is covered by half and `web` wholly.
fn project() -> Project {
    let tests = test_file(&["test_a"]);
    let project = Project::new(&[
        ("README.md", "Shop\n"),
        ("api/pyproject.toml", "\n"),
        ("api/cart.py", CODE),
        ("api/test_api.py", &tests),
        ("web/pyproject.toml", "\n"),
        ("web/page.py", CODE),
        ("web/test_web.py", &tests),
    ]);
    project
        .push(&[], &files(&both("1100", "1111")), GATES)
        .is("pass");
    project
}

fn both(api: &str, web: &str) -> Vec<(String, String)> {
    [reports("api", api), reports("web", web)].concat()
}

fn gates_met(run: &Run) -> Vec<bool> {
    let gates = run.results["gates"].as_array().unwrap();
    gates.iter().map(|gate| gate["passed"] == true).collect()
}

#[test]
fn a_partial_run_neither_trips_a_gate_nor_masks_one() {
    let project = project();
    let run = project.pull(API_EDIT, &files(&reports("api", "1100")), GATES);
    assert_eq!(
        (run.is("pass").ratio("lines"), run.tests().len()),
        ([6, 8], 1)
    );
    assert!(!run.markdown.contains("removed"), "{}", run.markdown);
    // The commit's hash depends on the clock.
    let summary = run
        .markdown
        .replace(&run.evidence["commit"].as_str().unwrap()[..7], "1111111");
    insta::assert_snapshot!(summary.split_once("## Summary").unwrap().1);

    let dropped = project.pull(WEB_EDIT, &files(&reports("web", "1110")), GATES);
    assert_eq!(gates_met(dropped.is("fail")), [true, false]);
    assert!(
        dropped
            .stdout
            .contains("No longer covered in: 1 file\n  - web/page.py: 4\n"),
        "{}",
        dropped.stdout
    );
}

#[test]
fn a_partial_push_hands_on_what_did_not_run() {
    let project = project();
    project
        .push(API_EDIT, &files(&reports("api", "1110")), GATES)
        .is("pass");
    project
        .push(DOCS_EDIT, &[], &[GATES, &["--allow-empty"]].concat())
        .is("pass");
    let full = project.pull(WEB_EDIT, &files(&both("1110", "1111")), GATES);
    assert!(
        !full.is("pass").markdown.contains("added"),
        "{}",
        full.markdown
    );
    full.shows("from 87.50% to 87.50%");
    project
        .pull(WEB_EDIT, &files(&reports("api", "1110")), &[])
        .errs("No test ran in web");
}

#[test]
fn a_change_to_the_docs_alone_meets_its_gates_under_allow_empty() {
    let gates = [
        "--allow-empty",
        "--min-coverage=99",
        "--min-patch-coverage=80",
        "--fail-on-severity=low",
    ];
    let project = project();
    project
        .pull(DOCS_EDIT, &[], &gates)
        .is("pass")
        .shows("no code changed");
    project
        .pull(DOCS_EDIT, &[], &gates[1..])
        .errs("No report found");
    project
        .pull(WEB_EDIT, &[], &gates[..1])
        .errs("No test ran in web");
}

#[test]
fn a_changed_component_that_ran_no_test_is_an_error() {
    let project = project();
    let api = reports("api", "1100");
    project
        .pull(WEB_EDIT, &files(&api), &[])
        .errs("No test ran in web, which changed")
        .shows("| `web` | ⚠️ no test ran |");
    project.pull(DOCS_EDIT, &files(&api), &[]).is("pass");
    project
        .pull(WEB_EDIT, &files(&api), &["--exclude=web", GATES[0]])
        .is("pass");
    project
        .pull(&[("web/test_web.py", "")], &files(&api), &[])
        .is("pass")
        .shows("1 removed");
    let deleted = [
        ("web/pyproject.toml", ""),
        ("web/page.py", ""),
        ("web/test_web.py", ""),
    ];
    project.pull(&deleted, &files(&api), &[]).is("pass");
    // With no diff, the blob ids tell.
    project
        .push(WEB_EDIT, &files(&api), &[])
        .errs("No test ran in web, which changed");
}

#[test]
fn a_component_that_was_left_out_is_forgiven_only_with_a_count_of_reports() {
    let project = project();
    let red = results(&["api/test_api.py test_a fail"]);
    project.push(
        &[],
        &[("api/junit.xml", &red), files(&reports("web", "1111"))[0]],
        &[],
    );
    let code = |arguments: &[&str]| {
        project
            .pull(API_EDIT, &[("api/junit.xml", &red)], arguments)
            .code
    };
    assert_eq!(
        [
            code(&["--fail-on=new"]),
            code(&["--fail-on=new", "--expect-reports=1"])
        ],
        [1, 0]
    );
}

#[test]
fn lost_coverage_and_files_outside_cannot_lift_a_gate() {
    let project = project();
    let mut without_api = both("1100", "1111");
    without_api.remove(1);
    let run = |reports: &[(String, String)], gate| project.pull(WEB_EDIT, &files(reports), &[gate]);
    run(&without_api, "--min-coverage=90").errs("no coverage of api, where the baseline has some");
    run(&without_api, "--junit")
        .is("pass")
        .shows("No coverage of api");

    let mut padded = both("1000", "1111");
    padded[1].1 += &lcov("/usr/include/stdio.h", &"1".repeat(90));
    for gate in ["--min-coverage=90", "--max-coverage-drop=1"] {
        run(&padded, gate)
            .is("fail")
            .shows("coverage of the repository's own files");
    }
}

#[test]
fn every_test_skipped_where_the_baseline_ran_is_an_error() {
    let skipped = results(&[
        "api/test_api.py test_a skip no database",
        "web/test_web.py test_a skip no database",
    ]);
    project()
        .pull(&[], &[("junit.xml", &skipped)], &[])
        .errs("all were skipped");
}

#[test]
fn a_folder_has_gates_of_its_own() {
    let project = project();
    let with = |table: &str, api: &str| {
        project.pull(
            &[("debrief.toml", table)],
            &files(&both(api, "1111")),
            &["--min-coverage=50"],
        )
    };
    let run = with(
        "[components.api]\nmin-coverage = 75\n[components.web]\nmin-coverage = 100\n",
        "1100",
    );
    assert_eq!(gates_met(run.is("fail")), [true, false, true]);
    run.shows("min-coverage in api not met")
        .shows("| `api` | 1 passed | 200 ms | 50.00% | ❌ min-coverage |");
    assert!(
        run.stdout
            .contains("Uncovered lines in: 1 file\n  - api/cart.py: 3–4\n"),
        "{}",
        run.stdout
    );
    with("[components.api]\nmax-coverage-drop = 20\n", "1000")
        .is("fail")
        .shows("of api went from 50.00% to 25.00%");
    with("[components.apy]\nmin-coverage = 1\n", "1100")
        .errs("min-coverage in apy cannot be judged");
}

#[test]
fn branches_have_a_gate() {
    let project = project();
    let mut branching = both("1100", "1111");
    let gate = ["--min-branch-coverage=60"];
    project
        .pull(&[], &files(&branching), &gate)
        .errs("no branch coverage was measured");
    branching[1].1 = branching[1]
        .1
        .replace("end_of", "BRDA:1,0,0,1\nBRDA:1,0,1,0\nend_of");
    project
        .pull(&[], &files(&branching), &gate)
        .is("fail")
        .shows("(1 of 2 branches), below 60%: cover 1 more branch.");
}

#[test]
fn what_is_ignored_moves_no_total() {
    let run = project().pull(
        &[],
        &files(&both("1100", "1111")),
        &["--ignore-coverage=web/**", "--max-coverage-drop=0"],
    );
    run.is("pass")
        .shows("from 50.00% to 50.00%")
        .shows("Not counted: 1 file under `ignore-coverage`.");
}

#[test]
fn the_packages_of_a_component_that_did_not_run_are_kept() {
    let project = project();
    let with_sbom = |component: &str, package: &str| {
        let sbom = (
            format!("{component}/bom.json"),
            cyclonedx(&[package], &[(package, "high", package)]),
        );
        [reports(component, "1111"), vec![sbom]].concat()
    };
    let all = [with_sbom("api", "a@1"), with_sbom("web", "w@1")].concat();
    project.push(&[], &files(&all), &[]);
    let partial = project.push(API_EDIT, &files(&with_sbom("api", "a@1")), &[]);
    assert!(!partial.markdown.contains("Removed") && !partial.markdown.contains("Resolved"));
    assert_eq!(
        project
            .pull(
                WEB_EDIT,
                &files(&all),
                &["--fail-on-severity=high", "--fail-on=new"]
            )
            .code,
        0
    );
}
