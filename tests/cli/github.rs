//! Publishing on GitHub, against a stand-in.

mod attempts;
mod baselines;
mod callers;
mod changes;
mod page;
mod setup;
mod waiting;

use serde_json::json;

use setup::{server, step, testing, verdicts};

use crate::stand_in::github::{Artifact, BOT, Finished, GitHub, Step, TOKEN, changed, pull};
use crate::stand_in::{Answer, Comment, Fault, Server, sha, tls};
use crate::support::Workspace;
use crate::support::reports::{fail, green, hunk, junit, red};

#[test]
fn a_pull_request_gets_a_comment_a_summary_annotations_and_outputs() {
    let server = server();
    server.merge(
        '3',
        '2',
        '1',
        vec![changed("src/shop/coupon.py", &hunk(4, 6))],
    );
    let finished = server.run(&Workspace::example(), &step());
    finished.run.is("fail");
    assert!(server.comments()[0].ends_with(&finished.summary));
    insta::assert_snapshot!("comment.md", finished.summary);
    insta::assert_snapshot!(
        "commands",
        [finished.commands("error"), finished.commands("warning")]
            .concat()
            .join("\n")
    );
    insta::assert_debug_snapshot!("outputs", finished.outputs);
    assert!(!format!("{:?}", finished.run).contains(TOKEN) && !finished.run.junit.is_empty());
}

#[test]
fn one_comment_per_key_is_edited_on_any_page_and_never_anothers() {
    let server = server();
    server.run(&testing(red()), &step());
    let own = server.state().api.comments.remove(0);
    let pasted = Comment {
        author: "someone",
        body: own.body.clone(),
    };
    server.state().api.comments = [
        vec![
            pasted.clone(),
            Comment {
                author: "",
                body: own.body.clone(),
            },
        ],
        vec![
            Comment {
                author: BOT,
                body: "hello".into()
            };
            250
        ],
        vec![own],
    ]
    .concat();
    server.run(&testing(green()), &Step { run: 101, ..step() });
    let comments = server.state().api.comments.clone();
    assert!(
        comments.len() == 253
            && comments[0].body == pasted.body
            && comments[252].body.contains("Pass:")
    );
    server.run(
        &testing(red()),
        &step().with("INPUT_MATRIX", r#"{"python": "3.13", "extra": true}"#),
    );
    assert!(
        server
            .comments()
            .last()
            .unwrap()
            .contains("`CI / test (Linux, true, 3.13)`")
    );
}

#[test]
fn an_older_run_and_a_green_twin_do_not_overwrite() {
    let server = server();
    server.run(&testing(red()), &Step { run: 101, ..step() });
    server.run(&testing(green()), &Step::pull_request('5', '4', '1'));
    server.run(&testing(green()), &Step { run: 101, ..step() });
    assert_eq!(verdicts(&server), ["Fail:"]);
    server.run(
        &testing(green()),
        &Step { run: 101, ..step() }.with("GITHUB_RUN_ATTEMPT", "2"),
    );
    assert_eq!(verdicts(&server), ["Pass:"]);
}

#[test]
fn on_failure_stays_silent_until_it_fails_and_then_turns_green() {
    let server = server();
    let run = |report, run| {
        drop(server.run(
            &testing(report),
            &Step { run, ..step() }.with("INPUT_COMMENT", "on-failure"),
        ))
    };
    run(green(), 1);
    server.run(&testing(red()), &step().with("INPUT_COMMENT", "never"));
    assert!(server.comments().is_empty());
    run(red(), 2);
    run(green(), 3);
    assert_eq!(verdicts(&server), ["Pass:"]);
}

#[test]
fn each_event_finds_its_pull_request_and_its_diff() {
    let triggering = json!({ "id": 9, "event": "pull_request", "head_sha": sha('2'), "head_branch": "topic", "head_repository": { "owner": { "login": "fork" } }, "pull_requests": [] });
    let queued = json!({ "merge_group": { "base_sha": sha('1'), "base_ref": "refs/heads/main" } });
    let events = [
        (
            Step::new(
                "pull_request_target",
                '9',
                json!({ "pull_request": pull('2', '1') }),
            ),
            true,
            true,
        ),
        (
            Step::new("workflow_run", '9', json!({ "workflow_run": triggering })),
            true,
            true,
        ),
        (
            Step {
                reference: "refs/heads/topic".into(),
                ..Step::push('2')
            },
            true,
            true,
        ),
        (
            Step {
                reference: "refs/heads/other".into(),
                ..Step::push('8')
            },
            false,
            false,
        ),
        (Step::push('2'), false, false),
        (Step::new("merge_group", '2', queued), false, true),
    ];
    for (step, comments, has_diff) in events {
        let server = server();
        server.state().api.pulls = vec![pull('2', '1')];
        server
            .state()
            .api
            .changes
            .insert((sha('1'), sha('2')), vec![changed("a.js", &hunk(1, 2))]);
        let finished = server.run(&testing(red()), &step);
        let seen = (
            server.comments().len() == 1,
            finished.outputs["patch-coverage"] == "50.00",
            finished.warning(),
        );
        assert_eq!(seen, (comments, has_diff, None), "{}", step.event);
        assert_eq!(
            server.artifacts("debrief-baseline").len(),
            usize::from(step.event == "push")
        );
    }
}

#[test]
fn a_checkout_of_the_head_is_numbered_by_the_head() {
    let (server, workspace) = (server(), testing(green()));
    server
        .state()
        .api
        .changes
        .insert((sha('1'), sha('2')), vec![changed("a.js", &hunk(1, 1))]);
    workspace.file(".git/HEAD", sha('2'));
    assert_eq!(server.run(&workspace, &step()).run.ratio("patch"), [1, 1]);
}

#[test]
fn a_diff_that_is_cut_or_missing_passes_no_gate() {
    let gated = |files: Option<Vec<_>>| {
        let server = Server::start(GitHub::default());
        files
            .into_iter()
            .for_each(|files| server.merge('3', '2', '1', files));
        server
            .run(
                &testing(green()),
                &step().with("INPUT_MIN-PATCH-COVERAGE", "80"),
            )
            .run
    };
    let many = |count| {
        (0..count)
            .map(|nth| changed(&format!("{nth}.md"), &hunk(1, 1)))
            .chain([changed("a.js", &hunk(2, 1))])
            .collect()
    };
    assert_eq!(gated(Some(many(400))).is("fail").ratio("patch"), [0, 1]);
    gated(Some(many(3_000)))
        .errs("the server cut the diff short")
        .shows("Patch coverage is partial");
    gated(Some(vec![
        json!({ "filename": "a.js", "status": "modified", "additions": 9 }),
    ]))
    .errs("the changed lines of a.js");
    gated(Some(vec![
        json!({ "filename": "big.lock", "status": "modified", "additions": 9 }),
    ]))
    .is("pass");
    gated(None).errs("there is no diff (the server answered 404");
}

#[test]
fn an_earlier_failed_step_counts_unless_the_tests_outcome_is_given() {
    let failed = step().with("INPUT_JOB-STATUS", "failure");
    server()
        .run(&testing(green()), &failed)
        .run
        .errs("An earlier step failed, and no report shows a failed test.");
    server()
        .run(
            &testing(green()),
            &failed.with("INPUT_TEST-OUTCOME", "success"),
        )
        .run
        .is("pass");
}

#[test]
fn host_paths_in_inputs_work_and_the_file_beats_the_actions_defaults() {
    let workspace = testing(green());
    workspace.file("debrief.toml", "junit = false");
    let step = step()
        .with("RUNNER_WORKSPACE", "/home/runner/work/shop")
        .with(
            "INPUT_REPORTS",
            "junit.xml\n/home/runner/work/shop/shop/*.info\n",
        );
    let run = server().run(&workspace, &step).run;
    assert_eq!(
        (run.is("pass").reports(), run.junit.is_empty()),
        (vec!["junit.xml", "lcov.info"], true)
    );
}

fn with_fault(method: &'static str, times: usize, fault: Fault) -> (Server<GitHub>, Finished) {
    let server = server();
    server.fail(method, "/comments", times, fault);
    let finished = server.run(&testing(red()), &step().with("INPUT_API-TIMEOUT", "1"));
    assert!(
        finished.run.is("fail").markdown.contains("totals") && finished.summary.contains("totals")
    );
    (server, finished)
}

#[test]
fn a_passing_fault_is_retried_and_never_posts_twice() {
    let limited =
        Answer::error(403, "You have exceeded a secondary rate limit").header("retry-after", "1");
    let faults = [
        ("GET", Fault::Hang),
        ("POST", Fault::Answer(Answer::error(502, ""))),
        ("POST", Fault::AfterDoingIt(Answer::error(504, ""))),
        ("POST", Fault::Answer(limited)),
    ];
    for (method, fault) in faults {
        let (server, finished) = with_fault(method, 1, fault);
        assert_eq!((server.comments().len(), finished.warning()), (1, None));
    }
}

#[test]
fn a_lasting_fault_is_one_warning_that_names_the_fix() {
    let spent = Answer::error(403, "API rate limit exceeded")
        .header("x-ratelimit-remaining", "0")
        .header("x-ratelimit-reset", "9999999999");
    let faults = [
        (
            Fault::Answer(Answer::error(403, "Resource not accessible by integration")),
            1,
            "pull-requests: write",
        ),
        (
            Fault::Answer(Answer::error(401, "Bad credentials")),
            1,
            "has not expired",
        ),
        (
            Fault::Answer(spent),
            1,
            "rate limit is spent; run the job again later",
        ),
        (
            Fault::Answer(Answer::error(500, "")),
            3,
            "when the server is back",
        ),
        (Fault::Hang, 1, "raise api-timeout"),
    ];
    for (fault, attempts, words) in faults {
        let (server, finished) = with_fault("POST", 9, fault);
        assert!(
            finished.warning().unwrap().contains(words),
            "{:?}",
            finished.warning()
        );
        assert_eq!(server.count("POST", "/comments"), attempts, "{words}");
    }
}

#[test]
fn a_forks_refusal_points_to_the_recipe() {
    let (server, mut step) = (server(), step());
    step.payload["pull_request"]["head"]["repo"]["id"] = 2.into();
    server.fail(
        "POST",
        "/comments",
        9,
        Fault::Answer(Answer::error(403, "Resource not accessible by integration")),
    );
    assert!(
        server
            .run(&testing(green()), &step)
            .warning()
            .unwrap()
            .contains("workflow_run")
    );
}

#[test]
fn requests_go_through_the_runners_proxy() {
    let (proxy, unreached) = (server(), server());
    let finished = unreached.run(&testing(green()), &step().with("HTTP_PROXY", &proxy.url));
    assert_eq!(
        (
            proxy.comments().len(),
            unreached.state().calls.len(),
            finished.warning()
        ),
        (1, 0, None)
    );
}

#[test]
fn a_private_ca_is_trusted_only_when_it_is_named() {
    for (variable, comments) in [
        ("UNRELATED", 0),
        ("SSL_CERT_FILE", 1),
        ("NODE_EXTRA_CA_CERTS", 1),
        ("CI_SERVER_TLS_CA_FILE", 1),
    ] {
        let (server, workspace) = (server(), testing(green()));
        let (url, certificate) = tls::front(&server.url);
        workspace.file("../ca.pem", certificate);
        let step = step()
            .with("GITHUB_API_URL", &format!("{url}/api/v3"))
            .with(variable, workspace.outside("ca.pem").to_str().unwrap());
        let finished = server.run(&workspace, &step);
        assert_eq!(
            server.comments().len(),
            comments,
            "{variable}: {:?}",
            finished.warning()
        );
        assert_eq!(
            finished
                .warning()
                .is_some_and(|warning| warning.contains("certificates")),
            comments == 0
        );
    }
}

#[test]
fn the_plain_binary_in_a_run_step_comments_and_saves_no_baseline() {
    let server = server();
    let in_run_step = |step: Step| {
        let unset = [
            "INPUT_TOKEN",
            "INPUT_JOB-STATUS",
            "ACTIONS_RUNTIME_TOKEN",
            "ACTIONS_RESULTS_URL",
        ];
        server.run(
            &testing(red()),
            &unset
                .into_iter()
                .fold(step, |step, name| step.with(name, ""))
                .with("GITHUB_TOKEN", TOKEN),
        )
    };
    assert_eq!(
        (
            in_run_step(Step::push('1')).warning(),
            in_run_step(step()).warning()
        ),
        (None, None)
    );
    assert_eq!(
        (server.comments().len(), server.count("POST", "Artifact")),
        (1, 0)
    );
}

#[test]
fn nine_thousand_failures_fit_each_limit_and_the_rest_are_counted() {
    let cases: Vec<_> = (0..9_000)
        .map(|nth| {
            fail(
                &format!("{nth} {}", "é".repeat(200)),
                &format!("Error: {nth} {}", "long words\n".repeat(90)),
            )
        })
        .collect();
    let server = server();
    let finished = server.run(&testing(junit(&cases)), &step());
    assert_eq!(finished.commands("error").len(), 10);
    for (text, limit) in [
        (&server.comments()[0], 65_536),
        (&finished.summary, 1 << 20),
    ] {
        let shown = text.matches("<code>Cart").count() + text.matches("\n| `Cart").count();
        assert!(
            text.len() <= limit
                && shown > 20
                && text
                    .replace(',', "")
                    .contains(&format!("Left out: {} more failures", 9_000 - shown))
        );
    }
}

#[test]
fn an_unusable_artifact_is_one_line_and_forgives_nothing() {
    let bomb = {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive
            .start_file(
                "evidence.json",
                zip::write::SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
        (0..257).for_each(|_| std::io::Write::write_all(&mut archive, &[b' '; 1 << 20]).unwrap());
        archive.finish().unwrap().into_inner()
    };
    type Spoil<'a> = &'a dyn Fn(&mut Artifact);
    let faults: [(Spoil, _); 4] = [
        (&|artifact| artifact.expired = true, "has expired"),
        (
            &|artifact| artifact.archive.truncate(40),
            "its archive cannot be opened",
        ),
        (
            &|artifact| artifact.archive.clone_from(&bomb),
            "past the limit of 256 MiB",
        ),
        (
            &|artifact| artifact.run["head_branch"] = "topic".into(),
            "no run on main has saved one",
        ),
    ];
    for (spoil, words) in faults {
        let server = server();
        let only_the_baseline = Step::push('1').with("INPUT_HTML", "false");
        server.run(&testing(red()), &only_the_baseline);
        spoil(&mut server.state().api.artifacts[0]);
        server
            .run(&testing(red()), &step().with("INPUT_FAIL-ON", "new"))
            .run
            .is("fail")
            .shows(words);
    }
}

#[test]
fn neither_a_rerun_nor_a_topic_branch_forgives_itself() {
    let server = server();
    let topic = |commit| Step {
        reference: "refs/heads/topic".into(),
        ..Step::push(commit)
    };
    for step in [topic('4'), topic('5'), Step::push('6'), Step::push('6')] {
        server
            .run(&testing(red()), &step.with("INPUT_FAIL-ON", "new"))
            .run
            .is("fail");
    }
}

#[test]
fn a_run_that_cannot_be_trusted_is_no_baseline() {
    let server = server();
    server
        .run(&testing("<testsuite>".into()), &Step::push('1'))
        .run
        .is("error");
    assert!(server.artifacts("debrief-baseline").is_empty());
}
