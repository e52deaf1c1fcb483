//! Merges the layers, and settles the folders that everything else is relative to.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use super::error::Error;
use super::flags::CommandLine;
use super::layer::{Layer, Source};
use super::list::Settings;
use super::root::default_root;
use super::{check, file, flags, inputs};
use crate::env::Env;
use crate::paths;

pub fn resolve(arguments: &[OsString], env: &Env) -> Result<Settings, Error> {
    let CommandLine { flags, command } = flags::read(arguments)?;
    let mut chosen = inputs::read(env).map_err(Error::Input)?;
    chosen.extend(flags);

    // The file is looked for in the root, so the root is needed before the file can move it.
    let here = current_folder()?;
    let first_root = path_in(&chosen, "root", &here).unwrap_or_else(|| default_root(&here, env));
    let file = file::read(&first_root, path_in(&chosen, "config", &here))?;
    let mut given = inputs::defaults(env);
    given.extend(file.settings);
    given.extend(chosen);

    let root = path_in(&given, "root", &here).unwrap_or(first_root);
    if !root.is_dir() {
        return Err(Error::RootIsNoFolder(root));
    }
    let settings = check::settings(&given)?;
    let reports = given.get("reports");
    Ok(Settings {
        output: output_folder(&settings.output, &root, &here)?,
        reports_are_confined: reports.is_some_and(|reports| reports.source == Source::File),
        components: file.components,
        quarantine: file.quarantine,
        command,
        root,
        here,
        given,
        ..settings
    })
}

pub fn current_folder() -> Result<PathBuf, Error> {
    std::env::current_dir()
        .and_then(dunce::canonicalize)
        .map_err(Error::CurrentFolder)
}

/// Where a path setting leads, if the layer has it.
pub fn path_in(layer: &Layer, name: &str, here: &Path) -> Option<PathBuf> {
    let path = layer.get(name)?.values.last()?;
    Some(paths::real(&here.join(path)))
}

/// A pull request can plant a link where the output folder would be, so one that is written as
/// lying inside the root must really do so.
pub fn output_folder(written: &Path, root: &Path, here: &Path) -> Result<PathBuf, Error> {
    let folder = here.join(written);
    let climbs = folder.components().any(|part| part == Component::ParentDir);
    if folder.starts_with(root) && !climbs && !paths::is_confined(root, &folder) {
        return Err(Error::OutputLeadsOut(written.into()));
    }
    Ok(paths::real(&folder))
}
