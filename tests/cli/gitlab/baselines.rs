//! Which pipeline's artifacts are the baseline.

use super::setup::{job, server, testing};
use crate::stand_in::gitlab::Job;
use crate::stand_in::sha;
use crate::support::Workspace;
use crate::support::reports::{green, lcov, red};

fn covering(hits: &str, report: String) -> Workspace {
    let workspace = testing(report);
    workspace.file("lcov.info", lcov("a.js", hits));
    workspace
}

fn on_main() -> Job {
    Job::on_branch("main", '1')
}

#[test]
fn a_nightly_pipeline_does_not_displace_that_of_the_push() {
    for nightly_report in ["<testsuite>".into(), green()] {
        let server = server();
        server.run(&covering("1111111110", green()), &on_main(), &[]);
        let nightly = on_main().with("CI_PIPELINE_SOURCE", "schedule");
        for _ in 0..4 {
            server.run(&covering("0", nightly_report.clone()), &nightly, &[]);
        }
        let dropped = covering("1000000000", green());
        server
            .run(&dropped, &job(), &["--max-coverage-drop=1"])
            .is("fail");
    }
}

#[test]
fn a_run_that_erred_is_none_even_where_its_job_succeeded() {
    let server = server();
    let broken = testing("<testsuite>".into());
    server.run(&broken, &on_main(), &["--fail-on=never"]);
    let run = server.run(&testing(green()), &job(), &[]);
    run.shows("could not trust its evidence");
}

#[test]
fn a_protected_branch_is_its_own_base_only_once_it_has_taken_a_merge_request() {
    for (merged_into, code) in [("main", 1), ("release", 0)] {
        let server = server();
        server.state().api.merged_into = vec![merged_into];
        let [_, second] = [('4', '0'), ('5', '4')].map(|(commit, before)| {
            let job = Job::on_branch("release", commit)
                .with("CI_COMMIT_REF_PROTECTED", "true")
                .with("CI_COMMIT_BEFORE_SHA", &sha(before));
            server.run(&testing(red()), &job, &["--fail-on=new"]).code
        });
        assert_eq!(second, code);
    }
}

#[test]
fn another_name_on_the_target_branch_is_named_as_the_reason() {
    let server = server();
    let renamed = on_main().with("CI_JOB_NAME", "report-main");
    server.run(&testing(green()), &renamed, &[]);
    let run = server.run(&testing(green()), &job(), &[]);
    run.shows("has no job called");
}

#[test]
fn artifacts_that_only_developers_may_read_are_fetched_with_the_jobs_token() {
    let server = server();
    server.state().api.token_is_reporters = true;
    server.run(&testing(red()), &on_main(), &[]);
    let run = server.run(&testing(red()), &job(), &[]);
    assert_eq!(run.failure("change"), "existing");
}
