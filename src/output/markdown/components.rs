//! The table of components, as the templates see it.

use serde::Serialize;

use super::lists::Few;
use crate::view::{ComponentView, View, phrases};

#[derive(Serialize)]
pub struct ComponentValues<'a> {
    name: &'a str,
    not_run: bool,
    silent: bool,
    /// Such as `10 passed, 2 failed`.
    tests: String,
    failed: usize,
    time: Option<String>,
    coverage: Option<String>,
    /// Since the baseline, in points. Safe, because a leading sign would be escaped.
    change: Option<minijinja::Value>,
    patch: Option<String>,
    gates_met: usize,
    gates_missed: Vec<&'a str>,
}

pub fn of(view: &View, rows: usize) -> Few<ComponentValues<'_>> {
    Few::of(view.component_rows().into_iter().map(values), rows)
}

fn values(component: ComponentView) -> ComponentValues {
    let lines = component.lines.measured();
    ComponentValues {
        name: component.name(),
        not_run: component.is_not_run,
        silent: component.is_silent,
        tests: phrases::counts(&component.tests).join(", "),
        failed: component.tests.failed,
        time: (component.seconds > 0.0).then(|| phrases::duration(component.seconds)),
        coverage: lines.map(|lines| lines.percent()),
        change: lines
            .and_then(|lines| phrases::movement(component.lines_before, lines))
            .map(minijinja::Value::from_safe_string),
        patch: component.patch.measured().map(|patch| patch.percent()),
        gates_met: component.gates_met(),
        gates_missed: component.gates_missed(),
    }
}
