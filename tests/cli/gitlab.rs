//! Publishing on GitLab, against a stand-in.

mod baselines;
mod gathering;
mod setup;

use serde_json::json;

use setup::{job, server, testing};

use crate::stand_in::gitlab::{GitLab, Job, TOKEN, changed};
use crate::stand_in::{Answer, Comment, Fault, sha};
use crate::support::reports::{fail, green, hunk, junit, pass, red};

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
        .errs("the server cut the diff short");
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
fn a_branch_pipeline_never_replaces_the_merge_request_pipelines_note() {
    let server = server();
    server.run(&testing(red()), &job(), &[]);
    let on_branch = Job::on_branch("topic", '2')
        .with("CI_OPEN_MERGE_REQUESTS", "acme/shop!7")
        .with("CI_PIPELINE_ID", "101");
    server.run(&testing(green()), &on_branch, &[]);
    assert!(server.notes().len() == 1 && server.notes()[0].contains("Fail:"));
}

#[test]
fn a_new_file_whose_text_is_withheld_adds_all_its_lines() {
    let server = server();
    // Before version 18.4, nothing tells it from an empty one.
    server.state().api.diffs = vec![json!({ "new_path": "a.js", "diff": "", "new_file": true })];
    let run = server.run(&testing(green()), &job(), &["--min-patch-coverage=80"]);
    assert_eq!(run.is("fail").ratio("patch"), [1, 2]);
}

#[test]
fn a_long_diff_is_read_in_pages_that_older_servers_take() {
    let server = server();
    let others = (0..70).map(|nth| changed(&format!("{nth}.md"), &hunk(1, 1)));
    server.state().api.diffs.splice(..0, others);
    let run = server.run(&testing(green()), &job(), &[]);
    assert_eq!(run.ratio("patch"), [1, 2]);
}

#[test]
fn a_merge_request_with_a_baseline_and_a_note_waits_five_round_trips() {
    let server = server();
    server.state().api.serves_files_itself = true;
    server.run(&testing(green()), &Job::on_branch("main", '1'), &[]);
    server.run(&testing(green()), &job(), &[]);
    let rounds = [
        4, // The merge request, the base commit's pipelines, the notes and the token's user.
        2, // The diff, and that pipeline's jobs.
        2, // The baseline's files.
        1, // The note as it is now.
        1, // The edit.
    ];
    let next = job().with("CI_PIPELINE_ID", "101");
    let run = server.in_rounds(&rounds, || server.run(&testing(red()), &next, &[]));
    assert_eq!(run.failure("change"), "new");
    assert!(server.notes()[0].contains("Fail:"));
}

#[test]
fn a_test_that_passes_on_a_retry_of_its_job_is_flaky() {
    let server = server();
    server.run(&testing(red()), &job(), &[]);
    let retry = job().with("CI_JOB_ID", "6");
    let run = server.run(&testing(junit(&[pass("totals")])), &retry, &[]);
    assert_eq!(run.is("pass").count("flaky"), 1);
}

#[test]
fn the_note_links_to_the_page_among_the_jobs_artifacts() {
    let server = server();
    server.run(&testing(red()), &job(), &["--html"]);
    let link =
        "(https://forge.example/acme/shop/-/jobs/5/artifacts/file/debrief-results/report.html)";
    assert!(server.notes()[0].contains(link), "{}", server.notes()[0]);
}
