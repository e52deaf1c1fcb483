//! How to know `go test`, and how to have it run one test again.

use crate::ecosystems::runner::{Command, FailedTest, Phase, Runner, exactly, not_a_flag};

pub const GO_TEST: Runner = Runner {
    name: "go test",
    producers: &["go test"],
    recognises: |test| {
        let starts = ["Test", "Example", "Fuzz"];
        starts.iter().any(|start| test.name.starts_with(start))
            && (test.text.contains("--- FAIL") || test.text.contains("_test.go:"))
    },
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let package = if test.class.is_empty() {
        "./..."
    } else {
        test.class
    };
    let levels: Vec<_> = test.name.split('/').map(exactly).collect();
    Some(
        test.command("go test")
            .arg(not_a_flag(package))
            .arg("-run")
            .arg(levels.join("/")),
    )
}

/// gotestsum reports a package that did not compile as its `TestMain`.
pub fn phase(test: &FailedTest) -> Option<Phase> {
    let did_not_build =
        test.text.contains("[build failed]") || test.text.contains("[setup failed]");
    (test.name == "TestMain" && did_not_build).then_some(Phase::Loading)
}
