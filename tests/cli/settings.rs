//! Flags, `debrief.toml` and action inputs.

use serde_json::json;

use crate::support::reports::{green, red};
use crate::support::{Workspace, git};

fn configured(toml: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::with(&[("junit.xml", &green())]);
    workspace.file("debrief.toml", toml);
    workspace
}

#[test]
fn a_flag_beats_an_input_beats_the_file() {
    let workspace = configured("title = 'file'\njunit = true\nproject = 'kept'\n");
    assert!(!workspace.run(&[]).shows("# file").junit.is_empty());
    let run = |arguments| {
        workspace.finish(workspace.command(arguments).envs([
            ("GITHUB_ACTIONS", "true"),
            ("INPUT_TITLE", "input"),
            ("INPUT_PROJECT", ""),
        ]))
    };
    run(&[]).shows("# input").shows("**Project:** kept");
    assert!(
        run(&["--title", "flag", "--junit=false"])
            .shows("# flag")
            .junit
            .is_empty()
    );
}

#[test]
fn the_files_paths_are_relative_to_the_root() {
    let workspace = configured("reports = ['*.xml']\noutput = 'debrief-results'\n");
    workspace
        .file("sub/junit.xml", red())
        .track(&["debrief.toml"]);
    workspace
        .finish(
            workspace
                .command(&[])
                .current_dir(workspace.root.join("sub")),
        )
        .is("pass");
}

#[test]
fn a_bad_setting_is_named_with_what_it_takes() {
    let faults = [
        (
            "min_coverage = 80",
            "\"min_coverage\" is not a setting; write min-coverage",
        ),
        ("token = 'x'", "\"token\" is not a setting"),
        (
            "min-coverage = 120",
            "min-coverage cannot be \"120\": it takes a percentage from 0 to 100",
        ),
        ("fail-on = 'some'", "it takes one of any, new, never"),
        ("junit = 'yes'", "junit takes true or false"),
        ("title = ['a']", "title takes a single value"),
        ("\n\njunit = ", "line 3 is not valid TOML"),
    ];
    for (toml, words) in faults {
        configured(toml).run(&[]).refuses(words);
    }
    let workspace = Workspace::new();
    workspace
        .run(&["--expect-reports", "many"])
        .refuses("--expect-reports");
    workspace
        .run(&["--token", "x"])
        .refuses("unexpected argument '--token'");
    workspace
        .run(&["--config", "missing.toml"])
        .refuses("missing.toml");
    workspace
        .run(&["--root", "missing"])
        .refuses("root takes a folder");
    workspace
        .finish(
            workspace
                .command(&[])
                .envs([("GITHUB_ACTIONS", "true"), ("INPUT_FAIL-ON", "x")]),
        )
        .refuses("the action's inputs: fail-on cannot be \"x\"");
}

#[test]
fn the_file_may_be_saved_by_any_editor() {
    let toml = "\u{FEFF}\r\ntitle = 'Café'\r\nfail-on = 'Never'\r\nmin-coverage = '80%'\r\n";
    for bytes in [
        toml.as_bytes().to_vec(),
        toml.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(configured(bytes).run(&[]).shows("# Café").code, 0);
    }
}

#[test]
fn the_file_cannot_reach_outside_the_root() {
    for toml in [
        "output = '../out'",
        "output = '.git/hooks'",
        "root = '..'",
        "diff = '/proc/self/environ'",
        "baseline = '..'",
        "templates = 'a/../..'",
        "reports = ['../*']",
    ] {
        configured(toml)
            .run(&[])
            .refuses("must stay inside the root");
    }
    configured("#".repeat(2 << 20))
        .run(&[])
        .refuses("past the limit of 1 MiB");
}

#[test]
fn verbose_says_where_each_setting_came_from() {
    let workspace = configured("project = 'shop ##[error]'\n");
    assert_eq!(workspace.run(&[]).is("pass").stderr, "");
    let run = workspace.finish(workspace.command(&["--verbose"]).envs([
        ("GITHUB_ACTIONS", "true"),
        ("INPUT_TITLE", "with s3cr3t-value"),
        ("DEPLOY_TOKEN", "s3cr3t-value"),
    ]));
    for line in [
        "debrief: [settings] verbose = true, from the command line",
        "debrief: [settings] title = with ***, from the action's inputs",
        "debrief: [settings] project = shop ##\u{200B}[error], from the settings file",
    ] {
        assert!(run.stderr.lines().any(|it| it == line), "{}", run.stderr);
    }
}

const QUARANTINE: &str = "[[quarantine]]\ntest = 'a*'\nreason = 'slow'\n";

#[test]
fn a_bad_table_is_named_with_its_line() {
    let faults = [
        (
            QUARANTINE.into(),
            "line 1, [[quarantine]]: missing key `until`",
        ),
        (
            format!("{QUARANTINE}until = 'soon'"),
            "line 4, until: it takes a date",
        ),
        (
            format!("{QUARANTINE}junit = true"),
            "other settings go above the first table",
        ),
        (
            QUARANTINE.replace("slow", " "),
            "line 3, reason: it cannot be empty",
        ),
        ("[quarantine]".into(), "and [[quarantine]]"),
        (
            "[components.a]\nmin-coverage = 120".into(),
            "line 2, min-coverage: it takes a percentage",
        ),
        (
            "[components.a]\nmin_coverage = 1".into(),
            "expected one of `min-coverage`",
        ),
        (
            "[components.'../a']".into(),
            "must be a folder inside the root",
        ),
    ];
    for (toml, words) in faults {
        configured(toml).run(&[]).refuses(words);
    }
}

#[test]
fn a_date_may_be_quoted() {
    for until in ["2027-03-01", "'2027-03-01'", "2027-03-01T12:00:00"] {
        configured(format!("{QUARANTINE}until = {until}"))
            .run(&[])
            .is("pass");
    }
}

#[test]
fn a_ban_that_could_match_nothing_is_refused() {
    let advice = "write GPL-3.0, or GPL for every version";
    Workspace::new()
        .run(&["--deny-license=GPLv3"])
        .refuses(advice);
    configured("deny-license = ['MIT', 'GPLv3']")
        .run(&[])
        .refuses(advice);
}

#[test]
fn a_checkout_below_the_workspace_is_the_root_if_it_is_of_the_tested_commit() {
    let workspace = configured("title = 'inside'");
    workspace.track(&["debrief.toml"]);
    git::run(&workspace, &["commit", "-qm", "Start"]);
    // Written again, since a report older than the commit and its files is stale.
    workspace.file("junit.xml", green());
    let commit = git::run(&workspace, &["rev-parse", "HEAD"]);
    workspace.file(
        "../event.json",
        json!({ "pull_request": { "head": { "sha": commit } } }).to_string(),
    );
    let reads_its_file = |tested: &str, event: &str| {
        let mut command = workspace.command(&[]);
        command.current_dir(workspace.outside("")).envs([
            ("GITHUB_SHA", tested),
            ("GITHUB_EVENT_NAME", event),
            ("GITHUB_EVENT_PATH", "event.json"),
        ]);
        assert_eq!(workspace.finish(&mut command).code, 0);
        workspace
            .read("../debrief-results/latest.md")
            .starts_with("# inside")
    };
    assert!(reads_its_file(&commit, "push"));
    assert!(reads_its_file("merge", "pull_request"));
    assert!(!reads_its_file("other", "pull_request_target"));
}
