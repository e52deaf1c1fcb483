//! `debrief -- COMMAND`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use crate::support::reports::{green, red};
use crate::support::{Run, Workspace};

/// `$GREEN` and `$RED` hold reports for the script to write.
fn shell(workspace: &Workspace, flags: &[&str], script: &str) -> Command {
    let mut command = workspace.command(flags);
    command
        .args(["--", "sh", "-c", script])
        .env("PATH", std::env::var_os("PATH").unwrap())
        .envs([("GREEN", green()), ("RED", red())]);
    command
}

fn run(flags: &[&str], script: &str) -> Run {
    let workspace = Workspace::new();
    workspace.finish(&mut shell(&workspace, flags, script))
}

/// Starts it, and waits until the script has printed `ready`. That it can shows that output is streamed.
fn start(command: &mut Command) -> Child {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("ready")));
    child
}

fn rest_of(mut child: Child) -> (Option<i32>, String) {
    let mut printed = String::new();
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_to_string(&mut printed).unwrap();
    (child.wait().unwrap().code(), printed)
}

#[test]
fn the_command_runs_first_and_its_output_is_passed_on() {
    let passing = run(
        &[],
        r#"echo "$GREEN" > junit.xml; printf out; echo err >&2"#,
    );
    assert!(passing.is("pass").stdout.starts_with("out\ndebrief: PASS"));
    assert_eq!(passing.stderr, "err\n");
    run(&[], r#"echo "$RED" > junit.xml; exit 1"#).is("fail");
    run(&[], r#"echo "$RED" > junit.xml"#).is("fail");
}

#[test]
fn its_words_reach_it_as_they_are() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    let run = workspace.run(&["junit.xml", "--", "/bin/echo", "$HOME;*", "--", "--junit"]);
    assert!(run.is("pass").stdout.starts_with("$HOME;* -- --junit\n"));
    assert_eq!(run.junit, "");
}

#[test]
fn where_no_test_failed_its_last_words_are_the_reason() {
    let error = "error[E0425]: cannot find value `totl` in this scope";
    let script = format!("seq 100; echo '{error}'; seq 100; exit 101");
    let run = run(&["--junit"], &script);
    run.errs("The test command exited with 101")
        .errs(error)
        .shows(error);
    assert!(run.junit.contains(error));
    insta::assert_snapshot!(run.stdout[run.stdout.find("ERROR").unwrap()..]);
}

#[test]
fn a_green_report_does_not_outweigh_it() {
    run(&[], r#"echo "$GREEN" > junit.xml; exit 3"#).errs("exited with 3");
    run(
        &["--test-outcome=success"],
        r#"echo "$GREEN" > junit.xml; exit 3"#,
    )
    .errs("exited with 3");
    run(&["--test-outcome=failure"], r#"echo "$GREEN" > junit.xml"#).errs("The test step failed");
}

#[test]
fn only_a_command_that_failed_for_its_tests_is_forgiven() {
    let base = Workspace::with(&[("junit.xml", &red())]);
    base.run(&[]).is("fail");
    let baseline = format!("--baseline={}/debrief-results", base.root.display());
    let ending = |how| {
        let script = format!(r#"echo "$RED" > junit.xml; {how}"#);
        run(&[&baseline, "--fail-on=new"], &script)
    };
    assert_eq!(ending("exit 1").code, 0);
    ending("kill -KILL $$").errs("was killed by SIGKILL");
    let unhandled = ending("echo 'Vitest caught 1 unhandled error during the test run.'; exit 1");
    assert!(
        unhandled
            .is("fail")
            .stdout
            .contains("the command says: Vitest caught")
    );
    ending("exit 137").errs("exited with 137 (killed)");
}

#[test]
fn a_command_that_cannot_start_is_named() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    workspace
        .run(&["--", "pytest -q"])
        .errs("could not start: pytest -q: no such program");
    workspace
        .run(&["--", "./junit.xml"])
        .errs("it is not executable. It runs with no shell");
}

#[test]
fn only_the_command_line_names_a_program() {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    let input = [("GITHUB_ACTIONS", "true"), ("INPUT_COMMAND", "/bin/false")];
    workspace
        .finish(workspace.command(&[]).envs(input))
        .is("pass");
    workspace
        .file("debrief.toml", "command = ['/bin/false']")
        .run(&[])
        .refuses("\"command\" is not a setting");
}

#[test]
fn the_token_input_is_kept_from_it_and_secrets_from_the_report() {
    let workspace = Workspace::new();
    let script =
        r#"echo "[$INPUT_TOKEN] $DB_PASSWORD"; printf '%235s%s' '' "$DB_PASSWORD"; exit 1"#;
    let secrets = [
        ("INPUT_TOKEN", "t0ken-value"),
        ("DB_PASSWORD", "s3cr3t-value"),
    ];
    let run = workspace.finish(shell(&workspace, &[], script).envs(secrets));
    assert!(run.stdout.starts_with("[] s3cr3t-value\n"));
    assert!(!run.shows("[] ***").markdown.contains("s3c"));
}

#[test]
fn a_diff_on_standard_input_is_not_the_commands_to_read() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("input", "typed\n")]);
    let printed = |flags| {
        let input = std::fs::File::open(workspace.root.join("input")).unwrap();
        workspace
            .finish(shell(&workspace, flags, "cat").stdin(input))
            .stdout
    };
    assert!(printed(&[]).starts_with("typed"));
    assert!(!printed(&["--diff=-"]).starts_with("typed"));
}

#[test]
fn a_signal_is_passed_on_and_the_run_is_an_error() {
    let workspace = Workspace::new();
    let script =
        r#"trap 'echo "$GREEN" > junit.xml; echo stopping; exit 0' TERM; echo ready; read line"#;
    let child = start(&mut shell(&workspace, &[], script));
    let kill = format!("kill -TERM {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    let (code, printed) = rest_of(child);
    assert_eq!(code, Some(2));
    assert!(
        printed.starts_with("stopping\nERROR The test command was interrupted by SIGTERM"),
        "{printed}"
    );
}

#[test]
fn a_process_that_is_left_behind_is_not_waited_for() {
    // Each runs until debrief's input, or its end of the pipe, is closed.
    for lingering in ["cat <&3", "yes"] {
        let workspace = Workspace::with(&[("junit.xml", &green())]);
        let script = format!("exec 3<&0; echo ready; read go; {lingering} &");
        let mut child = start(&mut shell(&workspace, &[], &script));
        writeln!(child.stdin.as_mut().unwrap(), "go").unwrap();
        assert_eq!(rest_of(child).0, Some(0));
    }
}

#[test]
fn all_of_a_long_output_is_passed_on() {
    let run = run(&[], "seq 200000; exit 1");
    let numbers = run
        .stdout
        .lines()
        .map_while(|line| line.parse::<u32>().ok());
    assert!(numbers.eq(1..=200_000));
    assert!(run.shows("199999\n200000").markdown.len() < 2_000);
}

#[test]
fn a_command_with_no_dashes_before_it_is_told_to_have_them() {
    let workspace = Workspace::new();
    workspace.run(&["npm", "test"]).errs("put it after --");
    workspace
        .run(&["pytest", "-x"])
        .refuses("put their command after --");

    let typo = workspace.run(&["--min-coverge=80"]);
    typo.refuses("'--min-coverage'");
    assert_eq!(typo.stderr.matches("tip:").count(), 1, "{}", typo.stderr);
}
