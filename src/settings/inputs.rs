//! The inputs of the GitHub action.

use clap::Command;

use super::layers::Layer;
use super::{Shape, name_of};
use crate::env::Env;
use crate::paths;

pub fn read(command: &Command, env: &Env) -> Layer {
    let settings = command
        .get_arguments()
        .filter(|_| env.is_true("GITHUB_ACTIONS"));
    let given = settings.filter_map(|setting| {
        let name = name_of(setting);
        let value = env.get(&format!("INPUT_{}", name.to_uppercase()))?;
        let values: Vec<_> = match Shape::of(setting) {
            Shape::List => value
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .collect(),
            _ => vec![value],
        };
        Some((
            name.into(),
            values
                .into_iter()
                .map(|value| in_container(value, env).into())
                .collect(),
        ))
    });
    given.collect()
}

/// Where the action differs from the binary. As defaults in `action.yml`, these would beat the file.
pub fn defaults(env: &Env) -> Layer {
    let is_action = env.is_true("GITHUB_ACTIONS") && env.get("INPUT_JOB-STATUS").is_some();
    is_action
        .then(|| ("junit".into(), vec!["true".into()]))
        .into_iter()
        .collect()
}

/// The runner translates a host path only at the very start of an input, so later lines keep theirs.
fn in_container(value: &str, env: &Env) -> String {
    let (work, repository) = paths::split(env.text("RUNNER_WORKSPACE"));
    let checkout = format!("{repository}/{repository}");
    let mounts = [(&*checkout, "GITHUB_WORKSPACE"), ("_temp", "RUNNER_TEMP")];
    // `/__w` is the same folder as a job's own container sees it.
    let below_work = [work, "/__w"]
        .into_iter()
        .filter(|_| !work.is_empty())
        .find_map(|work| paths::below(work, value));
    let translated = mounts.into_iter().find_map(|(on_host, mount)| {
        Some(paths::join(
            env.get(mount)?,
            paths::below(on_host, below_work?)?,
        ))
    });
    translated.unwrap_or_else(|| value.into())
}
