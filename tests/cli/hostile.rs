//! Limits, and file systems that misbehave.

use crate::support::reports::{fail, green, junit, pass, red};
use crate::support::{Workspace, read};

#[test]
fn small_files_that_claim_much_are_refused() {
    read("c.out", "mode: set\na.go:1.1,4000000000.1 1 1\n")
        .errs("past the limit of 4,000,000 measured lines");
    let overlapping: String = (1..200)
        .map(|start| format!("a.go:{start}.1,3000000.1 1 1\n"))
        .collect();
    read("c.out", format!("mode: set\n{overlapping}")).errs("4,000,000 measured lines");
    let bomb = r#"<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><testsuite><testcase name="&b;"/></testsuite>"#;
    read("a.xml", bomb).errs("declares XML entities");
    read(
        "a.json",
        format!(
            r#"{{"bomFormat":"CycloneDX","specVersion":"1.6",{}"#,
            r#""components":[{"#.repeat(10_000)
        ),
    )
    .is("error");
}

#[test]
fn a_list_of_counts_is_held_to_the_limit_on_lines() {
    let counts = "1,".repeat(4_000_000);
    read(
        ".resultset.json",
        format!(r#"{{"run":{{"coverage":{{"a.rb":[{counts}1]}}}}}}"#),
    )
    .errs("4,000,000 measured lines");
}

#[test]
fn a_far_line_is_cheap() {
    assert_eq!(
        read("a.info", "SF:a.c\nDA:2000000000,1\nend_of_record\n")
            .is("pass")
            .ratio("lines"),
        [1, 1]
    );
}

#[test]
fn suites_nest_a_hundred_deep_and_no_deeper() {
    let nested = |depth| "<testsuite>".repeat(depth) + &pass("a") + &"</testsuite>".repeat(depth);
    read("a.xml", nested(100)).is("pass");
    read("a.xml", nested(101)).errs("past the limit of 100 nested levels");
    read(
        "a.xml",
        format!("<testsuite>{}", "<testcase>".repeat(100_000)),
    )
    .errs("nested levels");
    read(
        "a.xml",
        format!("<report><sessioninfo/>{}", "<group>".repeat(101)),
    )
    .errs("nested levels");
    read(
        "a.tap",
        (1..=101)
            .map(|indent| format!("{}ok\n", " ".repeat(indent)))
            .collect::<String>(),
    )
    .errs("nested levels");
}

#[test]
fn large_files_are_refused_unread() {
    let workspace = Workspace::with(&[
        ("big.xml", &green()),
        ("junit.xml", &green()),
        ("base/ci-results.json", ""),
    ]);
    for name in ["big.xml", "change.diff", "base/evidence.json"] {
        let file = std::fs::File::options()
            .append(true)
            .create(true)
            .open(workspace.root.join(name))
            .unwrap();
        file.set_len((2 << 30) + 1).unwrap();
    }
    let run = workspace.run(&["--diff=change.diff", "--baseline=base"]);
    run.errs("big.xml is past the limit of 2 GiB")
        .shows("change.diff: it is past the limit of 64 MiB")
        .shows("cannot be read: it is past the limit of 256 MiB");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let workspace = Workspace::with(&[("junit.xml", &red())]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    workspace
        .finish(workspace.command(&[]).stdout(writer))
        .is("fail");
}

#[test]
fn text_from_a_report_is_no_workflow_command() {
    let text = "::error::a\r::add-mask::b\n  ::stop-commands::c ##[error]d ##vso[task.complete]e ##teamcity[f]\n/close";
    let run = read(
        "a.xml",
        junit(&[fail(text, text), format!("<error>{text}</error>")]),
    );
    for line in run.stdout.lines().chain(run.markdown.lines()) {
        assert!(
            !line.trim_start().starts_with("::")
                && !["##[", "##vso[", "##teamcity["]
                    .iter()
                    .any(|it| line.contains(it))
                && !line.contains('\r')
                && !line.starts_with('/'),
            "{line}"
        );
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::{Workspace, fail, green, junit, red};

    #[test]
    fn no_link_leads_the_search_or_a_quote_outside() {
        let report = junit(&[fail(
            "a",
            "Error\n    at f (linked.js:1:1)\n    at g (folder/secret.js:1:1)",
        )]);
        let workspace = Workspace::with(&[
            ("report.xml", &report),
            ("../out/secret.js", "private"),
            ("../out/junit.xml", &green()),
        ]);
        for (target, link) in [
            ("out/secret.js", "linked.js"),
            ("out", "folder"),
            ("out/junit.xml", "junit.xml"),
            ("shop", "loop"),
        ] {
            symlink(workspace.outside(target), workspace.root.join(link)).unwrap();
        }
        let run = workspace.run(&[]);
        assert_eq!(
            (run.reports(), run.issues(), run.failure("location")),
            (vec!["report.xml"], vec!["observe.report_unread"], "")
        );
    }

    #[test]
    fn no_planted_link_is_read_or_written_through() {
        let links = [
            ("debrief-results", "out", "leads out of the repository"),
            ("debrief-results/debug", "out", "is a link"),
            ("debrief.toml", "out/secret", "leads out of the root"),
            ("look/latest.md.j2", "out/secret", "is a link"),
            ("debrief-results/latest.md", "out/secret", ""),
        ];
        for (link, target, words) in links {
            let workspace = Workspace::with(&[
                ("junit.xml", &red()),
                ("../out/secret", "private"),
                ("look/own.j2", ""),
            ]);
            std::fs::create_dir_all(workspace.root.join(link).parent().unwrap()).unwrap();
            symlink(workspace.outside(target), workspace.root.join(link)).unwrap();
            let run = format!("{:?}", workspace.run(&["--debug", "--templates=look"]));
            assert!(
                run.contains(words) && !run.contains("private"),
                "{link}: {run}"
            );
            assert_eq!(
                (
                    workspace.outside("out").read_dir().unwrap().count(),
                    &*workspace.read("../out/secret")
                ),
                (1, "private")
            );
        }
    }

    #[test]
    fn a_pipe_is_never_waited_for() {
        let workspace = Workspace::with(&[("report.xml", &green())]);
        assert!(
            Command::new("mkfifo")
                .args(["junit.xml", "change.diff"])
                .current_dir(&workspace.root)
                .status()
                .unwrap()
                .success()
        );
        workspace
            .run(&["--diff=change.diff"])
            .errs("junit.xml is a link or a special file")
            .shows("not a regular file");
        workspace.run(&["junit.xml"]).errs("not a regular file");
        workspace
            .run(&["--config=junit.xml"])
            .refuses("not a regular file");
    }

    #[test]
    fn a_report_whose_name_is_not_utf8_is_read() {
        let workspace = Workspace::new();
        let folder = workspace.root.join(std::ffi::OsStr::from_bytes(b"caf\xE9"));
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join(std::ffi::OsStr::from_bytes(b"\xFF.xml")), red()).unwrap();
        workspace.run(&[]).is("fail");
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let workspace = Workspace::with(&[
            ("junit.xml", &green()),
            ("locked/junit.xml", &red()),
            ("TEST-locked.xml", &red()),
        ]);
        let set_mode = |path: &str, mode| {
            std::fs::set_permissions(workspace.root.join(path), PermissionsExt::from_mode(mode))
                .unwrap()
        };
        // Root may read anything, so the run is another user's, from a copy within its reach.
        assert!(
            Command::new("cp")
                .arg(env!("CARGO_BIN_EXE_debrief"))
                .arg(workspace.outside("debrief"))
                .status()
                .unwrap()
                .success()
        );
        let mut command = Command::new(workspace.outside("debrief"));
        if std::os::unix::fs::MetadataExt::uid(&workspace.root.metadata().unwrap()) == 0 {
            command.uid(65_534);
        }
        [
            ("..", 0o755),
            (".", 0o777),
            ("locked", 0),
            ("TEST-locked.xml", 0),
        ]
        .into_iter()
        .for_each(|(path, mode)| set_mode(path, mode));
        let run = workspace.finish(command.env_clear().current_dir(&workspace.root));
        set_mode("locked", 0o755);
        assert!(
            run.errs("TEST-locked.xml cannot be read: Permission denied")
                .issues()
                .contains(&"observe.folder_unread")
        );
    }
}
