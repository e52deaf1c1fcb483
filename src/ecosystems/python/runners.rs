//! How to know pytest and unittest, and how to have each run one test again.

use super::text::is_doctest;
use crate::ecosystems::runner::{Command, FailedTest, Phase, Runner};
use crate::paths;

const COLLECTION_FAILURE: &str = "collection failure";

pub const PYTEST: Runner = Runner {
    name: "pytest",
    producers: &["pytest", "pytest tests"],
    recognises: |test| {
        test.summary == COLLECTION_FAILURE || (test.is_in(&["py"]) && test.text.contains("\nE  "))
    },
    rerun: rerun_pytest,
    snapshot_update: Some("rerun with --snapshot-update"),
    counts_from_zero: true,
    ..Runner::EMPTY
};

pub const UNITTEST: Runner = Runner {
    name: "unittest",
    recognises: |test| test.is_in(&["py"]),
    rerun: |test| {
        let method = test.name.split(' ').next()?;
        let command = Command::new(import_root(test), "python -m unittest");
        Some(command.arg(format!("{}.{method}", test.class)))
    },
    ..Runner::EMPTY
};

fn rerun_pytest(test: &FailedTest) -> Option<Command> {
    let folder = import_root(test);
    let file = test.file_from(folder)?;
    if is_doctest(test.text) && test.is_in(&["py"]) {
        return Some(test.command("pytest --doctest-modules").arg(format!(
            "{}::{}",
            test.file_from(test.component)?,
            test.name
        )));
    }
    if test.summary == COLLECTION_FAILURE || is_doctest(test.text) {
        return Some(test.command("pytest").args(test.file_from(test.component)));
    }
    let module = paths::split(&file).1.trim_end_matches(".py");
    let classes = test
        .class
        .split('.')
        .skip_while(|part| *part != module)
        .skip(1);
    let mut node_id = vec![file.as_str()];
    node_id.extend(classes.chain([test.name]));
    Some(Command::new(folder, "pytest").arg(node_id.join("::")))
}

/// The folder that the test's dotted module name starts from.
fn import_root<'a>(test: &FailedTest<'a>) -> &'a str {
    let module = test.class.replace('.', "/");
    let base = paths::ancestors(&module).find_map(|module| {
        let base = test.file?.strip_suffix(".py")?.strip_suffix(module)?;
        (base.is_empty() || base.ends_with('/')).then_some(base)
    });
    base.map_or(test.component, |base| base.trim_end_matches('/'))
}

pub fn phase(test: &FailedTest) -> Option<Phase> {
    if test.summary == COLLECTION_FAILURE || test.class.ends_with("loader._FailedTest") {
        return Some(Phase::Loading);
    }
    let is_fixture = test.summary.starts_with("failed on setup with")
        || test.summary.starts_with("failed on teardown with");
    let is_class_hook =
        test.name.starts_with("setUpClass") || test.name.starts_with("tearDownClass");
    (is_fixture || is_class_hook).then_some(Phase::Setup)
}
