//! Which runner ran a test, and the shell command that runs just that test again.

use super::case::FailedCase;
use crate::ecosystems::{self, FailedTest, Runner};
use crate::repo::{File, Repo};

/// A longer name is generated data, and no use on a command line.
const MAX_NAME_BYTES: usize = 500;

pub fn runner(failed: &FailedCase) -> Option<&'static Runner> {
    if failed.report.producer == "debrief" {
        return None;
    }
    let runner = ecosystems::runner(&failed.report.producer, &as_test(failed))?;
    log::trace!("{} ran under {}", failed.case.name, runner.name);
    Some(runner)
}

pub fn command(
    runner: &Runner,
    failed: &FailedCase,
    file: Option<File>,
    repo: &Repo,
) -> Option<String> {
    let name = &*failed.case.name;
    if name.is_empty()
        || name.len() > MAX_NAME_BYTES
        || name.contains(['\n', '\t'])
        || name.contains("***")
    {
        return None;
    }
    let path = file.map(|file| file.path());
    let test = FailedTest {
        file: path.as_deref(),
        component: file.map_or(&*failed.placed.component, |file| file.component()),
        exists: &|path| repo.file(path).is_some(),
        ..as_test(failed)
    };
    (runner.rerun)(&test).map(|command| command.to_string())
}

/// What the report alone says of the test.
fn as_test<'a>(failed: &FailedCase<'a>) -> FailedTest<'a> {
    FailedTest {
        name: &failed.case.name,
        class: &failed.placed.suite.class,
        text: &failed.detail.text,
        source: &failed.placed.source,
        file: None,
        component: &failed.placed.component,
        exists: &|_| false,
    }
}
