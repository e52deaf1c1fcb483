//! Every format is found, read, explained and rejected alike.

mod runners;

use std::collections::BTreeSet;

use debrief::readers::FORMATS;
use serde_json::{Value, json};

use crate::support::reports::{fail, green, junit, lcov, pass, sample, samples};
use crate::support::{Run, Workspace, column, find, project_file, read};

fn in_shop(name: &str, content: impl AsRef<[u8]>) -> Run {
    let workspace = Workspace::with(&[("go.mod", "module shop")]);
    workspace.sources(&[
        "src/cart.js",
        "test/cart.js",
        "test/Cart.cs",
        "test/shop/Cart.java",
        "test/cart.rb",
        "test/cart.feature",
        "test/cart_test.go",
        "test/cart.dart",
        "test/cart.robot",
    ]);
    workspace.file(name, content).run(&[])
}

#[test]
fn each_format_is_found_and_says_the_same() {
    for (format, name, text) in samples() {
        // The name must not be what tells the format.
        let run = in_shop(
            &format!(
                "out/data.{}",
                name.rsplit('.')
                    .next()
                    .unwrap()
                    .replace("trx", "xml")
                    .replace("tap", "txt")
            ),
            text,
        );
        assert_eq!(
            column(&run.evidence["reports"], "format"),
            [&format],
            "{}",
            run.stdout
        );
        if run.results.get("coverage").is_some() {
            assert_eq!(
                run.is("pass").lines_of("src/cart.js"),
                Some([2, 3]),
                "{format}"
            );
            assert_eq!(
                run.ratio("branches"),
                if format == "go-cover" { [0, 0] } else { [1, 2] },
                "{format}"
            );
            let has_functions = !["cobertura", "go-cover", "simplecov-json"].contains(&&*format);
            assert_eq!(
                (run.ratio("lines"), run.ratio("functions")),
                ([2, 3], [has_functions.into(); 2]),
                "{format}"
            );
        } else if run.results.get("sbom").is_some() {
            let package = json!({ "name": "a", "version": "1", "licenses": ["MIT"], "vulnerabilities": [{ "id": "EXAMPLE-1", "severity": "unknown" }] });
            assert_eq!(
                run.is("pass").evidence["packages"],
                json!([package]),
                "{format}"
            );
        } else {
            assert_eq!(run.is("fail").counts(), [1, 1, 1], "{format}");
            let [expected, observed] = ["expectation", "observed"]
                .map(|field| run.failure(field).trim_matches(['<', '>']));
            assert_eq!((expected, observed), ("42", "41"), "{format}");
            assert!(
                run.failure("location").starts_with("test/")
                    && run.failure("location").ends_with(":7"),
                "{format}: {}",
                run.stdout
            );
        }
    }
}

#[test]
fn every_format_has_a_sample() {
    let sampled: Vec<_> = samples().into_iter().map(|(format, ..)| format).collect();
    let without: Vec<_> = FORMATS
        .iter()
        .map(|format| format.name)
        .filter(|name| !sampled.iter().any(|format| format == name))
        .collect();
    assert_eq!(without, ["ci-results"]);
}

#[test]
fn files_as_windows_and_editors_save_them_give_the_same_result() {
    for (format, name, text) in samples() {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(bytes)
                .collect::<Vec<_>>()
        };
        let variants = [
            format!("\u{FEFF}{text}").into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\n\n{text}\n \n").into_bytes(),
            text.trim_end().into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        let clean = in_shop(&name, &text);
        for (nth, variant) in variants.into_iter().enumerate() {
            let run = in_shop(&name, variant);
            assert_eq!(
                (&run.results, &run.evidence),
                (&clean.results, &clean.evidence),
                "{format}, variant {nth}"
            );
        }
    }
}

#[test]
fn coloured_tap_is_read() {
    let tap = "1..2\n\x1b[32mok\x1b[0m 1 - adds\n\x1b[31mnot ok\x1b[0m 2 - totals\n";
    assert_eq!(read("a.tap", tap).counts(), [1, 1, 0]);
}

#[test]
fn xml_as_runners_really_write_it_is_read() {
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xE9'/></testsuite>";
    assert_eq!(read("a.xml", latin).ids(), ["café"]);
    let not_utf16 = r#"<?xml version="1.0" encoding="utf-16"?><testsuite><testcase name="a &#0;&#x1B;[1mb&nbsp;& c"/></testsuite>"#;
    assert_eq!(read("a.xml", not_utf16).ids(), ["a b&nbsp;& c"]);
    let two_documents = format!(
        "> shop@1 test\n{0}<?xml version=\"1.0\"?>{1}",
        junit(&[pass("a")]),
        junit(&[fail("b", "\u{1B}[31mno\u{0}")])
    );
    assert_eq!(find("a.xml", two_documents).failure("observed"), "no");
}

#[test]
fn a_report_after_a_banner_is_found() {
    for format in ["mocha-json", "go-test-json"] {
        let banner = "> shop@1.0.0 test\n[info] starting\n".repeat(1_000);
        assert_eq!(
            find("out.json", banner + &sample(format)).counts(),
            [1, 1, 1],
            "{format}"
        );
    }
}

#[test]
fn tapes_comments_name_its_tests() {
    let tape = "TAP version 13\n# adds\nnot ok 1 should be equal\n  ---\n    expected: 2\n    actual: 1\n  ...\n# ships\nok 2 should be equal\n1..2\n";
    let run = read("a.tap", tape);
    assert_eq!(
        (run.ids(), run.failure("observed")),
        (
            vec!["adds › should be equal", "ships › should be equal"],
            "1"
        )
    );
    assert_eq!(
        read("a.tap", "TAP version 13\n# took 3 s\nok 1 - adds\n1..1\n").ids(),
        ["adds"]
    );
}

#[test]
fn ctest_tells_a_skip_from_a_test_that_could_not_start() {
    let case = |message| {
        format!(r#"<testcase name="t" status="notrun"><skipped message="{message}"/></testcase>"#)
    };
    let run = read(
        "a.xml",
        junit(
            &[
                "SKIP_RETURN_CODE=77",
                "Disabled",
                "",
                "Unable to find executable",
            ]
            .map(case),
        ),
    );
    assert_eq!(run.counts(), [0, 1, 3]);
}

#[test]
fn each_trx_outcome_has_its_status() {
    let outcomes = [
        (
            &["Passed", "PassedButRunAborted", "Completed", "Warning"][..],
            [1, 0, 0],
        ),
        (&["Failed", "Error", "Timeout", "Aborted", ""], [0, 1, 0]),
        (
            &[
                "NotExecuted",
                "Inconclusive",
                "NotRunnable",
                "Pending",
                "Disconnected",
                "InProgress",
            ],
            [0, 0, 1],
        ),
    ];
    for (names, counts) in outcomes {
        for name in names {
            let trx = format!(
                r#"<TestRun><Results><UnitTestResult testName="a" outcome="{name}"/></Results></TestRun>"#
            );
            assert_eq!(read("a.trx", trx).counts(), counts, "{name}");
        }
    }
}

#[test]
fn a_report_that_says_its_run_crashed_is_an_error() {
    let crashes = [
        (
            "trx",
            r#"<ResultSummary outcome="Failed"/>"#,
            r#"<ResultSummary outcome="Timeout"/>"#,
            "outcome is Timeout",
        ),
        (
            "trx",
            r#"outcome="Failed"/>"#,
            "><RunInfo><Text>The active test run was aborted.</Text></RunInfo></ResultSummary>",
            "was aborted",
        ),
        (
            "nunit",
            "</test-run>",
            r#"<test-suite name="Db" result="Failed"><failure><message>TearDown</message></failure></test-suite></test-run>"#,
            "TearDown",
        ),
        (
            "xunit",
            "<errors/>",
            "<errors><error><failure><message>cleanup</message></failure></error></errors>",
            "cleanup",
        ),
        (
            "testng",
            r#"is-config="true" status="PASS""#,
            r#"is-config="true" status="FAIL""#,
            "setUp failed",
        ),
        (
            "ctrf",
            r#""status": "failed""#,
            r#""status": "passed""#,
            "declares 1 failure",
        ),
        (
            "rspec-json",
            r#"examples_count": 0"#,
            r#"examples_count": 1"#,
            "outside of examples",
        ),
        (
            "go-test-json",
            "a stray print",
            r#"{"Action":"build-fail","ImportPath":"shop/tax"}"#,
            "did not build",
        ),
        (
            "go-test-json",
            "a stray print",
            "FAIL\tshop/tax [build failed]",
            "did not build",
        ),
        (
            "go-test-json",
            r#""skip""#,
            r#""pause""#,
            "TestShips never ended",
        ),
        (
            "go-test-json",
            r#"{"Action":"fail","Package":"shop/test"}"#,
            "",
            "stops before the package's result",
        ),
        (
            "dart-json",
            r#"{"type":"done","success":false}"#,
            "",
            "`done` event",
        ),
        (
            "dart-json",
            r#""success","hidden":true"#,
            r#""error","hidden":true"#,
            "loading failed",
        ),
        (
            "jest-json",
            r#""wasInterrupted": false"#,
            r#""wasInterrupted": true"#,
            "was interrupted",
        ),
        (
            "jest-json",
            r#""message": """#,
            r#""message": "● Test suite failed to run\n\nno hook""#,
            "no hook",
        ),
        (
            "playwright-json",
            r#""errors": [],"#,
            r#""errors": [{"message": "Timed out"}],"#,
            "Timed out",
        ),
        (
            "mochawesome-json",
            r#""state": "failed""#,
            r#""state": "passed""#,
            "declares 1 failure",
        ),
        (
            "robot",
            r#"<status status="FAIL"/>"#,
            r#"<status status="FAIL">Suite teardown failed: no disk</status>"#,
            "no disk",
        ),
        (
            "junit",
            "</testsuites>",
            r#"<testcase time="0.000"/></testsuites>"#,
            "stopped inside a test",
        ),
        ("tap", "\n1..2", "\n1..3", "plans 3 tests and lists 2"),
        ("tap", "\n1..2", "", "no plan"),
        ("tap", "\n1..2", "\nBail out! no database", "no database"),
    ];
    for (format, sound, crashed, words) in crashes {
        read("report", sample(format).replace(sound, crashed)).errs(words);
    }
}

#[test]
fn an_impossible_report_is_rejected_whole_with_its_line() {
    let faults = [
        (
            "junit",
            "</testsuite>\n    <testcase",
            "</suite>\n    <testcase",
            "</suite> closes <testsuite> (line 10)",
        ),
        (
            "junit",
            r#"name="adds""#,
            r#"name="adds" name="b""#,
            "name is given twice (line 4)",
        ),
        (
            "trx",
            "NotExecuted",
            "Exploded",
            r#"impossible outcome, "Exploded" (line 13)"#,
        ),
        (
            "lcov",
            "DA:2,0",
            "DA:-2,0",
            r#"impossible line number, "-2" (line 6)"#,
        ),
        (
            "lcov",
            "DA:2,0",
            "DA:2,-1",
            r#"impossible count, "-1" (line 6)"#,
        ),
        (
            "lcov",
            "end_of_record",
            "SF:b.js\nend_of_record",
            "has no end_of_record for src/cart.js (line 11)",
        ),
        (
            "cobertura",
            r#"hits="0""#,
            r#"hits="-2""#,
            "impossible count",
        ),
        (
            "clover",
            r#"num="2""#,
            r#"num="0""#,
            "impossible line number",
        ),
        (
            "jacoco",
            r#"nr="2""#,
            r#"nr="-2""#,
            "impossible line number",
        ),
        ("go-cover", "2.1,3.2", "3.1,2.2", "impossible block"),
        (
            "istanbul-json",
            r#""1": 0"#,
            r#""1": -1"#,
            "a count of 0 or more (line 3)",
        ),
        ("ctrf", "pending", "exploded", "impossible status"),
        ("cyclonedx", "1.6", "1.2", "an SBOM in a format or version"),
        (
            "spdx",
            "SPDX-2.3",
            "SPDX-2.1",
            "an SBOM in a format or version",
        ),
    ];
    for (format, sound, broken, words) in faults {
        let run = read("report", sample(format).replace(sound, broken));
        assert!(
            run.errs(words).reports().is_empty() && run.counts() == [0, 0, 0],
            "{format}"
        );
    }
}

/// Large reports are read in pieces, cut where a record seems to start.
#[test]
fn a_large_report_reads_the_same_where_a_cut_falls_inside_a_record() {
    let decoy = format!(
        "<![CDATA[{}]]>",
        r#"<testcase name="decoy"><failure/></testcase>"#.repeat(40_000)
    );
    let cases: Vec<_> = (0..40_000)
        .map(|nth| pass(&format!("case {nth}")))
        .collect();
    let plain = format!(
        "<testsuites><testsuite file=\"a.js\">{}</testsuite></testsuites>",
        junit(&cases)
    );
    let with_decoy = plain.replacen(
        "/>",
        &format!("><system-out>{decoy}</system-out></testcase>"),
        1,
    );
    let run = read("a.xml", &plain);
    assert_eq!(
        (run.is("pass").counts(), &run.tests()[39_999]["sourceFile"]),
        ([40_000, 0, 0], &json!("a.js"))
    );
    assert_eq!(read("a.xml", with_decoy).results, run.results);
    read("a.xml", plain.replace("</testsuites>", "")).errs("inside <testsuites> (line 40003)");
    read("a.xml", plain.replace("</testsuites>", "</tests>")).errs("</tests> closes <testsuites>");
}

#[test]
fn a_second_run_appended_to_an_unfinished_report_is_rejected_at_any_size() {
    for cases in [1, 40_000] {
        let unfinished = junit(&vec![pass("a"); cases]).replace("</testsuite>", "");
        let text = format!("{unfinished}<?xml version=\"1.0\"?>{}", junit(&[pass("b")]));
        let line = cases + 3;
        read("a.xml", text).errs(&format!("second document inside <testsuite> (line {line})"));
    }
}

#[test]
fn a_tools_summary_may_follow_any_json_report() {
    for (format, name, text) in samples() {
        if name.ends_with(".json") {
            let summary = format!(
                "{}Coverage report generated.\nLines: 100% (4 / 4)\n",
                text.trim_end()
            );
            assert_eq!(
                find(&name, summary).results,
                find(&name, &text).results,
                "{format}"
            );
            find(&name, text + r#"ed", "status": "failed"}]}"#).errs("part of another document");
        }
    }
}

#[test]
fn an_empty_file_with_a_recipes_name_is_an_error() {
    let manual = project_file("docs/formats.md");
    let recipes = manual.split("## Formats").next().unwrap();
    let is_report = |word: &&str| {
        let ends = [".xml", ".json", ".jsonl", ".tap", ".out"];
        ends.iter().any(|end| word.ends_with(end))
    };
    let words = recipes.split([' ', '`', '=', ':', '"', ',', '\n']);
    let names: BTreeSet<_> = words.filter(is_report).collect();
    assert!(names.contains("tests.jsonl") && names.contains("ctest.xml"));
    let workspace = Workspace::with(&[("unit/junit.xml", &green())]);
    for name in &names {
        workspace.file(name, "");
    }
    let run = workspace.run(&[]);
    for name in names {
        run.errs(&format!("{name} is empty"));
    }
}

#[test]
fn broken_xml_with_another_root_is_no_report_whatever_its_name() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("tmp/TEST-1.xml", "<order><id>")]);
    workspace.run(&[]).is("pass");
    workspace
        .file("tmp/TEST-2.xml", "<testsui")
        .run(&[])
        .errs("TEST-2.xml ends early");
    workspace
        .file("jacoco.xml", "<report name='a'>")
        .run(&[])
        .errs("jacoco.xml ends early");
}

#[test]
fn a_format_that_is_known_and_not_read_says_what_to_write_instead() {
    let known = [
        (
            "1-result.json",
            r#"{"uuid":"1","status":"failed"}"#,
            "Allure",
            "JUnit XML",
        ),
        (
            "a.xml",
            "<TestLog><TestSuite/></TestLog>",
            "Boost.Test",
            "--logger=JUNIT",
        ),
        (
            "a.xml",
            "<TestRun><FailedTests/></TestRun>",
            "CppUnit",
            "--output-junit",
        ),
        ("a.xml", "<Catch2TestRun/>", "Catch2", "--reporter junit"),
        (
            "a.xml",
            r#"<coverage profilerVersion="1.5"/>"#,
            "NCover",
            "Cobertura",
        ),
    ];
    for (name, text, format, remedy) in known {
        read(name, text).errs(format).errs(remedy);
        Workspace::with(&[(name, text), ("junit.xml", &green())])
            .run(&[])
            .is("pass");
    }
}

#[test]
fn a_rejection_quotes_no_part_of_a_token() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let outcome = format!("{} {token}", "x".repeat(40));
    let run = read("a.trx", sample("trx").replace("NotExecuted", &outcome));
    assert!(!run.errs("impossible outcome").markdown.contains("ghp_"));
}

#[test]
fn line_0_of_an_empty_module_is_no_line() {
    let empty_module = "SF:a.py\nDA:0,1\nLF:1\nLH:1\nend_of_record\n";
    let run = read("a.info", format!("{empty_module}{}", lcov("b.py", "10")));
    assert_eq!(run.is("pass").ratio("lines"), [1, 2]);
}

#[test]
fn simplecovs_nocov_holds_against_its_raw_results() {
    let raw = r#"{"coverage":{"coverage":{"a.rb":{"lines":[1,0,0],"branches":{"[:if, 0, 2, 0, 2, 9]":{"[:then, 1, 2, 4, 2, 9]":0}}}}}}"#;
    let formatted =
        r#"{"meta":{"simplecov_version":"0.22.0"},"coverage":{"a.rb":{"lines":[1,"ignored",0]}}}"#;
    let workspace = Workspace::with(&[("a.rb", ""), ("coverage/.resultset.json", raw)]);
    assert_eq!(workspace.run(&[]).ratio("branches"), [0, 1]);
    let run = workspace.file("coverage/coverage.json", formatted).run(&[]);
    assert_eq!(
        (run.ratio("lines"), run.ratio("branches")),
        ([1, 2], [0, 0])
    );
}

#[test]
fn json_reads_the_same_after_a_banner_and_with_its_keys_in_any_order() {
    fn reversed(value: &Value) -> String {
        let listed = |parts: Vec<String>| parts.join(",");
        match value {
            Value::Array(items) => format!("[{}]", listed(items.iter().map(reversed).collect())),
            Value::Object(entries) => {
                let entry = |(key, value)| format!("{}:{}", json!(key), reversed(value));
                format!("{{{}}}", listed(entries.iter().rev().map(entry).collect()))
            }
            scalar => scalar.to_string(),
        }
    }
    let found = |text: String| {
        let run = find("a.json", text);
        let tests: BTreeSet<_> = run.tests().iter().map(Value::to_string).collect();
        (tests, run.ratio("lines"), run.evidence["packages"].clone())
    };
    for (format, name, text) in samples() {
        if name.ends_with(".json") {
            let value: Value = serde_json::from_str(&text).unwrap();
            let plain = found(text);
            assert_eq!(found(format!("> shop test\n{value}")), plain, "{format}");
            assert_eq!(found(reversed(&value)), plain, "{format}");
        }
    }
}
