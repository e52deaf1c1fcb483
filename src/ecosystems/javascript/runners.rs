//! How to know each JavaScript runner, and how to have it run one test again.

use super::files::LAYOUT;
use crate::ecosystems::runner::{Command, FailedTest, Phase, Runner, escaped, exactly, not_a_flag};
use crate::paths;
use crate::text::first_line;

const UPDATE_FLAG: Option<&str> = Some("rerun with -u");

pub const JEST: Runner = Runner {
    name: "Jest",
    producers: &["jest", "jest tests"],
    recognises: |test| test.text.contains("jest-circus"),
    rerun: |test| Some(select(test, "npx jest", "-t", &exactly(test.name))),
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

pub const VITEST: Runner = Runner {
    name: "Vitest",
    producers: &["vitest", "vitest tests"],
    rerun: |test| {
        // Vitest reports `a > b`; some versions match it as `a b`.
        let pattern = format!("^ ?{}$", escaped(test.name).replace(" > ", " (> )?"));
        Some(select(test, "npx vitest run", "-t", &pattern))
    },
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

pub const MOCHA: Runner = Runner {
    name: "Mocha",
    producers: &["mocha", "mocha tests"],
    rerun: |test| {
        // Cypress writes its reports with Mocha's reporters.
        let is_cypress = |file: &str| file.contains("cypress/") || file.contains(".cy.");
        if is_cypress(test.file.unwrap_or(test.source)) {
            let spec = test.file_from(test.component)?;
            return Some(test.command("npx cypress run --spec").arg(spec));
        }
        Some(select(test, "npx mocha", "--grep", &exactly(test.name)))
    },
    ..Runner::EMPTY
};

pub const BUN: Runner = Runner {
    name: "Bun",
    producers: &["bun test"],
    rerun: |test| {
        Some(select(
            test,
            "bun test",
            "-t",
            &format!("{}$", escaped(test.name)),
        ))
    },
    snapshot_update: UPDATE_FLAG,
    ..Runner::EMPTY
};

pub const PLAYWRIGHT: Runner = Runner {
    name: "Playwright",
    producers: &["playwright"],
    // It heads each failure with `file:line:column › title`.
    recognises: |test| first_line(test.text).contains(&format!(" › {}", test.name)),
    rerun: |test| {
        let pattern = escaped(&test.name.replace(" › ", " "));
        Some(select(test, "npx playwright test", "-g", &pattern))
    },
    snapshot_update: UPDATE_FLAG,
    viewer: |path| {
        let command = Command::new("", "npx playwright show-trace").arg(not_a_flag(path));
        (path.ends_with(".zip") && paths::split(path).1.contains("trace")).then_some(command)
    },
    ..Runner::EMPTY
};

pub const JASMINE: Runner = Runner {
    name: "Jasmine",
    recognises: |test| test.text.contains("at <Jasmine>"),
    rerun: |test| {
        let command = test
            .command("npx jasmine")
            .args(test.file_from(test.component));
        Some(command.arg(format!("--filter={}$", escaped(test.name))))
    },
    ..Runner::EMPTY
};

/// It reports assertions and not tests, so only the whole file can be run again.
pub const TAPE: Runner = Runner {
    name: "tape",
    recognises: |test| test.text.contains("/tape/lib/test.js"),
    rerun: |test| Some(test.command("node").arg(test.file_from(test.component)?)),
    ..Runner::EMPTY
};

pub const NODE_TEST: Runner = Runner {
    name: "node:test",
    recognises: |test| {
        test.text.contains("ERR_TEST_FAILURE") || test.text.contains("node:internal/test_runner")
    },
    rerun: |test| {
        let mut command = test.command("node --test");
        if phase(test) != Some(Phase::Loading) {
            command = command.arg(format!("--test-name-pattern={}", exactly(test.name)));
        }
        Some(command.arg(test.file_from(test.component)?))
    },
    ..Runner::EMPTY
};

/// A file that did not load, and a hook, are no test to select.
fn select(test: &FailedTest, program: &str, flag: &str, pattern: &str) -> Command {
    if phase(test).is_some() {
        test.command(program).args(test.file_from(test.component))
    } else {
        test.select(program, flag, pattern)
    }
}

pub fn phase(test: &FailedTest) -> Option<Phase> {
    const JEST_TITLE: &str = "Test suite failed to run";
    // Vitest and node:test name the case after the file. A test inside a suite may be named so too.
    let is_file = !test.name.contains(' ')
        && LAYOUT.extensions.contains(&paths::extension(test.name))
        && ["", "test", test.name].contains(&test.class);
    if is_file || test.class == JEST_TITLE || test.name == JEST_TITLE {
        return Some(Phase::Loading);
    }
    let hooks = [
        "\"before all\" hook",
        "\"before each\" hook",
        "\"after all\" hook",
        "\"after each\" hook",
        "Test execution failure: could be caused by test hooks",
    ];
    let is_hook = test.kind == "hookFailed" || hooks.iter().any(|hook| test.name.contains(hook));
    is_hook.then_some(Phase::Setup)
}
