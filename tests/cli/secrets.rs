//! Blanking changes what is shown, and never what is compared or located. The rules themselves are
//! tested beside their code.

use crate::support::reports::{cyclonedx, fail, junit, pass};
use crate::support::{Run, Workspace};

/// A failure in `src/WORD/db.js` and a package of that name, with the word as a password.
fn with_password(variable: &str, word: &str) -> Run {
    let source = format!("src/{word}/db.js");
    let stack = format!("Error: refused postgres://app:{word}@db\n    at connect ({source}:3:1)");
    let workspace = Workspace::with(&[
        (
            "junit.xml",
            &junit(&[fail(&format!("test_{word}_reset"), &stack)]),
        ),
        ("bom.json", &cyclonedx(&[&format!("{word}@1.0")], &[])),
    ]);
    workspace.sources(&[&source]).track(&[&source]);
    workspace.finish(workspace.command(&[]).env(variable, word))
}

#[test]
fn the_projects_own_words_stay_whole() {
    for (variable, word) in [
        ("POSTGRES_PASSWORD", "postgres"),
        ("MYSQL_ROOT_PASSWORD", "password"),
        ("DB_PASSWORD", "billing"),
    ] {
        let run = with_password(variable, word);
        assert_eq!(run.ids(), [format!("Cart › test_{word}_reset")]);
        assert_eq!(run.failure("location"), format!("src/{word}/db.js:3"));
        assert_eq!(run.evidence["packages"][0]["name"], word);
        assert!(run.failure("message").contains("app:***@db"));
    }
}

#[test]
fn a_packages_name_stays_whole() {
    let workspace = Workspace::with(&[("bom.json", &cyclonedx(&["valkey@1.0"], &[]))]);
    let run = workspace.finish(workspace.command(&[]).env("CACHE_PASSWORD", "valkey"));
    assert_eq!(run.evidence["packages"][0]["name"], "valkey");
}

#[test]
fn a_real_password_in_a_parameter_is_blanked() {
    let workspace = Workspace::with(&[("junit.xml", &junit(&[fail("login[swordfish]", "no")]))]);
    let run = workspace.finish(workspace.command(&["--junit"]).env("DBPASS", "swordfish"));
    assert_eq!(run.ids(), ["Cart › login[***]"]);
    assert!(!format!("{run:?}").contains("swordfish"));
}

#[test]
fn tests_that_are_blanked_alike_are_still_told_apart() {
    for (old, new) in [
        (
            "price[ASIA_NORTHEAST_TOKYO]",
            "price[ASIA_SOUTHEAST_JAKARTA]",
        ),
        (
            "opens[redis://app:first-one@db]",
            "opens[redis://app:second-one@db]",
        ),
    ] {
        let run = |failing: &str, passing: &str, baseline: &[&str]| {
            let workspace =
                Workspace::with(&[("junit.xml", &junit(&[fail(failing, "no"), pass(passing)]))]);
            let code = workspace.run(baseline).code;
            (workspace, code)
        };
        let (base, _) = run(old, new, &[]);
        let baseline = format!("--baseline={}/debrief-results", base.root.display());
        let flags = [&baseline, "--fail-on=new"];
        assert_eq!(run(new, old, &flags).1, 1, "{new}");
        assert_eq!(run(old, new, &flags).1, 0, "{old}");
    }
}

#[cfg(unix)]
#[test]
fn a_commands_last_words_spare_the_projects_words_alone() {
    let workspace = Workspace::new();
    let script = "echo 'src/billing/db.c:1: error: swordfish'; exit 1";
    let mut command = workspace
        .sources(&["src/billing/db.c"])
        .command(&["--", "/bin/sh", "-c", script]);
    command.envs([("DB_PASSWORD", "billing"), ("MQ_PASSWORD", "swordfish")]);
    workspace
        .finish(&mut command)
        .errs("src/billing/db.c:1: error: ***");
}
