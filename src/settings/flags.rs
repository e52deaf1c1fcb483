//! The command line.

use std::ffi::{OsStr, OsString};

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::kind::name_of;
use super::layer::{Given, Layer, Source};
use super::list::Settings;

pub fn read(arguments: impl IntoIterator<Item = OsString>) -> Result<Layer, clap::Error> {
    let matches = Settings::command().try_get_matches_from(arguments)?;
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
    Ok(layer)
}
