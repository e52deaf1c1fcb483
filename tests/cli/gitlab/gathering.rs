//! debrief as a job of its own, which reads the artifacts of earlier ones.

use super::setup::{job, server, testing};
use crate::stand_in::gitlab::{Job, OtherJob};
use crate::support::Workspace;
use crate::support::reports::{green, junit, pass};

/// The template's job, in a stage of the user's choice.
fn gathering() -> Job {
    job()
        .with("CI_JOB_STAGE", "report")
        .with("DEBRIEF_GATHERS", "true")
}

#[test]
fn a_failed_job_that_left_no_failing_report_is_an_error() {
    let server = server();
    let failed = OtherJob::new("lint", "failed", &[]);
    server.state().api.jobs = vec![OtherJob {
        allow_failure: true,
        ..failed.clone()
    }];
    server.run(&testing(green()), &gathering(), &[]).is("pass");
    server.state().api.jobs.push(failed);
    for last in [gathering(), job().with("CI_JOB_STAGE", ".post")] {
        let run = server.run(&testing(green()), &last, &[]);
        run.errs("An earlier step, \"lint\", failed");
    }
    // Inside a test job, the other jobs are none of its business.
    server.run(&testing(green()), &job(), &[]).is("pass");
    let after_script = job().with("CI_JOB_STATUS", "failed");
    let run = server.run(&testing(green()), &after_script, &[]);
    run.errs("An earlier step failed");
}

#[test]
fn shards_that_overwrote_each_other_are_an_error() {
    let other = junit(&[pass("ships")]);
    let beside = |path, text: &str| {
        let server = server();
        server.state().api.jobs = vec![
            OtherJob::new("build", "success", &[("app.bin", "")]),
            OtherJob::new("test 1/2", "success", &[(path, text)]),
            OtherJob::new("test 2/2", "success", &[("junit.xml", &green())]),
        ];
        let workspace = Workspace::with(&[(path, text), ("junit.xml", &green())]);
        server.run(&workspace, &gathering(), &[])
    };
    beside("junit.xml", &other).errs("their own: test 1/2");
    beside("junit-1.xml", &other).is("pass");
    // A job that only hands a file on loses nothing.
    beside("junit.xml", &green()).is("pass");
}

#[test]
fn no_report_found_says_which_artifacts_arrive() {
    let run = server().run(&Workspace::new(), &gathering(), &[]);
    run.errs("artifacts:paths");
}
