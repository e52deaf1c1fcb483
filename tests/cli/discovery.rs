//! Which files are this job's reports.

use crate::support::reports::{cyclonedx, fail, green, junit, lcov, pass, red};
use crate::support::{Workspace, find, read};

#[test]
fn a_format_is_known_by_content_in_ignored_folders_too() {
    let workspace = Workspace::with(&[
        (".gitignore", "*"),
        ("out/results", &green()),
        (".hidden/cover.txt", "mode: set\na.go:1.1,2.2 1 1\n"),
    ]);
    assert_eq!(
        workspace
            .track(&[".gitignore"])
            .run(&[])
            .is("pass")
            .reports(),
        [".hidden/cover.txt", "out/results"]
    );
}

#[test]
fn what_is_not_this_jobs_result_is_left_out() {
    let workspace = Workspace::with(&[
        ("packages/cache/junit.xml", &green()),
        ("env/pyvenv.cfg", ""),
        ("old/ci-results.json", "{}"),
    ]);
    let folders = [
        "node_modules/x",
        "vendor/x",
        "env/lib",
        ".tox/py",
        ".m2",
        ".gradle",
        ".cargo",
        ".pnpm-store",
        ".nx",
        ".nyc_output",
        "a/target/test-classes",
        "build/resources/test",
        "a/debrief-results",
        "fixtures",
    ];
    for folder in folders {
        let report = format!("{}<!-- {folder} -->", red());
        workspace.file(&format!("{folder}/junit.xml"), report);
    }
    workspace
        .file(
            "old/junit-results.xml",
            format!("\n<testsuites name=\"debrief\">{}</testsuites>", red()),
        )
        .track(&["fixtures"]);
    assert_eq!(
        workspace.run(&[]).is("pass").reports(),
        ["packages/cache/junit.xml"]
    );
    for named in ["fixtures/junit.xml", "node_modules/x", "vendor/**/*.xml"] {
        workspace.run(&[named]).is("fail");
    }
    let run = workspace.run(&["fixtures"]);
    run.errs("The search left out fixtures/junit.xml (tracked by git). A file that is named is always read.");
}

#[test]
fn a_nested_checkouts_fixtures_are_left_out_too() {
    let (outer, inner) = (
        Workspace::with(&[("junit.xml", &green())]),
        Workspace::with(&[("junit.xml", &red())]),
    );
    std::fs::rename(
        &inner.track(&["junit.xml"]).root,
        outer.root.join("library"),
    )
    .unwrap();
    outer.run(&[]).is("pass");
}

#[test]
fn a_second_run_does_not_read_the_first_ones_output() {
    for output in ["debrief-results", "out", "."] {
        let workspace = Workspace::with(&[
            ("junit.xml", &red()),
            ("lcov.info", &lcov("a.js", "1")),
            ("a.js", ""),
        ]);
        let arguments = ["--junit", "--cobertura", "--debug", "--output", output];
        assert_eq!(workspace.run(&arguments).code, 1);
        assert_eq!(
            workspace.file("junit.xml", green()).run(&arguments).code,
            0,
            "{output}"
        );
        assert_eq!(workspace.run(&[]).reports(), ["junit.xml", "lcov.info"]);
    }
}

#[test]
fn a_runners_files_in_the_output_folder_are_read_and_kept() {
    let workspace = Workspace::with(&[
        ("out/junit-results.xml", &red()),
        ("out/debug/notes.json", "{}"),
    ]);
    assert_eq!(
        [(); 2].map(|()| workspace.run(&["--output", "out"]).code),
        [1, 1]
    );
    assert!(workspace.has("out/debug/notes.json"));
}

#[test]
fn exclude_takes_names_paths_and_globs() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("e2e/old/junit.xml", &red())]);
    for pattern in ["old", "e2e", "./e2e/", "e2e/**", "**/old/*.xml"] {
        workspace.run(&["--exclude", pattern]).is("pass");
    }
    workspace.run(&["--exclude", "/old"]).is("fail");
    workspace
        .run(&["--exclude", "a[b"])
        .refuses("exclude takes a glob");
}

#[test]
fn the_search_starts_in_the_current_folder_and_paths_start_at_the_root() {
    let workspace = Workspace::with(&[
        ("api/junit.xml", &green()),
        ("web/junit.xml", &red()),
        ("README", ""),
    ]);
    let mut command = workspace
        .track(&["README"])
        .command(&["--output", "../debrief-results"]);
    assert_eq!(
        workspace
            .finish(command.current_dir(workspace.root.join("api")))
            .is("pass")
            .reports(),
        ["api/junit.xml"]
    );
    assert_eq!(
        workspace.run(&["--root", "web"]).reports(),
        ["../api/junit.xml", "junit.xml"]
    );
}

#[test]
fn a_broken_file_counts_if_it_is_named_like_a_report() {
    for name in [
        "TEST-Cart.xml",
        "JUnit.XML",
        "run.trx",
        "app.cdx.json",
        "coverage.xml",
    ] {
        find(name, "").errs(&format!("{name} is empty"));
        find(name, "\0\0\0garbage").errs(name);
    }
    let others = [
        ("notes.xml", ""),
        ("data.json", "{\"a\":"),
        ("failsafe-summary.xml", "<failsafe-summary/>"),
        ("junit-platform.xml", "<config/>"),
    ];
    Workspace::with(&others)
        .file("junit.xml", green())
        .run(&[])
        .is("pass");
    read("pom.xml", "<project/>").errs("pom.xml is not in a report format that debrief reads");
    assert_eq!(find("lcov.info", "").is("pass").ratio("lines"), [0, 0]);
}

#[test]
fn lookalikes_are_no_reports() {
    let lookalikes = [
        ("build.log", "1..2\nok 1 - fetched\nnot ok 2 - cached\n"),
        (
            "out.txt",
            "Running checks\nok 1 database\nnot ok 2 cache\n1..2\n",
        ),
        ("go.txt", "ok  \texample.com/shop\t0.1s\n"),
        (
            "job.txt",
            "+ cat events\n{\"Action\":\"fail\",\"Package\":\"p\"}\n",
        ),
        (
            "suite.json",
            r#"{"tests":[{"name":"a","status":"failed"}],"results":{"tests":3},"stats":{}}"#,
        ),
        (
            "policy.json",
            r#"{"Action":"s3:GetObject","Effect":"Allow"}"#,
        ),
        ("assembly.xml", "<assembly><id>dist</id></assembly>"),
        ("lint.xml", "<report><issue/></report>"),
        ("cppunit.xml", "<TestRun><FailedTests/></TestRun>"),
    ];
    assert_eq!(
        Workspace::with(&lookalikes)
            .file("junit.xml", green())
            .run(&[])
            .is("pass")
            .reports(),
        ["junit.xml"]
    );
}

#[test]
fn an_sbom_that_is_not_read_is_an_error_only_where_it_matters() {
    let xml = r#"<bom xmlns="http://cyclonedx.org/schema/bom/1.6"/>"#;
    let workspace = Workspace::with(&[("junit.xml", &green()), ("target/bom.xml", xml)]);
    assert_eq!(workspace.run(&[]).is("pass").issues(), ["sbom.unsupported"]);
    workspace
        .run(&["--deny-license", "GPL-3.0"])
        .errs("bom.xml is an SBOM in a format or version");
    workspace
        .run(&["target/bom.xml"])
        .errs("bom.xml is an SBOM in a format or version");
    workspace.file("target/bom.json", cyclonedx(&["a@1"], &[]));
    workspace.run(&["*/bom.xml", "*/bom.json"]).is("pass");
    assert!(
        workspace
            .run(&["--deny-license", "GPL-3.0"])
            .is("pass")
            .issues()
            .is_empty()
    );
}

fn ctrf(tests: &[(&str, &str)]) -> String {
    let tests: Vec<_> = tests
        .iter()
        .map(|(name, status)| serde_json::json!({ "name": name, "status": status }))
        .collect();
    serde_json::json!({ "results": { "tool": {}, "tests": tests } }).to_string()
}

#[test]
fn one_run_in_two_formats_counts_once_at_its_worst() {
    let both = junit(&[pass("adds"), pass("totals")]);
    let workspace = Workspace::with(&[
        ("junit.xml", &both),
        (
            "ctrf.json",
            &ctrf(&[("Cart adds", "passed"), ("Cart totals", "failed")]),
        ),
    ]);
    assert_eq!(workspace.run(&[]).is("fail").counts(), [1, 1, 0]);
    workspace
        .run(&["--expect-reports", "2"])
        .errs("Found 1 distinct test report");
    workspace.file(
        "ctrf.json",
        ctrf(&[("Cart adds", "passed"), ("Cart ships", "failed")]),
    );
    assert_eq!(workspace.run(&[]).counts(), [3, 1, 0]);
}

#[test]
fn a_mangled_name_does_not_double_a_run_or_lose_its_failure() {
    let names: Vec<_> = (0..20).map(|nth| format!("case {nth}")).collect();
    let mut twin: Vec<_> = names.iter().map(|name| (name.as_str(), "passed")).collect();
    twin[0] = ("mangled", "failed");
    let report = junit(&names.iter().map(|name| pass(name)).collect::<Vec<_>>());
    let run = Workspace::with(&[("junit.xml", &report), ("ctrf.json", &ctrf(&twin))]).run(&[]);
    assert_eq!(run.counts(), [20, 1, 0]);
}

#[test]
fn equal_names_in_other_classes_or_components_are_other_tests() {
    let nunit =
        r#"<test-run><test-case name="adds" classname="Stock" result="Passed"/></test-run>"#;
    assert_eq!(
        Workspace::with(&[("junit.xml", &green()), ("n.xml", nunit)])
            .run(&[])
            .counts(),
        [2, 0, 0]
    );
    let twin = ctrf(&[("Cart adds", "passed")]);
    assert_eq!(
        Workspace::with(&[
            ("junit.xml", &green()),
            ("b/package.json", "{}"),
            ("b/ctrf.json", &twin)
        ])
        .run(&[])
        .counts(),
        [2, 0, 0]
    );
}

#[test]
fn testngs_copies_of_a_run_do_not_count() {
    let testng = r#"<testng-results><suite><class name="Cart"><test-method name="totals" status="FAIL"/></class></suite></testng-results>"#;
    let copy = |time| {
        format!(
            "<!-- Generated by org.testng.reporters.JUnitXMLReporter {time} -->{}",
            junit(&[fail("totals", "no")])
        )
    };
    for (folder, kept) in [
        ("target/surefire-reports", "TEST-TestSuite.xml"),
        ("test-output", "testng-results.xml"),
    ] {
        let workspace = Workspace::new();
        workspace
            .file(&format!("{folder}/testng-results.xml"), testng)
            .file(&format!("{folder}/junitreports/TEST-Cart.xml"), copy(1));
        workspace.file(&format!("{folder}/Suite/Test.xml"), copy(2));
        if kept.starts_with("TEST-") {
            workspace.file(&format!("{folder}/{kept}"), junit(&[fail("totals", "no")]));
        }
        let run = workspace.run(&[]);
        assert_eq!(
            (run.counts(), run.reports()),
            ([0, 1, 0], vec![&*format!("{folder}/{kept}")])
        );
    }
}

#[test]
fn a_report_may_share_its_name_with_the_runners_settings() {
    let workspace = Workspace::new();
    workspace
        .file(
            "phpunit.xml",
            "<phpunit><testsuites><testsuite name='all'/></testsuites></phpunit>",
        )
        .file("build/phpunit.xml", junit(&[fail("totals", "no")]));
    let run = workspace.run(&[]);
    assert_eq!(
        (run.counts(), run.reports()),
        ([0, 1, 0], vec!["build/phpunit.xml"])
    );
}

#[test]
fn results_in_a_format_that_is_not_read_are_one_error_unless_others_are_read() {
    let allure = r#"{"uuid":"1","historyId":"2","name":"adds","status":"failed","stage":"finished","labels":[]}"#;
    let workspace = Workspace::with(&[
        ("allure-results/1-result.json", allure),
        ("allure-results/2-result.json", allure),
        ("lcov.info", ""),
    ]);
    assert_eq!(workspace.run(&[]).errs("Allure").count("errored"), 1);
    workspace.file("junit.xml", green()).run(&[]).is("pass");
    workspace
        .run(&["junit.xml", "allure-results"])
        .errs("(in a format that is not read)");
}

#[test]
fn the_log_says_what_became_of_each_file_and_path() {
    let workspace = Workspace::with(&[
        ("data/junit.xml", "<testsuite/>"),
        ("node_modules/a/junit.xml", ""),
        ("notes.txt", "Hello"),
        ("out/copy.xml", &green()),
        ("out/junit.xml", &green()),
        (
            "out/lcov.info",
            &(lcov("/ci/src/a.js", "1") + &lcov("gone.js", "1")),
        ),
        ("reports/results.yaml", ""),
        ("src/a.js", ""),
    ]);
    let log = workspace.track(&["data"]).run(&["--verbose"]).stderr;
    for line in [
        "data/junit.xml is left out: tracked by git",
        "node_modules/ is left out: dependencies and caches",
        "notes.txt is passed over",
        "out/junit.xml does not count: it is identical to out/copy.xml",
        "out/lcov.info is read as lcov",
        "in reports, these are skipped, since their names are not those of reports: results.yaml",
        "coverage of /ci/src/a.js is of src/a.js",
        "coverage of gone.js is of no file in the repository",
    ] {
        assert!(log.contains(line), "no {line:?} in:\n{log}");
    }
}
