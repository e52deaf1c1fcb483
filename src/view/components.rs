//! The run, component by component.

use std::collections::BTreeMap;

use super::phrases;
use super::report::View;
use super::verdict::GateView;
use crate::model::{Ratio, Summary};

#[derive(Default)]
pub struct ComponentView<'a> {
    /// Empty for the root.
    pub path: &'a str,
    /// Of a component that did not run, the baseline's.
    pub tests: Summary,
    pub seconds: f64,
    pub lines: Ratio,
    pub lines_before: Option<Ratio>,
    pub patch: Ratio,
    /// Those set for its own folder.
    pub gates: Vec<&'a GateView>,
    pub is_not_run: bool,
    /// It had tests, changed, and ran none.
    pub is_silent: bool,
}

impl<'a> ComponentView<'a> {
    pub fn name(&self) -> &'a str {
        phrases::component_name(self.path)
    }

    /// Whether it is among the reasons that the run did not pass.
    pub fn needs_a_look(&self) -> bool {
        let has_failed = !self.is_not_run && self.tests.failed > 0;
        has_failed || self.is_silent || self.gates.iter().any(|gate| !gate.passed)
    }

    pub fn gates_met(&self) -> usize {
        let gates = self.gates.iter();
        gates.filter(|gate| gate.applied && gate.passed).count()
    }

    pub fn gates_missed(&self) -> Vec<&'static str> {
        let missed = self.gates.iter().filter(|gate| !gate.passed);
        missed.map(|gate| gate.name).collect()
    }
}

impl View {
    /// The rows of the table of components, those that need a look first. A single one needs no table.
    pub fn component_rows(&self) -> Vec<ComponentView<'_>> {
        let mut components = self.components();
        if components.len() < 2 {
            return Vec::new();
        }
        components.sort_by_key(|component| (!component.needs_a_look(), component.is_not_run));
        components
    }

    /// Those with tests or coverage, in order of path.
    fn components(&self) -> Vec<ComponentView<'_>> {
        let mut all = BTreeMap::<&str, ComponentView>::new();
        for (placed, tally) in self.tallied_suites() {
            let component = all.entry(&placed.component).or_default();
            component.tests += tally.tests;
            component.seconds += tally.seconds;
        }
        for suite in &self.handover.suites {
            let component = all.entry(&suite.component).or_default();
            for case in &suite.cases {
                component.tests.add(case.status, false);
            }
        }
        let covered = self
            .coverage
            .iter()
            .flat_map(|coverage| coverage.by_component());
        for (path, lines) in covered.filter(|(_, lines)| lines.total > 0) {
            all.entry(path).or_default().lines = lines;
        }
        for file in self.patch.iter().flat_map(|patch| &patch.files) {
            all.entry(&file.component).or_default().patch += file.lines;
        }
        let changes = self.changes.as_ref();
        for path in changes
            .iter()
            .flat_map(|changes| &changes.components.silent)
        {
            all.entry(path).or_default().is_silent = true;
        }
        let components = all.into_iter().map(|(path, component)| ComponentView {
            path,
            lines_before: changes
                .and_then(|changes| changes.coverage.components_before.get(path).copied()),
            gates: self
                .verdict
                .gates
                .iter()
                .filter(|gate| gate.scope.as_deref() == Some(path))
                .collect(),
            is_not_run: self.is_not_run(path),
            ..component
        });
        components.collect()
    }

    /// Whether a component's figures are carried forward from the baseline.
    pub fn is_not_run(&self, component: &str) -> bool {
        self.changes
            .as_ref()
            .is_some_and(|changes| changes.components.not_run.contains(component))
    }
}
