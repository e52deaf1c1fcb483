//! From run to run: tests that went, legs, time, flakes, and lines that lost their coverage.

use crate::support::project::{Files, Project, results, test_file};
use crate::support::reports::lcov;

#[test]
fn moved_tests_do_not_drown_those_that_went() {
    let moved = test_file(&["test_a", "test_b", "test_c"]);
    let project = Project::new(&[
        ("test_cart.py", &moved),
        (
            "test_tax.py",
            &test_file(&["test_vat", "test_gst", "test_old", "test_db"]),
        ),
    ]);
    let before = [
        "test_cart.py test_a pass",
        "test_cart.py test_b pass",
        "test_cart.py test_c pass",
        "test_tax.py test_vat pass",
        "test_tax.py test_gst pass",
        "test_tax.py test_old pass",
        "test_tax.py test_db pass",
    ];
    project.push(&[], &[("junit.xml", &results(&before))], &[]);
    let edits = [
        ("test_cart.py", ""),
        ("unit/test_basket.py", &*moved),
        (
            "test_tax.py",
            &test_file(&["test_sales_tax", "test_gst", "test_db"]),
        ),
    ];
    let after = results(&[
        "unit/test_basket.py test_a pass",
        "unit/test_basket.py test_b pass",
        "unit/test_basket.py test_c pass",
        "test_tax.py test_sales_tax pass",
        "test_tax.py test_gst pass",
        "test_tax.py test_db skip needs a database",
    ]);
    let pull = |gate| project.pull(&edits, &[("junit.xml", &after)], &[gate]);
    let run = pull("--max-lost-tests=1");
    run.is("fail").shows("**4 tests moved or renamed**");
    insta::assert_snapshot!(run.stdout);
    pull("--max-lost-tests=2")
        .is("pass")
        .shows("5 tests passed; 1 removed, 1 newly skipped (needs a database)");
}

#[test]
fn a_test_that_is_gone_with_its_source_untouched_did_not_run() {
    let project = Project::new(&[("test_a.py", &test_file(&["test_a", "test_b"]))]);
    project.push(
        &[],
        &[(
            "junit.xml",
            &results(&["test_a.py test_a pass", "test_a.py test_b pass"]),
        )],
        &[],
    );
    let deselect: Files = &[("pytest.ini", "addopts = -k test_a\n")];
    let pull = |arguments: &[&str]| {
        project.pull(
            deselect,
            &[("junit.xml", &results(&["test_a.py test_a pass"]))],
            arguments,
        )
    };
    pull(&[])
        .is("pass")
        .shows("**1 test not run**: `test_a › test_b`");
    pull(&["--max-lost-tests=0"]).is("fail");
}

#[test]
fn a_failure_names_its_legs_and_a_leg_that_is_gone_is_said() {
    let project = Project::new(&[]);
    let leg = |result: &str| results(&[&format!("test_a.py test_a {result}")]);
    let reports = [
        ("junit-py3.10.xml", &*leg("0.1")),
        ("junit-py3.11.xml", &*leg("0.2")),
        ("junit-py3.12.xml", &*leg("fail")),
    ];
    project
        .push(&[], &reports, &[])
        .shows("only on py3.12; passes on py3.10, py3.11");
    let run = project.pull(&[], &reports[1..], &[]);
    assert!(
        !run.shows("No test ran on py3.10, where the baseline's did.")
            .markdown
            .contains("removed")
    );
}

#[test]
fn a_slowdown_is_named_unless_the_whole_run_is_slow() {
    let project = Project::new(&[]);
    let timed = |seconds: [f64; 4]| {
        let tests = seconds
            .iter()
            .zip(["a", "b", "c", "d"])
            .map(|(seconds, name)| format!("test_a.py {name} {seconds}"));
        results(
            &tests
                .collect::<Vec<_>>()
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
    };
    let slower = |seconds| {
        let run = project.pull(&[], &[("junit.xml", &timed(seconds))], &[]);
        run.is("pass")
            .stdout
            .lines()
            .filter(|line| line.contains("usually"))
            .collect::<String>()
    };
    project
        .push(&[], &[("junit.xml", &timed([0.0, 1.0, 1.0, 2.0]))], &[])
        .shows("The tests took 4.0 s. The slowest: `test_a › d` (2.0 s)");
    assert_eq!(
        slower([7.2, 1.0, 1.0, 2.0]),
        "  - test_a › a: 7.2 s, usually 0 ms"
    );
    assert_eq!(slower([0.9, 2.9, 1.0, 2.0]), "");
    assert_eq!(slower([0.0, 4.0, 4.5, 8.0]), "");
    // Once it is on the base branch, no later change is blamed for it.
    project.push(&[], &[("junit.xml", &timed([7.2, 1.0, 1.0, 2.0]))], &[]);
    assert_eq!(slower([7.5, 1.0, 1.0, 2.0]), "");
}

#[test]
fn one_break_and_its_fix_make_no_flake() {
    let project = Project::new(&[]);
    let push = |result: &str| {
        project.push(
            &[],
            &[(
                "junit.xml",
                &results(&[&format!("test_a.py test_a {result}")]),
            )],
            &[],
        )
    };
    let changes = ["pass", "fail", "pass", "fail", "pass", "fail"]
        .map(|result| push(result).failure("change").to_owned());
    assert_eq!(changes, ["", "new", "", "new", "", "flaky"]);
}

#[test]
fn lost_coverage_is_moved_through_the_diff() {
    let project = Project::new(&[("a.py", "a\nb\nc\nd\n"), ("b.py", "a\nb\n")]);
    project.push(
        &[],
        &[("lcov.info", &(lcov("a.py", "1110") + &lcov("b.py", "11")))],
        &[],
    );
    let after = lcov("a.py", "001000") + &lcov("b.py", "10");
    let run = project.pull(
        &[("a.py", "x\ny\na\nb\nc\nd\n")],
        &[("lcov.info", &after)],
        &[],
    );
    run.is("pass").shows("| `a.py` | 4–5 |\n| `b.py` | 2 |");
    // A baseline from before some other edit numbers the file differently.
    let run = project.pull(&[], &[("lcov.info", &after)], &[]);
    assert!(
        !run.shows("| `b.py` | 2 |")
            .markdown
            .contains("| `a.py` | 1–"),
        "{}",
        run.markdown
    );
}

#[test]
fn the_baseline_does_not_grow_with_the_number_of_runs() {
    let project = Project::new(&[("a.py", "a\n")]);
    let reports = [
        ("junit.xml", &*results(&["test_a.py test_a fail"])),
        ("lcov.info", &*lcov("a.py", "1")),
    ];
    let sizes: Vec<_> = (0..23)
        .map(|_| project.push(&[], &reports, &[]).evidence.to_string().len())
        .collect();
    assert_eq!(sizes[20], sizes[22]);
}
