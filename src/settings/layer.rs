//! What one source says, before it is checked.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;

/// By the setting's name.
pub type Layer = BTreeMap<String, Given>;

#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    pub values: Vec<OsString>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Flag,
    Input,
    File,
    ActionDefault,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "the command line",
            Self::Input => "the action's inputs",
            Self::File => "the settings file",
            Self::ActionDefault => "the action's defaults",
        })
    }
}
