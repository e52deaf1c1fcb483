//! Whether one more artifact could break a step of the user's.
//!
//! `actions/download-artifact` with no name takes every artifact of the run. Up to version 7 it
//! unzips each, so a bare HTML file fails the step. A zip does harm too: its files turn up among a
//! release's, and from version 5 a lone artifact that gains company moves into a subfolder. The API
//! cannot tell what later jobs will do, so the workflow files are read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::Glob;
use yaml_rust2::Yaml;

use super::workflow::{self, Workflow};
use crate::env::Env;
use crate::paths;

const FOLDER: &str = ".github/workflows";

#[derive(Debug, PartialEq)]
pub enum Downloads {
    /// No step that can see this run's artifacts would take ours.
    Harmless,
    /// Some of those steps are in files that cannot be read here.
    Unknown,
    /// With the file that has a step which would.
    WouldTakeIt(String),
}

pub fn of(artifact: &str, env: &Env, checkout: &Path) -> Downloads {
    let Some(own) = workflow::own_path(env, checkout) else {
        return Downloads::Unknown;
    };
    let mut pending = followers(env.text("GITHUB_WORKFLOW"), checkout);
    pending.push(own);
    let mut seen = BTreeSet::new();
    let mut downloads = Downloads::Harmless;
    while let Some(path) = pending.pop() {
        if !seen.insert(paths::real(&path)) {
            continue;
        }
        let Some(file) = read_inside(checkout, &path) else {
            downloads = Downloads::Unknown;
            continue;
        };
        if file.steps().any(|step| takes(step, artifact)) {
            return Downloads::WouldTakeIt(paths::relative(checkout, &path));
        }
        for called in file.calls() {
            match called.strip_prefix("./") {
                Some(local) => pending.push(checkout.join(local)),
                None => downloads = Downloads::Unknown,
            }
        }
        let actions = file.steps().filter_map(|step| step["uses"].as_str());
        for folder in actions.filter_map(|action| action.strip_prefix("./")) {
            let files = ["action.yml", "action.yaml"].map(|name| checkout.join(folder).join(name));
            pending.extend(files.into_iter().find(|file| file.exists()));
        }
    }
    downloads
}

/// A pull request can edit these files, so what they name may lead anywhere.
fn read_inside(checkout: &Path, path: &Path) -> Option<Workflow> {
    if paths::is_confined(checkout, path) {
        Workflow::read(path)
    } else {
        None
    }
}

/// The workflows that start when the one of this name ends.
fn followers(name: &str, checkout: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(checkout.join(FOLDER)).into_iter();
    let files = entries.flatten().flatten().map(|entry| entry.path());
    files
        .filter(|path| read_inside(checkout, path).is_some_and(|file| file.follows(name)))
        .collect()
}

fn takes(step: &Yaml, artifact: &str) -> bool {
    if let Some(script) = step["run"].as_str() {
        let mut words = script.split_whitespace();
        let is_narrowed = words.any(|word| matches!(word, "-n" | "--name" | "-p" | "--pattern"));
        return script.contains("gh run download") && !is_narrowed;
    }
    let action = step["uses"].as_str().unwrap_or_default();
    let inputs = &step["with"];
    let is_named = !inputs["name"].is_badvalue() || !inputs["artifact-ids"].is_badvalue();
    // The name that the merging action takes is that of its result.
    let downloads_many = action.contains("upload-artifact/merge")
        || (action.contains("download-artifact") && !is_named);
    let pattern = inputs["pattern"].as_str().unwrap_or("*");
    downloads_many && is_match(pattern, artifact)
}

fn is_match(pattern: &str, artifact: &str) -> bool {
    match pattern.strip_prefix('!') {
        Some(excluded) => !is_match(excluded, artifact),
        None => Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(artifact)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_takes_the_page_unless_it_asks_for_something_else() {
        let download = "uses: actions/download-artifact@v4";
        for (step, expected) in [
            (download.to_owned(), true),
            (format!("{download}, with: {{ path: dist }}"), true),
            (
                format!("{download}, with: {{ pattern: '*-report-*' }}"),
                true,
            ),
            (
                format!("{download}, with: {{ pattern: '!*.dockerbuild' }}"),
                true,
            ),
            (
                format!("{download}, with: {{ pattern: '!debrief-*' }}"),
                false,
            ),
            (format!("{download}, with: {{ pattern: 'wheel-*' }}"), false),
            (format!("{download}, with: {{ name: dist }}"), false),
            (
                "uses: actions/upload-artifact/merge@v4, with: { name: all }".into(),
                true,
            ),
            ("uses: actions/upload-artifact@v4".into(), false),
            ("run: gh run download $ID".into(), true),
            ("run: gh run download $ID -n dist".into(), false),
        ] {
            let file = Workflow::parse(&format!("runs: {{ steps: [{{ {step} }}] }}")).unwrap();
            let is_taken = file
                .steps()
                .any(|step| takes(step, "debrief-report-1.html"));
            assert_eq!(is_taken, expected, "{step}");
        }
    }
}
