//! How many round trips a step waits for, and that asking early loses no guarantee.

use super::setup::{server, step, testing, verdicts};
use crate::stand_in::github::{Step, TOKEN};
use crate::support::reports::{green, red};

#[test]
fn a_pull_request_with_a_baseline_and_a_comment_waits_five_round_trips() {
    let server = server();
    server.run(&testing(green()), &Step::push('1'));
    server.run(&testing(green()), &step());
    let rounds = [
        4, // The merge's parents, the baselines, the comments and the token's user.
        2, // The diff, and where the baseline is.
        1, // The baseline.
        1, // The comment as it is now.
        2, // The edit, and the head's line numbers.
    ];
    let step = step().in_run(101).with("INPUT_HTML", "false");
    let finished = server.in_rounds(&rounds, || server.run(&testing(red()), &step));
    assert_eq!(finished.run.failure("change"), "new");
    assert_eq!(finished.run.ratio("patch"), [1, 2]);
    assert_eq!(verdicts(&server), ["Fail:"]);
}

#[test]
fn a_runner_with_one_core_gets_its_diff_and_its_baseline() {
    let server = server();
    server.run(&testing(green()), &Step::push('1'));
    let step = step().in_run(101).with("RAYON_NUM_THREADS", "1");
    let finished = server.run(&testing(red()), &step);
    assert_eq!(finished.run.failure("change"), "new");
    assert_eq!(finished.run.ratio("patch"), [1, 2]);
}

#[test]
fn with_the_page_it_waits_seven() {
    let server = server();
    server.run(&testing(green()), &Step::push('1'));
    server.run(&testing(green()), &step());
    let rounds = [
        5, // As above, and the page's address.
        2, // The diff, and where the baseline is.
        1, // The baseline.
        1, // The page.
        1, // The list of its blocks.
        2, // Its id, and the comment as it is now.
        2, // The edit, and the head's line numbers.
    ];
    let finished = server.in_rounds(&rounds, || server.run(&testing(red()), &step().in_run(101)));
    assert_eq!(finished.run.failure("change"), "new");
    assert!(server.comments()[0].contains("/runs/101/artifacts/"));
}

#[test]
fn a_comment_that_a_newer_run_writes_while_the_reports_are_read_stays() {
    let newer = server();
    let later_push = Step::pull_request('5', '4', '1').in_run(102);
    newer.run(&testing(red()), &later_push);
    let written = newer.state().api.comments.clone();
    for had_one_before in [false, true] {
        let server = server();
        if had_one_before {
            server.run(&testing(green()), &step());
        }
        let written = written.clone();
        server.after("/comments", move |api| api.comments = written);
        server.run(&testing(green()), &step().in_run(101));
        assert_eq!(verdicts(&server), ["Fail:"]);
    }
}

#[test]
fn a_comment_that_is_deleted_while_the_reports_are_read_is_posted_anew() {
    let server = server();
    server.run(&testing(green()), &step());
    server.after("/comments", |api| api.comments.clear());
    server.run(&testing(red()), &step().in_run(101));
    assert_eq!(verdicts(&server), ["Fail:"]);
}

#[test]
fn the_log_has_each_request_and_the_baseline_but_no_credential() {
    let server = server();
    let log = [Step::push('1'), step()].map(|step| {
        let step = step.with("INPUT_VERBOSE", "true");
        server.run(&testing(green()), &step).run.stderr
    });
    let log = log.concat();
    assert!(
        log.contains("the baseline is artifact 0, of 1111111"),
        "{log}"
    );
    let requests = log.matches(": 20").count() + log.matches(": 302").count();
    assert_eq!(requests, server.state().calls.len(), "{log}");
    assert!(!log.contains(TOKEN) && !log.contains("signature"), "{log}");
}
