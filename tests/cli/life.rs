//! A repository's life on each forge: runs on the base branch, a pull request, and a second push.

use crate::stand_in::github::{self, GitHub, Step};
use crate::stand_in::gitlab::{self, GitLab, Job};
use crate::stand_in::{Server, sha};
use crate::support::Workspace;
use crate::support::reports::{cyclonedx, fail, hunk, junit, lcov, pass};

/// A commit: its failing tests, the hits in `src/cart.js`, and its packages.
fn commit(failing: &[&str], hits: &str, packages: &[&str]) -> Workspace {
    let cases = ["adds", "totals", "ships", "syncs"]
        .iter()
        .zip(10..)
        .map(|(name, line)| match failing.contains(name) {
            true => fail(
                name,
                &format!(
                    "AssertionError: expected 41 to equal 42\n    at f (test/cart.test.js:{line}:3)"
                ),
            ),
            false => pass(name),
        });
    let findings: Vec<_> = packages
        .iter()
        .filter(|package| **package == "pad@1.0.0")
        .map(|package| ("EXAMPLE-2025-1", "high", *package))
        .collect();
    let workspace = Workspace::with(&[
        ("junit.xml", &junit(&cases.collect::<Vec<_>>())),
        ("bom.json", &cyclonedx(packages, &findings)),
    ]);
    workspace
        .file("lcov.info", lcov("src/cart.js", hits))
        .sources(&["src/cart.js", "test/cart.test.js"]);
    workspace.file(
        "debrief.toml",
        "fail-on = 'new'\nmin-patch-coverage = 80\nfail-on-severity = 'high'\n",
    );
    workspace
}

/// `ships` stays broken and `syncs` broke once, which makes no flake. The pull request is based on commit 3, and 4 came after it.
fn base_branch() -> [(char, Workspace); 4] {
    let at = |digit, failing, hits| (digit, commit(failing, hits, &["money@1.0.0"]));
    [
        at('1', &["ships"], "111000"),
        at('2', &["ships", "syncs"], "111100"),
        at('3', &["ships"], "111110"),
        at('4', &["totals"], "000000"),
    ]
}

/// Breaks one test, fixes another, and adds four lines, three of them uncovered, and a vulnerable package.
fn first_push() -> Workspace {
    commit(
        &["totals", "syncs"],
        "1111101000",
        &["money@1.1.0", "pad@1.0.0"],
    )
}

fn second_push() -> Workspace {
    commit(&[], "1111101111", &["money@1.1.0", "pad@1.0.1"])
}

#[test]
fn on_github() {
    let server = Server::start(GitHub::default());
    for (digit, workspace) in base_branch() {
        assert_eq!(server.run(&workspace, &Step::push(digit)).warning(), None);
    }
    // A fork's pull request, from a branch called `main`, uploads a baseline that would forgive the break.
    let mut planted = server.artifacts("debrief-baseline").remove(3);
    (planted.run["head_repository_id"], planted.run["head_sha"]) = (2.into(), sha('3').into());
    server.state().api.artifacts.push(planted);

    // The base branch moved: the payload still says 1, and by the head's numbering the lines would be 1 to 4.
    server.state().api.changes.insert(
        (sha('1'), sha('a')),
        vec![github::changed("src/cart.js", &hunk(1, 4))],
    );
    server.merge(
        'b',
        'a',
        '3',
        vec![github::changed("src/cart.js", &hunk(7, 4))],
    );
    let run = server
        .run(&first_push(), &Step::pull_request('b', 'a', '1'))
        .run;
    assert_eq!(run.is("fail").ratio("patch"), [1, 4]);
    insta::assert_snapshot!("github-broken.md", server.comments().concat());

    server.merge(
        'd',
        'c',
        '3',
        vec![github::changed("src/cart.js", &hunk(7, 4))],
    );
    server
        .run(
            &second_push(),
            &Step {
                run: 101,
                ..Step::pull_request('d', 'c', '1')
            },
        )
        .run
        .is("pass");
    insta::assert_snapshot!("github-mended.md", server.comments().concat());
    assert_eq!(server.artifacts("debrief-baseline").len(), 5);
}

#[test]
fn on_gitlab() {
    let server = Server::start(GitLab::default());
    let mut before = sha('0');
    for (digit, workspace) in base_branch() {
        server.run(
            &workspace,
            &Job::on_branch("main", digit).with("CI_COMMIT_BEFORE_SHA", &before),
            &[],
        );
        before = sha(digit);
    }
    // A fork has a branch called `main` at the same commit.
    server.run(
        &commit(&["totals"], "0", &[]),
        &Job::on_branch("main", '3').with("CI_PROJECT_ID", "2"),
        &[],
    );

    // Merged results: the tested commit is a merge into 3, though the branch started at 1.
    server.state().api.diffs = vec![gitlab::changed("src/cart.js", &hunk(1, 4))];
    let pipeline = |merge, head, number| {
        server.state().api.comparisons.insert(
            (sha('3'), sha(merge)),
            vec![gitlab::changed("src/cart.js", &hunk(7, 4))],
        );
        let job =
            Job::on_merge_request(merge, '1').with("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &sha('3'));
        job.with("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", &sha(head))
            .with("CI_PIPELINE_ID", number)
            .with("CI_PROJECT_ID", "2")
    };
    assert_eq!(
        server
            .run(&first_push(), &pipeline('b', 'a', "100"), &[])
            .is("fail")
            .ratio("patch"),
        [1, 4]
    );
    insta::assert_snapshot!("gitlab-broken.md", server.notes().concat());
    server
        .run(&second_push(), &pipeline('d', 'c', "101"), &[])
        .is("pass");
    insta::assert_snapshot!("gitlab-mended.md", server.notes().concat());
}
