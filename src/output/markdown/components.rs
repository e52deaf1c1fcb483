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

/// Those that need a look first. Empty where there is only one.
pub fn of(view: &View, rows: usize) -> Few<ComponentValues<'_>> {
    let mut components = view.components();
    if components.len() < 2 {
        components.clear();
    }
    let is_fine = |component: &ComponentView| {
        !component.is_silent
            && (component.is_not_run || component.tests.failed == 0)
            && component.gates.iter().all(|gate| gate.passed)
    };
    components.sort_by_key(|component| (is_fine(component), component.is_not_run));
    Few::of(components.into_iter().map(values), rows)
}

fn values(component: ComponentView) -> ComponentValues {
    let missed = component.gates.iter().filter(|gate| !gate.passed);
    let met = component
        .gates
        .iter()
        .filter(|gate| gate.passed && gate.applied);
    let lines = component.lines.measured();
    ComponentValues {
        name: if component.path.is_empty() {
            "."
        } else {
            component.path
        },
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
        gates_met: met.count(),
        gates_missed: missed.map(|gate| gate.name).collect(),
    }
}
