//! The inputs of the GitHub action, which the runner passes as `INPUT_NAME` variables.

use std::ffi::OsString;

use clap::CommandFactory;

use super::check;
use super::error::BadValue;
use super::kind::{is_list, name_of};
use super::layer::{Given, Layer, Source};
use super::list::Settings;
use crate::env::Env;
use crate::paths;

/// Switches that are on in the action. As defaults in `action.yml`, they would beat the file.
const ON_IN_THE_ACTION: &[&str] = &["junit", "html"];

/// The runner's work folder, as a job's own container sees it.
const WORK_IN_JOB_CONTAINER: &str = "/__w";

pub fn read(env: &Env) -> Result<Layer, BadValue> {
    let layer = unchecked(env);
    for setting in Settings::command().get_arguments() {
        if let Some(given) = layer.get(name_of(setting)) {
            for value in &given.values {
                check::value(setting, value)?;
            }
        }
    }
    Ok(layer)
}

pub fn unchecked(env: &Env) -> Layer {
    let mut layer = Layer::new();
    if !env.is_true("GITHUB_ACTIONS") {
        return layer;
    }
    for setting in Settings::command().get_arguments() {
        let name = name_of(setting);
        let Some(input) = env.get(&format!("INPUT_{}", name.to_uppercase())) else {
            continue;
        };
        let items = if is_list(setting) {
            // Where commas part the items, a line may end with one.
            let is_padding =
                |c: char| c.is_whitespace() || Some(c) == setting.get_value_delimiter();
            input
                .lines()
                .map(|line| line.trim_matches(is_padding))
                .collect()
        } else {
            vec![input]
        };
        let values: Vec<OsString> = items
            .into_iter()
            .filter(|item| !item.is_empty())
            .map(|item| in_container(item, env).unwrap_or(item.into()).into())
            .collect();
        let source = Source::Input;
        layer.insert(name.into(), Given { values, source });
    }
    layer
}

/// Where the action differs from the binary.
pub fn defaults(env: &Env) -> Layer {
    let is_action = env.is_true("GITHUB_ACTIONS") && env.get("INPUT_JOB-STATUS").is_some();
    if !is_action {
        return Layer::new();
    }
    let on = Given {
        values: vec!["true".into()],
        source: Source::ActionDefault,
    };
    ON_IN_THE_ACTION
        .iter()
        .map(|name| (name.to_string(), on.clone()))
        .collect()
}

/// Where a path of the runner's is mounted in the action's container, if it is.
///
/// The runner translates a path only at the very start of an input, so later lines keep theirs.
fn in_container(path: &str, env: &Env) -> Option<String> {
    let (work, repository) = paths::split(env.text("RUNNER_WORKSPACE"));
    if work.is_empty() {
        return None;
    }
    let in_work = paths::below(work, path).or(paths::below(WORK_IN_JOB_CONTAINER, path))?;
    let checkout = format!("{repository}/{repository}");
    if let Some(inside) = paths::below(&checkout, in_work) {
        return Some(paths::join(env.get("GITHUB_WORKSPACE")?, inside));
    }
    let inside = paths::below("_temp", in_work)?;
    Some(paths::join(env.get("RUNNER_TEMP")?, inside))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runners_paths_are_translated() {
        let env = Env::from_iter([
            ("RUNNER_WORKSPACE", "/runner/work/shop"),
            ("GITHUB_WORKSPACE", "/github/workspace"),
            ("RUNNER_TEMP", "/github/runner_temp"),
        ]);
        for (path, mounted) in [
            ("/runner/work/shop/shop/a", Some("/github/workspace/a")),
            ("/__w/shop/shop", Some("/github/workspace")),
            ("/runner/work/_temp/a", Some("/github/runner_temp/a")),
            ("/runner/work/shop/shopping", None),
            ("reports/a.xml", None),
        ] {
            assert_eq!(in_container(path, &env).as_deref(), mounted, "{path}");
        }
    }

    #[test]
    fn inputs_count_only_on_github() {
        let layer = read(&Env::from_iter([("INPUT_TITLE", "Nightly")]));
        assert!(layer.is_ok_and(|layer| layer.is_empty()));
    }
}
