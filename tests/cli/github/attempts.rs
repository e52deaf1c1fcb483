//! What the comment remembers from one attempt to the next.

use serde_json::Value;

use super::setup::{server, step, testing};
use crate::stand_in::Server;
use crate::stand_in::github::{GitHub, Step};
use crate::support::reports::{fail, green, junit, pass, red};

fn remembered(server: &Server<GitHub>) -> Vec<Value> {
    let comment = server.comments().remove(0);
    let marker = comment.lines().next().unwrap();
    let json = marker.trim_start_matches("<!-- debrief ");
    let stamp: Value = serde_json::from_str(json.trim_end_matches(" -->")).unwrap();
    stamp["failed"].as_array().cloned().unwrap_or_default()
}

#[test]
fn failures_are_remembered_for_as_long_as_the_commit_is_the_same() {
    let server = server();
    server.run(&testing(red()), &step());
    let first = remembered(&server);
    assert_eq!(first.len(), 1);
    for attempt in [2, 3] {
        server.run(&testing(green()), &step().attempt(attempt));
        assert_eq!(remembered(&server), first);
    }
    // The same head, merged into a newer base.
    let merged_anew = Step::pull_request('5', '2', '4').in_run(101);
    server.run(&testing(green()), &merged_anew);
    assert!(remembered(&server).is_empty());
}

#[test]
fn a_test_that_passes_on_a_rerun_of_its_commit_is_flaky() {
    let mended = || testing(junit(&[pass("adds"), pass("totals")]));
    let server = server();
    server.run(&testing(red()), &step());
    for attempt in [2, 3] {
        let run = server.run(&mended(), &step().attempt(attempt)).run;
        assert_eq!(run.is("pass").count("flaky"), 1);
        assert!(server.comments()[0].contains("1 test passed only on a retry"));
    }
    let next_push = Step::pull_request('5', '4', '1').in_run(101);
    assert_eq!(server.run(&mended(), &next_push).run.count("flaky"), 0);
}

#[test]
fn another_legs_failure_makes_no_pass_flaky() {
    let server = server();
    let shared = step().with("INPUT_KEY", "tests");
    server.run(&testing(red()), &shared);
    let other_leg = shared.with("RUNNER_OS", "macOS").attempt(2);
    let run = server
        .run(&testing(junit(&[pass("totals")])), &other_leg)
        .run;
    assert_eq!(run.is("pass").count("flaky"), 0);
}

#[test]
fn very_many_failures_leave_room_for_the_report() {
    let server = server();
    let cases: Vec<_> = (0..999).map(|nth| fail(&nth.to_string(), "no")).collect();
    server.run(&testing(junit(&cases)), &step());
    assert_eq!(remembered(&server).len(), 200);
}
