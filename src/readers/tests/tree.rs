//! The tree of suites that an outline stands for.
//!
//! Three things are decided here, once for all formats: which file a case inherits, what its id
//! starts with, and whether a failure that a suite declares is one that a case shows.
//!
//! ```text
//! Open(cart, file: cart.js)  Declared(1)  Cases[adds: pass]  Close
//! ```
//!
//! gives the case `cart › adds` in `cart.js`, and a crash, for nothing in `cart` failed.

use std::borrow::Cow;
use std::sync::Arc;

use super::allowance::Allowance;
use super::detail::add_output;
use super::outline::{Header, Item, Role, STANDS_ALONE};
use crate::model::{Crash, ID_SEPARATOR, Suite, TestReport};
use crate::readers::excerpt::{self, OUTPUT_BYTES};
use crate::readers::format::Report;
use crate::readers::limits::MAX_INHERITED_BYTES;
use crate::readers::reject::Result;
use crate::text::counted;

const MAX_ANCESTORS: usize = 8;
/// Further crashes of one report tell nothing more.
const MAX_CRASHES: usize = 10_000;

#[derive(Default)]
pub struct Tree {
    report: TestReport,
    level: Level,
    outer: Vec<Level>,
    opened: usize,
    allowance: Allowance,
    /// No suite has opened or closed since the last cases.
    follows_cases: bool,
    shows_failure: bool,
}

#[derive(Default)]
struct Level {
    header: Header,
    ancestors: Arc<[String]>,
    /// Counted in the order of opening.
    number: usize,
    /// Index of the first suite inside it.
    first: usize,
    declared: u32,
    /// Something inside failed, crashed or was flaky.
    explained: bool,
    output: String,
}

impl Tree {
    /// For a format that has no root of its own to name its producer.
    pub fn by(producer: &str) -> Self {
        let mut tree = Self::default();
        tree.report.producer = producer.into();
        tree.level.header.role = Role::Root;
        tree
    }

    pub fn extend(&mut self, items: Vec<Item>) -> Result<()> {
        items.into_iter().try_for_each(|item| self.add(item))
    }

    pub fn add(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Open(header) => self.open(*header),
            Item::Close => self.close(),
            Item::Cases(suite) => self.add_cases(suite)?,
            Item::Declared(failures) => {
                self.level.declared = self.level.declared.saturating_add(failures);
            }
            Item::ExpectedFailure => self.level.explained = true,
            Item::Crash(reason) => self.crash(&reason),
            Item::Output(text) => self.add_output(&text),
        }
        Ok(())
    }

    /// Has `read` add the items of one document, inside a root that `producer` names.
    pub fn document(
        &mut self,
        producer: &str,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.add(Item::open(Role::Root, producer))?;
        self.shows_failure = false;
        read(self)?;
        self.add(Item::Close)
    }

    /// Has `read` add items, and gives the suites that came of them: JSON may state their file only
    /// after its tests.
    pub fn suites_from(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<&mut [Suite]> {
        let first = self.report.suites.len();
        self.follows_cases = false;
        read(self)?;
        Ok(&mut self.report.suites[first..])
    }

    /// Adds a JSON document's own count of failures, if that is a number.
    pub fn declare(&mut self, failures: &serde_json::Value) -> Result<()> {
        self.add(Item::Declared(failures.as_f64().unwrap_or(0.0) as u32))
    }

    /// Whether a case of this document failed, or a suite crashed.
    pub fn shows_failure(&self) -> bool {
        self.shows_failure
    }

    pub fn crash(&mut self, reason: &str) {
        self.level.explained = true;
        self.shows_failure = true;
        if self.report.crashes.len() < MAX_CRASHES {
            let header = &self.level.header;
            let scope = match header.role {
                Role::Root => String::new(),
                Role::Suite | Role::Class => header.name.clone(),
            };
            let reason = excerpt::both_ends(reason, OUTPUT_BYTES).into();
            self.report.crashes.push(Crash { scope, reason });
        }
    }

    pub fn finish(mut self) -> TestReport {
        // The last level is the one outside every element.
        for _ in 0..=self.outer.len() {
            self.close();
        }
        self.report
    }

    pub fn into_report(self) -> Report {
        Report::Tests(self.finish())
    }

    fn open(&mut self, mut header: Header) {
        self.follows_cases = false;
        for text in [&mut header.name, &mut header.file, &mut header.host] {
            if let Cow::Owned(shorter) = excerpt::start(text, MAX_INHERITED_BYTES) {
                *text = shorter;
            }
        }
        if self.report.producer.is_empty() {
            self.report.producer.clone_from(&header.name);
        }
        self.report.started = self.report.started.or(header.started);
        // Cypress names the spec file only on an empty first suite.
        if header.name == "Root Suite" {
            self.level.header.file.clone_from(&header.file);
        }
        let parent = &self.level;
        if header.file.is_empty() {
            header.file.clone_from(&parent.header.file);
        }
        if header.host.is_empty() {
            header.host.clone_from(&parent.header.host);
        }
        let ancestors = if header.role == Role::Root || header.name.is_empty() {
            Arc::clone(&parent.ancestors)
        } else {
            let nearest = &parent.ancestors[parent.ancestors.len().saturating_sub(MAX_ANCESTORS)..];
            nearest.iter().chain([&header.name]).cloned().collect()
        };
        self.opened += 1;
        let level = Level {
            number: self.opened,
            header,
            ancestors,
            first: self.report.suites.len(),
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.level, level));
    }

    fn add_cases(&mut self, mut suite: Suite) -> Result<()> {
        for case in &mut suite.cases {
            self.allowance.admit(case)?;
            self.level.explained |= case.failed() || case.flaky;
            self.shows_failure |= case.failed();
        }
        self.level.place(&mut suite);
        // Where a report happened to be cut must not part neighbours.
        match self.report.suites.last_mut() {
            Some(last) if self.follows_cases && have_same_origin(last, &suite) => {
                last.cases.append(&mut suite.cases);
            }
            _ => self.report.suites.push(suite),
        }
        self.follows_cases = true;
        Ok(())
    }

    fn add_output(&mut self, text: &str) {
        let output = &mut self.level.output;
        if !output.is_empty() && !text.is_empty() {
            output.push('\n');
        }
        output.push_str(text);
        if output.len() > 2 * OUTPUT_BYTES {
            *output = excerpt::output(output).into();
        }
    }

    fn close(&mut self) {
        self.follows_cases = false;
        let output = std::mem::take(&mut self.level.output);
        if self.level.declared > 0 && !self.level.explained {
            let declared = counted(self.level.declared, "failure");
            let output = excerpt::end(&output, OUTPUT_BYTES / 4);
            self.crash(&format!(
                "it declares {declared} that no test case shows.\n{output}"
            ));
        } else if !output.is_empty() {
            // Bazel's only case says nothing: the log is the suite's.
            let suites = self.report.suites[self.level.first..].iter_mut();
            let mut cases = suites.flat_map(|suite| &mut suite.cases);
            if let (Some(case), None) = (cases.next(), cases.next())
                && case.failed()
            {
                add_output(case.detail_mut(), &output);
                self.allowance.trim(case);
            }
        }
        if let Some(parent) = self.outer.pop() {
            let closed = std::mem::replace(&mut self.level, parent);
            self.level.explained |= closed.explained;
        }
    }
}

impl Level {
    /// Gives cases what they inherit, and the start of their ids.
    fn place(&self, suite: &mut Suite) {
        if self.header.role == Role::Class {
            suite.class.clone_from(&self.header.name);
        }
        if suite.file.is_empty() {
            suite.file.clone_from(&self.header.file);
        }
        match suite.class.as_str() {
            STANDS_ALONE => suite.class.clear(),
            // node:test gives every case the class `test`.
            "" | "test" => suite.scope = self.ancestors.join(ID_SEPARATOR),
            class => suite.scope = class.into(),
        }
        suite.host.clone_from(&self.header.host);
        suite.element = self.number;
        suite.ancestors = Arc::clone(&self.ancestors);
    }
}

fn have_same_origin(a: &Suite, b: &Suite) -> bool {
    a.class == b.class && a.file == b.file && a.scope == b.scope
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Case, Outcome};
    use crate::readers::tests::outline::{Origin, Outline};

    /// A suite that declares a failure, with each case in a list of its own.
    fn report_of(outcomes: &[Outcome]) -> TestReport {
        let mut tree = Tree::default();
        let mut opening = Vec::new();
        opening.open_with(Header {
            name: "cart".into(),
            file: "cart.js".into(),
            ..Header::default()
        });
        opening.declare(1);
        tree.extend(opening).unwrap();
        for outcome in outcomes {
            let mut items = Vec::new();
            items.case(Origin::default(), Case::new("adds", *outcome));
            tree.extend(items).unwrap();
        }
        tree.finish()
    }

    #[test]
    fn neighbours_share_a_suite_and_inherit_its_name_and_file() {
        let report = report_of(&[Outcome::Pass, Outcome::Fail]);
        assert_eq!(report.suites.len(), 1);
        let suite = &report.suites[0];
        assert_eq!(suite.id(&suite.cases[1]), "cart › adds");
        assert_eq!(suite.file, "cart.js");
        assert!(report.crashes.is_empty());
    }

    #[test]
    fn a_declared_failure_that_no_case_shows_is_a_crash() {
        let report = report_of(&[Outcome::Pass, Outcome::Skip]);
        assert_eq!(report.crashes[0].scope, "cart");
    }
}
