//! Getting `report.html` one click from the comment.

use super::setup::{server, step, testing};
use crate::stand_in::github::{Artifact, Finished, GitHub, Step};
use crate::stand_in::{Answer, Fault, Server};
use crate::support::Workspace;
use crate::support::reports::{green, red};

const WORKFLOW: &str = ".github/workflows/ci.yml";
const DOWNLOAD_ALL: &str = "steps: [{ uses: actions/download-artifact@v4 }]";

fn pages(server: &Server<GitHub>) -> Vec<Artifact> {
    server.artifacts("debrief-report")
}

fn with_jobs(jobs: &str) -> Workspace {
    let workspace = testing(red());
    workspace.file(WORKFLOW, format!("jobs: {{ {jobs} }}"));
    workspace
}

fn plain() -> Workspace {
    with_jobs("test: { steps: [{ run: npm test }] }")
}

fn unzipped(page: &Artifact) -> String {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&page.archive)).unwrap();
    std::io::read_to_string(archive.by_name("report.html").unwrap()).unwrap()
}

#[track_caller]
fn assert_linked(server: &Server<GitHub>, finished: &Finished) {
    let link = "https://forge.example/acme/shop/actions/runs/100/artifacts/0";
    assert_eq!(finished.outputs["html-url"], link);
    assert!(finished.summary.contains(&format!("]({link})")));
    assert!(server.comments()[0].contains(&format!("]({link})")));
    assert_eq!(finished.warning(), None);
}

#[test]
fn it_goes_up_unzipped_for_a_few_days_and_is_linked() {
    for (allowed, days) in [("90", 7), ("2", 2)] {
        let server = server();
        let workspace = plain();
        let step = step().with("GITHUB_RETENTION_DAYS", allowed);
        let finished = server.run(&workspace, &step);
        assert_linked(&server, &finished);
        let page = pages(&server).remove(0);
        assert!(page.archive == workspace.read(&finished.outputs["html-file"]).as_bytes());
        assert!(page.name.ends_with(".html"));
        assert_eq!(page.content_type, "text/html");
        assert_eq!(page.options["mime_type"], "text/html");
        let expiry: jiff::Timestamp = page.options["expires_at"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        let hours = expiry.duration_since(jiff::Timestamp::now()).as_hours();
        assert_eq!((hours + 1) / 24, days);
    }
}

#[test]
fn only_a_pull_request_or_a_run_that_did_not_pass_uploads_it() {
    for (step, report, count) in [
        (step(), green(), 1),
        (Step::push('1'), red(), 1),
        (Step::push('1'), "<testsuite>".into(), 1),
        (Step::push('1'), green(), 0),
        (step().with("INPUT_UPLOAD", "false"), red(), 0),
        (step().with("INPUT_HTML", "false"), red(), 0),
    ] {
        let server = server();
        let finished = server.run(&testing(report), &step);
        assert_eq!(pages(&server).len(), count);
        assert_eq!(finished.outputs["html-url"].is_empty(), count == 0);
        assert_eq!(finished.warning(), None);
    }
}

#[test]
fn legs_that_share_a_key_and_later_attempts_each_get_a_name() {
    let server = server();
    let shared = step().with("INPUT_KEY", "tests");
    let other_leg = shared.clone().with("RUNNER_OS", "macOS");
    for step in [shared.clone(), other_leg, shared.attempt(2)] {
        assert_eq!(server.run(&plain(), &step).warning(), None);
    }
    let names: std::collections::BTreeSet<_> =
        pages(&server).into_iter().map(|page| page.name).collect();
    assert_eq!(names.len(), 3);
}

#[test]
fn it_is_zipped_for_a_server_that_insists_or_a_workflow_that_cannot_be_read() {
    for (workspace, takes_only_zips) in [
        (plain(), true),
        (testing(red()), false),
        (
            with_jobs("ship: { uses: acme/shared/.github/workflows/ship.yml@main }"),
            false,
        ),
    ] {
        let server = server();
        server.state().api.takes_only_zips = takes_only_zips;
        assert_linked(&server, &server.run(&workspace, &step()));
        assert!(unzipped(&pages(&server)[0]) == workspace.read("debrief-results/report.html"));
    }
}

#[test]
fn it_stays_away_from_a_step_that_downloads_every_artifact() {
    let in_a_job = format!("jobs: {{ ship: {{ {DOWNLOAD_ALL} }} }}");
    let after =
        |workflow| format!("on: {{ workflow_run: {{ workflows: [{workflow}] }} }}\n{in_a_job}");
    let other = ".github/workflows/other.yml";
    let calling = format!("a: {{ uses: ./{other} }}, b: {{ uses: ./{WORKFLOW} }}");
    for (jobs, path, text, is_taken) in [
        ("", WORKFLOW, in_a_job.clone(), true),
        (&calling, other, in_a_job.clone(), true),
        ("", other, after("CI"), true),
        (
            "a: { steps: [{ uses: ./ship }] }",
            "ship/action.yml",
            format!("runs: {{ {DOWNLOAD_ALL} }}"),
            true,
        ),
        ("", other, after("Nightly"), false),
        ("", other, in_a_job.clone(), false),
    ] {
        let server = server();
        let finished = server.run(with_jobs(jobs).file(path, &text), &step());
        assert_eq!(pages(&server).is_empty(), is_taken, "{text}");
        let says_why = format!("a step in {path} would download it");
        assert_eq!(finished.run.stderr.contains(&says_why), is_taken);
        assert_eq!(finished.warning(), None);
    }
}

#[test]
fn a_failed_upload_is_one_warning_and_leaves_no_dead_link() {
    for (method, path) in [
        ("POST", "CreateArtifact"),
        ("PUT", "/blob"),
        ("POST", "Finalize"),
    ] {
        let server = server();
        server.fail(method, path, 99, Fault::Answer(Answer::error(503, "")));
        let finished = server.run(&plain(), &step());
        finished.run.is("fail");
        assert!(
            finished
                .warning()
                .unwrap()
                .starts_with("report.html was not uploaded")
        );
        assert!(!server.comments()[0].contains("/artifacts/"));
        assert_eq!(finished.outputs["html-url"], "");
    }
}
