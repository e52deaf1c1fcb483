//! Where a run writes, and what it was told to read, even when a setting is bad.
//!
//! A run that is refused must still take away the verdict of the run before it, or a later step
//! would read an old `pass`. So the few settings that say where that lies are picked out of each
//! source, and whatever else is wrong with it is passed over.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::layer::Layer;
use super::list::{DEFAULT_OUTPUT, Settings};
use super::resolve::{current_folder, output_folder, path_in};
use super::root::default_root;
use super::{file, flags, inputs};
use crate::env::Env;
use crate::paths;

const DECIDING: &[&str] = &["baseline", "config", "output", "root"];

pub struct Places {
    pub output: PathBuf,
    /// These two may be an earlier run's outputs, which must then stay until they are read.
    pub reports: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
}

impl Places {
    pub fn of(settings: &Settings) -> Self {
        let base = settings.base_of_reports();
        let reports = settings.reports.iter().map(|report| base.join(report));
        Self::new(
            settings.output.clone(),
            reports,
            &settings.given,
            &settings.here,
        )
    }

    pub fn despite_errors(arguments: &[OsString], env: &Env) -> Option<Self> {
        let here = current_folder().ok()?;
        let mut chosen = inputs::unchecked(env);
        chosen.extend(flags::only(DECIDING, arguments));
        let root = path_in(&chosen, "root", &here).unwrap_or_else(|| default_root(&here, env));
        let mut given = file::only(DECIDING, &root, path_in(&chosen, "config", &here));
        given.extend(chosen);

        let written = given.get("output").and_then(|output| output.values.last());
        let written = written.map_or(Path::new(DEFAULT_OUTPUT), Path::new);
        let output = output_folder(written, &root, &here).ok()?;
        // Which of the arguments are reports cannot be told, so any may be.
        let reports = arguments.iter().map(|argument| here.join(argument));
        Some(Self::new(output, reports, &given, &here))
    }

    fn new(
        output: PathBuf,
        reports: impl Iterator<Item = PathBuf>,
        given: &Layer,
        here: &Path,
    ) -> Self {
        Self {
            output,
            reports: reports.map(|report| paths::real(&report)).collect(),
            baseline: path_in(given, "baseline", here),
        }
    }
}
