//! What goes to the runner itself and needs no token: the summary, the outputs and annotations.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::env::Env;
use crate::model::Ratio;
use crate::output::markdown::{self, Budget, Templates};
use crate::settings::Settings;
use crate::stored::names as output;
use crate::view::View;
use crate::view::annotations::{self, Annotation};
use crate::{console, paths, text};

/// A larger summary is dropped whole.
const MAX_SUMMARY_BYTES: usize = 1 << 20;
const EXPLAINED_FAILURES: usize = 100;
/// Of each level, per step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4_000;

pub fn write_files(
    env: &Env,
    settings: &Settings,
    view: &View,
    templates: &Templates,
) -> Result<()> {
    let open = |name| {
        env.get(name)
            .map(|path| File::options().create(true).append(true).open(path))
            .transpose()
    };
    let outputs = open("GITHUB_OUTPUT").and_then(|file| {
        file.map_or(Ok(()), |mut file| {
            file.write_all(outputs(env, settings, view).as_bytes())
        })
    });
    if let Some(mut file) = open("GITHUB_STEP_SUMMARY")? {
        // In a `run:` step, the script may have written some already.
        let taken = file.metadata()?.len() as usize;
        let gap = if taken > 0 { "\n\n" } else { "" };
        let budget = Budget {
            bytes: MAX_SUMMARY_BYTES.saturating_sub(taken + gap.len()),
            items: EXPLAINED_FAILURES,
        };
        let summary = markdown::condensed(view, templates, budget)?;
        write!(
            file,
            "{}{summary}",
            if summary.is_empty() { "" } else { gap }
        )?;
    }
    Ok(outputs?)
}

fn outputs(env: &Env, settings: &Settings, view: &View) -> String {
    // Later steps run outside the container, so paths are from the workspace.
    let workspace = env.get("GITHUB_WORKSPACE").map_or_else(
        || settings.here.clone(),
        |folder| paths::real(Path::new(folder)),
    );
    let folder = match settings.output.starts_with(&workspace) {
        true => paths::relative(&workspace, &settings.output),
        false => on_host(env, &settings.output.to_string_lossy()),
    };
    let file = |name, is_written: bool| {
        if is_written {
            paths::join(&folder, name)
        } else {
            String::new()
        }
    };
    let percent = |lines: Option<Ratio>| {
        lines
            .map(|lines| lines.percent().replace('%', ""))
            .unwrap_or_default()
    };
    let summary = view.verdict.summary;
    let outputs = [
        ("status", view.verdict.status.name().into()),
        ("total", summary.total.to_string()),
        ("passed", summary.passed.to_string()),
        ("failed", summary.failed.to_string()),
        ("errored", summary.errored.to_string()),
        ("skipped", summary.skipped.to_string()),
        ("flaky", summary.flaky.to_string()),
        ("coverage", percent(view.line_coverage())),
        ("patch-coverage", percent(view.patch_coverage())),
        (
            "vulnerabilities",
            view.sbom
                .as_ref()
                .filter(|sbom| sbom.scanned)
                .map(|sbom| sbom.vulnerabilities.len().to_string())
                .unwrap_or_default(),
        ),
        ("markdown-file", file(output::MARKDOWN, true)),
        ("results-file", file(output::RESULTS, true)),
        ("evidence-file", file(output::EVIDENCE, true)),
        ("junit-file", file(output::JUNIT, settings.junit)),
        (
            "cobertura-file",
            file(output::COBERTURA, settings.cobertura),
        ),
    ];
    outputs
        .iter()
        .map(|(name, value)| format!("{name}={}\n", text::one_line(value)))
        .collect()
}

/// The container has the runner's temporary folder under another name.
fn on_host(env: &Env, path: &str) -> String {
    match paths::below("/github/runner_temp", path).zip(env.get("RUNNER_WORKSPACE")) {
        Some((inside, workspace)) => {
            paths::join(&format!("{}/_temp", paths::split(workspace).0), inside)
        }
        None => path.into(),
    }
}

pub fn annotate(view: &View, warning: Option<&str>, env: &Env) {
    let warning = warning.map(|message| Annotation {
        is_error: false,
        file: None,
        lines: None,
        title: "debrief".into(),
        message: message.into(),
    });
    let (errors, warnings): (Vec<_>, Vec<_>) = warning
        .into_iter()
        .chain(annotations::of(view, MAX_ANNOTATIONS))
        .partition(|remark| remark.is_error);
    let commands: String = errors
        .iter()
        .chain(warnings.iter().take(MAX_ANNOTATIONS))
        .map(command)
        .collect();
    console::print(&commands, env);
}

fn command(
    Annotation {
        is_error,
        file,
        lines,
        title,
        message,
    }: &Annotation,
) -> String {
    let data = |text: &str| {
        text::inert(&text::clean(text))
            .replace('%', "%25")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = file
        .as_ref()
        .map(|file| format!("file={},", property(file)))
        .unwrap_or_default();
    let lines = lines
        .as_ref()
        .map(|lines| format!("line={},endLine={},", lines.start(), lines.end()))
        .unwrap_or_default();
    let level = if *is_error { "error" } else { "warning" };
    format!(
        "::{level} {file}{lines}title={}::{}\n",
        property(title),
        data(&text::shorten(message, MAX_MESSAGE_BYTES))
    )
}
