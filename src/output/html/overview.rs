//! What `overview.html.j2` is given.

use std::borrow::Cow;

use serde::Serialize;

use super::address;
use super::components::{self, Column, ComponentRow};
use super::folds::{self, Fold};
use super::tiles::{self, Tile};
use crate::model::{Cause, Location, Status};
use crate::text::shorten;
use crate::view::{GateView, View, headline, phrases};

const MAX_CAUSES: usize = 5;
const MAX_ERRORS: usize = 100;
const MAX_VALUE_BYTES: usize = 400;

#[derive(Serialize)]
pub struct Overview<'a> {
    status: Status,
    reason: String,
    forgiven: Option<&'a str>,
    not_forgiven: Option<&'a str>,
    title: &'a str,
    project: &'a str,
    key: Option<&'a str>,
    commit: Option<&'a str>,
    base: Option<&'a str>,
    time: String,
    run_url: Option<&'a str>,
    errors: Vec<ErrorCard<'a>>,
    more_errors: usize,
    tiles: Vec<Tile>,
    causes: Vec<CauseCard<'a>>,
    more_causes: usize,
    gates: Vec<GateRow<'a>>,
    changes: Vec<Fold>,
    components: Vec<ComponentRow<'a>>,
    columns: Vec<Column>,
    details: Vec<Fold>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
struct ErrorCard<'a> {
    id: Cow<'a, str>,
    message: &'a str,
    last_words: &'a str,
    remedy: &'a str,
}

#[derive(Serialize)]
struct CauseCard<'a> {
    failure: usize,
    id: Cow<'a, str>,
    tags: Vec<String>,
    expectation: Cow<'a, str>,
    observed: Cow<'a, str>,
    two_sided: bool,
    location: Option<Place<'a>>,
    suspect: Option<Place<'a>>,
    /// Prose and code by turns, prose first.
    suspicion: Vec<&'a str>,
    advice: Option<&'a str>,
}

#[derive(Serialize)]
struct Place<'a> {
    text: &'a Location,
    address: Option<String>,
}

#[derive(Serialize)]
struct GateRow<'a> {
    name: &'a str,
    message: &'a str,
    icon: &'static str,
    label: &'static str,
}

impl<'a> Overview<'a> {
    pub fn of(view: &'a View) -> Self {
        let View { about, verdict, .. } = view;
        let base = view.changes.as_ref().and_then(|all| all.commit.as_deref());
        let causes = view.causes.iter().take(MAX_CAUSES);
        let components = components::of(view);
        let mut gates = Vec::from_iter(&verdict.gates);
        gates.sort_by_key(|gate| gate.passed);
        Self {
            status: verdict.status,
            reason: headline::reason(view),
            forgiven: verdict.forgiven,
            not_forgiven: verdict.not_forgiven.as_deref(),
            title: &about.title,
            project: &about.project,
            key: about.key.as_deref(),
            commit: about.commit.as_deref().map(phrases::short_commit),
            base: base.map(phrases::short_commit),
            time: about.time.strftime("%-d %b %Y, %H:%M UTC").to_string(),
            run_url: about.run_url.as_deref().filter(|url| is_on_the_web(url)),
            errors: errors(view),
            more_errors: verdict.summary.errored.saturating_sub(MAX_ERRORS),
            tiles: tiles::of(view),
            causes: causes.map(|cause| cause_card(view, cause)).collect(),
            more_causes: view.causes.len().saturating_sub(MAX_CAUSES),
            gates: gates.into_iter().map(gate_row).collect(),
            changes: folds::of_change(view),
            columns: components::columns(&components),
            components,
            details: folds::of_run(view),
            notes: notes(view),
        }
    }
}

fn is_on_the_web(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

fn errors(view: &View) -> Vec<ErrorCard<'_>> {
    let own = view.verdict.errors.iter().map(|error| ErrorCard {
        id: error.id.as_str().into(),
        message: &error.message,
        last_words: &error.last_words,
        remedy: &error.remedy,
    });
    let inherited = view.inherited_errors().map(|(placed, case)| ErrorCard {
        id: placed.suite.id(case).into(),
        message: case.message(),
        ..ErrorCard::default()
    });
    own.chain(inherited).take(MAX_ERRORS).collect()
}

fn cause_card<'a>(view: &'a View, cause: &Cause) -> CauseCard<'a> {
    let failure = view.first_of(cause);
    let explanation = &*failure.explanation;
    let suspect = explanation.suspect.as_deref();
    let place = |location: &'a Location| {
        let has_source = view.embeds.has_source(&location.path);
        Place {
            text: location,
            address: has_source.then(|| address::of_line(&location.path, location.line)),
        }
    };
    CauseCard {
        failure: cause.tests[0],
        id: shorten(&failure.id, MAX_VALUE_BYTES),
        tags: headline::reach(view, cause),
        expectation: shorten(&explanation.expectation, MAX_VALUE_BYTES),
        observed: shorten(&explanation.observed, MAX_VALUE_BYTES),
        two_sided: explanation.two_sided,
        location: explanation.location.as_ref().map(place),
        suspect: suspect.map(|suspect| place(&suspect.location)),
        suspicion: suspect.map_or_else(Vec::new, |it| it.reason.split('`').collect()),
        advice: explanation.advice.as_deref(),
    }
}

fn gate_row(gate: &GateView) -> GateRow<'_> {
    let (icon, label) = match (gate.applied, gate.passed) {
        (true, true) => ("pass", "Met"),
        (true, false) => ("fail", "Not met"),
        (false, true) => ("skip", "Not applied"),
        (false, false) => ("error", "Cannot be judged"),
    };
    GateRow {
        name: &gate.label,
        message: &gate.message,
        icon,
        label,
    }
}

fn notes(view: &View) -> Vec<String> {
    let partial = view.patch.iter().flat_map(|patch| &patch.partial);
    let partial = partial.map(|why| format!("Patch coverage is partial: {why}."));
    view.notes.iter().cloned().chain(partial).collect()
}
