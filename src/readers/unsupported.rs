//! Formats that are known but not read, so that they are not passed over in silence.

use super::head::Head;
use crate::model::Rejection;

struct Known {
    format: &'static str,
    recognises: fn(&Head) -> bool,
    /// How to get a report that is read.
    remedy: &'static str,
}

const TESTS: &[Known] = &[
    Known {
        format: "Allure",
        recognises: |head| {
            let is_result = head.name.ends_with("-result.json") && head.has("uuid");
            let is_version_1 = head.root().is_some() && head.text.contains("model.allure.qatools");
            is_result || is_version_1
        },
        remedy: "Turn on the runner's own JUnit XML reporter beside Allure's.",
    },
    Known {
        format: "Boost.Test",
        recognises: |head| {
            (head.root_is("TestLog") || head.root_is("TestResult"))
                && head.text.contains("<TestSuite")
        },
        remedy: "Run the tests with `--logger=JUNIT,all,junit.xml`.",
    },
    Known {
        format: "CppUnit",
        recognises: |head| {
            head.root_is("TestRun") && head.mentions_any(&["<FailedTests", "<SuccessfulTests"])
        },
        remedy: "Run the tests with `ctest --output-junit ctest.xml`, or convert the file to JUnit XML.",
    },
    Known {
        format: "Catch2",
        recognises: |head| head.root_is("Catch2TestRun") || head.root_is("Catch"),
        remedy: "Run the tests with `--reporter junit --out tests.xml`.",
    },
    Known {
        format: "doctest",
        recognises: |head| head.root_is("doctest"),
        remedy: "Run the tests with `--reporters=junit --out=tests.xml`.",
    },
    Known {
        format: "CTest",
        recognises: |head| head.root_is("Site") && head.text.contains("<Testing>"),
        remedy: "Add `--output-junit ctest.xml` to the `ctest` command.",
    },
    Known {
        format: "Qt Test",
        recognises: |head| head.root_is("TestCase") && head.text.contains("<QtVersion>"),
        remedy: "Run the tests with `-o junit.xml,junitxml`.",
    },
    Known {
        format: "GoogleTest",
        recognises: |head| head.has_all(&["tests", "failures", "disabled", "testsuites"]),
        remedy: "Run the tests with `--gtest_output=xml:tests.xml`.",
    },
    Known {
        format: "pytest-json-report",
        recognises: |head| head.has_all(&["created", "exitcode", "root", "summary"]),
        remedy: "Add `--junitxml=junit.xml` to the `pytest` command.",
    },
    Known {
        format: "Cucumber's message stream",
        recognises: |head| head.has_all(&["meta/protocolVersion", "meta/implementation"]),
        remedy: "Add Cucumber's `junit` or `json` formatter.",
    },
    Known {
        format: "Robot Framework",
        recognises: |head| head.has_all(&["generator", "rpa", "suite"]),
        remedy: "Have it write `output.xml`, or add `--xunit junit.xml`.",
    },
];

const COVERAGE: &[Known] = &[
    Known {
        format: "NCover",
        recognises: |head| {
            head.root_is("coverage") && head.mentions_any(&["profilerVersion=", "<seqpnt"])
        },
        remedy: "Convert it with ReportGenerator's `-reporttypes:Cobertura`.",
    },
    Known {
        format: "a tool that writes for SonarQube",
        recognises: |head| head.root_is("coverage") && head.text.contains("<lineToCover"),
        remedy: "Have the tool write LCOV or Cobertura XML as well.",
    },
    Known {
        format: "coverage.py",
        recognises: |head| head.has_all(&["meta/branch_coverage", "meta/show_contexts", "files"]),
        remedy: "Run `coverage lcov` or `coverage xml`.",
    },
];

/// Why a file is not read, if its format is a known one.
pub fn rejection(head: &Head) -> Option<Rejection> {
    let find = |table: &'static [Known]| table.iter().find(|known| (known.recognises)(head));
    if let Some(&Known { format, remedy, .. }) = find(TESTS) {
        return Some(Rejection::UnsupportedTests { format, remedy });
    }
    if let Some(&Known { format, remedy, .. }) = find(COVERAGE) {
        return Some(Rejection::UnsupportedCoverage { format, remedy });
    }
    is_sbom(head).then_some(Rejection::UnsupportedSbom)
}

fn is_sbom(head: &Head) -> bool {
    /// SPDX as tag-value text or YAML states its version near the top.
    const TOP_LINES: usize = 20;
    let states_version =
        |line: &str| line.starts_with("SPDXVersion:") || line.starts_with("spdxVersion:");

    let cyclonedx_xml = head.root_is("bom") && head.text.contains("cyclonedx.org");
    let spdx_xml =
        (head.root_is("rdf:RDF") || head.root_is("Document")) && head.text.contains("SPDXRef-");
    let spdx_3 = (head.has("@context") || head.has("predicate/@context"))
        && head.text.contains("spdx.org/rdf/3");
    let spdx_text = head.is_text() && head.text.lines().take(TOP_LINES).any(states_version);
    let syft = head.has("artifacts")
        && (head.has("artifactRelationships") || head.text.contains("\"foundBy\""));
    cyclonedx_xml || spdx_xml || spdx_3 || spdx_text || syft
}
