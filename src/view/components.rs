//! The run, component by component.

use std::collections::BTreeMap;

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

impl View {
    /// Those with tests or coverage, in order of path.
    pub fn components(&self) -> Vec<ComponentView<'_>> {
        let mut all = BTreeMap::<&str, ComponentView>::new();
        for placed in &self.suites {
            let component = all.entry(&placed.component).or_default();
            for case in &placed.suite.cases {
                component.tests.add(case.outcome, case.flaky);
                component.seconds += f64::from(case.seconds.unwrap_or(0.0));
            }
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
