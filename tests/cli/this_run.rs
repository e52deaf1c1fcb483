//! Reports that are not this run's, and this run's reports in places where they could be missed.

use std::time::{Duration, SystemTime};

use crate::support::reports::{cyclonedx, green, junit, lcov, pass, red};
use crate::support::{Workspace, git};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn days_ago(days: u32) -> SystemTime {
    SystemTime::now() - DAY * days
}

fn set_time(workspace: &Workspace, path: &str, time: SystemTime) {
    let file = std::fs::File::options()
        .write(true)
        .open(workspace.root.join(path));
    file.unwrap().set_modified(time).unwrap();
}

/// Commits `paths`, and returns the commit.
fn commit(workspace: &Workspace, paths: &[&str], time: SystemTime) -> String {
    workspace.track(paths);
    let seconds = time
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap()
        .as_secs();
    let mut command = git::command(
        workspace,
        &["commit", "-q", "--allow-empty", "-m", "Change"],
    );
    command.env("GIT_COMMITTER_DATE", format!("{seconds} +0000"));
    assert!(command.status().unwrap().success());
    git::run(workspace, &["rev-parse", "HEAD"])
}

/// A module that changed yesterday, with a report of a week ago.
fn with_old_report(report: &str) -> Workspace {
    let workspace = Workspace::with(&[
        ("api/pom.xml", ""),
        ("api/Cart.java", ""),
        ("api/target/TEST-Old.xml", report),
    ]);
    commit(&workspace, &["api/pom.xml", "api/Cart.java"], days_ago(1));
    set_time(&workspace, "api/target/TEST-Old.xml", days_ago(7));
    workspace
}

#[test]
fn a_tracked_report_counts_once_the_run_overwrites_it() {
    let workspace = Workspace::with(&[("junit.xml", &green()), ("lcov.info", "")]);
    workspace.track(&["junit.xml"]);
    assert_eq!(workspace.run(&[]).reports(), ["lcov.info"]);
    workspace.file("junit.xml", red()).run(&[]).is("fail");
    workspace
        .file("junit.xml", "")
        .run(&[])
        .errs("junit.xml is empty");
    // Its size alone does not tell.
    workspace.file("junit.xml", green().replace("adds", "sums"));
    assert_eq!(workspace.run(&[]).ids(), ["Cart › sums"]);
}

#[test]
fn a_fixture_stays_one_when_it_is_touched_or_has_other_line_ends() {
    let workspace = Workspace::with(&[
        ("junit.xml", &green()),
        ("data/junit.xml", &red()),
        ("data/TEST-cut.xml", "<testsuite>"),
    ]);
    workspace.track(&["data"]);
    for path in ["data/junit.xml", "data/TEST-cut.xml"] {
        set_time(&workspace, path, days_ago(1));
    }
    workspace.run(&[]).is("pass");
    workspace
        .file("data/junit.xml", red().replace('\n', "\r\n"))
        .run(&[])
        .is("pass");
}

#[test]
fn a_fixture_in_git_lfs_is_one_too() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n\
        oid sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\nsize 3\n";
    let workspace = Workspace::with(&[("junit.xml", &green()), ("data/junit.xml", pointer)]);
    workspace
        .track(&["data"])
        .file("data/junit.xml", "abc")
        .run(&[])
        .is("pass");
    workspace.file("data/junit.xml", "abd").run(&[]).is("error");
}

#[test]
fn a_copy_of_a_tracked_file_is_a_fixture_unless_it_is_empty() {
    let workspace = Workspace::with(&[
        ("data/sample.xml", &red()),
        ("data/.gitkeep", ""),
        ("bin/Debug/junit.xml", &red()),
    ]);
    workspace
        .track(&["data"])
        .run(&[])
        .errs("bin/Debug/junit.xml (a copy of a tracked file)");
    workspace.file("junit.xml", green()).run(&[]).is("pass");
    workspace.run(&["bin/Debug/junit.xml"]).is("fail");
    workspace
        .file("junit-2.xml", "")
        .run(&[])
        .errs("junit-2.xml is empty");
}

#[test]
fn only_with_no_checkout_are_fixtures_known_by_their_folder() {
    for folder in ["tests/fixtures", "pkg/testdata/deep"] {
        let workspace = Workspace::with(&[
            ("junit.xml", &green()),
            (&format!("{folder}/junit.xml"), &red()),
            ("a.py", ""),
        ]);
        workspace.run(&[]).is("pass");
        workspace.run(&[folder]).is("fail");
        workspace.track(&["a.py"]).run(&[]).is("fail");
    }
}

#[test]
fn a_package_is_searched_whatever_its_folder_is_called() {
    for package in ["apps/vendor", "apps/vendor/portal", "tools/.nx"] {
        let manifest = format!("{package}/package.json");
        let workspace = Workspace::with(&[
            ("junit.xml", &green()),
            ("a.js", ""),
            (&manifest, "{}"),
            (&format!("{package}/out/junit.xml"), &red()),
        ]);
        workspace.track(&["a.js"]).run(&[]).is("pass");
        workspace.track(&[&manifest]).run(&[]).is("fail");
    }
    let no_checkout = Workspace::with(&[
        ("junit.xml", &green()),
        ("vendor/pad/package.json", "{}"),
        ("vendor/pad/junit.xml", &red()),
    ]);
    no_checkout.run(&[]).is("pass");
    no_checkout
        .file("apps/vendor/package.json", "{}")
        .file("apps/vendor/junit.xml", red());
    no_checkout.run(&[]).is("fail");
}

#[test]
fn fetched_sources_and_temporary_files_hold_no_reports() {
    let workspace = Workspace::with(&[
        ("build/_deps/json-build/junit.xml", &green()),
        ("build/_deps/json-src/docs/junit.xml", &red()),
        ("target/scala-3/test-classes/junit.xml", &red()),
        (
            "cache/pad-1.0.dist-info/sboms/bom.json",
            &cyclonedx(&["pad@1"], &[]),
        ),
        ("out/.debrief-a1B2c3", &red()),
    ]);
    for arguments in [&[][..], &["**/*"]] {
        assert_eq!(
            workspace.run(arguments).is("pass").reports(),
            ["build/_deps/json-build/junit.xml"]
        );
    }
}

#[test]
fn last_weeks_green_report_does_not_pass_a_build_that_wrote_none() {
    let workspace = with_old_report(&green());
    workspace
        .run(&[])
        .errs("api/target/TEST-Old.xml (older than the tested commit)");
    git::run(&workspace, &["gc", "-q"]);
    workspace.file("bom.json", cyclonedx(&["pad@1"], &[]));
    workspace
        .run(&[])
        .errs("api/target/TEST-Old.xml is an earlier run's");
    workspace.run(&["--allow-empty"]).is("pass");
    assert_eq!(
        workspace
            .run(&["api/target/TEST-Old.xml"])
            .is("pass")
            .counts(),
        [1, 0, 0]
    );
}

#[test]
fn a_stale_failure_is_named_and_does_not_count() {
    for report in [&red(), "<testsuite>"] {
        let workspace = with_old_report(report);
        let run = workspace.file("api/target/TEST-New.xml", green()).run(&[]);
        assert_eq!(run.is("pass").issues(), ["observe.report_stale"]);
        run.shows("TEST-Old.xml");
    }
}

#[test]
fn stale_coverage_lends_no_hits() {
    let workspace = with_old_report(&lcov("Cart.java", "11"));
    std::fs::rename(
        workspace.root.join("api/target/TEST-Old.xml"),
        workspace.root.join("api/target/old.lcov"),
    )
    .unwrap();
    workspace.file("api/target/new.lcov", lcov("Cart.java", "10"));
    assert_eq!(
        workspace.run(&["--test-outcome", "success"]).ratio("lines"),
        [1, 2]
    );
}

#[test]
fn a_report_that_the_build_found_up_to_date_counts() {
    let succeeded = ["--test-outcome", "success"];
    let workspace = with_old_report(&green());
    workspace
        .file("web/pom.xml", "")
        .file("web/junit.xml", junit(&[pass("renders")]));
    assert_eq!(workspace.run(&succeeded).is("pass").counts(), [2, 0, 0]);
    assert_eq!(workspace.run(&[]).counts(), [1, 0, 0]);
    // Its module ran again, so this one is of a test that is gone.
    workspace.file("api/target/TEST-New.xml", junit(&[pass("ships")]));
    assert_eq!(
        workspace.run(&succeeded).ids(),
        ["Cart › ships", "Cart › renders"]
    );
    with_old_report(&red())
        .run(&succeeded)
        .errs("No report found");
}

#[test]
fn bazel_finds_each_target_up_to_date_by_itself() {
    let cached = "../cache/testlogs/cart/test.xml";
    let workspace = Workspace::with(&[("BUILD", ""), (cached, &green())]);
    commit(&workspace, &["BUILD"], days_ago(1));
    set_time(&workspace, cached, days_ago(7));
    workspace.file("../cache/testlogs/tax/test.xml", junit(&[pass("rounds")]));
    let run = workspace.run(&["../cache/testlogs", "--test-outcome", "success"]);
    assert_eq!(run.is("pass").counts(), [2, 0, 0]);
}

#[test]
fn a_report_is_not_stale_if_its_commit_or_its_files_are_older() {
    let report = "api/target/TEST-Old.xml";
    // Downloaded into a fresh clone.
    let workspace = with_old_report(&red());
    set_time(&workspace, report, SystemTime::now() - DAY / 2);
    workspace.run(&[]).is("fail");

    // Tested, and then committed with a change to another component.
    let workspace = with_old_report(&red());
    for path in ["api/pom.xml", "api/Cart.java"] {
        set_time(&workspace, path, days_ago(8));
    }
    commit(workspace.file("web/pom.xml", ""), &["web"], days_ago(1));
    workspace.run(&[]).is("fail");
}

#[test]
fn a_time_that_cannot_be_true_proves_nothing() {
    let workspace = with_old_report(&red());
    set_time(
        &workspace,
        "api/target/TEST-Old.xml",
        SystemTime::UNIX_EPOCH + Duration::from_secs(1),
    );
    workspace.run(&[]).is("fail");

    let workspace = with_old_report(&red());
    commit(&workspace, &["api/pom.xml"], SystemTime::now() + DAY);
    workspace.run(&[]).is("fail");
}

#[test]
fn a_commit_that_the_job_makes_after_its_tests_is_not_the_tested_one() {
    let workspace = Workspace::with(&[("version.txt", "1"), ("junit.xml", &green())]);
    let tested = commit(&workspace, &["version.txt"], days_ago(3));
    set_time(&workspace, "junit.xml", days_ago(2));
    commit(
        workspace.file("version.txt", "2"),
        &["version.txt"],
        days_ago(1),
    );
    workspace.run(&[]).is("error");
    // With no address of an API, nothing is published.
    let mut job = workspace.command(&[]);
    workspace
        .finish(job.env("GITLAB_CI", "true").env("CI_COMMIT_SHA", tested))
        .is("pass");
}

#[test]
fn a_settings_file_below_the_root_is_said_not_to_be_read() {
    let workspace = Workspace::with(&[
        ("junit.xml", &green()),
        ("web/debrief.toml", "min-coverage = 90"),
    ]);
    workspace
        .run(&[])
        .is("pass")
        .shows("web/debrief.toml is not read");
    assert!(workspace.run(&["--exclude", "web"]).issues().is_empty());
    workspace
        .run(&["--config", "web/debrief.toml"])
        .errs("min-coverage");
}

#[test]
fn a_run_past_its_limit_of_lines_is_refused() {
    let workspace = Workspace::new();
    for nth in 0..100 {
        workspace.file(
            &format!("{nth}.out"),
            format!("mode: set\nf{nth}.go:1.1,3900000.1 1 1\n"),
        );
    }
    let run = workspace.run(&[]);
    run.errs("past the limit of 20,000,000 measured lines");
    assert!(run.reports().is_empty());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;
    use crate::support::Run;

    #[test]
    fn a_report_from_before_a_command_does_not_account_for_its_failure() {
        let workspace = Workspace::with(&[("junit.xml", &red())]);
        set_time(&workspace, "junit.xml", days_ago(1));
        for reports in [&[][..], &["junit.xml"]] {
            let run = workspace.run(
                &[
                    reports,
                    &["--", "/bin/sh", "-c", "echo no such module; exit 1"],
                ]
                .concat(),
            );
            assert_eq!(run.is("error").counts(), [0, 0, 0]);
            run.shows("no such module");
        }
        let run = workspace.run(&["--", "/bin/sh", "-c", "exit 0"]);
        assert_eq!(
            run.errs("junit.xml is an earlier run's").counts(),
            [1, 1, 0]
        );
        let adds_another = "echo \"$0\" > other.xml";
        workspace
            .run(&["--", "/bin/sh", "-c", adds_another, &green()])
            .is("fail");
        let rewrites = "echo \"$0\" > junit.xml; exit 1";
        workspace
            .run(&["--", "/bin/sh", "-c", rewrites, &red()])
            .is("fail");
    }

    fn with_link(name: &str, target: &str) -> Workspace {
        let workspace = Workspace::with(&[
            ("out/unit.xml", &green()),
            ("../cache/logs/test.xml", &red()),
        ]);
        symlink(target, workspace.root.join(name)).unwrap();
        workspace
    }

    #[test]
    fn a_link_that_may_hide_a_report_is_an_error() {
        for (name, target) in [
            ("junit.xml", "../cache/logs/test.xml"),
            ("bazel-testlogs", "../cache"),
            ("test-results", "gone"),
        ] {
            let workspace = with_link(name, target);
            workspace.run(&[]).errs(&format!("{name} is a link"));
            workspace.run(&["--exclude", name]).is("pass");
        }
        with_link("bazel-testlogs", "../cache")
            .run(&[".", "bazel-testlogs"])
            .is("fail");
        with_link("out/a.xml", "../../cache/logs/test.xml")
            .run(&["out/*.xml"])
            .errs("out/a.xml is a link");
        assert_eq!(
            with_link("target", "../cache").run(&[]).is("pass").issues(),
            ["observe.file_skipped"]
        );
    }

    #[test]
    fn a_link_to_what_was_read_anyway_is_harmless() {
        for (name, target) in [
            ("junit.xml", "out/unit.xml"),
            ("reports", "out"),
            ("results", "."),
            ("coverage", "../cache/logs/test.xml"),
            ("tools", "../cache"),
        ] {
            let run = with_link(name, target).run(&[]);
            assert_eq!(
                (run.is("pass").counts(), run.issues().len()),
                ([1, 0, 0], 0),
                "{name}"
            );
        }
    }

    /// Root may read anything, so the run is another user's, from a copy within its reach.
    fn run_without_access_to(folder: &str) -> Run {
        let workspace = Workspace::with(&[
            ("junit.xml", &green()),
            (&format!("{folder}/junit.xml"), &red()),
        ]);
        let set_mode = |path: &str, mode| {
            std::fs::set_permissions(workspace.root.join(path), PermissionsExt::from_mode(mode))
                .unwrap()
        };
        let mut copy = Command::new("cp");
        copy.arg(env!("CARGO_BIN_EXE_debrief"))
            .arg(workspace.outside("debrief"));
        assert!(copy.status().unwrap().success());
        let mut command = Command::new(workspace.outside("debrief"));
        if workspace.root.metadata().unwrap().uid() == 0 {
            command.uid(65_534);
        }
        set_mode("..", 0o755);
        set_mode(".", 0o777);
        set_mode(folder, 0);
        let run = workspace.finish(command.env_clear().current_dir(&workspace.root));
        set_mode(folder, 0o755);
        run
    }

    #[test]
    fn a_folder_without_permission_is_an_error_if_it_is_named_for_results() {
        for folder in ["test-results", "reports/e2e", "api/target"] {
            run_without_access_to(folder)
                .errs(&format!("{folder} cannot be listed: Permission denied"));
        }
        assert_eq!(
            run_without_access_to("pgdata").is("pass").issues(),
            ["observe.folder_unread"]
        );
    }
}
