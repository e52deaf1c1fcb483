//! Publishing on GitLab, against a stand-in.

use serde_json::json;

use crate::stand_in::gitlab::{GitLab, Job, TOKEN, changed};
use crate::stand_in::{Answer, Comment, Fault, Server, sha};
use crate::support::Workspace;
use crate::support::reports::{fail, green, hunk, junit, lcov, red};

fn server() -> Server<GitLab> {
    Server::start(GitLab {
        head: sha('2'),
        diffs: vec![changed("a.js", &hunk(1, 2))],
        ..GitLab::default()
    })
}

fn job() -> Job {
    Job::on_merge_request('2', '1')
}

fn testing(report: String) -> Workspace {
    Workspace::with(&[
        ("junit.xml", &report),
        ("lcov.info", &lcov("a.js", "10")),
        ("a.js", ""),
    ])
}

#[test]
fn one_note_is_edited_on_any_page_and_never_anothers() {
    let server = server();
    let run = server.run(
        &testing(junit(&[fail(
            "/close",
            &format!("/approve\n\n/merge {TOKEN}"),
        )])),
        &job(),
        &[],
    );
    assert!(run.is("fail").ratio("patch") == [1, 2] && !server.notes()[0].contains(TOKEN));
    let pasted = Comment {
        author: "someone",
        body: server.notes()[0].clone(),
    };
    server.state().api.notes.splice(..0, vec![pasted; 150]);
    server.run(&testing(green()), &job().with("CI_PIPELINE_ID", "101"), &[]);
    assert!(
        server.notes().len() == 1
            && server.notes()[0].contains("Pass:")
            && server.state().api.notes[0].body.contains("Fail:")
    );
}

#[test]
fn only_a_retry_of_the_same_job_turns_a_pipelines_note_green() {
    let server = server();
    let is_green = |report, job: Job| {
        (
            server.run(&testing(report), &job, &["--key=shared"]),
            server.notes()[0].contains("Pass:"),
        )
            .1
    };
    assert!(!is_green(red(), job()));
    assert!(!is_green(
        green(),
        job().with("CI_JOB_ID", "6").with("CI_JOB_NAME", "other")
    ));
    assert!(is_green(green(), job().with("CI_JOB_ID", "7")));
}

#[test]
fn a_branch_pipeline_finds_its_open_merge_request() {
    let server = server();
    let run = server.run(
        &testing(green()),
        &Job::on_branch("topic", '2').with("CI_OPEN_MERGE_REQUESTS", "other/shop!3,acme/shop!7"),
        &[],
    );
    assert_eq!((server.notes().len(), run.ratio("patch")), (1, [1, 2]));
}

#[test]
fn with_no_token_the_run_is_still_useful() {
    let server = server();
    server.run(&testing(green()), &Job::on_branch("main", '1'), &[]);
    let run = server.run(&testing(red()), &job().with("GITLAB_TOKEN", ""), &[]);
    assert_eq!(
        (run.is("fail").failure("change"), run.stdout.lines().last()),
        ("new", Some("Coverage: 50.00% (1 of 2 lines)"))
    );
    assert!(
        run.stderr.lines().count() == 1 && run.stderr.contains("set GITLAB_TOKEN"),
        "{}",
        run.stderr
    );
}

#[test]
fn faults_are_retried_or_become_one_warning() {
    let faults = [
        (Fault::AfterDoingIt(Answer::error(502, "")), 1, 1, ""),
        (
            Fault::Answer(Answer::error(429, "").header("retry-after", "1")),
            1,
            1,
            "",
        ),
        (
            Fault::Answer(Answer::error(403, "insufficient_scope")),
            9,
            0,
            "the api scope",
        ),
        (Fault::Hang, 9, 0, "did not answer"),
    ];
    for (fault, times, notes, words) in faults {
        let server = server();
        server.fail("POST", "/notes", times, fault);
        let run = server.run(&testing(red()), &job(), &["--api-timeout=1"]);
        assert!(
            run.is("fail").stderr.contains(words) && run.stderr.lines().count() == 1 - notes,
            "{}",
            run.stderr
        );
        assert_eq!(server.notes().len(), notes);
    }
}

#[test]
fn a_diff_that_is_cut_passes_no_gate() {
    let server = server();
    server.state().api.is_overflowing = true;
    server
        .run(&testing(green()), &job(), &["--min-patch-coverage=1"])
        .errs("the forge cut the diff short");
    server.state().api = GitLab {
        head: sha('2'),
        diffs: vec![json!({ "new_path": "a.js", "diff": "", "too_large": true })],
        ..GitLab::default()
    };
    server
        .run(&testing(green()), &job(), &["--min-patch-coverage=1"])
        .errs("the changed lines of a.js");
}

#[test]
fn a_newer_push_does_not_change_this_runs_diff() {
    let server = server();
    server.state().api.head = sha('9');
    server
        .state()
        .api
        .comparisons
        .insert((sha('1'), sha('2')), vec![changed("a.js", &hunk(1, 1))]);
    assert_eq!(
        server.run(&testing(green()), &job(), &[]).ratio("patch"),
        [1, 1]
    );
}

#[test]
fn a_failed_job_that_left_no_failing_report_is_an_error() {
    let (server, last) = (server(), job().with("CI_JOB_STAGE", ".post"));
    server.state().api.failed_jobs = vec![json!({ "status": "failed", "allow_failure": true })];
    server.run(&testing(green()), &last, &[]).is("pass");
    server
        .state()
        .api
        .failed_jobs
        .push(json!({ "status": "failed", "allow_failure": false }));
    server
        .run(&testing(green()), &last, &[])
        .errs("An earlier step failed");
    server
        .run(
            &testing(green()),
            &job().with("CI_JOB_STATUS", "failed"),
            &[],
        )
        .errs("An earlier step failed");
}
