//! The overview's table of components.

use serde::Serialize;

use super::address;
use crate::model::Ratio;
use crate::view::{ComponentView, View, phrases};

#[derive(Serialize)]
pub struct ComponentRow<'a> {
    name: &'a str,
    address: Option<String>,
    icon: &'static str,
    label: &'static str,
    tests: String,
    time: Option<String>,
    lines: Option<Ratio>,
    percent: String,
    movement: Option<String>,
    patch: Option<String>,
    gates: String,
}

pub fn of(view: &View) -> Vec<ComponentRow<'_>> {
    view.component_rows().iter().map(row).collect()
}

#[derive(Serialize)]
pub struct Column {
    /// A field of [`ComponentRow`].
    key: &'static str,
    heading: &'static str,
}

/// Those in which some row has a value.
pub fn columns(rows: &[ComponentRow]) -> Vec<Column> {
    let column = |key, heading, has_value: fn(&ComponentRow) -> bool| {
        rows.iter()
            .any(has_value)
            .then_some(Column { key, heading })
    };
    let columns = [
        column("tests", "Tests", |row| !row.tests.is_empty()),
        column("time", "Time", |row| row.time.is_some()),
        column("lines", "Coverage", |row| row.lines.is_some()),
        column("patch", "Changed lines", |row| row.patch.is_some()),
        column("gates", "Gates", |row| !row.gates.is_empty()),
    ];
    columns.into_iter().flatten().collect()
}

fn row<'a>(component: &ComponentView<'a>) -> ComponentRow<'a> {
    let name = component.name();
    let has_run = !component.is_not_run && component.tests.total > 0;
    let (icon, label) = if component.is_silent {
        ("error", "No test ran")
    } else if component.needs_a_look() {
        ("fail", "Failed")
    } else if has_run && component.tests.passed > 0 {
        ("pass", "No failure")
    } else {
        ("skip", "No test ran")
    };
    let tests = if component.is_not_run {
        "not run; carried forward".into()
    } else if component.is_silent {
        "no test ran".into()
    } else {
        phrases::counts(&component.tests).join(", ")
    };
    let lines = component.lines.measured();
    ComponentRow {
        name,
        address: has_run.then(|| address::of("tests", "component", name)),
        icon,
        label,
        tests,
        time: (component.seconds > 0.0).then(|| phrases::duration(component.seconds)),
        lines,
        percent: component.lines.percent(),
        movement: lines.and_then(|lines| phrases::movement(component.lines_before, lines)),
        patch: component.patch.measured().map(Ratio::percent),
        gates: gates(component),
    }
}

fn gates(component: &ComponentView) -> String {
    let missed = component.gates_missed();
    let met = component.gates_met();
    if !missed.is_empty() {
        format!("{} not met", missed.join(", "))
    } else if met > 0 {
        format!("{met} met")
    } else {
        String::new()
    }
}
