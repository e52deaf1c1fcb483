//! A report as a flat list of openings, cases and closings, and the tree that the list stands for.
//!
//! Readers only say what they see. What follows from it is decided here, once for all formats:
//! which file a case inherits, what its id starts with, and whether a declared failure is explained.

use std::sync::Arc;

use super::detail::add_output;
use crate::model::{Case, Crash, ID_SEPARATOR, Suite, TestReport};
use crate::readers::format::Report;
use crate::readers::reject::Result;
use crate::text::counted;

/// Every case gets a copy of what it inherits, so a small file could otherwise fill the memory.
const MAX_INHERITED_BYTES: usize = 500;
const MAX_ANCESTORS: usize = 8;

pub enum Item {
    Open(Box<Header>),
    Close,
    Cases(Suite),
    /// The enclosing suite says that this many of its tests failed.
    Declared(u32),
    /// The enclosing suite says that it could not run to its end.
    Crash(String),
    /// What the enclosing suite printed, or said of its failure.
    Output(String),
}

#[derive(Default)]
pub struct Header {
    pub name: String,
    pub file: String,
    pub host: String,
    pub role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// The document itself: its name tells the producer.
    Root,
    #[default]
    Suite,
    /// Its name is its cases' class.
    Class,
}

/// What a case says of where it belongs. Either may be empty.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub class: &'a str,
    pub file: &'a str,
}

/// The class of a case whose name is a whole id already.
pub const STANDS_ALONE: &str = "\0";

/// The list of items, as readers write it.
pub trait Outline {
    fn open(&mut self, role: Role, name: &str) -> &mut Self;
    fn declare(&mut self, failures: u32);
    fn case(&mut self, origin: Origin, case: Case);
}

impl Outline for Vec<Item> {
    fn open(&mut self, role: Role, name: &str) -> &mut Self {
        self.push(Item::Open(Box::new(Header {
            name: name.into(),
            role,
            ..Header::default()
        })));
        self
    }

    fn declare(&mut self, failures: u32) {
        self.extend((failures > 0).then_some(Item::Declared(failures)));
    }

    fn case(&mut self, Origin { class, file }: Origin, case: Case) {
        let class = if !class.is_empty() && class == &*case.name {
            STANDS_ALONE
        } else {
            class
        };
        match self.last_mut() {
            Some(Item::Cases(last)) if same(&last.class, class) && same(&last.file, file) => {
                last.cases.push(case)
            }
            _ => {
                let (class, file) = (class.into(), file.into());
                self.push(Item::Cases(Suite {
                    class,
                    file,
                    cases: vec![case],
                    ..Suite::default()
                }));
            }
        }
    }
}

/// `==` hands two empty strings to `memcmp`, whose vector load from their dangling address is very slow.
fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.is_empty() || a == b)
}

#[derive(Default)]
struct Level {
    header: Header,
    ancestors: Arc<[String]>,
    /// Index of the first suite inside it.
    first: usize,
    declared: u32,
    /// Something inside failed, crashed or was flaky.
    explained: bool,
    output: String,
}

pub fn report(items: Vec<Item>) -> Result<Report> {
    Ok(Report::Tests(assemble(items)))
}

pub fn assemble(items: Vec<Item>) -> TestReport {
    let mut tree = Tree::default();
    for item in items {
        tree.add(item);
    }
    // The last level is the one outside every element.
    for _ in 0..=tree.outer.len() {
        tree.close();
    }
    tree.report
}

#[derive(Default)]
struct Tree {
    report: TestReport,
    level: Level,
    outer: Vec<Level>,
}

impl Tree {
    fn add(&mut self, item: Item) {
        match item {
            Item::Open(header) => self.open(*header),
            Item::Close => self.close(),
            Item::Cases(suite) => self.add_cases(suite),
            Item::Declared(failures) => {
                self.level.declared = self.level.declared.saturating_add(failures)
            }
            Item::Crash(reason) => self.crash(reason),
            Item::Output(text) => self.level.output.push_str(&text),
        }
    }

    fn open(&mut self, mut header: Header) {
        for text in [&mut header.name, &mut header.file, &mut header.host] {
            text.truncate(text.floor_char_boundary(MAX_INHERITED_BYTES));
        }
        if self.report.producer.is_empty() {
            self.report.producer.clone_from(&header.name);
        }
        // Cypress names the spec file only on an empty first suite.
        if header.name == "Root Suite" {
            self.level.header.file.clone_from(&header.file);
        }
        let parent = &self.level;
        for (own, inherited) in [
            (&mut header.file, &parent.header.file),
            (&mut header.host, &parent.header.host),
        ] {
            if own.is_empty() {
                own.clone_from(inherited);
            }
        }
        let ancestors = if header.role == Role::Root || header.name.is_empty() {
            Arc::clone(&parent.ancestors)
        } else {
            let nearest = &parent.ancestors[parent.ancestors.len().saturating_sub(MAX_ANCESTORS)..];
            nearest.iter().chain([&header.name]).cloned().collect()
        };
        let level = Level {
            header,
            ancestors,
            first: self.report.suites.len(),
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.level, level));
    }

    fn add_cases(&mut self, mut suite: Suite) {
        let Level {
            header,
            ancestors,
            explained,
            ..
        } = &mut self.level;
        *explained |= suite.cases.iter().any(|case| case.failed() || case.flaky);
        if header.role == Role::Class {
            suite.class.clone_from(&header.name);
        }
        if suite.file.is_empty() {
            suite.file.clone_from(&header.file);
        }
        suite.scope = match suite.class.as_str() {
            STANDS_ALONE => String::new(),
            // node:test gives every case the class `test`.
            "" | "test" => ancestors.join(ID_SEPARATOR),
            class => class.into(),
        };
        suite.class.retain(|c| c != '\0');
        suite.host.clone_from(&header.host);
        suite.ancestors = Arc::clone(ancestors);
        self.report.suites.push(suite);
    }

    fn crash(&mut self, reason: String) {
        let Header { name, role, .. } = &self.level.header;
        let scope = if *role == Role::Root {
            String::new()
        } else {
            name.clone()
        };
        self.report.crashes.push(Crash { scope, reason });
        self.level.explained = true;
    }

    fn close(&mut self) {
        let output = std::mem::take(&mut self.level.output);
        if self.level.declared > 0 && !self.level.explained {
            let declared = counted(self.level.declared, "failure");
            self.crash(format!(
                "it declares {declared} that no test case shows.\n{output}"
            ));
        } else if !output.is_empty() {
            // Bazel's only case says nothing: the log is the suite's.
            let mut cases = self.report.suites[self.level.first..]
                .iter_mut()
                .flat_map(|suite| &mut suite.cases);
            if let (Some(case), None) = (cases.next(), cases.next())
                && case.failed()
            {
                add_output(case.detail_mut(), &output);
            }
        }
        if let Some(parent) = self.outer.pop() {
            let closed = std::mem::replace(&mut self.level, parent);
            self.level.explained |= closed.explained;
        }
    }
}
