//! Jobs that a reusable workflow runs for several callers.

use serde_json::json;

use super::setup::{server, step, testing, verdicts};
use crate::stand_in::github::GitHub;
use crate::stand_in::github::{Step, job_context};
use crate::stand_in::{Answer, Fault, Server};
use crate::support::reports::{green, red};

const WORKFLOW_FILE: &str = ".github/workflows/ci.yml";
const CALLING: &str = "jobs:\n  api:\n    uses: ./.github/workflows/test.yml\n";

fn with_jobs(names: &[&str]) -> Server<GitHub> {
    let server = server();
    let jobs = names.iter().zip(1..).map(|(name, id)| {
        let runner = format!("runner {id}");
        json!({ "id": id, "name": name, "status": "in_progress", "runner_name": runner })
    });
    server.state().api.jobs = jobs.collect();
    server
}

fn called(step: Step, id: u64) -> Step {
    let file = "acme/shop/.github/workflows/test.yml@refs/heads/main";
    step.with("INPUT_JOB-CONTEXT", &job_context(id, file))
}

#[test]
fn each_has_its_own_comment_and_baseline() {
    let server = with_jobs(&["api / test", "web (arm) / test"]);
    server.run(&testing(green()), &called(Step::push('1'), 1));
    let second = server.run(&testing(red()), &called(Step::push('1'), 2));
    assert_eq!(second.warning(), None);
    let codes = [1, 2].map(|id| {
        let step = called(step(), id).with("INPUT_FAIL-ON", "new");
        server.run(&testing(red()), &step).run.code
    });
    assert_eq!(codes, [1, 0]);
    assert!(server.comments()[1].contains("`CI / web (arm) / test (Linux)`"));
}

#[test]
fn an_older_server_tells_them_apart_by_their_runners() {
    let server = with_jobs(&["api / test", "web / test"]);
    for (runner, report) in [("runner 1", red()), ("runner 2", green())] {
        let step = step().with("INPUT_JOB-CONTEXT", "{}");
        let step = step.with("RUNNER_NAME", runner);
        server.run(testing(report).file(WORKFLOW_FILE, CALLING), &step);
    }
    assert_eq!(verdicts(&server), ["Fail:", "Pass:"]);
}

#[test]
fn a_plain_job_keeps_its_key_whatever_its_name() {
    let workflow = format!("{CALLING}  test:\n    name: unit / fast\n    steps: []\n");
    for step in [step(), step().with("INPUT_JOB-CONTEXT", "{}")] {
        let server = with_jobs(&["unit / fast"]);
        server.run(testing(green()).file(WORKFLOW_FILE, &workflow), &step);
        assert!(server.comments()[0].contains("`CI / test (Linux)`"));
    }
}

#[test]
fn one_whose_caller_is_unknown_neither_takes_nor_saves_a_baseline() {
    let server = server();
    server.run(&testing(red()), &Step::push('1'));
    let outage = Fault::Answer(Answer::error(502, ""));
    server.fail("GET", "/jobs", 99, outage);
    let step = called(Step::push('4'), 1).with("INPUT_FAIL-ON", "new");
    let run = server.run(&testing(red()), &step).run;
    run.is("fail").shows("its caller is unknown");
    assert_eq!(server.artifacts("debrief-baseline").len(), 1);
}
