//! What particular runners write, and what is kept of it.

use debrief::model::{Attached, Detail, TestReport};
use debrief::readers::{self, Claim, Report, Source};
use serde_json::{Value, json};

use crate::support::reports::{fail, junit, pass, sample};
use crate::support::{find, read};

fn parsed(text: &str) -> TestReport {
    let bytes = text.as_bytes();
    let source = Source::new(&bytes).unwrap();
    let format = readers::recognise(&source, "report", Claim::Named)
        .unwrap()
        .unwrap();
    match format.read(&source).unwrap() {
        Report::Tests(report) => report,
        other => panic!("{other:?}"),
    }
}

/// That of the first failure.
fn detail_in(text: &str) -> Detail {
    let report = parsed(text);
    let failed = report.cases().find(|case| case.failed());
    *failed.unwrap().detail.clone().unwrap()
}

/// A format's sample, with one change that must apply.
#[track_caller]
fn sample_with(format: &str, old: &str, new: &str) -> String {
    let text = sample(format);
    assert!(text.contains(old), "{format} has no {old}");
    text.replacen(old, new, 1)
}

#[test]
fn each_formats_attachments_are_kept() {
    let path = |path: &str| Attached::Path(path.into());
    let image = || Attached::Inline {
        media_type: "image/png".into(),
        base64: "YQ==".into(),
    };
    let trx = sample_with(
        "trx",
        "</Output>",
        r#"</Output><ResultFiles><ResultFile path="host\a.png"/></ResultFiles>"#,
    )
    .replace(
        "<Results>",
        r#"<Deployment runDeploymentRoot="run"/><Results>"#,
    )
    .replace(r#"testId="2""#, r#"testId="2" executionId="e""#);
    let reports = [
        (
            sample_with(
                "junit",
                "</failure>",
                "</failure><system-out>[[ATTACHMENT|../a.png]]</system-out>",
            ),
            path("../a.png"),
        ),
        (
            sample_with(
                "junit",
                "</failure>",
                r#"</failure><properties><property name="attachment1" value="a&amp;b.png"/></properties>"#,
            ),
            path("a&b.png"),
        ),
        (trx, path("run/In/e/host/a.png")),
        (
            sample_with(
                "nunit",
                "</failure>",
                "</failure><attachments><attachment><filePath>/a.png</filePath></attachment></attachments>",
            ),
            path("/a.png"),
        ),
        (
            sample_with(
                "ctrf",
                r#""line": 7"#,
                r#""attachments": [{"name": "a", "path": "a.png"}]"#,
            ),
            path("a.png"),
        ),
        (
            sample_with("ctrf", r#""line": 7"#, r#""screenshot": "YQ==""#),
            image(),
        ),
        (
            sample_with(
                "cucumber-json",
                r#""line": 7"#,
                r#""embeddings": [{"mime_type": "image/png", "data": "YQ=="}]"#,
            ),
            image(),
        ),
        (
            sample_with(
                "playwright-json",
                r#""status": "failed""#,
                r#""attachments": [{"name": "trace", "path": "/trace.zip"}]"#,
            ),
            path("/trace.zip"),
        ),
        (
            sample_with(
                "mochawesome-json",
                r#""context": null"#,
                r#""context": "[\"a note\", {\"title\": \"a\", \"value\": \"a.png\"}]""#,
            ),
            path("a.png"),
        ),
        (
            sample_with(
                "robot",
                r#"line="7">"#,
                r#"line="7"><kw><msg html="true">&lt;img src="a.png"&gt;</msg></kw>"#,
            ),
            path("a.png"),
        ),
    ];
    for (report, attached) in reports {
        let detail = detail_in(&report);
        let kept: Vec<_> = detail
            .attachments
            .into_iter()
            .map(|attachment| attachment.content)
            .collect();
        assert_eq!(
            (kept, detail.output),
            (vec![attached], String::new()),
            "{report}"
        );
    }
}

#[test]
fn a_tests_later_failures_are_kept_apart_from_its_first() {
    let reports = [
        sample_with("junit", "</failure>", "</failure><error>teardown</error>"),
        sample_with("jest-json", r#"7:3)"]"#, r#"7:3)", "teardown"]"#),
        sample_with(
            "playwright-json",
            r#""status": "failed""#,
            r#""errors": [{"message": "first"}, {"message": "teardown"}]"#,
        ),
    ];
    for report in reports {
        let detail = detail_in(&report);
        assert!(detail.text.contains("41"), "{report}");
        let later: Vec<_> = detail.later.iter().map(|failure| &failure.text).collect();
        assert_eq!(later, ["teardown"], "{report}");
    }
}

#[test]
fn an_exception_logged_long_before_the_end_of_the_output_is_kept() {
    let noise = "INFO polling\n".repeat(100_000);
    let output = format!("</failure><system-out>{noise}KeyError: 'vat'\n{noise}</system-out>");
    let kept = detail_in(&sample_with("junit", "</failure>", &output)).output;
    assert!(kept.contains("KeyError: 'vat'") && kept.len() < 20_000);
}

#[test]
fn a_report_says_when_its_run_began() {
    let reports = [
        sample_with(
            "junit",
            r#"name="shop""#,
            r#"timestamp="2025-01-15T10:30:00""#,
        ),
        sample_with(
            "trx",
            "<Results>",
            r#"<Times start="2025-01-15T11:30:00.0000000+01:00"/><Results>"#,
        ),
    ];
    for report in reports {
        assert_eq!(parsed(&report).started.unwrap().as_second(), 1_736_937_000);
    }
}

#[test]
fn xunits_escaped_message_is_split_like_any_other() {
    let plain = "Assert.Equal() Failure: Values differ\nExpected: 42\nActual:   41";
    let escaped = format!("<![CDATA[{}]]>", plain.replace('\n', r"\r\n"));
    let run = read("a.xml", sample_with("xunit", plain, &escaped));
    assert_eq!(
        (run.failure("expectation"), run.failure("observed")),
        ("42", "41")
    );
}

#[test]
fn a_failure_that_the_runner_expected_is_a_skip() {
    let case = |children| format!(r#"<testcase name="b" classname="test">{children}</testcase>"#);
    let todo = case(r#"<skipped type="todo" message="true"/><failure>no</failure>"#);
    let in_describe = format!(r#"<testsuite name="c" failures="1">{todo}</testsuite>"#);
    let mayfail =
        case(r#"<skipped message="TEST_CASE tagged with !mayfail"/><failure/><failure/>"#);
    let run = read("a.xml", junit(&[pass("a"), in_describe, mayfail]));
    assert_eq!(run.is("pass").counts(), [1, 0, 2]);

    let teardown = case(r#"<skipped type="pytest.xfail" message="known"/><error>no</error>"#);
    read("a.xml", junit(&[teardown])).is("fail");
}

#[test]
fn a_method_in_a_bats_name_is_no_directive() {
    let run = find(
        "a.tap",
        "1..2\nok 1 adds # skip later\nnot ok 2 Reader#skip_blank drops blank lines\n",
    );
    assert_eq!(run.is("fail").counts(), [0, 1, 1]);
}

#[test]
fn proves_own_lines_are_no_tests_and_tell_of_a_script_that_died() {
    let first = "t/a.t .. \n1..1\nok 1 - adds\nok\nt/b.t .. skipped: no database\n";
    let run = find(
        "a.tap",
        format!("{first}t/c.t .. \nok 1 - ships\n1..1\nok\nResult: PASS\n"),
    );
    assert_eq!(run.is("pass").ids(), ["adds", "ships"]);
    assert_eq!(run.tests()[1]["sourceFile"], "t/c.t");

    let dubious = "Dubious, test returned 1 (wstat 256, 0x100)\nResult: FAIL\n";
    find(
        "a.tap",
        format!("{first}t/c.t .. \n1..1\nnot ok 1\n{dubious}"),
    )
    .is("fail");
    find("a.tap", format!("{first}t/c.t .. \n{dubious}")).errs("t/c.t ended badly");
    find("a.tap", format!("{first}t/c.t .. \n1..1\nok 1\n{dubious}")).errs("t/c.t ended badly");
    find("a.tap", first).errs("before prove's `Result` line");
}

fn behave(feature_status: &str, scenario_status: &str, result: Value) -> String {
    let step = json!({ "keyword": "Given", "name": "a cart", "location": "cart.feature:3", "result": result });
    let background =
        json!({ "type": "background", "steps": [{ "keyword": "Given", "name": "a shop" }] });
    let scenario =
        json!({ "type": "scenario", "name": "adds", "status": scenario_status, "steps": [step] });
    json!([{ "keyword": "Feature", "name": "Cart", "location": "cart.feature:1", "status": feature_status, "elements": [background, scenario] }]).to_string()
}

#[test]
fn a_behave_scenarios_own_status_counts() {
    let passed = || json!({ "status": "passed", "duration": 1.5 });
    let counts = |report| find("a.json", report).counts();
    assert_eq!(counts(behave("passed", "passed", passed())), [1, 0, 0]);
    assert_eq!(
        counts(behave("error", "hook_error", Value::Null)),
        [0, 1, 0]
    );
    assert_eq!(counts(behave("passed", "skipped", Value::Null)), [0, 0, 1]);
    assert_eq!(counts(behave("passed", "", Value::Null)), [0, 0, 1]);
    find("a.json", behave("hook_error", "passed", passed())).errs("status is hook_error");

    let report = parsed(&behave("passed", "passed", passed()));
    assert_eq!(report.suites[0].cases[0].seconds, Some(1.5));
    let failed = json!({ "status": "failed", "error_message": ["no", "cart"] });
    let detail = detail_in(&behave("failed", "failed", failed));
    assert_eq!(
        (&*detail.text, &*detail.file, detail.line),
        ("no\ncart", "cart.feature", Some(3))
    );
}

fn jest(success: bool, file: Value) -> String {
    json!({ "numFailedTestSuites": 0, "numFailedTests": 0, "numTotalTests": 1, "success": success, "testResults": [file] }).to_string()
}

#[test]
fn jests_own_word_on_its_run_counts() {
    let retried = json!({ "name": "a.js", "assertionResults": [{ "fullName": "a", "status": "passed", "invocations": 2 }] });
    assert_eq!(
        find("a.json", jest(true, retried.clone()))
            .is("pass")
            .count("flaky"),
        1
    );
    find("a.json", jest(false, retried)).errs("success: false");
    let unloaded = json!({ "name": "a.js", "status": "failed", "message": "Cannot find module", "assertionResults": [] });
    find("a.json", jest(false, unloaded)).errs("Cannot find module");
}

#[test]
fn vitests_json_names_tests_as_its_junit_does() {
    let test = json!({ "ancestorTitles": ["", "cart"], "title": "adds", "status": "passed", "failureMessages": ["first try"] });
    let report = jest(true, json!({ "name": "a.js", "assertionResults": [test] }));
    let run = find(
        "a.json",
        report.replacen('{', r#"{"numTotalTestSuites":1,"#, 1),
    );
    assert_eq!((run.ids(), run.count("flaky")), (vec!["cart > adds"], 1));
}

fn playwright(tests: Value) -> String {
    let file =
        json!({ "title": "a.js", "file": "a.js", "specs": [{ "title": "adds", "tests": tests }] });
    json!({ "config": { "rootDir": "/ci" }, "suites": [file] }).to_string()
}

#[test]
fn playwrights_projects_are_hosts_and_its_retries_flaky() {
    let report = playwright(
        json!([{ "projectName": "webkit", "status": "flaky" }, { "projectName": "firefox", "status": "expected" }]),
    );
    let hosts: Vec<_> = parsed(&report)
        .suites
        .into_iter()
        .map(|suite| suite.host)
        .collect();
    assert_eq!(hosts, ["firefox", "webkit"]);
    let run = find("a.json", report);
    assert_eq!(run.is("pass").ids(), ["a.js › adds"; 2]);
    assert_eq!((run.count("flaky"), run.issues().len()), (1, 0));
}

#[test]
fn a_playwright_run_that_was_interrupted_does_not_pass() {
    let cut_off = json!({ "expectedStatus": "passed", "status": "skipped", "results": [{ "status": "interrupted" }] });
    find(
        "a.json",
        playwright(json!([{ "status": "expected" }, cut_off])),
    )
    .errs("1 test still to run");
}

#[test]
fn a_hook_that_fails_in_mochawesome_is_a_failed_case() {
    let report = sample_with(
        "mochawesome-json",
        r#""state": null"#,
        r#""state": "failed""#,
    );
    assert_eq!(find("a.json", report).counts(), [1, 2, 1]);
}

#[test]
fn a_robot_test_that_passed_its_rerun_is_flaky() {
    let merged = r#"<status status="PASS">*HTML* Old status: &lt;span class="fail"&gt;FAIL&lt;/span&gt;</status>"#;
    let run = find(
        "a.xml",
        sample_with(
            "robot",
            r#"<status status="PASS" elapsed="0.002"/>"#,
            merged,
        ),
    );
    assert_eq!((run.ids()[0], run.count("flaky")), ("Cart › Adds", 1));
}

#[test]
fn a_pytest_rerun_that_passed_is_flaky() {
    let flaky_of = |declared: u32, cases: &[String]| {
        let header = format!(r#"name="pytest" tests="{declared}""#);
        read("a.xml", junit(cases).replace(r#"name="shop""#, &header)).count("flaky")
    };
    assert_eq!(
        flaky_of(2, &[pass("a"), pass("a"), pass("a"), pass("b")]),
        1
    );
    assert_eq!(flaky_of(1, &[pass("a"), pass("a"), fail("a", "no")]), 0);
    // Here each of them is a test.
    assert_eq!(flaky_of(2, &[pass("a"), pass("a")]), 0);
}
