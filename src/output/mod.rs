//! The view as bytes, one file per format. Nothing here decides anything.

mod cobertura;
mod debug;
mod evidence;
mod folder;
mod html;
mod json;
mod junit;
mod lock;
pub mod markdown;
mod owner;
pub mod results;
pub mod terminal;
mod xml;

use anyhow::Result;
use rayon::prelude::*;

pub use folder::withdraw;

use folder::{Folder, Out, Staged};
use markdown::Templates;

use crate::settings::Settings;
use crate::stored::names;
use crate::view::View;

/// The name of the copy of `latest.md`. Windows allows no colon in one.
const DATED_COPY: &str = "%Y-%m-%dT%H-%M-%S.md";

/// What an output is written from.
struct Source<'a> {
    view: &'a View,
    templates: &'a Templates,
    settings: &'a Settings,
}

struct Output {
    is_wanted: fn(&Settings) -> bool,
    stage: fn(&Folder, &Source) -> Result<Vec<Staged>>,
}

const OUTPUTS: &[Output] = &[
    Output {
        is_wanted: |settings| settings.html,
        stage: |folder, source| one(folder, names::HTML, |out| html::write(out, source.view)),
    },
    Output {
        is_wanted: |_| true,
        stage: |folder, source| {
            one(folder, names::RESULTS, |out| {
                results::write(out, source.view)
            })
        },
    },
    Output {
        is_wanted: |settings| settings.junit,
        stage: |folder, source| one(folder, names::JUNIT, |out| junit::write(out, source.view)),
    },
    Output {
        is_wanted: |settings| settings.cobertura,
        stage: |folder, source| {
            one(folder, names::COBERTURA, |out| {
                cobertura::write(out, source.view)
            })
        },
    },
    Output {
        is_wanted: |_| true,
        stage: |folder, source| {
            one(folder, names::EVIDENCE, |out| {
                evidence::write(out, source.view)
            })
        },
    },
    Output {
        is_wanted: |_| true,
        stage: stage_markdown,
    },
    Output {
        is_wanted: |settings| settings.debug,
        stage: stage_debug,
    },
];

/// Writes every output, or none.
pub fn write(view: &View, templates: &Templates, settings: &Settings) -> Result<()> {
    let folder = Folder::create(&settings.output)?;
    let results = stage_all(&folder, view, templates, settings);
    let staged: Vec<_> = results.into_iter().collect::<Result<_>>()?;
    folder.commit(staged.into_iter().flatten().collect())
}

/// After a fault, for a view that tells of it: leaves out the optional files that cannot be written.
pub fn write_what_can_be(view: &View, templates: &Templates, settings: &Settings) -> Result<()> {
    let folder = Folder::create(&settings.output)?;
    let results = stage_all(&folder, view, templates, settings);
    let staged = results.into_iter().filter_map(Result::ok);
    folder.commit(staged.flatten().collect())
}

fn stage_all(
    folder: &Folder,
    view: &View,
    templates: &Templates,
    settings: &Settings,
) -> Vec<Result<Vec<Staged>>> {
    let source = Source {
        view,
        templates,
        settings,
    };
    OUTPUTS
        .par_iter()
        .with_max_len(1)
        .filter(|output| (output.is_wanted)(settings))
        .map(|output| (output.stage)(folder, &source))
        .collect()
}

fn one(
    folder: &Folder,
    name: &str,
    write: impl FnOnce(&mut Out) -> std::io::Result<()>,
) -> Result<Vec<Staged>> {
    Ok(vec![folder.stage(name, write)?])
}

fn stage_markdown(folder: &Folder, source: &Source) -> Result<Vec<Staged>> {
    let mut names = vec![names::MARKDOWN.to_owned()];
    if source.settings.timestamp {
        names.push(source.view.about.time.strftime(DATED_COPY).to_string());
    }
    let write = |out: &mut Out| {
        markdown::latest(out, source.view, source.templates).map_err(std::io::Error::other)
    };
    names.iter().map(|name| folder.stage(name, write)).collect()
}

fn stage_debug(folder: &Folder, Source { view, .. }: &Source) -> Result<Vec<Staged>> {
    let folder = folder.subfolder(names::DEBUG)?;
    debug::entries(view)
        .par_iter()
        .map(|(name, entry)| folder.stage(name, |out| debug::write(out, view, entry)))
        .collect()
}
