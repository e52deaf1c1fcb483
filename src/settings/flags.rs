//! The command line.

use std::ffi::{OsStr, OsString};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, value_parser};

use super::kind::name_of;
use super::layer::{Given, Layer, Source};
use super::list::Settings;

const COMMAND: &str = "command";
const COMMAND_TIP: &str =
    "to run the tests, put their command after --, as in 'debrief -- npm test'";

pub struct CommandLine {
    pub flags: Layer,
    /// The words after `--`.
    pub command: Vec<OsString>,
}

pub fn read(arguments: &[OsString]) -> Result<CommandLine, clap::Error> {
    let command = Arg::new(COMMAND)
        .value_name("COMMAND")
        .help("Run this first, with no shell. How it ends is the test-outcome")
        .value_parser(value_parser!(OsString))
        .num_args(1..)
        .last(true);
    let matches = Settings::command()
        .arg(command)
        .try_get_matches_from(arguments)
        .map_err(with_own_tip)?;
    let mut layer = Layer::new();
    for setting in Settings::command().get_arguments() {
        let id = setting.get_id().as_str();
        if matches.value_source(id) == Some(ValueSource::CommandLine)
            && let Some(values) = matches.get_raw(id)
        {
            let given = Given {
                values: values.map(OsStr::to_owned).collect(),
                source: Source::Flag,
            };
            layer.insert(name_of(setting).into(), given);
        }
    }
    let words = matches.get_raw(COMMAND).unwrap_or_default();
    Ok(CommandLine {
        flags: layer,
        command: words.map(OsStr::to_owned).collect(),
    })
}

/// For an unknown flag, clap's tip is to pass it as a value after `--`, where it would be run.
/// More likely it is a flag of a test command whose `--` was forgotten.
fn with_own_tip(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::UnknownArgument {
        error.remove(ContextKind::Suggested);
        if error.get(ContextKind::SuggestedArg).is_none() {
            let tip = ContextValue::StyledStrs(vec![COMMAND_TIP.into()]);
            error.insert(ContextKind::Suggested, tip);
        }
    }
    error
}

/// Just these flags, from a command line that clap refuses as a whole.
pub fn only(names: &[&str], arguments: &[OsString]) -> Layer {
    let mut layer = Layer::new();
    let flags = arguments.iter().take_while(|argument| *argument != "--");
    for (at, argument) in flags.enumerate() {
        let argument = argument.to_string_lossy();
        let Some(flag) = argument.strip_prefix("--") else {
            continue;
        };
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value.into())),
            None => (flag, arguments.get(at + 1).cloned()),
        };
        if names.contains(&name) {
            let values = Vec::from_iter(value);
            let source = Source::Flag;
            layer.insert(name.into(), Given { values, source });
        }
    }
    layer
}
