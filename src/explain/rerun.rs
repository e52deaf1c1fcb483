//! Which runner ran a test, and the shell command that runs just that test again.

use super::case::FailedCase;
use crate::ecosystems::{self, FailedTest, Runner};
use crate::model::ID_SEPARATOR;
use crate::paths;
use crate::repo::{File, Repo};

/// A longer name is generated data, and no use on a command line.
const MAX_NAME_BYTES: usize = 500;

/// Our own JUnit keeps no trace of the runner.
fn is_own_report(failed: &FailedCase) -> bool {
    failed.report.producer == "debrief"
}

pub fn runner(failed: &FailedCase) -> Option<&'static Runner> {
    if is_own_report(failed) {
        return None;
    }
    let runner = ecosystems::runner(&failed.report.producer, &failed.as_test())?;
    log::trace!("{} ran under {}", failed.case.name, runner.name);
    Some(runner)
}

pub struct Rerun<'a> {
    pub failed: &'a FailedCase<'a>,
    pub test_file: Option<File<'a>>,
    pub repo: &'a Repo,
}

impl Rerun<'_> {
    pub fn command(&self, runner: &Runner) -> Option<String> {
        let path = self.test_file.map(|file| file.path());
        let test = self.failed.as_test();
        command(
            runner,
            &FailedTest {
                file: path.as_deref(),
                component: self
                    .test_file
                    .map_or(test.component, |file| file.component()),
                exists: &|path| self.repo.file(path).is_some(),
                ..test
            },
        )
    }

    /// A report never supplies a command. But the one that our own JUnit states stands, if we would
    /// write just that for this test, under some runner and in some folder above its file.
    pub fn confirmed(&self, claimed: &str) -> Option<String> {
        if !is_own_report(self.failed) {
            return None;
        }
        let test = self.failed.as_test();
        let split_id = test.name.split_once(ID_SEPARATOR);
        for (class, name) in split_id.into_iter().chain([("", test.name)]) {
            for component in paths::ancestors(paths::split(test.source).0) {
                let test = FailedTest {
                    name,
                    class,
                    file: Some(test.source),
                    component,
                    exists: &|path| self.repo.file(path).is_some(),
                    ..test
                };
                if ecosystems::runners()
                    .any(|runner| command(runner, &test).as_deref() == Some(claimed))
                {
                    return Some(claimed.into());
                }
            }
        }
        None
    }
}

fn command(runner: &Runner, test: &FailedTest) -> Option<String> {
    let name = test.name;
    // A name that came to us with a blank in it selects nothing.
    if name.is_empty()
        || name.len() > MAX_NAME_BYTES
        || name.contains(['\n', '\t'])
        || name.contains("***")
    {
        return None;
    }
    (runner.rerun)(test).map(|command| command.to_string())
}
