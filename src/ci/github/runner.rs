//! What goes to the runner itself and needs no token: the summary, the outputs and annotations.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::ci::interface::Output;
use crate::env::Env;
use crate::view::annotations::Annotation;
use crate::{paths, text};

/// A larger summary is dropped whole.
const MAX_SUMMARY_BYTES: usize = 1 << 20;
/// Of each level, per step.
pub const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4_000;

fn append_to(path: &str) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

pub fn write_summary(
    env: &Env,
    render: &dyn Fn(usize) -> anyhow::Result<String>,
) -> anyhow::Result<()> {
    let Some(path) = env.get("GITHUB_STEP_SUMMARY") else {
        return Ok(());
    };
    let mut file = append_to(path)?;
    // In a `run:` step, the script may have written some already.
    let taken = file.metadata()?.len() as usize;
    let gap = if taken > 0 { "\n\n" } else { "" };
    let summary = render(MAX_SUMMARY_BYTES.saturating_sub(taken + gap.len()))?;
    if !summary.is_empty() {
        write!(file, "{gap}{summary}")?;
    }
    Ok(())
}

pub fn write_outputs(env: &Env, outputs: &[(&str, Output)]) -> io::Result<()> {
    let Some(path) = env.get("GITHUB_OUTPUT") else {
        return Ok(());
    };
    let mut lines = String::new();
    for (name, output) in outputs {
        let value = match output {
            Output::Text(text) => text,
            Output::File(path) => &for_later_steps(env, path),
        };
        lines += &format!("{name}={}\n", text::one_line(value));
    }
    append_to(path)?.write_all(lines.as_bytes())
}

/// Later steps start in the workspace, and run outside the action's container.
fn for_later_steps(env: &Env, path: &Path) -> String {
    if let Some(workspace) = env.get("GITHUB_WORKSPACE") {
        let workspace = paths::real(Path::new(workspace));
        if path.starts_with(&workspace) {
            return paths::relative(&workspace, path);
        }
    }
    let path = path.to_string_lossy();
    // The container has the runner's temporary folder under another name.
    match paths::below("/github/runner_temp", &path).zip(env.get("RUNNER_WORKSPACE")) {
        Some((inside, workspace)) => format!("{}/_temp/{inside}", paths::split(workspace).0),
        None => path.into(),
    }
}

pub fn commands(annotations: &[Annotation]) -> String {
    let of_level = |is_error| {
        annotations
            .iter()
            .filter(move |annotation| annotation.is_error == is_error)
            .take(MAX_ANNOTATIONS)
    };
    of_level(true).chain(of_level(false)).map(command).collect()
}

fn command(annotation: &Annotation) -> String {
    let level = if annotation.is_error {
        "error"
    } else {
        "warning"
    };
    let mut properties = Vec::new();
    if let Some(file) = &annotation.file {
        properties.push(format!("file={}", escape_property(file)));
    }
    if let Some(lines) = &annotation.lines {
        properties.push(format!("line={},endLine={}", lines.start(), lines.end()));
    }
    properties.push(format!("title={}", escape_property(&annotation.title)));
    let message = escape_message(&text::shorten(&annotation.message, MAX_MESSAGE_BYTES));
    format!("::{level} {}::{message}\n", properties.join(","))
}

fn escape_message(text: &str) -> String {
    text::inert(&text::clean(text))
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_a_property_or_the_command() {
        let annotation = Annotation {
            is_error: true,
            file: Some("a,b.py".into()),
            lines: Some(3..=4),
            title: "Cart::total".into(),
            message: "100%0A\r\nsure".into(),
        };
        assert_eq!(
            command(&annotation),
            "::error file=a%2Cb.py,line=3,endLine=4,title=Cart%3A%3Atotal::100%250A%0Asure\n"
        );
    }
}
