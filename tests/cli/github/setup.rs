//! The pull request that most tests start from: commit 3 merges its head, 2, into 1.

use crate::stand_in::Server;
use crate::stand_in::github::Step;
use crate::stand_in::github::{GitHub, changed};
use crate::support::Workspace;
use crate::support::reports::{hunk, lcov};

pub fn server() -> Server<GitHub> {
    let server = Server::start(GitHub::default());
    server.merge('3', '2', '1', vec![changed("a.js", &hunk(1, 2))]);
    server
}

pub fn step() -> Step {
    Step::pull_request('3', '2', '1')
}

pub fn testing(report: String) -> Workspace {
    Workspace::with(&[
        ("junit.xml", &report),
        ("lcov.info", &lcov("a.js", "10")),
        ("a.js", "one\ntwo\n"),
    ])
}

/// The first word of each comment's headline, such as `Fail:`.
pub fn verdicts(server: &Server<GitHub>) -> Vec<String> {
    let verdict = |body: &String| {
        let mut words = body.split_whitespace();
        words.find(|word| word.ends_with(':')).unwrap().to_owned()
    };
    server.comments().iter().map(verdict).collect()
}
