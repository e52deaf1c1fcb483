//! Checks values by the rules that the list of settings gives to clap, wherever they came from.

use std::error::Error as _;
use std::ffi::{OsStr, OsString};
use std::num::ParseIntError;

use clap::{Arg, Command, CommandFactory, Parser};

use super::error::BadValue;
use super::kind::{Kind, name_of};
use super::layer::Layer;
use super::list::Settings;

/// Whether a setting takes this value.
pub fn value(setting: &Arg, value: &OsStr) -> Result<(), BadValue> {
    if setting.is_positional() {
        return Ok(());
    }
    let alone = Command::new("debrief").no_binary_name(true).arg(setting);
    match alone.try_get_matches_from([flag(setting, value)]) {
        Ok(_) => Ok(()),
        Err(error) => Err(BadValue {
            setting: name_of(setting).into(),
            value: value.to_string_lossy().into(),
            reason: reason(setting, &error),
        }),
    }
}

/// The layer's values, and the default of each setting that it lacks.
pub fn settings(layer: &Layer) -> Result<Settings, clap::Error> {
    let mut flags = vec![OsString::from("debrief")];
    let mut positional = vec![OsString::from("--")];
    for setting in Settings::command().get_arguments() {
        let Some(given) = layer.get(name_of(setting)) else {
            continue;
        };
        if setting.is_positional() {
            positional.extend_from_slice(&given.values);
        } else {
            flags.extend(given.values.iter().map(|value| flag(setting, value)));
        }
    }
    Settings::try_parse_from(flags.into_iter().chain(positional))
}

fn flag(setting: &Arg, value: &OsStr) -> OsString {
    let mut flag = OsString::from(format!("--{}=", name_of(setting)));
    flag.push(value);
    flag
}

fn reason(setting: &Arg, error: &clap::Error) -> String {
    match (Kind::of(setting), error.source()) {
        (Kind::Switch, _) => "it takes true or false".into(),
        (Kind::Choice(choices), _) => format!("it takes one of {}", choices.join(", ")),
        (_, Some(cause)) if cause.is::<ParseIntError>() => "it takes a whole number".into(),
        (_, Some(cause)) => cause.to_string(),
        (_, None) => error.kind().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(name: &str, text: &str) -> Result<(), String> {
        let command = Settings::command();
        let setting = command.get_arguments().find(|it| name_of(it) == name);
        let setting = setting.ok_or("no such setting")?;
        value(setting, text.as_ref()).map_err(|bad| bad.reason)
    }

    #[test]
    fn a_refusal_says_what_the_setting_takes() {
        for (name, text, reason) in [
            ("junit", "maybe", "it takes true or false"),
            ("fail-on", "some", "it takes one of any, new, never"),
            ("expect-reports", "-1", "it takes a whole number"),
            ("api-timeout", "0", "it takes 1 to 120 seconds"),
        ] {
            assert_eq!(checked(name, text), Err(reason.into()));
        }
    }

    #[test]
    fn a_value_may_look_like_a_flag() {
        assert_eq!(checked("title", "--help"), Ok(()));
        assert_eq!(checked("reports", "--help"), Ok(()));
    }
}
