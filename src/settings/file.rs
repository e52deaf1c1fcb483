//! `debrief.toml`. A pull request can edit it, so no path in it may leave the root.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Arg, Command};
use toml::{Table, Value};

use super::layers::{self, Layer};
use super::{Shape, name_of};
use crate::{files, paths};

const MAX_BYTES: usize = 1 << 20;

pub fn read(command: &Command, root: &Path, named: Option<PathBuf>) -> Result<Layer> {
    let path = match named {
        Some(path) => path,
        None => {
            let path = root.join("debrief.toml");
            if path.symlink_metadata().is_err() {
                return Ok(Layer::new());
            }
            ensure!(
                paths::is_confined(root, &path),
                "debrief.toml is a link that leads out of the root"
            );
            path
        }
    };
    layer(command, root, &path).with_context(|| paths::relative(root, &path))
}

fn layer(command: &Command, root: &Path, path: &Path) -> Result<Layer> {
    let text = files::read_text(path, MAX_BYTES)?;
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = text
            .get(..error.span().map_or(0, |span| span.start))
            .unwrap_or_default();
        anyhow!(
            "line {} is not valid TOML: {}",
            before.matches('\n').count() + 1,
            error.message()
        )
    })?;
    let mut layer = Layer::new();
    for (key, value) in &table {
        let setting = setting_named(command, key)?;
        let values = match (Shape::of(setting), value) {
            (Shape::List, Value::Array(items)) => items
                .iter()
                .map(|item| scalar(key, item))
                .collect::<Result<_>>()?,
            (Shape::Switch, Value::Boolean(_)) => vec![scalar(key, value)?],
            (Shape::Switch, _) => bail!("{key} takes true or false"),
            (Shape::Path, Value::String(path)) => vec![confined(root, key, path)?],
            (Shape::Path, _) => bail!("{key} takes a path, in quotes"),
            _ => vec![scalar(key, value)?],
        };
        layer.insert(key.clone(), values);
    }
    layers::parse(&layer)?;
    Ok(layer)
}

fn setting_named<'a>(command: &'a Command, key: &str) -> Result<&'a Arg> {
    ensure!(
        key != "config",
        "config names this file, so it can only be a flag or an input"
    );
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    match command
        .get_arguments()
        .find(|setting| letters(name_of(setting)) == letters(key))
    {
        Some(setting) if name_of(setting) == key => Ok(setting),
        Some(setting) => bail!("{key:?} is not a setting; write {}", name_of(setting)),
        None => bail!(
            "{key:?} is not a setting; the keys are the flags of `debrief --help`, without their leading dashes"
        ),
    }
}

fn scalar(key: &str, value: &Value) -> Result<OsString> {
    Ok(match value {
        Value::String(text) => text.into(),
        Value::Integer(number) => number.to_string().into(),
        Value::Float(number) => number.to_string().into(),
        Value::Boolean(switch) => switch.to_string().into(),
        other => bail!(
            "{key} takes a single value here, not a TOML {}",
            other.type_str()
        ),
    })
}

fn confined(root: &Path, key: &str, path: &str) -> Result<OsString> {
    let path = root.join(path);
    ensure!(
        paths::is_confined(root, &path),
        "{key} must stay inside the root; a flag or an input may name other places"
    );
    Ok(path.into())
}
