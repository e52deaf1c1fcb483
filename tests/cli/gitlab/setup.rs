//! The merge request that most tests start from: its head is commit 2, and its base 1.

use crate::stand_in::gitlab::{GitLab, Job, changed};
use crate::stand_in::{Server, sha};
use crate::support::Workspace;
use crate::support::reports::{hunk, lcov};

pub fn server() -> Server<GitLab> {
    Server::start(GitLab {
        head: sha('2'),
        diffs: vec![changed("a.js", &hunk(1, 2))],
        ..GitLab::default()
    })
}

pub fn job() -> Job {
    Job::on_merge_request('2', '1')
}

pub fn testing(report: String) -> Workspace {
    Workspace::with(&[
        ("junit.xml", &report),
        ("lcov.info", &lcov("a.js", "10")),
        ("a.js", "one\ntwo\n"),
    ])
}
