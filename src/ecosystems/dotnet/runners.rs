//! How to know `dotnet test`, and how to have it run one test again.

use super::files::LAYOUT;
use crate::ecosystems::runner::{Command, FailedTest, Phase, Runner};

pub const DOTNET_TEST: Runner = Runner {
    name: "dotnet test",
    producers: &["trx", "nunit", "xunit"],
    recognises: |test| test.is_in(LAYOUT.extensions),
    rerun,
    ..Runner::EMPTY
};

fn rerun(test: &FailedTest) -> Option<Command> {
    let method = test.method();
    let is_display_name = method.contains(' ');
    if test.class.is_empty() || is_display_name {
        return None;
    }
    let operator = if method == test.name { '=' } else { '~' };
    let filter = format!("FullyQualifiedName{operator}{}.{method}", test.class);
    Some(test.command("dotnet test --filter").arg(filter))
}

/// NUnit names the hook that failed.
pub fn phase(test: &FailedTest) -> Option<Phase> {
    let hooks = [
        "OneTimeSetUp: ",
        "SetUp : ",
        "TearDown : ",
        "Initialization method ",
        "Class Initialization method ",
    ];
    hooks
        .iter()
        .any(|hook| test.summary.starts_with(hook))
        .then_some(Phase::Setup)
}
