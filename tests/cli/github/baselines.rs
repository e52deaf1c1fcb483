//! Which run's artifact is the baseline.

use serde_json::json;

use super::setup::{server, step, testing};
use crate::stand_in::github::Step;
use crate::stand_in::github::pull;
use crate::stand_in::{Answer, Fault, sha};
use crate::support::reports::{green, red};

const BASELINE: &str = "debrief-baseline";

fn forgiving(step: Step) -> Step {
    step.with("INPUT_FAIL-ON", "new")
}

#[test]
fn a_rerun_of_an_old_commit_is_not_the_newest() {
    let server = server();
    server.run(&testing(red()), &Step::push('4'));
    server.run(&testing(green()), &Step::push('5'));
    server.run(&testing(red()), &Step::push('4').attempt(2));
    let run = server.run(&testing(red()), &forgiving(step())).run;
    assert_eq!(run.is("fail").failure("change"), "new");
}

#[test]
fn a_rerun_on_the_base_branch_is_not_compared_with_a_later_commit() {
    let server = server();
    server.run(&testing(red()), &Step::push('5'));
    let rerun = forgiving(Step::push('4').attempt(2));
    server.run(&testing(red()), &rerun).run.is("fail");
}

#[test]
fn a_run_that_checked_out_another_commit_saves_none() {
    for (checked_out, saved) in [('1', 1), ('9', 0)] {
        let server = server();
        let workspace = testing(red());
        workspace
            .track(&["a.js"])
            .file(".git/HEAD", sha(checked_out));
        let finished = server.run(&workspace, &Step::new("schedule", '1', json!({})));
        assert_eq!(server.artifacts(BASELINE).len(), saved);
        let warning = finished.warning().unwrap_or_default();
        assert_eq!(warning.contains("checked out 9999999"), saved == 0);
    }
}

#[test]
fn a_protected_branch_is_its_own_base_only_once_it_has_taken_a_pull_request() {
    let second_push = |pulls| {
        let server = server();
        server.state().api.pulls = pulls;
        let [_, second] = ['4', '5'].map(|commit| {
            let step = Step::push(commit).on_branch("release");
            let step = forgiving(step).with("GITHUB_REF_PROTECTED", "true");
            server.run(&testing(red()), &step).run.code
        });
        second
    };
    let mut closed = pull('8', '1');
    closed["state"] = "closed".into();
    closed["base"]["ref"] = "release".into();
    assert_eq!(second_push(Vec::new()), 1);
    assert_eq!(second_push(vec![closed.clone()]), 1);
    closed["merged_at"] = "2025-01-14T09:00:00Z".into();
    assert_eq!(second_push(vec![closed]), 0);
}

#[test]
fn another_key_on_the_base_branch_is_named_as_the_reason() {
    let server = server();
    let on_main = Step::push('1').with("GITHUB_WORKFLOW", "Main");
    server.run(&testing(green()), &on_main);
    let run = server.run(&testing(green()), &step()).run;
    run.shows("main has some only under other keys");
}

#[test]
fn upload_can_be_turned_off() {
    let server = server();
    let step = Step::push('1').with("INPUT_UPLOAD", "false");
    assert_eq!(server.run(&testing(red()), &step).warning(), None);
    assert_eq!(server.count("POST", "Artifact"), 0);
}

#[test]
fn a_full_quota_gets_its_own_advice() {
    let server = server();
    let full =
        json!({ "code": "permission_denied", "msg": "insufficient usage to create artifact" });
    server.fail(
        "POST",
        "Artifact",
        9,
        Fault::Answer(Answer::json(403, full)),
    );
    let finished = server.run(&testing(green()), &Step::push('1'));
    assert!(
        finished
            .warning()
            .unwrap()
            .contains("storage quota is full")
    );
}
