//! Why the settings cannot be used. Each message names the setting and what it takes.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A bad flag, `--help` or `--version`. clap words and prints these.
    #[error(transparent)]
    Usage(#[from] clap::Error),
    #[error("the action's inputs: {0}")]
    Input(BadValue),
    #[error("{path}: {fault}")]
    File { path: String, fault: FileFault },
    #[error("debrief.toml is a link that leads out of the root")]
    FileLeadsOut,
    #[error("the current folder cannot be used: {0}")]
    CurrentFolder(io::Error),
    #[error("root takes a folder, and {0} is not one")]
    RootIsNoFolder(PathBuf),
    #[error("output: {0} leads out of the repository's files through a link; name the real folder")]
    OutputLeadsOut(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("{setting} cannot be {value:?}: {reason}")]
pub struct BadValue {
    pub setting: String,
    pub value: String,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
pub enum FileFault {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("line {line} is not valid TOML: {message}")]
    Syntax { line: usize, message: String },
    #[error("line {line}, {key}: {message}")]
    Table {
        line: usize,
        key: String,
        message: String,
    },
    #[error(
        "{0:?} is not a setting; the keys are components, quarantine, and the flags of `debrief --help` without their leading dashes"
    )]
    UnknownKey(String),
    #[error("{key:?} is not a setting; write {setting}")]
    MisspeltKey { key: String, setting: String },
    #[error("config names this file, so it can only be a flag or an input")]
    NamesItself,
    #[error("{0} takes true or false")]
    NotASwitch(String),
    #[error("{0} takes a path, in quotes")]
    NotAPath(String),
    #[error("{key} takes a single value here, not a TOML {found}")]
    NotASingleValue { key: String, found: &'static str },
    #[error("{0} must stay inside the root; a flag or an input may name other places")]
    LeavesRoot(String),
    #[error(transparent)]
    Value(#[from] BadValue),
}
