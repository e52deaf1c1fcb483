//! Which runner ran a test.

use super::Subject;
use crate::paths;
use crate::text::first_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Pytest,
    Unittest,
    Jest,
    Vitest,
    Mocha,
    NodeTest,
    Bun,
    Playwright,
    Nextest,
    Cargo,
    Go,
    Jvm,
    Dotnet,
    PhpUnit,
    RSpec,
    Minitest,
    GoogleTest,
    Dart,
    Unknown,
}

impl Runner {
    pub(super) fn of(
        Subject {
            report,
            placed,
            case,
            detail,
        }: &Subject,
    ) -> Self {
        let says = |sign: &str| detail.text.contains(sign);
        let is_go_name = ["Test", "Example", "Fuzz"]
            .iter()
            .any(|start| case.name.starts_with(start));
        // Gathered reports keep no producer, and some writers let users rename theirs.
        match (
            report.producer.to_lowercase().as_str(),
            paths::extension(&placed.source),
        ) {
            ("debrief", _) => Self::Unknown,
            ("pytest" | "pytest tests", _) => Self::Pytest,
            ("jest" | "jest tests", _) => Self::Jest,
            ("vitest" | "vitest tests", _) => Self::Vitest,
            ("mocha" | "mocha tests", _) if !placed.source.contains("cypress") => Self::Mocha,
            ("bun test", _) => Self::Bun,
            ("nextest-run", _) => Self::Nextest,
            ("go test", _) => Self::Go,
            ("trx" | "nunit" | "xunit", _) => Self::Dotnet,
            ("rspec", _) => Self::RSpec,
            ("alltests", _) => Self::GoogleTest,
            ("dart test", _) => Self::Dart,
            ("cucumber", _) | (_, "feature") => Self::Unknown,
            (_, "java" | "kt" | "groovy") => Self::Jvm,
            (_, "cs" | "fs" | "vb") => Self::Dotnet,
            (_, "php") => Self::PhpUnit,
            (_, "py") if says("\nE  ") => Self::Pytest,
            (_, "py") => Self::Unittest,
            (_, "rb") if says("Failure/Error") => Self::RSpec,
            (_, "rb") => Self::Minitest,
            ("playwright", _) => Self::Playwright,
            // It heads each failure with `file:line:column › title`.
            _ if first_line(&detail.text).contains(&format!(" › {}", case.name)) => {
                Self::Playwright
            }
            _ if says("ERR_TEST_FAILURE") || says("node:internal/test_runner") => Self::NodeTest,
            _ if says("jest-circus") => Self::Jest,
            _ if is_go_name && (says("--- FAIL") || says("_test.go:")) => Self::Go,
            _ if says(" panicked at ") && says(".rs:") => Self::Cargo,
            _ => Self::Unknown,
        }
    }
}
