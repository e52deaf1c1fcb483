//! Flags over inputs, inputs over the file, the file over the defaults.
//!
//! Each layer is turned into flags, so that clap checks them all by the same rules.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result, anyhow, ensure};
use clap::parser::ValueSource;
use clap::{Command, CommandFactory, Parser};

use super::{Settings, file, inputs, name_of};
use crate::env::Env;
use crate::paths;

/// Values by setting name.
pub type Layer = BTreeMap<String, Vec<OsString>>;

/// # Errors
/// A `clap::Error` for a bad flag, `--help` and `--version`; else a message for the user.
pub fn resolve(arguments: impl IntoIterator<Item = OsString>, env: &Env) -> Result<Settings> {
    let command = Settings::command();
    let flags = flags(&command, arguments)?;
    let mut chosen = inputs::read(&command, env);
    parse(&chosen).context("the action's inputs")?;
    chosen.extend(flags);

    let here = std::env::current_dir()
        .and_then(dunce::canonicalize)
        .context("the current folder cannot be used")?;
    let path = |layer: &Layer, name: &str| Some(paths::real(&here.join(layer.get(name)?.last()?)));
    let root =
        path(&chosen, "root").unwrap_or_else(|| paths::work_tree(&here).unwrap_or(&here).into());
    let mut all = inputs::defaults(env);
    let from_file = file::read(&command, &root, path(&chosen, "config"))?;
    let reports_are_confined = from_file.contains_key("reports") && !chosen.contains_key("reports");
    all.extend(from_file);
    all.extend(chosen);

    let mut settings = parse(&all)?;
    settings.root = path(&all, "root").unwrap_or(root);
    ensure!(
        settings.root.is_dir(),
        "root takes a folder, and {} is none",
        settings.root.display()
    );
    let output = here.join(&settings.output);
    // A pull request can plant a link where the output folder would be.
    let seems_inside =
        output.starts_with(&settings.root) && !output.iter().any(|part| part == "..");
    ensure!(
        !seems_inside || paths::is_confined(&settings.root, &output),
        "output: {} leads out of the repository's files through a link; name the real folder",
        settings.output.display()
    );
    Ok(Settings {
        output: paths::real(&output),
        here,
        reports_are_confined,
        ..settings
    })
}

fn flags(command: &Command, arguments: impl IntoIterator<Item = OsString>) -> Result<Layer> {
    let matches = command.clone().try_get_matches_from(arguments)?;
    let given = command.get_arguments().filter_map(|setting| {
        let id = setting.get_id().as_str();
        let values = matches
            .get_raw(id)
            .filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine))?;
        Some((
            name_of(setting).into(),
            values.map(OsStr::to_owned).collect(),
        ))
    });
    Ok(given.collect())
}

pub fn parse(layer: &Layer) -> Result<Settings> {
    let mut arguments = vec![OsString::from("debrief")];
    for (name, values) in layer.iter().filter(|(name, _)| *name != "reports") {
        arguments.extend(values.iter().map(|value| {
            [format!("--{name}=").as_ref(), &**value]
                .into_iter()
                .collect()
        }));
    }
    arguments.push("--".into());
    arguments.extend(layer.get("reports").into_iter().flatten().cloned());
    Settings::try_parse_from(arguments).map_err(|error| {
        // Below the first paragraph is advice on flags, which these were not.
        let message = error.to_string();
        let fault = message
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        anyhow!(crate::text::one_line(fault).replacen("'--", "'", 1))
    })
}
