//! The output folder holds one run's files or none, and nobody else's file is lost.

use std::process::Stdio;

use serde_json::Value;

use crate::support::Workspace;
use crate::support::reports::{fail, green, junit, red};

fn listing(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = workspace.root.join(folder).read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name != ".debrief.lock").collect();
    names.sort();
    names
}

fn json(workspace: &Workspace, path: &str) -> Value {
    serde_json::from_str(&workspace.read(path)).unwrap()
}

#[test]
fn a_bad_setting_leaves_no_earlier_verdict() {
    let refusals: [(&str, &[&str], &str); 6] = [
        ("debrief-results", &["--min-coverage=many"], ""),
        ("out", &["--no-such-flag", "--output", "out"], ""),
        ("out", &["--output=out", "--exclude=["], ""),
        ("out", &["--output=out"], "no-such-key = 1"),
        ("out", &["--no-such-flag"], "output = 'out'"),
        ("out", &[], "junit =\noutput = 'out'"),
    ];
    for (output, flags, toml) in refusals {
        let workspace = Workspace::with(&[("junit.xml", &red())]);
        assert_eq!(
            workspace
                .run(&["--junit", "--debug", "--output", output])
                .code,
            1
        );
        assert_eq!(workspace.file("debrief.toml", toml).run(flags).code, 2);
        assert_eq!(listing(&workspace, output), [""; 0], "{flags:?} {toml}");
    }
}

#[test]
fn asking_for_help_removes_nothing() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    workspace.run(&[]).is("pass");
    assert_eq!(workspace.run(&["--help"]).code, 0);
    assert!(workspace.has("debrief-results/ci-results.json"));
}

#[test]
fn an_earlier_runs_files_can_be_this_ones_input() {
    let workspace = Workspace::with(&[("junit.xml", &red())]);
    workspace.run(&[]).is("fail");
    let named = "debrief-results/ci-results.json";
    workspace
        .run(&[named, "--no-such-flag"])
        .refuses("--no-such-flag");
    workspace.run(&[named]).is("fail");
}

#[test]
fn a_runners_own_file_is_not_overwritten() {
    let workspace = Workspace::with(&[("reports/junit-results.xml", &green())]);
    let run = workspace.run(&["--output=reports", "--junit"]);
    assert_eq!(run.code, 2);
    assert!(
        run.stdout.contains("junit-results.xml is not debrief's"),
        "{}",
        run.stdout
    );
    assert_eq!(workspace.read("reports/junit-results.xml"), green());
    assert_eq!(
        json(&workspace, "reports/ci-results.json")["status"],
        "error"
    );
    assert_eq!(workspace.run(&["--output=reports"]).code, 0);
}

#[test]
fn no_other_file_is_lost_however_often_it_runs() {
    for name in [
        "latest.md",
        "evidence.json",
        "ci-results.json",
        "cobertura.xml",
        "debug/Cart-a.json",
    ] {
        let path = format!("out/{name}");
        let workspace =
            Workspace::with(&[("junit.xml", &junit(&[fail("a", "no")])), (&path, "mine")]);
        for _ in 0..2 {
            let flags = ["junit.xml", "--output=out", "--cobertura", "--debug"];
            assert_eq!(workspace.run(&flags).code, 2, "{name}");
            assert_eq!(workspace.read(&path), "mine");
        }
    }
    let own = "debrief-results/cobertura.xml";
    let workspace = Workspace::with(&[("junit.xml", &green()), (own, "mine")]);
    workspace.run(&[]).is("pass");
    assert_eq!(workspace.read(own), "mine");
}

#[test]
fn its_own_files_are_known_whatever_the_template() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("look/latest.md.j2", "short")]);
    for _ in 0..2 {
        assert_eq!(
            workspace
                .run(&["--output=out", "--templates=look", "--timestamp"])
                .code,
            0
        );
    }
}

#[test]
fn a_killed_runs_leftovers_are_removed_unread() {
    let workspace = Workspace::with(&[
        ("junit.xml", &green()),
        ("out/.debrief-x7Kq2m", &red()),
        ("out/.debrief-notes.txt", "mine"),
    ]);
    assert_eq!(workspace.run(&["--output=out"]).code, 0);
    assert_eq!(
        listing(&workspace, "out"),
        [
            ".debrief-notes.txt",
            "ci-results.json",
            "evidence.json",
            "latest.md"
        ]
    );
}

#[test]
fn runs_at_once_leave_one_runs_files() {
    let workspace = Workspace::new();
    let runs: Vec<_> = (1..=6)
        .map(|failures| {
            let name = format!("{failures}.xml");
            workspace.file(&name, junit(&vec![fail("a", "no"); failures * 50]));
            workspace
                .command(&[&name])
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    for mut run in runs {
        assert_eq!(run.wait().unwrap().code(), Some(1));
    }
    let evidence = json(&workspace, "debrief-results/evidence.json");
    assert_eq!(
        json(&workspace, "debrief-results/ci-results.json")["summary"]["failed"],
        evidence["failures"].as_array().unwrap().len()
    );
}

#[test]
fn with_nowhere_to_write_the_log_and_the_summary_still_tell() {
    let report = junit(&[fail("adds up", "expected 1 to equal 2")]);
    let workspace = Workspace::with(&[
        ("junit.xml", &report),
        ("out", "a file"),
        ("../summary", ""),
    ]);
    let mut command = workspace.command(&["--output=out"]);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", workspace.outside("summary"));
    let run = workspace.finish(&mut command);
    assert_eq!(run.code, 2);
    for text in [run.stdout, workspace.read("../summary")] {
        assert!(
            text.contains("out cannot be written") && text.contains("adds up"),
            "{text}"
        );
    }
}

#[test]
fn a_fault_of_debriefs_own_is_exit_2_whatever_fail_on_says() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("out", "a file")]);
    assert_eq!(workspace.run(&["--output=out", "--fail-on=never"]).code, 2);
}

#[cfg(unix)]
#[test]
fn a_kill_leaves_no_earlier_verdict() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    workspace.run(&[]).is("pass");
    let killed = workspace
        .command(&["--", "/bin/sh", "-c", "kill -KILL $PPID"])
        .status();
    assert_eq!(killed.unwrap().code(), None);
    assert_eq!(listing(&workspace, "debrief-results"), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_earlier_verdict_and_the_failures_are_printed() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    workspace.run(&[]).is("pass");
    workspace.file("junit.xml", junit(&vec![fail("adds up", "no"); 2_000]));
    // A limit on the size of files fails a write just as a full disk does.
    let mut limited = std::process::Command::new("/bin/sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\""])
        .arg(env!("CARGO_BIN_EXE_debrief"))
        .env_clear()
        .current_dir(&workspace.root);
    let run = workspace.finish(&mut limited);
    assert_eq!(run.code, 2);
    assert!(run.stdout.contains("cannot be written") && run.stdout.contains("adds up"));
    assert_eq!(listing(&workspace, "debrief-results"), [""; 0]);
}

#[test]
fn a_runners_report_in_an_earlier_output_folder_is_read() {
    let workspace = Workspace::with(&[
        ("junit.xml", &green()),
        ("reports/junit-results.xml", &red()),
    ]);
    assert_eq!(workspace.run(&["--output=reports"]).code, 1);
    workspace.run(&[]).is("fail");
}

#[test]
fn a_damaged_file_of_an_earlier_run_is_set_aside() {
    for folder in ["out", "debrief-results"] {
        for name in ["evidence.json", "ci-results.json"] {
            let workspace =
                Workspace::with(&[("junit.xml", &green()), ("look/latest.md.j2", "short")]);
            let run = || workspace.run(&["--output", folder, "--templates=look"]);
            run();
            let path = format!("{folder}/{name}");
            let damages = ["{\n  \"ver", "\0\0\0\0", "<<<<<<< HEAD"];
            for (number, damage) in (1..).zip(damages) {
                workspace.file(&path, damage);
                let run = run();
                assert_eq!(run.code, 0, "{path}: {}", run.stdout);
                assert!(
                    run.stderr
                        .contains(&format!("kept as {name}.damaged-{number}"))
                );
                assert!(json(&workspace, &path).is_object());
            }
            for (number, damage) in (1..).zip(damages) {
                assert_eq!(workspace.read(&format!("{path}.damaged-{number}")), damage);
            }
        }
    }
}

#[test]
fn another_tools_json_stays_though_it_took_the_place_of_debriefs() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    assert_eq!(workspace.run(&["--output=out"]).code, 0);
    workspace.file("out/evidence.json", r#"{"audit": true}"#);
    assert_eq!(workspace.run(&["--output=out"]).code, 2);
    assert_eq!(json(&workspace, "out/evidence.json")["audit"], true);
}
