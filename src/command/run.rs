//! Starts the command and sees it to its end.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use shared_child::SharedChild;

use super::signals::Watch;
use super::tail::Tail;
use super::{exit, last_words, relay, trouble};
use crate::model::{CommandRun, Exit};
use crate::secrets::Secrets;
use crate::settings::Settings;

/// The action's `token`. It is given to debrief alone, unlike a variable that the step sets.
const TOKEN_INPUT: &str = "INPUT_TOKEN";
/// Files are dated by a coarser clock. After this long, no new one seems older than the start.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(20);

/// Runs the command, if there is one.
pub fn run(settings: &Settings, secrets: &Secrets) -> Option<CommandRun> {
    let (program, arguments) = settings.command.split_first()?;
    let input_is_diff = settings.diff.as_deref() == Some(Path::new("-"));
    let started = SystemTime::now();
    std::thread::sleep(FILE_CLOCK_LAG);
    let (exit, tail) =
        supervise(command(program, arguments, input_is_diff)).unwrap_or_else(|error| {
            let exit = Exit::NotStarted {
                program: program.to_string_lossy().into(),
                cause: cause(&error),
            };
            (exit, Tail::default())
        });
    log::debug!("{} {exit}", program.display());
    let output = tail.into_text();
    // A secret that is a plain word may be one of the project's, which is known only later. No cut
    // parts a word, so those can wait for the view to blank them.
    let output = secrets.sparing([&*output].into_iter()).scrubbed(&output);
    let last_words = match exit {
        Exit::Code(0) => String::new(),
        Exit::Code(_) => last_words::of_failure(&output),
        _ => last_words::of_stop(&output),
    };
    let trouble = match exit {
        Exit::Code(0) => None,
        _ => trouble::find(&output).map(last_words::shortened),
    };
    Some(CommandRun {
        started,
        exit,
        last_words,
        trouble,
    })
}

fn command(program: &OsStr, arguments: &[OsString], input_is_diff: bool) -> Command {
    let mut command = Command::new(executable(program));
    command
        .args(arguments)
        .env_remove(TOKEN_INPUT)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    if input_is_diff {
        command.stdin(Stdio::null());
    }
    command
}

/// Windows itself looks only for `npm.exe`, and npm is `npm.cmd`.
#[cfg(windows)]
fn executable(program: &OsStr) -> PathBuf {
    which::which(program).unwrap_or_else(|_| program.into())
}

#[cfg(not(windows))]
fn executable(program: &OsStr) -> PathBuf {
    program.into()
}

fn supervise(mut command: Command) -> io::Result<(Exit, Tail)> {
    // Before the start, so that no signal can end debrief and leave the command running.
    let watch = Watch::start()?;
    let child = Arc::new(SharedChild::spawn(&mut command)?);
    let (ended, interruption) = watch.during(&child, || relay::until_exit(&child));
    let (status, tail) = ended?;
    let exit = match interruption {
        Some(signal) => Exit::Interrupted { signal },
        None => exit::of(status),
    };
    Ok((exit, tail))
}

fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such program".into(),
        io::ErrorKind::PermissionDenied => "it is not executable".into(),
        _ => error.to_string(),
    }
}
