//! Git in a workspace, free of the machine's own settings.

use std::process::Command;

use super::Workspace;

pub fn command(workspace: &Workspace, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .current_dir(&workspace.root)
        .env("GIT_CONFIG_GLOBAL", workspace.outside("no-settings"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE");
    command
}

/// Returns what it printed.
#[track_caller]
pub fn run(workspace: &Workspace, arguments: &[&str]) -> String {
    let output = command(workspace, arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}
