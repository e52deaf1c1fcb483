//! `debrief.toml`. A pull request can edit it, so no path in it may leave the root.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, Command, CommandFactory};
use serde::Deserialize;
use toml::{Table, Value};

use super::check;
use super::error::{Error, FileFault};
use super::kind::{Kind, is_list, name_of};
use super::layer::{Given, Layer, Source};
use super::list::Settings;
use super::tables::{Components, Quarantine};
use crate::{files, paths};

pub const FILE_NAME: &str = "debrief.toml";
const MAX_BYTES: usize = 1 << 20;

/// The file as it is written. A table is a field here; every other key is a setting.
#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    components: Components,
    #[serde(default)]
    quarantine: Vec<Quarantine>,
    #[serde(flatten)]
    settings: Table,
}

#[derive(Default)]
pub struct File {
    pub settings: Layer,
    pub components: Components,
    pub quarantine: Vec<Quarantine>,
}

/// Reads the file that `config` names, else the root's own if there is one.
pub fn read(root: &Path, named: Option<PathBuf>) -> Result<File, Error> {
    let Some(path) = locate(root, named)? else {
        return Ok(File::default());
    };
    files::read_text(&path, MAX_BYTES)
        .map_err(FileFault::from)
        .and_then(|text| parse(&text, root))
        .map_err(|fault| Error::File {
            path: paths::relative(root, &path),
            fault,
        })
}

/// Just these settings, from a file that is refused as a whole. Each is read from its own line.
pub fn only(names: &[&str], root: &Path, named: Option<PathBuf>) -> Layer {
    let path = locate(root, named).ok().flatten();
    let text = path.and_then(|path| files::read_text(&path, MAX_BYTES).ok());
    let text = text.unwrap_or_default();
    let line_with = |name: &&str| {
        text.lines()
            .find(|line| line.trim_start().starts_with(name))
    };
    let readable = names
        .iter()
        .filter_map(line_with)
        .flat_map(|line| parse(line, root));
    readable.flat_map(|file| file.settings).collect()
}

fn locate(root: &Path, named: Option<PathBuf>) -> Result<Option<PathBuf>, Error> {
    let usual = root.join(FILE_NAME);
    if named.is_some() || usual.symlink_metadata().is_err() {
        Ok(named)
    } else if paths::is_confined(root, &usual) {
        Ok(Some(usual))
    } else {
        Err(Error::FileLeadsOut)
    }
}

fn parse(text: &str, root: &Path) -> Result<File, FileFault> {
    let toml = toml::Deserializer::parse(text).map_err(|error| FileFault::Syntax {
        line: line_of(&error, text),
        message: error.message().into(),
    })?;
    let document = Document::deserialize(toml).map_err(|error| table_fault(&error, text))?;
    let command = Settings::command();
    let mut layer = Layer::new();
    for (key, value) in document.settings {
        let setting = setting_named(&command, &key)?;
        let items = match value {
            Value::Array(items) if is_list(setting) => items,
            single => vec![single],
        };
        let values = items
            .into_iter()
            .map(|item| checked(setting, item, root))
            .collect::<Result<_, _>>()?;
        let source = Source::File;
        layer.insert(key, Given { values, source });
    }
    Ok(File {
        settings: layer,
        components: document.components,
        quarantine: document.quarantine,
    })
}

/// serde says what is wrong, and the line that it points at says with what.
fn table_fault(error: &toml::de::Error, text: &str) -> FileFault {
    let line = line_of(error, text);
    let message = error.message();
    let advice = if message.starts_with("unknown field") {
        "; other settings go above the first table"
    } else if message.starts_with("invalid type") {
        "; the tables are [components.\"folder\"] and [[quarantine]], and text goes in quotes"
    } else {
        ""
    };
    let written = text.lines().nth(line - 1).unwrap_or_default();
    FileFault::Table {
        line,
        key: written.split('=').next().unwrap_or_default().trim().into(),
        message: format!("{}{advice}", message.replace(" field ", " key ")),
    }
}

fn line_of(error: &toml::de::Error, text: &str) -> usize {
    let start = error.span().map_or(0, |span| span.start);
    let before = text.bytes().take(start);
    before.filter(|byte| *byte == b'\n').count() + 1
}

fn setting_named<'a>(command: &'a Command, key: &str) -> Result<&'a Arg, FileFault> {
    if key == "config" {
        return Err(FileFault::NamesItself);
    }
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let closest = command
        .get_arguments()
        .find(|setting| letters(name_of(setting)) == letters(key));
    match closest {
        Some(setting) if name_of(setting) == key => Ok(setting),
        Some(setting) => Err(FileFault::MisspeltKey {
            key: key.into(),
            setting: name_of(setting).into(),
        }),
        None => Err(FileFault::UnknownKey(key.into())),
    }
}

/// One value, as the flag of the same name would be given it.
fn checked(setting: &Arg, value: Value, root: &Path) -> Result<OsString, FileFault> {
    let key = name_of(setting).to_owned();
    let value: OsString = match (Kind::of(setting), value) {
        (Kind::Path, Value::String(path)) => {
            let path = root.join(path);
            if !paths::is_confined(root, &path) {
                return Err(FileFault::LeavesRoot(key));
            }
            path.into()
        }
        (Kind::Path, _) => return Err(FileFault::NotAPath(key)),
        (_, Value::Boolean(switch)) => switch.to_string().into(),
        (Kind::Switch, _) => return Err(FileFault::NotASwitch(key)),
        (_, Value::String(text)) => text.into(),
        (_, Value::Integer(number)) => number.to_string().into(),
        (_, Value::Float(number)) => number.to_string().into(),
        (_, other) => {
            let found = other.type_str();
            return Err(FileFault::NotASingleValue { key, found });
        }
    };
    check::value(setting, &value)?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_setting_leaves_the_root() {
        let root = paths::real(&std::env::temp_dir().join("shop"));
        let command = Settings::command();
        let names: Vec<_> = command
            .get_arguments()
            .filter(|setting| Kind::of(setting) == Kind::Path && name_of(setting) != "config")
            .map(name_of)
            .collect();
        assert!(names.contains(&"output"));
        for name in names {
            assert!(parse(&format!("{name} = 'inside'"), &root).is_ok());
            let outside = parse(&format!("{name} = 'a/../..'"), &root);
            assert!(matches!(outside, Err(FileFault::LeavesRoot(_))), "{name}");
        }
    }

    #[test]
    fn a_list_of_one_needs_no_brackets() {
        let layer = |text| parse(text, Path::new("/")).ok().map(|file| file.settings);
        assert!(layer("exclude = 'a'").is_some());
        assert_eq!(layer("exclude = 'a'"), layer("exclude = ['a']"));
    }
}
