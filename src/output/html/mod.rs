//! `report.html`: the whole run in one page that asks the network for nothing.
//!
//! The overview is plain HTML, so it reads where scripts are blocked. The data of the other tabs
//! lies in packed blocks, which the scripts in `templates/html` unpack when a tab is opened.
//! `templates/html/scripts/types.js` describes each block.

mod address;
mod assets;
mod blocks;
mod cases;
mod components;
mod dependencies;
mod failures;
mod files;
mod folds;
mod history;
mod overview;
mod tiles;

use std::io::{self, Write};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Value};
use rayon::prelude::*;
use serde::Serialize;

use assets::Asset;
use blocks::Block;
use overview::Overview;

use crate::text::{counted, grouped};
use crate::view::View;

const PAGE: &str = include_str!("../../../templates/html/report.html.j2");
const OVERVIEW: &str = include_str!("../../../templates/html/overview.html.j2");

type Packer = fn(&View) -> io::Result<Vec<Block>>;

const PACKERS: &[Packer] = &[
    history::blocks,
    failures::blocks,
    cases::blocks,
    dependencies::blocks,
    files::blocks,
];

#[derive(Serialize)]
struct Page<'a> {
    overview: Overview<'a>,
    tabs: Vec<Tab>,
    blocks: Vec<Block>,
    script: Asset,
    style: Asset,
    version: &'static str,
}

#[derive(Serialize)]
struct Tab {
    name: &'static str,
    label: &'static str,
    count: Option<String>,
}

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let pack_all = || {
        let packed = PACKERS.par_iter().with_max_len(1).map(|pack| pack(view));
        packed.collect::<io::Result<Vec<_>>>()
    };
    let (overview, blocks) = rayon::join(|| Overview::of(view), pack_all);
    let page = Page {
        overview,
        tabs: tabs(view),
        blocks: blocks?.into_iter().flatten().collect(),
        script: assets::script(),
        style: assets::style(),
        version: env!("CARGO_PKG_VERSION"),
    };
    render(out, &page).map_err(io::Error::other)
}

/// Those that have something to show.
fn tabs(view: &View) -> Vec<Tab> {
    let mut tabs = Vec::new();
    let mut add = |name, label, count| tabs.push(Tab { name, label, count });
    if !view.causes.is_empty() {
        add("failures", "Failures", Some(grouped(view.failures.len())));
    }
    let cases = view.cases().count();
    if cases > 0 {
        add("tests", "Tests", Some(grouped(cases)));
    }
    if view.coverage.is_some() {
        let percent = view.line_coverage().map(|lines| lines.percent());
        add("coverage", "Coverage", percent);
    } else if view.embeds.sources.iter().any(|file| file.text.is_ok()) {
        add("coverage", "Source", None);
    }
    if let Some(sbom) = &view.sbom {
        let packages = grouped(sbom.packages.len());
        add("dependencies", "Dependencies", Some(packages));
    }
    tabs
}

/// Never with a replaced template: a pull request could then write markup.
fn render(out: &mut impl Write, page: &Page) -> Result<(), minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_syntax(
        SyntaxConfig::builder()
            .trim_blocks(true)
            .keep_trailing_newline(true)
            .build()?,
    );
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.add_filter("grouped", |number: u64| grouped(number));
    environment.add_filter("counted", |number: u64, noun: &str| counted(number, noun));
    environment.add_template("report.html.j2", PAGE)?;
    environment.add_template("overview.html.j2", OVERVIEW)?;
    let template = environment.get_template("report.html.j2")?;
    template.render_captured_to(Value::from(Serde(page)), out)?;
    Ok(())
}
