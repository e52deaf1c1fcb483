//! Which pull request a run is of, and how its lines are numbered.

use serde_json::json;

use super::setup::{server, step, testing, verdicts};
use crate::stand_in::github::Step;
use crate::stand_in::github::{changed, pull};
use crate::stand_in::{Answer, Fault, sha};
use crate::support::Workspace;
use crate::support::reports::{fail, green, hunk, junit, lcov, red};

fn push_of_the_head() -> Step {
    Step::push('2').on_branch("topic")
}

fn gated(step: Step) -> Step {
    step.with("INPUT_MIN-PATCH-COVERAGE", "80")
}

#[test]
fn a_checkout_in_a_folder_is_the_root() {
    let server = server();
    let workspace = Workspace::with(&[
        ("app/junit.xml", &green()),
        ("app/lcov.info", &lcov("a.js", "10")),
        ("app/a.js", "one\ntwo\n"),
    ]);
    for arguments in [["init", "-q"], ["add", "a.js"]] {
        let mut git = std::process::Command::new("git");
        let git = git.args(arguments).current_dir(workspace.root.join("app"));
        assert!(git.env_remove("GIT_DIR").status().unwrap().success());
    }
    workspace.file("app/.git/HEAD", sha('3'));
    let finished = server.run(&workspace, &gated(step()));
    assert_eq!(finished.run.code, 1, "{}", finished.run.stdout);
    assert_eq!(finished.outputs["patch-coverage"], "50.00");
    assert!(workspace.has(&finished.outputs["markdown-file"]));
    assert!(finished.commands("warning")[0].starts_with("::warning file=a.js,line=2,"));
    assert!(
        finished
            .summary
            .contains(&format!("/blob/{}/a.js", sha('3')))
    );
}

#[test]
fn a_new_file_whose_text_is_withheld_adds_all_its_lines() {
    let server = server();
    let added = json!({ "filename": "a.js", "status": "added", "additions": 0, "changes": 0 });
    server.merge('3', '2', '1', vec![added]);
    let run = server.run(&testing(green()), &gated(step())).run;
    assert_eq!(run.is("fail").ratio("patch"), [1, 2]);
}

#[test]
fn a_push_run_never_replaces_the_pull_request_runs_comment() {
    let server = server();
    server.state().api.pulls = vec![pull('2', '1')];
    server.run(&testing(green()), &push_of_the_head().in_run(101));
    assert_eq!(verdicts(&server), ["Pass:"]);
    server.run(&testing(red()), &step());
    server.run(&testing(green()), &push_of_the_head().in_run(102));
    assert_eq!(verdicts(&server), ["Fail:"]);
}

#[test]
fn a_push_whose_pull_request_cannot_be_looked_up_passes_no_patch_gate_in_silence() {
    let with_status = |status, step| {
        let server = server();
        server.fail("GET", "/pulls", 9, Fault::Answer(Answer::error(status, "")));
        server.run(&testing(green()), &step)
    };
    let outage = with_status(502, gated(push_of_the_head()));
    outage.run.errs("the server answered 502");
    // The token of a workflow that runs only on pushes often may not ask.
    let refused = with_status(403, gated(push_of_the_head()));
    refused.run.is("pass");
    assert!(refused.warning().unwrap().contains("pull-requests: read"));
    assert_eq!(with_status(403, push_of_the_head()).warning(), None);
}

#[test]
fn a_push_to_a_fork_leaves_the_parents_pull_request_alone() {
    let server = server();
    let mut parents = pull('2', '1');
    parents["base"]["repo"] = json!({ "id": 2, "full_name": "upstream/shop" });
    server.state().api.pulls = vec![parents];
    let finished = server.run(&testing(red()), &push_of_the_head());
    assert_eq!(finished.warning(), None);
    assert_eq!(server.count("GET", "/comments"), 0);
    assert!(server.comments().is_empty());
}

#[test]
fn annotations_are_numbered_like_the_head() {
    let failing_at = |line| {
        let text = format!("Error: no {line}\n    at f (a.js:{line}:3)");
        fail(&format!("at {line}"), &text)
    };
    let workspace = testing(junit(&[failing_at(2), failing_at(26)]));
    let hits = format!("{}00", " ".repeat(25));
    workspace
        .sources(&["a.js"])
        .file("lcov.info", lcov("a.js", &hits));
    let places = |from_the_base| {
        let server = server();
        server.merge('3', '2', '1', vec![changed("a.js", &hunk(26, 2))]);
        server.change('2', '3', vec![from_the_base]);
        let finished = server.run(&workspace, &step());
        let commands = [finished.commands("error"), finished.commands("warning")].concat();
        let place = |command: &&str| command.split("title=").next().unwrap().to_owned();
        commands.iter().map(place).collect::<Vec<_>>()
    };
    // The base branch has gained lines 1 to 5, which the head does not have.
    assert_eq!(
        places(changed("a.js", &hunk(1, 5))),
        [
            "::error file=a.js,",
            "::error file=a.js,line=21,endLine=21,",
            "::warning file=a.js,line=21,endLine=22,"
        ]
    );
    let withheld = json!({ "filename": "a.js", "status": "modified", "additions": 5 });
    assert!(places(withheld).iter().all(|place| !place.contains("line")));
}

#[test]
fn the_earlier_step_that_failed_is_named() {
    let server = server();
    let steps = json!([
        { "name": "Build", "conclusion": "success" },
        { "name": "Lint", "conclusion": "failure" },
        { "name": "debrief", "conclusion": null },
    ]);
    server.state().api.jobs = vec![json!({ "id": 1, "name": "test", "steps": steps })];
    let step = step().with("INPUT_JOB-STATUS", "failure");
    let run = server.run(&testing(green()), &step).run;
    run.errs("An earlier step, \"Lint\", failed");
}
