//! The templates: built in, or replaced from a folder that a pull request may control.
//!
//! A template sees only what it is handed. It can include other templates and no other file, and
//! it may run only so many instructions.

use std::error::Error as _;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, Value};
use serde::Serialize;

use super::escape;
use crate::{files, text};

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../templates/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "latest.md.j2",
    "comment.md.j2",
    "test.md.j2",
    "explanation.md.j2",
    "gates.md.j2",
    "changes.md.j2",
    "components.md.j2",
    "time.md.j2",
    "coverage.md.j2",
    "dependencies.md.j2"
];
const MAX_TEMPLATE_BYTES: usize = 1 << 20;
const MAX_INSTRUCTIONS: u64 = 20_000_000;

/// A watch lasts until this is dropped.
pub type Watch = std::sync::mpsc::Sender<()>;

pub struct Templates {
    environment: Environment<'static>,
    /// Starts a watch on time and memory, for a run of so many tests.
    watchdog: Option<fn(usize) -> Watch>,
}

impl Templates {
    pub fn new(folder: Option<&Path>) -> Result<Self> {
        let mut environment = Environment::new();
        environment.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        environment.set_auto_escape_callback(|_| AutoEscape::Custom("markdown".into()));
        environment.set_formatter(|out, _, value| {
            match value.as_str() {
                Some(text) if value.is_safe() => out.write_str(text)?,
                Some(text) => out.write_str(&escape::prose(text))?,
                None if value.is_none() || value.is_undefined() => {}
                None => out.write_str(&escape::prose(&value.to_string()))?,
            }
            Ok(())
        });
        let safe =
            |escape: fn(&str) -> String| move |text: &str| Value::from_safe_string(escape(text));
        environment.add_filter("code", safe(escape::code));
        environment.add_filter("cell", safe(escape::cell));
        environment.add_filter("url", safe(escape::url));
        environment.add_filter("fence", |text: &str, language: Option<&str>| {
            Value::from_safe_string(escape::fence(text, language.unwrap_or("text")))
        });
        environment.add_filter("html", |text: &str, as_code: Option<bool>| {
            Value::from_safe_string(escape::html(text, as_code.unwrap_or(true)))
        });
        environment.add_filter("grouped", |number: u64| text::grouped(number));
        environment.add_filter("counted", |number: u64, noun: &str| {
            text::counted(number, noun)
        });
        environment.add_global("br", Value::from_safe_string("  ".into()));
        // Compiled when first used: a run with no forge never needs the comment's.
        environment.set_loader(|name: &str| {
            Ok(BUILT_IN
                .iter()
                .find(|(own, _)| *own == name)
                .map(|(_, source)| *source))
        });
        if let Some(folder) = folder {
            environment.set_fuel(Some(MAX_INSTRUCTIONS));
            add_custom(&mut environment, folder)?;
        }
        Ok(Self {
            environment,
            watchdog: None,
        })
    }

    pub fn watched_by(self, watchdog: fn(usize) -> Watch) -> Self {
        Self {
            watchdog: Some(watchdog),
            ..self
        }
    }

    pub fn watch(&self, tests: usize) -> Option<Watch> {
        self.watchdog.map(|start| start(tests))
    }

    pub fn render(&self, name: &str, view: &impl Serialize) -> Result<String> {
        let rendered = self
            .environment
            .get_template(name)
            .and_then(|template| template.render(Value::from(Serde(view))));
        rendered.map_err(|error| anyhow!("{error}"))
    }

    pub fn write(&self, out: impl Write, name: &str, view: &impl Serialize) -> Result<()> {
        let written = self.environment.get_template(name).and_then(|template| {
            template
                .render_captured_to(Value::from(Serde(view)), out)
                .map(drop)
        });
        written.map_err(|error| match error.source() {
            // MiniJinja's own words do not say that the disk is full.
            Some(cause) if error.kind() == ErrorKind::WriteFailure => anyhow!("{cause}"),
            _ => anyhow!("{error}"),
        })
    }
}

/// Every `.j2` file that lies directly in the folder, so that templates can include partials of their own.
fn add_custom(environment: &mut Environment, folder: &Path) -> Result<()> {
    let mut count = 0;
    for entry in folder.read_dir().context("the folder cannot be listed")? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".j2") {
            ensure!(
                entry.file_type()?.is_file(),
                "{name} is a link or a special file"
            );
            let source = files::read_text(&entry.path(), MAX_TEMPLATE_BYTES)
                .with_context(|| name.clone())?;
            environment
                .add_template_owned(name, source.replace("\r\n", "\n"))
                .map_err(|error| anyhow!("{error}"))?;
            count += 1;
        }
    }
    ensure!(
        count > 0,
        "the folder has no template, such as {}",
        BUILT_IN[0].0
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_its_cause() {
        let mut full: &mut [u8] = &mut [];
        let cause = full.write_all(b"-").unwrap_err();
        let view = serde_json::json!({ "gates": [{ "name": "min-coverage" }] });
        let written = Templates::new(None)
            .unwrap()
            .write(full, "gates.md.j2", &view);
        assert_eq!(written.unwrap_err().to_string(), cause.to_string());
    }
}
